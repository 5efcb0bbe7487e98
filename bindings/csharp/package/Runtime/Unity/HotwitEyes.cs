using System;
using UnityEngine;

namespace Hotwit.Unity
{
    /// <summary>
    /// Tells the host what its entity has a clear line to, by Unity's physics, and answers <c>ask_sight</c>. The mind's senses
    /// add their own range and angle. An entity's own colliders never block sight.
    /// </summary>
    [RequireComponent(typeof(HotwitEntity))]
    [DisallowMultipleComponent, AddComponentMenu("hotwit/Hotwit Eyes")]
    public sealed class HotwitEyes : MonoBehaviour
    {
        private static readonly RaycastHit[] Hits = new RaycastHit[32];

        private HotwitEntity _entity = null!;
        private ulong[] _seen = new ulong[16];
        private double _waitSeconds;

        /// <summary>The host passes over whatever is farther.</summary>
        [field: SerializeField, Tooltip("Make it at least as long as the mind's senses.")]
        public float RangeMetres { get; set; } = 50;

        /// <summary>Above its origin. It looks at the same height of others.</summary>
        [field: SerializeField, Tooltip("Above its origin. It looks at the same height of others.")]
        public float HeightMetres { get; set; } = 1.6f;

        /// <summary>How often it looks.</summary>
        [field: SerializeField]
        public float IntervalSeconds { get; set; } = 0.2f;

        /// <summary>The layers that block sight.</summary>
        [field: SerializeField]
        public LayerMask Blockers { get; set; } = Physics.DefaultRaycastLayers;

        private void Awake() => _entity = GetComponent<HotwitEntity>();

        private void OnEnable()
        {
            _entity.OperateStarted += Begin;
            _entity.Describing += Look;
        }

        private void OnDisable()
        {
            _entity.OperateStarted -= Begin;
            _entity.Describing -= Look;
            if (_entity.IsInHost)
            {
                _entity.Changes.SeesByWalls();
            }
        }

        private void Begin(Operate operate)
        {
            if (operate.Name == "ask_sight")
            {
                _entity.Answer(operate, (from, to) => IsClear(from, to));
            }
        }

        private void Look(EntityUpdate body, double dt, bool isArriving)
        {
            if ((_waitSeconds -= dt) > 0 && !isArriving)
            {
                return;
            }
            // So that a crowd does not all look on the same tick.
            _waitSeconds = IntervalSeconds * (isArriving ? (_entity.Id % 8 + 1) / 8.0 : 1);
            (Vector3 here, int count) = (transform.position, 0);
            foreach (HotwitEntity other in _entity.JoinedHost.Entities)
            {
                Vector3 there = other.transform.position;
                if (other != _entity && Vector3.Distance(here, there) <= RangeMetres && IsClear(here, there))
                {
                    Array.Resize(ref _seen, count == _seen.Length ? 2 * count : _seen.Length);
                    _seen[count++] = other.Id;
                }
            }
            body.Sees(_seen.AsSpan(0, count));
        }

        private bool IsClear(Vector3 from, Vector3 to)
        {
            var eye = new Vector3(from.x, from.y + HeightMetres, from.z);
            int count = Physics.RaycastNonAlloc(eye, to - from, Hits, Vector3.Distance(from, to), Blockers, QueryTriggerInteraction.Ignore);
            for (int i = 0; i < count; i++)
            {
                if (Hits[i].collider.GetComponentInParent<HotwitEntity>() == null)
                {
                    return false;
                }
            }
            return true;
        }
    }
}
