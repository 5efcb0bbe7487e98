using System;
using System.Collections;
using System.Collections.Generic;

namespace Hotwit
{
    /// <summary>A few values by key, such as <c>new Table { ["plan.noise"] = 0.2 }</c>. It can be changed and used again.</summary>
    public sealed class Table : IReadOnlyCollection<KeyValuePair<string, Value>>
    {
        private readonly List<KeyValuePair<string, Value>> _entries;

        /// <summary>An empty one.</summary>
        public Table() => _entries = new();

        internal Table(List<KeyValuePair<string, Value>> entries) => _entries = entries;

        /// <inheritdoc/>
        public int Count => _entries.Count;

        /// <summary>Nil if the key is absent. A nil that is set stays, and reaches the host as JSON's <c>null</c> would.</summary>
        public Value this[string key]
        {
            get => Find(key) is >= 0 and int index ? _entries[index].Value : Value.Nil;
            set
            {
                int index = Find(key ?? throw new ArgumentNullException(nameof(key)));
                if (index < 0)
                {
                    _entries.Add(new(key, value));
                }
                else
                {
                    _entries[index] = new(key, value);
                }
            }
        }

        /// <summary>Empties it, and keeps its room.</summary>
        public void Clear() => _entries.Clear();

        /// <inheritdoc/>
        public IEnumerator<KeyValuePair<string, Value>> GetEnumerator() => _entries.GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal KeyValuePair<string, Value> At(int index) => _entries[index];

        private int Find(string key)
        {
            int index = _entries.Count - 1;
            while (index >= 0 && _entries[index].Key != key)
            {
                index--;
            }
            return index;
        }
    }
}
