#nullable enable

using UnityEngine;

namespace Hotwit.Unity.Samples
{
    /// <summary>
    /// Carries out the stock dungeon mind's Operates. Give its HotwitEntity the kind <c>enemy</c> and the mind
    /// <c>dungeon</c>, and give another object a HotwitEntity of the kind <c>player</c>.
    /// </summary>
    [RequireComponent(typeof(HotwitEntity))]
    public sealed class DungeonEnemy : MonoBehaviour
    {
        private const float MetresPerSecond = 3;
        private const float SwingSeconds = 0.8f;

        private HotwitEntity _entity = null!;
        private ulong? _walk;
        private ulong? _swing;
        private HotwitEntity? _followed;
        private Vector3? _point;
        private float _swingLeftSeconds;

        /// <summary>How many swings it has finished.</summary>
        public int Swings { get; private set; }

        private void Awake()
        {
            _entity = GetComponent<HotwitEntity>();
            _entity.OperateStarted += Begin;
            _entity.OperateCancelled += End;
        }

        private void Begin(Operate operate)
        {
            switch (operate.Name.Text)
            {
                case "move_to":
                    _walk = operate.Op;
                    _point = operate["pos"].IsNil ? null : operate["pos"].AsVector3();
                    _followed = operate["target"].IsNil ? null : _entity.JoinedHost.Find(operate["target"].AsId());
                    break;
                case "attack":
                    (_swing, _swingLeftSeconds) = (operate.Op, SwingSeconds);
                    break;
                case "effect":
                    _entity.Done(operate.Op);
                    break;
            }
        }

        private void End(ulong op)
        {
            _walk = _walk == op ? null : _walk;
            _swing = _swing == op ? null : _swing;
        }

        private void FixedUpdate()
        {
            if (_walk is ulong walk && (_followed != null ? _followed.transform.position : _point) is Vector3 goal)
            {
                transform.position = Vector3.MoveTowards(transform.position, goal, MetresPerSecond * Time.fixedDeltaTime);
                if (_followed == null && Vector3.Distance(transform.position, goal) < 0.01f)
                {
                    Finish(walk);
                }
            }
            if (_swing is ulong swing && (_swingLeftSeconds -= Time.fixedDeltaTime) <= 0)
            {
                Swings++;
                Finish(swing);
            }
        }

        private void Finish(ulong op)
        {
            _entity.Done(op);
            End(op);
        }
    }
}
