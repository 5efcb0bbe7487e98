using System.IO;
using System.Linq;
using System.Reflection;

namespace Hotwit.Tests
{
    internal static class Sources
    {
        /// <summary>A path from bindings/csharp, wherever the tests were built to.</summary>
        public static string PathOf(string file) => Path.GetFullPath(Path.Combine(
            typeof(Sources).Assembly.GetCustomAttributes<AssemblyMetadataAttribute>().Single(it => it.Key == "Binding").Value!, file));
    }
}
