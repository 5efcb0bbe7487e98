using System;
using System.Collections.Generic;
using System.Text;

namespace Hotwit.Interop
{
    /// <summary>Text in and out. Agents say the same few things, so a short text becomes a string only once.</summary>
    internal static unsafe class Utf8
    {
        private const int LongestKeptBytes = 256;
        private const int MostKept = 4096;

        private static readonly UTF8Encoding s_strict = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

        [ThreadStatic]
        private static Dictionary<long, string>? t_kept;

        public static byte* Write(string text, Scratch scratch)
        {
            if ((text ?? throw new ArgumentNullException(nameof(text))).IndexOf('\0') >= 0)
            {
                throw new ArgumentException($"text cannot have a NUL in it: \"{text.Replace("\0", "\\0")}\"");
            }
            int count = s_strict.GetByteCount(text);
            byte* bytes = scratch.Take<byte>(count + 1);
            s_strict.GetBytes(text.AsSpan(), new Span<byte>(bytes, count));
            bytes[count] = 0;
            return bytes;
        }

        public static string Read(byte* text)
        {
            int count = 0;
            while (text[count] != 0)
            {
                count++;
            }
            return Read(text, count);
        }

        public static string Read(byte* text, int count)
        {
            var bytes = new ReadOnlySpan<byte>(text, count);
            if (count == 0 || count > LongestKeptBytes)
            {
                return count == 0 ? "" : Encoding.UTF8.GetString(bytes);
            }
            Span<char> room = stackalloc char[count];
            ReadOnlySpan<char> chars = room.Slice(0, Encoding.UTF8.GetChars(bytes, room));
            long hash = Hash(bytes);
            Dictionary<long, string> kept = t_kept ??= new Dictionary<long, string>();
            if (kept.TryGetValue(hash, out string known) && chars.SequenceEqual(known.AsSpan()))
            {
                return known;
            }
            if (kept.Count == MostKept)
            {
                kept.Clear();
            }
            return kept[hash] = new string(chars);
        }

        public static bool Spells(byte* bytes, string text)
        {
            for (int i = 0; i < text.Length; i++)
            {
                if (bytes[i] >= 0x80)
                {
                    return Read(bytes) == text;
                }
                if (bytes[i] == 0 || bytes[i] != text[i])
                {
                    return false;
                }
            }
            return bytes[text.Length] == 0;
        }

        /// <summary>FNV-1a.</summary>
        private static long Hash(ReadOnlySpan<byte> bytes)
        {
            ulong hash = 14695981039346656037;
            foreach (byte next in bytes)
            {
                hash = unchecked((hash ^ next) * 1099511628211);
            }
            return unchecked((long)hash);
        }
    }
}
