using System;
using System.Collections.Generic;

namespace Hotwit
{
    /// <summary>A list that keeps its items when it is cleared, to hand them out again.</summary>
    internal sealed class Pool<T>
    {
        private readonly List<T> _items = new();
        private readonly Func<T> _make;

        public Pool(Func<T> make) => _make = make;

        public int Count { get; private set; }

        public T this[int index] => _items[index];

        public T Next()
        {
            if (Count == _items.Count)
            {
                _items.Add(_make());
            }
            return _items[Count++];
        }

        public void Add(T item) => _items.Insert(Count++, item);

        public void Clear() => Count = 0;

        /// <summary>Asks of each in turn. Those that stay keep their order.</summary>
        public void RemoveAll(Predicate<T> goes)
        {
            int staying = 0;
            for (int i = 0; i < Count; i++)
            {
                if (!goes(_items[i]))
                {
                    (_items[staying], _items[i]) = (_items[i], _items[staying]);
                    staying++;
                }
            }
            Count = staying;
        }
    }
}
