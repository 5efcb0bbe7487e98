using System;
using System.Collections.Generic;
using Hotwit.Interop;

namespace Hotwit
{
    public readonly unsafe partial struct Value
    {
        /// <summary>More than the library takes or gives. It stops a table that contains itself.</summary>
        private const int Deepest = 128;

        private NativeValue* Borrowed
        {
            get
            {
                ((Lease)_object!).Check(_term);
                return (NativeValue*)_bits;
            }
        }

        internal static Value Read(NativeValue* value, Lease lease) => value->Type switch
        {
            NativeType.Bool => (Value)(value->Number != 0),
            NativeType.Number => (Value)value->Number,
            NativeType.Id => (Value)value->Id,
            NativeType.Text => (Value)Utf8.Read(value->Text, (int)value->Count),
            NativeType.List or NativeType.Table => Borrow((ValueKind)value->Type, value->Items, (int)value->Count, lease),
            _ => Nil,
        };

        internal static Value Borrow(ValueKind kind, NativeValue* items, int count, Lease lease) =>
            new(kind, (ulong)items, lease, count: count, term: lease.Term);

        internal static NativeValue* Write(List<(Name Name, Value Value)> fields, Scratch scratch)
        {
            NativeValue* written = scratch.Take<NativeValue>(fields.Count);
            for (int i = 0; i < fields.Count; i++)
            {
                (Name name, Value value) = fields[i];
                written[i] = value.Write(scratch);
                written[i].Name = name.Number;
            }
            return written;
        }

        internal NativeValue Write(Scratch scratch, int depth = Deepest)
        {
            var written = new NativeValue { Type = (NativeType)Kind, Pos = _position };
            switch (Kind)
            {
                case ValueKind.Bool:
                    written.Number = _bits;
                    break;
                case ValueKind.Number:
                    written.Number = AsNumber();
                    break;
                case ValueKind.Id:
                    written.Id = _bits;
                    break;
                case ValueKind.Text or ValueKind.Json:
                    written.Text = Utf8.Write((string)_object!, scratch);
                    break;
                case ValueKind.List or ValueKind.Table:
                    written.Count = (uint)Count;
                    written.Items = scratch.Take<NativeValue>(Count);
                    for (int i = 0; i < written.Count; i++)
                    {
                        written.Items[i] = this[i].Write(scratch, Deeper(depth));
                        written.Items[i].Key = Kind == ValueKind.Table ? Utf8.Write(KeyAt(i), scratch) : null;
                    }
                    break;
            }
            return written;
        }

        private static int Deeper(int depth) =>
            depth > 0 ? depth - 1 : throw new ArgumentException($"a value is more than {Deepest} deep, or contains itself");
    }
}
