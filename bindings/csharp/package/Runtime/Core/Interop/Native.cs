using System;
using System.Runtime.InteropServices;

namespace Hotwit.Interop
{
    /// <summary>The functions of hotwit.h.</summary>
    internal static unsafe class Native
    {
        private const string Library = "hotwit_c";

        public static void Check(this Status status)
        {
            if (status != Status.Ok)
            {
                string message = Utf8.Read(hotwit_error());
                NativeValue problems;
                hotwit_error_problems(&problems);
                var all = new Problem[problems.Count];
                for (int i = 0; i < all.Length; i++)
                {
                    all[i] = new Problem(problems.Items + i);
                }
                throw new HotwitException(status, message, all);
            }
        }

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* hotwit_error();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_error_problems(NativeValue* problems);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_name(byte* text, out uint name);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_name_text(uint name, out byte* text);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_value_json(NativeValue* value, out byte* json);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_project_open(byte* folder, out IntPtr project);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_project_unpack(byte* bytes, nuint count, out IntPtr project);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_project_stock(out IntPtr project);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_project_with_mod(Handle project, byte* folder, out IntPtr modded);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_project_free(IntPtr project);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_new(Handle project, ulong seed, out IntPtr host);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_free(IntPtr host);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_tick(Handle host, NativeFrame* frame, NativeReply* reply);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_check(Handle host, NativeFrame* frame);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_note_problem(Handle host, nuint note, NativeValue* problem);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_request(Handle host, byte* name, NativeValue* argument, NativeValue* answer);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_activity(Handle host, ulong agent, NativeActivity* activity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_held(Handle host, ulong* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_reload(Handle host, Handle project);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_watch_files(Handle host);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_serve_editor(Handle host, ushort port, out byte* address);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_attend_editor(Handle host);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_add_hook(Handle host, IntPtr rule, IntPtr watch, IntPtr user);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_snapshot(Handle host, out IntPtr snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_restore(Handle host, Handle snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_load_game(Handle host, Handle snapshot, NativeRestored* restored);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_host_roll_back(Handle host, Handle snapshot, NativeRestored* restored);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_snapshot_bytes(Handle snapshot, out byte* bytes, out nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_snapshot_from_bytes(byte* bytes, nuint count, out IntPtr snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_snapshot_checksum(Handle snapshot, out ulong checksum);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status hotwit_snapshot_free(IntPtr snapshot);
    }
}
