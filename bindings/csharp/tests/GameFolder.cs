using System;
using System.Diagnostics;
using System.IO;

namespace Hotwit.Tests
{
    /// <summary>A temporary project from <c>hotwit new</c>.</summary>
    internal sealed class GameFolder : IDisposable
    {
        public const string Plan = "methods/dungeon/plan.lua";

        private readonly string _plan;

        public GameFolder()
        {
            Hotwit(Parent, "new", Root);
            _plan = File.ReadAllText(PathOf(Plan));
        }

        public string Parent { get; } = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"hotwit-{Guid.NewGuid()}")).FullName;

        public string Root => Path.Combine(Parent, "jeu é");

        public string PathOf(string file) => Path.Combine(Root, file);

        /// <summary>With this, the duel's enemy attacks from where it stands.</summary>
        public void LengthenReach() => File.WriteAllText(PathOf(Plan), _plan.Replace("attack_range_m = 1.5", "attack_range_m = 4"));

        public Host OpenHost()
        {
            using Project project = Project.Open(Root);
            return new Host(project, 1);
        }

        public byte[] Pack()
        {
            Hotwit(Root, "pack", "--no-test");
            return File.ReadAllBytes(PathOf("minds.hotwit"));
        }

        public void Dispose() => Directory.Delete(Parent, recursive: true);

        private static void Hotwit(string folder, params string[] arguments)
        {
            string command = Environment.GetEnvironmentVariable("HOTWIT") ?? throw new Exception("set HOTWIT to the path of the hotwit command");
            var start = new ProcessStartInfo(Path.GetFullPath(command)) { WorkingDirectory = folder, RedirectStandardOutput = true, UseShellExecute = false };
            // Mono passes over `ArgumentList`.
            start.Arguments = string.Join(" ", Array.ConvertAll(arguments, argument => $"\"{argument}\""));
            using Process process = Process.Start(start)!;
            string said = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            Check.That(process.ExitCode == 0, $"hotwit {arguments[0]} failed: {said}");
        }
    }
}
