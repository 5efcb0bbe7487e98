using System;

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

    /// <summary>A line for the game's log.</summary>
    public readonly struct Note
    {
        internal Note(NoteKind kind, string text, string? file = null, int line = 0, Exception? exception = null)
        {
            (Kind, Text, File, Line, Exception) = (kind, text, file, line, exception);
        }

        /// <summary>What it tells of.</summary>
        public NoteKind Kind { get; }

        /// <summary>All of it in words, with the place.</summary>
        public string Text { get; }

        /// <summary>The file, from the project's root, if there is one.</summary>
        public string? File { get; }

        /// <summary>The line of that file, or 0.</summary>
        public int Line { get; }

        /// <summary>What a hook threw, if that is the error.</summary>
        public Exception? Exception { get; }

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
