using System;
using System.Numerics;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing. As a property, it makes that one unknown.</summary>
        Nil = (int)NativeType.Nil,
        /// <summary>True or false.</summary>
        Bool = (int)NativeType.Bool,
        /// <summary>A number. From the host, it may be an entity.</summary>
        Number = (int)NativeType.Number,
        /// <summary>An entity. From the host, only one too large for a double has this kind.</summary>
        Id = (int)NativeType.Id,
        /// <summary>Text.</summary>
        Text = (int)NativeType.Text,
        /// <summary>A position. From the host, one is a list of three numbers.</summary>
        Position = (int)NativeType.Pos,
        /// <summary>Values in order.</summary>
        List = (int)NativeType.List,
        /// <summary>Values by key.</summary>
        Table = (int)NativeType.Table,
        /// <summary>JSON, for the host to parse.</summary>
        Json = (int)NativeType.Json,
    }

    /// <summary>
    /// A property, an argument or any other plain data. The default is nil. A list or a table from a reply or a hook
    /// is borrowed: it throws once the next tick has run or the hook has returned, unless you <see cref="Keep"/> it.
    /// </summary>
    public readonly partial struct Value
    {
        /// <summary>A string, a <c>Value[]</c>, a <see cref="Table"/>, or the lease on borrowed items.</summary>
        private readonly object? _object;
        /// <summary>A boolean, a double, an id, or the address of borrowed items.</summary>
        private readonly ulong _bits;
        private readonly Vector3 _position;
        private readonly int _borrowedCount;
        private readonly uint _term;

        private Value(ValueKind kind, ulong bits = 0, object? held = null, Vector3 position = default, int count = 0, uint term = 0)
        {
            (Kind, _bits, _object, _position, _borrowedCount, _term) = (kind, bits, held, position, count, term);
        }

        /// <summary>Nothing.</summary>
        public static Value Nil => default;

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it is nothing, as a key that is absent gives.</summary>
        public bool IsNil => Kind == ValueKind.Nil;

        /// <summary>A boolean.</summary>
        public static implicit operator Value(bool value) => new(ValueKind.Bool, value ? 1u : 0u);

        /// <summary>A number.</summary>
        public static implicit operator Value(double value) => new(ValueKind.Number, unchecked((ulong)BitConverter.DoubleToInt64Bits(value)));

        /// <summary>A number.</summary>
        public static implicit operator Value(int value) => (double)value;

        /// <summary>An entity.</summary>
        public static implicit operator Value(ulong id) => new(ValueKind.Id, id);

        /// <summary>Text, or nil for null.</summary>
        public static implicit operator Value(string? text) => text is null ? Nil : new(ValueKind.Text, held: text);

        /// <summary>A position.</summary>
        public static implicit operator Value(Vector3 position) => new(ValueKind.Position, position: position);

        /// <summary>A table, or nil for null. It is not copied.</summary>
        public static implicit operator Value(Table? table) => table is null ? Nil : new(ValueKind.Table, held: table);

        /// <summary>A list. An array is not copied.</summary>
        public static Value List(params Value[] items) => new(ValueKind.List, held: items ?? throw new ArgumentNullException(nameof(items)));

        /// <summary>Any value as JSON, which the host parses when it is given it.</summary>
        public static Value Json(string json) => new(ValueKind.Json, held: json ?? throw new ArgumentNullException(nameof(json)));

        /// <summary>The boolean. Like the other readers, it throws <see cref="InvalidCastException"/> for anything else.</summary>
        public bool AsBool() => Kind == ValueKind.Bool ? _bits != 0 : throw IsNot("a boolean");

        /// <summary>The number.</summary>
        public double AsNumber() => Kind switch
        {
            ValueKind.Number => BitConverter.Int64BitsToDouble(unchecked((long)_bits)),
            ValueKind.Id => _bits,
            _ => throw IsNot("a number"),
        };

        /// <summary>The entity.</summary>
        public ulong AsId() => Kind switch
        {
            ValueKind.Id => _bits,
            ValueKind.Number when AsNumber() is >= 0 and < ulong.MaxValue && AsNumber() % 1 == 0 => (ulong)AsNumber(),
            _ => throw IsNot("an entity"),
        };

        /// <summary>The text.</summary>
        public string AsText() => Kind == ValueKind.Text ? (string)_object! : throw IsNot("text");

        /// <summary>The position, or the list of three numbers.</summary>
        public Vector3 AsPosition() => Kind switch
        {
            ValueKind.Position => _position,
            ValueKind.List when Count == 3 => new((float)this[0].AsNumber(), (float)this[1].AsNumber(), (float)this[2].AsNumber()),
            _ => throw IsNot("a position"),
        };

        /// <summary>It, as JSON.</summary>
        public override unsafe string ToString()
        {
            using var scope = Scratch.Open(out Scratch scratch);
            Native.hotwit_value_json(scratch.Put(Write(scratch)), out byte* json).Check();
            return Utf8.Read(json);
        }

        private InvalidCastException IsNot(string wanted) => new($"the value is {this}; expected {wanted}");
    }
}
