using System;
using UnityEngine;
using UnityEngine.AI;

namespace Hotwit.Unity
{
    /// <summary>
    /// Carries out <c>move_to</c>, <c>follow</c>, <c>face</c> and <c>look_around</c> with its NavMeshAgent, and answers
    /// <c>ask_path</c>.
    /// </summary>
    [RequireComponent(typeof(HotwitEntity)), RequireComponent(typeof(NavMeshAgent))]
    [DisallowMultipleComponent, AddComponentMenu("hotwit/Hotwit Mover")]
    public sealed class HotwitMover : MonoBehaviour
    {
        private const float ArrivedMetres = 0.1f;
        private const float StuckSeconds = 2;
        private const string Aimless = "it has no `pos`, and no `target` that is there";

        private HotwitEntity _entity = null!;
        private NavMeshAgent _agent = null!;
        private NavMeshPath _path = null!;
        private float _usualSpeed;
        private Errand? _walk;
        private Vector3 _sentTo;
        private Vector3 _stuckAt;
        private float _stuckSeconds;
        private Errand? _turn;
        private float _degreesLeft;

        /// <summary>How close it keeps to a target that it follows.</summary>
        [field: SerializeField, Tooltip("How close it keeps to a target that it follows.")]
        public float FollowMetres { get; set; } = 1;

        /// <summary>A place counts as reached if the way ends this near to it.</summary>
        [field: SerializeField, Tooltip("A place counts as reached if the way ends this near to it.")]
        public float ReachMetres { get; set; } = 1.5f;

        /// <summary>How long it takes to turn right round.</summary>
        [field: SerializeField]
        public float LookAroundSeconds { get; set; } = 2;

        private void Awake()
        {
            (_entity, _agent) = (GetComponent<HotwitEntity>(), GetComponent<NavMeshAgent>());
            (_path, _usualSpeed) = (new NavMeshPath(), _agent.speed);
        }

        private void OnEnable()
        {
            _entity.OperateStarted += Begin;
            _entity.OperateCancelled += Abandon;
        }

        private void OnDisable()
        {
            _entity.OperateStarted -= Begin;
            _entity.OperateCancelled -= Abandon;
            Finish(_walk, "its HotwitMover has been disabled");
            Finish(_turn, "its HotwitMover has been disabled");
        }

        /// <summary>Takes up an Operate, such as one of another name, or one that was under way in a snapshot.</summary>
        public void MoveTo(Operate operate)
        {
            Finish(_walk, "another Operate has taken over the body");
            _walk = new Errand(operate, _entity.JoinedHost);
            _agent.speed = operate["pace"].IsNil ? _usualSpeed : (float)operate["pace"].AsNumber();
            _agent.stoppingDistance = _walk.Value.IsAfterTarget ? FollowMetres : 0;
            (_sentTo, _stuckAt, _stuckSeconds) = (Vector3.positiveInfinity, transform.position, 0);
        }

        private void Begin(Operate operate)
        {
            switch (operate.Name.Text)
            {
                case "move_to" or "follow":
                    MoveTo(operate);
                    break;
                case "face" or "look_around":
                    Finish(_turn, "another Operate has taken over the body");
                    _turn = new Errand(operate, _entity.JoinedHost);
                    _degreesLeft = operate.Name == "face" ? 0 : 360;
                    _agent.updateRotation = false;
                    break;
                case "ask_path":
                    _entity.Answer(operate, LengthOfWay);
                    break;
            }
        }

        private void Update()
        {
            if (_walk is Errand walk)
            {
                KeepWalking(walk);
            }
            if (_turn is Errand turn)
            {
                KeepTurning(turn);
            }
        }

        private void KeepWalking(Errand walk)
        {
            if (walk.Goal is not Vector3 goal || !_agent.isOnNavMesh)
            {
                Finish(walk, _agent.isOnNavMesh ? Aimless : "its NavMeshAgent is not on a NavMesh");
            }
            else if (Vector3.Distance(goal, _sentTo) > ArrivedMetres && !_agent.pathPending)
            {
                _sentTo = goal;
                if (!_agent.SetDestination(goal))
                {
                    Finish(walk, "there is no way there");
                }
            }
            else if (!_agent.pathPending && _agent.remainingDistance <= _agent.stoppingDistance + ArrivedMetres)
            {
                _stuckSeconds = 0;
                bool isThere = Vector3.Distance(_agent.pathEndPosition, goal) <= ReachMetres;
                if (!isThere || !walk.IsAfterTarget)
                {
                    Finish(walk, isThere ? null : "there is no way there");
                }
            }
            else if (Vector3.Distance(transform.position, _stuckAt) > ArrivedMetres)
            {
                (_stuckAt, _stuckSeconds) = (transform.position, 0);
            }
            else if ((_stuckSeconds += Time.deltaTime) >= StuckSeconds)
            {
                Finish(walk, "it is stuck");
            }
        }

        private void KeepTurning(Errand turn)
        {
            float heading = HeadingOf(transform.forward), most = _agent.angularSpeed * Time.deltaTime, left = _degreesLeft;
            if (_degreesLeft > 0)
            {
                most = 360 * Time.deltaTime / LookAroundSeconds;
                _degreesLeft -= most;
            }
            else if (turn.Goal is Vector3 goal)
            {
                left = MathF.IEEERemainder(HeadingOf(goal - transform.position) - heading, 360);
            }
            else
            {
                Finish(turn, Aimless);
                return;
            }
            float radians = (heading + Math.Clamp(left, -most, most)) * MathF.PI / 180;
            transform.forward = new Vector3(MathF.Sin(radians), 0, MathF.Cos(radians));
            if (Math.Abs(left) <= most)
            {
                Finish(turn, null);
            }
        }

        private static float HeadingOf(Vector3 direction) => MathF.Atan2(direction.x, direction.z) * 180 / MathF.PI;

        private Value LengthOfWay(Vector3 from, Vector3 to)
        {
            var filter = new NavMeshQueryFilter { agentTypeID = _agent.agentTypeID, areaMask = _agent.areaMask };
            if (!NavMesh.SamplePosition(from, out NavMeshHit start, ReachMetres, filter)
                || !NavMesh.SamplePosition(to, out NavMeshHit end, ReachMetres, filter)
                || !NavMesh.CalculatePath(start.position, end.position, filter, _path)
                || _path.status != NavMeshPathStatus.PathComplete)
            {
                return false;
            }
            (Vector3[] corners, double metres) = (_path.corners, 0);
            for (int i = 1; i < corners.Length; i++)
            {
                metres += Vector3.Distance(corners[i - 1], corners[i]);
            }
            return metres;
        }

        private void Finish(Errand? errand, string? failure)
        {
            if (errand is Errand ended)
            {
                _entity.Done(ended.Op, failure is null, failure);
                Abandon(ended.Op);
            }
        }

        private void Abandon(ulong op)
        {
            if (_walk?.Op == op)
            {
                _walk = null;
                if (_agent.isOnNavMesh)
                {
                    _agent.ResetPath();
                }
            }
            else if (_turn?.Op == op)
            {
                (_turn, _agent.updateRotation) = (null, true);
            }
        }

        /// <summary>What is kept of an Operate, whose arguments last for only a tick.</summary>
        private readonly struct Errand
        {
            private readonly Vector3? _point;
            private readonly HotwitEntity? _target;

            public Errand(Operate operate, HotwitHost host)
            {
                Op = operate.Op;
                _point = operate["pos"].IsNil ? null : operate["pos"].AsVector3();
                _target = operate["target"].IsNil ? null : host.Find(operate["target"].AsId());
            }

            public ulong Op { get; }

            public bool IsAfterTarget => _point is null;

            public Vector3? Goal => _point ?? (_target != null && _target.isActiveAndEnabled ? _target.transform.position : null);
        }
    }
}
