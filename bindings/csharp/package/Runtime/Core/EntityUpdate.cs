using System;
using System.Collections.Generic;
using System.Numerics;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>A new entity, or the parts of one that have changed. It is its frame's, until that is cleared.</summary>
    public sealed unsafe class EntityUpdate
    {
        private const NativeFlags InExtra =
            NativeFlags.HasPresets | NativeFlags.HasValues | NativeFlags.HasHome | NativeFlags.HasSees | NativeFlags.HasPaths;

        private readonly List<(Name, Value)> _props = new();
        private NativeEntity _entity;
        private Extra? _extra;

        internal EntityUpdate()
        {
        }

        /// <summary>The game's own id for it.</summary>
        public ulong Id => _entity.Id;

        /// <summary>It takes the place of any entity that has its id, even one that the frame removes.</summary>
        public EntityUpdate New() => Flag(NativeFlags.New);

        /// <summary>What kind of thing it is.</summary>
        public EntityUpdate Kind(Name kind)
        {
            _entity.Kind = kind.Number;
            return this;
        }

        /// <summary>Makes it an agent, or swaps its mind.</summary>
        public EntityUpdate Mind(Name mind)
        {
            _entity.Mind = mind.Number;
            return Flag(0, instead: NativeFlags.NoMind);
        }

        /// <summary>It is an agent no longer.</summary>
        public EntityUpdate NoMind() => Mind(default).Flag(NativeFlags.NoMind);

        /// <summary>Where it is, in metres. y is up.</summary>
        public EntityUpdate Position(Vector3 position)
        {
            _entity.Pos = position;
            return Flag(NativeFlags.HasPos);
        }

        /// <summary>Which way it faces. It starts as +x.</summary>
        public EntityUpdate Facing(Vector3 direction)
        {
            _entity.Facing = direction;
            return Flag(NativeFlags.HasFacing);
        }

        /// <summary>Sets one property. Nil makes it unknown.</summary>
        public EntityUpdate Prop(Name name, Value value)
        {
            _props.Add((name, value));
            return this;
        }

        /// <summary>False ends its Plan and runs its death Act; true restarts it.</summary>
        public EntityUpdate Alive(bool isAlive) =>
            Flag(isAlive ? NativeFlags.Alive : NativeFlags.Dead, instead: NativeFlags.Alive | NativeFlags.Dead);

        /// <summary>Replaces its presets. Later ones win.</summary>
        public EntityUpdate Presets(params string[] presets)
        {
            List<uint> names = Giving(NativeFlags.HasPresets).Presets;
            names.Clear();
            foreach (Name preset in presets)
            {
                names.Add(preset.Number);
            }
            return this;
        }

        /// <summary>Replaces its own Method values, which are keyed by PATH.</summary>
        public EntityUpdate Values(Table values)
        {
            Giving(NativeFlags.HasValues).Values = values;
            return this;
        }

        /// <summary>Where it belongs. At first that is where it appeared.</summary>
        public EntityUpdate Home(Vector3 position)
        {
            Giving(NativeFlags.HasHome).Home = position;
            return this;
        }

        /// <summary>The entities that the game's own physics says it has a line to, in place of walls.</summary>
        public EntityUpdate Sees(ReadOnlySpan<ulong> ids)
        {
            List<ulong> sees = Giving(NativeFlags.HasSees).Sees;
            sees.Clear();
            foreach (ulong id in ids)
            {
                sees.Add(id);
            }
            return Flag(0, instead: NativeFlags.SeesByWalls);
        }

        /// <summary>Walls decide what it sees again.</summary>
        public EntityUpdate SeesByWalls() => Flag(NativeFlags.SeesByWalls, instead: NativeFlags.HasSees);

        /// <summary>Replaces its walking distances, which stand in for straight lines.</summary>
        public EntityUpdate Paths(ReadOnlySpan<(ulong To, float Metres)> distances)
        {
            List<NativePath> paths = Giving(NativeFlags.HasPaths).Paths;
            paths.Clear();
            foreach ((ulong to, float metres) in distances)
            {
                paths.Add(new NativePath { To = to, Metres = metres });
            }
            return this;
        }

        internal EntityUpdate Begin(ulong id)
        {
            _entity = new NativeEntity { Id = id };
            _props.Clear();
            _extra?.Clear();
            return this;
        }

        internal NativeEntity Write(Scratch scratch)
        {
            NativeEntity entity = _entity;
            entity.Props = Value.Write(_props, scratch);
            entity.PropCount = (uint)_props.Count;
            entity.Extra = (entity.Flags & InExtra) == 0 ? null : scratch.Put(_extra!.Write(scratch));
            return entity;
        }

        private EntityUpdate Flag(NativeFlags flag, NativeFlags instead = 0)
        {
            _entity.Flags = (_entity.Flags & ~instead) | flag;
            return this;
        }

        private Extra Giving(NativeFlags flag) => Flag(flag)._extra ??= new Extra();

        /// <summary>The parts that few updates have.</summary>
        private sealed class Extra
        {
            public readonly List<uint> Presets = new();
            public readonly List<ulong> Sees = new();
            public readonly List<NativePath> Paths = new();
            public Value Values;
            public Vector3 Home;

            public void Clear()
            {
                Presets.Clear();
                Sees.Clear();
                Paths.Clear();
                Values = Value.Nil;
            }

            public NativeExtra Write(Scratch scratch) => new()
            {
                Presets = scratch.Copy(Presets),
                PresetCount = (uint)Presets.Count,
                Values = Values.Write(scratch).Items,
                ValueCount = (uint)Values.Count,
                Sees = scratch.Copy(Sees),
                SeeCount = (uint)Sees.Count,
                Paths = scratch.Copy(Paths),
                PathCount = (uint)Paths.Count,
                Home = Home,
            };
        }
    }
}
