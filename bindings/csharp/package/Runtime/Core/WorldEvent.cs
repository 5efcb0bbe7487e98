using System.Collections.Generic;
using System.Numerics;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>Something that has happened. It is its frame's, until that is cleared.</summary>
    public sealed unsafe class WorldEvent
    {
        private readonly List<(Name, Value)> _data = new();
        private NativeEvent _event;

        internal WorldEvent()
        {
        }

        /// <summary>Whom it happened to.</summary>
        public WorldEvent Target(ulong id)
        {
            _event.Target = id;
            _event.Flags |= NativeFlags.HasTarget;
            return this;
        }

        /// <summary>Who or what caused it.</summary>
        public WorldEvent Source(ulong id)
        {
            _event.Source = id;
            _event.Flags |= NativeFlags.HasSource;
            return this;
        }

        /// <summary>Where it happened, if not at its target or source.</summary>
        public WorldEvent Position(Vector3 position)
        {
            _event.Pos = position;
            _event.Flags |= NativeFlags.HasPos;
            return this;
        }

        /// <summary>Anything else, such as an <c>amount</c>.</summary>
        public WorldEvent With(Name name, Value value)
        {
            _data.Add((name, value));
            return this;
        }

        internal WorldEvent Begin(Name name)
        {
            _event = new NativeEvent { Name = name.Number };
            _data.Clear();
            return this;
        }

        internal NativeEvent Write(Scratch scratch)
        {
            NativeEvent written = _event;
            written.Data = Value.Write(_data, scratch);
            written.DataCount = (uint)_data.Count;
            return written;
        }
    }
}
