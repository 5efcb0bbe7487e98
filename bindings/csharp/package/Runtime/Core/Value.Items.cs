using System;
using System.Collections.Generic;
using Hotwit.Interop;

namespace Hotwit
{
    public readonly unsafe partial struct Value
    {
        /// <summary>The length of a list or a table, and otherwise 0.</summary>
        public int Count => _object switch
        {
            Value[] items => items.Length,
            Table table => table.Count,
            _ => _borrowedCount,
        };

        /// <summary>An item of a list or a table, by its place.</summary>
        public Value this[int index]
        {
            get
            {
                CheckIndex(index);
                return _object switch
                {
                    Value[] items => items[index],
                    Table table => table.At(index).Value,
                    _ => Read(Borrowed + index, (Lease)_object!),
                };
            }
        }

        /// <summary>An item of a table. It is nil if the key is absent, or if this is not a table.</summary>
        public Value this[string key]
        {
            get
            {
                if (_object is Table table)
                {
                    return table[key];
                }
                NativeValue* items = Kind == ValueKind.Table ? Borrowed : null;
                for (int i = 0; items != null && i < _borrowedCount; i++)
                {
                    if (Utf8.Spells(items[i].Key, key))
                    {
                        return this[i];
                    }
                }
                return Nil;
            }
        }

        /// <summary>The key at a place in a table.</summary>
        public string KeyAt(int index)
        {
            if (Kind != ValueKind.Table)
            {
                throw IsNot("a table");
            }
            CheckIndex(index);
            return _object is Table table ? table.At(index).Key : Utf8.Read(Borrowed[index].Key);
        }

        /// <summary>A deep copy, which lasts for good.</summary>
        public Value Keep() => KeepWithin(Deepest);

        /// <summary>Goes through the items of a list or a table.</summary>
        public Enumerator GetEnumerator() => new(this);

        private Value KeepWithin(int depth)
        {
            if (Kind is not (ValueKind.List or ValueKind.Table))
            {
                return this;
            }
            var items = new Value[Count];
            for (int i = 0; i < items.Length; i++)
            {
                items[i] = this[i].KeepWithin(Deeper(depth));
            }
            if (Kind == ValueKind.List)
            {
                return List(items);
            }
            var entries = new List<KeyValuePair<string, Value>>(items.Length);
            for (int i = 0; i < items.Length; i++)
            {
                entries.Add(new(KeyAt(i), items[i]));
            }
            return new Table(entries);
        }

        private void CheckIndex(int index)
        {
            if (index < 0 || index >= Count)
            {
                throw new ArgumentOutOfRangeException(nameof(index), $"the index is {index}, but there are {Count} items");
            }
        }

        /// <summary>For <c>foreach</c>.</summary>
        public struct Enumerator
        {
            private readonly Value _items;
            private int _index;

            internal Enumerator(Value items) => (_items, _index) = (items, -1);

            /// <summary>The item.</summary>
            public Value Current => _items[_index];

            /// <summary>Goes on to the next, if there is one.</summary>
            public bool MoveNext() => ++_index < _items.Count;
        }
    }
}
