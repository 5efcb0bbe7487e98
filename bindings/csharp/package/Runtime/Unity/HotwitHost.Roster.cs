using System.Collections.Generic;

namespace Hotwit.Unity
{
    public sealed partial class HotwitHost
    {
        /// <summary>Smaller ids are for the game to choose.</summary>
        public const ulong FirstAutomaticId = 1_000_000;

        private readonly List<HotwitEntity> _entities = new();
        private readonly Dictionary<ulong, int> _places = new();
        private ulong _nextId = FirstAutomaticId;

        internal List<HotwitEntity> Entities => _entities;

        /// <summary>The enabled entity with an id, such as an Operate's target.</summary>
        public HotwitEntity? Find(ulong id) => _places.TryGetValue(id, out int place) ? _entities[place] : null;

        /// <summary>Gives the entity's id.</summary>
        internal ulong Join(HotwitEntity entity)
        {
            while (_places.ContainsKey(_nextId))
            {
                _nextId++;
            }
            ulong id = entity.FixedId != 0 ? entity.FixedId : _nextId++;
            _places.Add(id, _entities.Count);
            _entities.Add(entity);
            return id;
        }

        internal void Leave(ulong id)
        {
            _places.Remove(id, out int place);
            int last = _entities.Count - 1;
            if (place != last)
            {
                _entities[place] = _entities[last];
                _places[_entities[place].Id] = place;
            }
            _entities.RemoveAt(last);
            Frame.Remove(id);
        }
    }
}
