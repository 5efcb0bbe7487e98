using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hotwit.Interop
{
    /// <summary>
    /// A thread's stack of native memory, for what a call's structs point at. It keeps its blocks, so it stops
    /// allocating once it has held the largest frame.
    /// </summary>
    internal sealed unsafe class Scratch
    {
        private const int FirstBlockBytes = 16 << 10;

        [ThreadStatic]
        private static Scratch? t_current;

        private readonly List<(IntPtr Start, int Bytes)> _blocks = new();
        private int _block;
        private int _used;

        ~Scratch() => _blocks.ForEach(block => Marshal.FreeHGlobal(block.Start));

        public static Scratch Current => t_current ??= new Scratch();

        /// <summary>Whatever is taken from now on is given back when the scope is disposed.</summary>
        public static Scope Open(out Scratch scratch) => new(scratch = Current);

        /// <summary>The memory is not cleared.</summary>
        public T* Take<T>(int count) where T : unmanaged
        {
            if (count == 0)
            {
                return null;
            }
            int bytes = checked(count * sizeof(T) + 7) & ~7;
            while (_block < _blocks.Count && _blocks[_block].Bytes - _used < bytes)
            {
                (_block, _used) = (_block + 1, 0);
            }
            if (_block == _blocks.Count)
            {
                int size = Math.Max(bytes, FirstBlockBytes << Math.Min(_block, 10));
                _blocks.Add((Marshal.AllocHGlobal(size), size));
            }
            var taken = (T*)(_blocks[_block].Start + _used);
            _used += bytes;
            return taken;
        }

        public T* Copy<T>(List<T> items) where T : unmanaged
        {
            T* copy = Take<T>(items.Count);
            for (int i = 0; i < items.Count; i++)
            {
                copy[i] = items[i];
            }
            return copy;
        }

        public T* Put<T>(T item) where T : unmanaged
        {
            T* place = Take<T>(1);
            *place = item;
            return place;
        }

        public readonly ref struct Scope
        {
            private readonly Scratch _scratch;
            private readonly int _block;
            private readonly int _used;

            public Scope(Scratch scratch) => (_scratch, _block, _used) = (scratch, scratch._block, scratch._used);

            public void Dispose() => (_scratch._block, _scratch._used) = (_block, _used);
        }
    }
}
