using System;
using System.Collections.Generic;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>
    /// Everything that has changed since the last tick. Keep one, and <see cref="Clear"/> it after each tick: it
    /// stops allocating once it has grown to the game's size. Lists and tables in it are read at the tick.
    /// </summary>
    public sealed unsafe partial class Frame
    {
        private readonly Pool<EntityUpdate> _set = new(() => new EntityUpdate());
        private readonly Pool<WorldEvent> _events = new(() => new WorldEvent());
        private readonly List<(Name, Value)> _globals = new();
        private readonly List<(Name, Value)> _directions = new();
        private readonly List<NativeWall> _walls = new();
        private bool _hasWalls;

        internal List<ulong> Removed { get; } = new();

        internal List<(ulong Op, bool Ok, Value Result)> Finished { get; } = new();

        /// <summary>Creates an entity, or updates the parts of it that are then given.</summary>
        public EntityUpdate Set(ulong id) => _set.Next().Begin(id);

        /// <summary>An entity is gone. This comes after every <see cref="Set"/> in the frame, but spares one that is <see cref="EntityUpdate.New"/>.</summary>
        public void Remove(ulong id) => Removed.Add(id);

        /// <summary>Tells of one of the events that the game declares.</summary>
        public WorldEvent Event(Name name) => _events.Next().Begin(name);

        /// <summary>An Operate has finished.</summary>
        public void Done(ulong op, bool ok = true, Value result = default) => Finished.Add((op, ok, result));

        /// <summary>Sets something that every agent knows, such as <c>match.time_left_s</c>.</summary>
        public void Global(Name name, Value value) => _globals.Add((name, value));

        /// <summary>Replaces all the walls.</summary>
        public void Walls(ReadOnlySpan<Wall> walls)
        {
            _hasWalls = true;
            _walls.Clear();
            foreach (Wall wall in walls)
            {
                _walls.Add(new NativeWall { From = wall.From, To = wall.To, HeightM = wall.HeightM });
            }
        }

        /// <summary>Replaces all the zones, with a list that is shaped as the pipe's <c>zones</c>.</summary>
        public void Zones(Value zones) => _directions.Add(("zones", zones));

        /// <summary>Creates or changes squads, with a list that is shaped as the pipe's <c>squads</c>.</summary>
        public void Squads(Value squads) => _directions.Add(("squads", squads));

        /// <summary>Merges in the game's own orders, from a table that is shaped as the pipe's <c>orders</c>.</summary>
        public void Orders(Value orders) => _directions.Add(("orders", orders));

        /// <summary>Sets a key of the frame that has no method here, with a value that is shaped as on the pipe.</summary>
        public void Key(string name, Value value) => _directions.Add((name, value));

        /// <summary>Empties it, and keeps its room.</summary>
        public void Clear()
        {
            _set.Clear();
            _events.Clear();
            _globals.Clear();
            _directions.Clear();
            _walls.Clear();
            _hasWalls = false;
            Removed.Clear();
            Finished.Clear();
        }

        internal NativeFrame Write(double dt, Scratch scratch)
        {
            var frame = new NativeFrame
            {
                Dt = dt,
                Flags = _hasWalls ? NativeFlags.HasWalls : 0,
                Set = scratch.Take<NativeEntity>(_set.Count),
                SetCount = (nuint)_set.Count,
                Remove = scratch.Copy(Removed),
                RemoveCount = (nuint)Removed.Count,
                Globals = Value.Write(_globals, scratch),
                GlobalCount = (nuint)_globals.Count,
                Walls = scratch.Copy(_walls),
                WallCount = (nuint)_walls.Count,
                Events = scratch.Take<NativeEvent>(_events.Count),
                EventCount = (nuint)_events.Count,
                Done = scratch.Take<NativeDone>(Finished.Count),
                DoneCount = (nuint)Finished.Count,
                Directions = Value.Write(_directions, scratch),
                DirectionCount = (nuint)_directions.Count,
            };
            for (int i = 0; i < _set.Count; i++)
            {
                frame.Set[i] = _set[i].Write(scratch);
            }
            for (int i = 0; i < _events.Count; i++)
            {
                frame.Events[i] = _events[i].Write(scratch);
            }
            for (int i = 0; i < Finished.Count; i++)
            {
                frame.Done[i] = Write(Finished[i], scratch);
            }
            return frame;
        }

        private static NativeDone Write((ulong Op, bool Ok, Value Result) done, Scratch scratch) => new()
        {
            Op = done.Op,
            Failed = done.Ok ? 0u : 1u,
            Result = done.Result.IsNil ? null : scratch.Put(done.Result.Write(scratch)),
        };
    }
}
