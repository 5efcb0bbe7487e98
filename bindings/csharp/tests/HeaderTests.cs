using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Hotwit.Interop;

namespace Hotwit.Tests
{
    /// <summary>Compares the binding's declarations with hotwit.h, both ways.</summary>
    internal static class HeaderTests
    {
        private static string Header => Regex.Replace(File.ReadAllText(Sources.PathOf("../c/include/hotwit.h")), "//.*", "");

        public static void StructsHaveTheHeadersMembersAtItsOffsets()
        {
            var ours = typeof(Native).Assembly.GetTypes().Where(type => type.IsValueType && !type.IsEnum && type.Name.StartsWith("Native"));
            var theirs = Regex.Matches(Header, @"typedef struct Hotwit(\w+) \{([^}]*)\}").Select(it => LayOut(it.Groups[1].Value, it.Groups[2].Value));
            Same(ours.Select(LayOut), theirs);
        }

        public static void FunctionsHaveTheHeadersParameters()
        {
            var ours = typeof(Native).GetMethods().Where(method => method.Name.StartsWith("hotwit_"))
                .Select(it => $"{Sort(it.ReturnType)} {it.Name}({string.Join(", ", it.GetParameters().Select(each => Sort(each.ParameterType)))})");
            var theirs = Regex.Matches(Header, @"(?m)^([\w ]+[ *])(hotwit_\w+)\(([^)]*)\)").Select(it =>
                $"{Sort(it.Groups[1].Value)} {it.Groups[2]}({string.Join(", ", it.Groups[3].Value.Split(',').Where(each => each != "void").Select(Sort))})");
            Same(ours, theirs);
        }

        public static void ConstantsHaveTheHeadersValues()
        {
            Type[] types = { typeof(NativeType), typeof(NativeVerdict), typeof(NativeFlags), typeof(NoteKind), typeof(ProposalKind), typeof(Status) };
            var ours = types.SelectMany(type => Enum.GetValues(type).Cast<Enum>()).Select(it => $"{Plain(it.ToString())} {it:d}");
            var theirs = Regex.Matches(Header, @"HOTWIT_(\w+) (?:= )?(\d+)").Select(it => $"{Plain(it.Groups[1].Value)} {it.Groups[2]}");
            Same(ours, theirs);
        }

        private static void Same(IEnumerable<string> ours, IEnumerable<string> theirs)
        {
            Check.That(theirs.Count() > 10, "the header was not understood");
            Check.That(ours.OrderBy(it => it).SequenceEqual(theirs.OrderBy(it => it)), $"only C#:\n{string.Join("\n", ours.Except(theirs))}\nonly C:\n{string.Join("\n", theirs.Except(ours))}");
        }

        private static string Plain(string name) => name.Replace("_", "").ToLowerInvariant();

        private static string LayOut(Type type)
        {
            var members = type.GetFields().Select(it => $"{Sort(it.FieldType)} {Plain(it.Name)} at {Marshal.OffsetOf(type, it.Name)}");
            return $"{type.Name["Native".Length..]} of {Marshal.SizeOf(type)}: {string.Join(", ", members)}";
        }

        /// <summary>As a C compiler does it: each member is aligned to its own size, and the struct to its widest member.</summary>
        private static string LayOut(string name, string body)
        {
            var (members, offset, widest) = (new List<string>(), 0, 1);
            foreach (Match member in Regex.Matches(body, @"[^;]*?(\w+)(\[3\])?;"))
            {
                string sort = Sort(member.Value);
                int alignment = sort switch { "pointer" or "size_t" => IntPtr.Size, "uint64_t" or "double" => 8, _ => 4 };
                offset = (offset + alignment - 1) / alignment * alignment;
                members.Add($"{sort} {Plain(member.Groups[1].Value)} at {offset}");
                (offset, widest) = (offset + (sort == "float[3]" ? 12 : alignment), Math.Max(widest, alignment));
            }
            return $"{name} of {(offset + widest - 1) / widest * widest}: {string.Join(", ", members)}";
        }

        private static string Sort(string declared) => Regex.Match(declared, @"(?!enum|const)\b\w+").Value switch
        {
            _ when declared.Contains('*') => "pointer",
            "HotwitRule" or "HotwitWatch" => "pointer",
            "HotwitName" or "HotwitStatus" => "uint32_t",
            string type => declared.Contains("[3]") ? $"{type}[3]" : type,
        };

        private static string Sort(Type type) => Type.GetTypeCode(type) switch
        {
            TypeCode.UInt16 => "uint16_t",
            TypeCode.UInt32 => "uint32_t",
            TypeCode.Int32 when type.IsEnum => "uint32_t",
            TypeCode.UInt64 => "uint64_t",
            TypeCode.Single => "float",
            TypeCode.Double => "double",
            _ when type == typeof(Vector3) => "float[3]",
            _ when type == typeof(nuint) => "size_t",
            _ when type.IsPointer || type.IsByRef || type == typeof(IntPtr) || type == typeof(Handle) => "pointer",
            _ => type.Name,
        };
    }
}
