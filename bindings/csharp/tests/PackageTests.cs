using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using Hotwit.Interop;
using Hotwit.Unity;

namespace Hotwit.Tests
{
    /// <summary>What Unity and IL2CPP need, as far as that can be told without them.</summary>
    internal static class PackageTests
    {
        public static void EveryAssetHasAMetaFileWithItsOwnGuid()
        {
            string[] all = Directory.GetFileSystemEntries(Sources.PathOf("package"), "*", SearchOption.AllDirectories);
            string[] metas = all.Where(path => path.EndsWith(".meta")).ToArray();
            string[] wanted = all.Except(metas).Where(path => !path.EndsWith('~')).Select(path => path + ".meta").ToArray();
            Check.Are(wanted.Except(metas), "");
            Check.Are(metas.Except(wanted), "");
            var guids = metas.Select(meta => Regex.Match(File.ReadAllText(meta), "guid: ([0-9a-f]{32})").Value);
            Check.Equal(guids.Where(guid => guid != "").Distinct().Count(), metas.Length);
        }

        public static void TheManifestsAgreeWithTheBuild()
        {
            static JsonNode Read(string file) => JsonNode.Parse(File.ReadAllText(Sources.PathOf($"package/{file}")))!;
            string version = (string)Read("package.json")["version"]!;
            Check.Has(File.ReadAllText(Sources.PathOf("../../Cargo.toml")), $"\nversion = \"{version}\"");
            Check.Equal(typeof(Host).Assembly.GetName().Version!.ToString(3), version);
            Check.That(Directory.Exists(Sources.PathOf($"package/{Read("package.json")["samples"]![0]!["path"]}")));
            foreach ((Assembly assembly, string folder) in new[] { (typeof(Host).Assembly, "Core"), (typeof(HotwitHost).Assembly, "Unity") })
            {
                string name = assembly.GetName().Name!;
                Check.Equal((string?)Read($"Runtime/{folder}/{name}.asmdef")["name"], name);
                Check.Equal(assembly.GetCustomAttribute<TargetFrameworkAttribute>()!.FrameworkName, ".NETStandard,Version=v2.1");
            }
        }

        public static void CallbacksAreStaticAndMarkedForIl2cpp()
        {
            var callbacks = typeof(Callbacks).GetFields(BindingFlags.NonPublic | BindingFlags.Static).Select(it => (System.Delegate)it.GetValue(null)!).ToList();
            Check.Equal(callbacks.Count, 2);
            foreach (System.Delegate callback in callbacks)
            {
                Check.That(callback.Method.IsStatic);
                Check.Equal(callback.Method.GetCustomAttribute<AOT.MonoPInvokeCallbackAttribute>()?.Type, callback.GetType());
                Check.Equal(callback.GetType().GetCustomAttribute<UnmanagedFunctionPointerAttribute>()?.CallingConvention, CallingConvention.Cdecl);
            }
        }
    }
}
