using System;
using System.Collections.Concurrent;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>
    /// A kind, a mind, a property, an Operate or any other name. A string converts to one with a dictionary look-up,
    /// which a <c>static readonly</c> field saves. The default is no name.
    /// </summary>
    public readonly unsafe struct Name : IEquatable<Name>
    {
        private static readonly ConcurrentDictionary<string, uint> s_numbers = new();
        private static readonly ConcurrentDictionary<uint, string> s_texts = new();

        internal readonly uint Number;

        /// <summary>Null and the empty string are no name.</summary>
        public Name(string? text)
        {
            Number = 0;
            if (!string.IsNullOrEmpty(text) && !s_numbers.TryGetValue(text, out Number))
            {
                using var scope = Scratch.Open(out Scratch scratch);
                Native.hotwit_name(Utf8.Write(text, scratch), out Number).Check();
                s_numbers[text] = Number;
            }
        }

        internal Name(uint number) => Number = number;

        /// <summary>Whether it is no name.</summary>
        public bool IsNone => Number == 0;

        /// <summary>Its text, for a <c>switch</c> or a log. It is the same string every time.</summary>
        public string Text => IsNone ? "" : s_texts.GetOrAdd(Number, number => Spell(number));

        /// <inheritdoc cref="Name(string)"/>
        public static implicit operator Name(string? text) => new(text);

        /// <summary>Whether they have the same text.</summary>
        public static bool operator ==(Name left, Name right) => left.Equals(right);

        /// <summary>Whether their texts differ.</summary>
        public static bool operator !=(Name left, Name right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Name other) => Number == other.Number;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Name other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)Number;

        /// <inheritdoc/>
        public override string ToString() => Text;

        private static string Spell(uint number)
        {
            Native.hotwit_name_text(number, out byte* text).Check();
            return Utf8.Read(text);
        }
    }
}
