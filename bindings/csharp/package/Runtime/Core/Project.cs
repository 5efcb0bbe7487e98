using System;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>
    /// One revision of the scripts, Methods and presets, with nothing wrong in it. It never changes, any thread may use
    /// it, and it may be disposed while hosts run it.
    /// </summary>
    public sealed unsafe class Project : IDisposable
    {
        private Project(IntPtr project) => Handle = new Handle(project, it => Native.hotwit_project_free(it));

        internal Handle Handle { get; }

        /// <summary>Reads a folder that has <c>methods/</c> in it. A refusal lists every problem in every file.</summary>
        public static Project Open(string folder)
        {
            using var scope = Scratch.Open(out Scratch scratch);
            Native.hotwit_project_open(Utf8.Write(folder, scratch), out IntPtr project).Check();
            return new Project(project);
        }

        /// <summary>Reads the bytes of a file that <c>hotwit pack</c> has made. It touches no file, and can store no run.</summary>
        public static Project Unpack(ReadOnlySpan<byte> pack)
        {
            fixed (byte* bytes = pack)
            {
                Native.hotwit_project_unpack(bytes, (nuint)pack.Length, out IntPtr project).Check();
                return new Project(project);
            }
        }

        /// <summary>The built-in sample minds.</summary>
        public static Project Stock()
        {
            Native.hotwit_project_stock(out IntPtr project).Check();
            return new Project(project);
        }

        /// <summary>Makes another project, with a mod's folder laid over this one.</summary>
        public Project WithMod(string folder)
        {
            using var scope = Scratch.Open(out Scratch scratch);
            Native.hotwit_project_with_mod(Handle, Utf8.Write(folder, scratch), out IntPtr modded).Check();
            return new Project(modded);
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }
}
