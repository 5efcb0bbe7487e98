using System;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>What a <see cref="Note"/> tells of.</summary>
    public enum NoteKind
    {
        /// <summary>The new contents of a file took effect before this tick.</summary>
        Reloaded,
        /// <summary>A save was refused, a script was stopped or a hook threw. The game can go on.</summary>
        Error,
        /// <summary>Something that a designer should know.</summary>
        Warning,
    }

    /// <summary>What has gone wrong, and what it is about.</summary>
    public sealed class Problem
    {
        internal unsafe Problem(NativeValue* table)
        {
            for (NativeValue* entry = table->Items; entry < table->Items + table->Count; entry++)
            {
                ulong id = entry->Type == NativeType.Id ? entry->Id : (ulong)entry->Number;
                switch (Utf8.Read(entry->Key))
                {
                    case "kind": Kind = Utf8.Read(entry->Text); break;
                    case "message": Message = Utf8.Read(entry->Text); break;
                    case "path": Path = Utf8.Read(entry->Text); break;
                    case "entity": Entity = id; break;
                    case "agent": Agent = id; break;
                }
            }
        }

        /// <summary>A word for a program to go by, such as <c>reload_refused</c>.</summary>
        public string Kind { get; } = "";

        /// <summary>The words for a person.</summary>
        public string Message { get; } = "";

        /// <summary>The entity whose part of a frame it is in.</summary>
        public ulong? Entity { get; }

        /// <summary>The agent that met it, or that was asked for.</summary>
        public ulong? Agent { get; }

        /// <summary>The PATH of the Method value that it is about.</summary>
        public string? Path { get; }
    }

    /// <summary>A line for the game's log.</summary>
    public readonly struct Note
    {
        internal Note(NoteKind kind, string text, string? file = null, int line = 0, Exception? exception = null, Problem? problem = null)
        {
            (Kind, Text, File, Line, Exception, Problem) = (kind, text, file, line, exception, problem);
        }

        /// <summary>What it tells of.</summary>
        public NoteKind Kind { get; }

        /// <summary>All of it in words, with the place.</summary>
        public string Text { get; }

        /// <summary>The file, from the project's root, if there is one.</summary>
        public string? File { get; }

        /// <summary>The line of that file, or 0.</summary>
        public int Line { get; }

        /// <summary>The problem, if it is an error or a warning from the host.</summary>
        public Problem? Problem { get; }

        /// <summary>What a hook threw, if that is the error.</summary>
        public Exception? Exception { get; }

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
