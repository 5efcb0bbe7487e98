using System;
using UnityEngine;

namespace Hotwit.Unity
{
    /// <summary>
    /// Puts its object in a host's world while it is enabled, and sends its position and facing on every tick. With a
    /// mind, it is an agent. Its kind, mind, presets and properties are read on its first tick.
    /// </summary>
    [DefaultExecutionOrder(-99), DisallowMultipleComponent, AddComponentMenu("hotwit/Hotwit Entity")]
    public sealed class HotwitEntity : MonoBehaviour
    {
        // Unity would keep this when it recompiles scripts in play, though the roster goes.
        [NonSerialized]
        private HotwitHost? _joined;
        /// <summary>Its place in a frame, held from the start so that it comes before any changes.</summary>
        private EntityUpdate? _arrival;
        private EntityUpdate? _changes;
        private EntityUpdate? _lastWritten;

        /// <summary>Its agent wants something done. Answer with <see cref="Done"/>, now or later.</summary>
        public event Action<Operate>? OperateStarted;

        /// <summary>An Operate is to be abandoned.</summary>
        public event Action<ulong>? OperateCancelled;

        /// <summary>Its agent has raised a signal.</summary>
        public event Action<Operate>? SignalRaised;

        /// <summary>It is being written into a frame of so many seconds, and perhaps for the first time.</summary>
        internal event Action<EntityUpdate, double, bool>? Describing;

        /// <summary>The host that it joins when it is enabled, if not <see cref="HotwitHost.Main"/>.</summary>
        [field: SerializeField, Tooltip("Leave it empty if the scene has one host.")]
        public HotwitHost? Host { get; set; }

        /// <summary>The id that it takes when it is enabled, or 0 for a new one each time. A saved game needs these.</summary>
        [field: SerializeField, Tooltip("0 takes a new id each time it is enabled. A saved game needs fixed ones.")]
        public ulong FixedId { get; set; }

        /// <summary>One of the kinds that the game declares.</summary>
        [field: SerializeField]
        public string Kind { get; set; } = "";

        /// <summary>The mind that drives it, if any does.</summary>
        [field: SerializeField, Tooltip("Leave it empty for something that agents only notice.")]
        public string Mind { get; set; } = "";

        /// <summary>Its mind's presets. Later ones win.</summary>
        [field: SerializeField]
        public string[] Presets { get; set; } = Array.Empty<string>();

        /// <summary>The properties that it starts with.</summary>
        [field: SerializeField]
        public Property[] Properties { get; set; } = Array.Empty<Property>();

        /// <summary>Its id in the host's world, while it is enabled.</summary>
        public ulong Id { get; private set; }

        /// <summary>What the next tick will say of it, as in <c>Changes.Prop("hp", 40)</c>. Do not keep it.</summary>
        public EntityUpdate Changes => _changes ??= JoinedHost.Frame.Set(Id);

        /// <summary>The host that it is in.</summary>
        public HotwitHost JoinedHost => _joined != null ? _joined : throw new InvalidOperationException($"{name} is in no host; enable its HotwitEntity first");

        internal bool IsInHost => _joined != null;

        /// <summary>Reports that an Operate has finished. After the entity has left its host, there is nobody to tell.</summary>
        public void Done(ulong op, bool ok = true, Value result = default)
        {
            if (_joined != null)
            {
                _joined.Frame.Done(op, ok, result);
            }
        }

        /// <summary>Finishes <c>ask_sight</c> or <c>ask_path</c>, with an answer for each of its lines.</summary>
        public void Answer(Operate question, Func<Vector3, Vector3, Value> answer)
        {
            var answers = new Value[question["from"].Count];
            for (int i = 0; i < answers.Length; i++)
            {
                answers[i] = answer(question["from"][i].AsVector3(), question["to"][i].AsVector3());
            }
            Done(question.Op, result: Value.List(answers));
        }

        /// <summary>Takes up an Operate that was under way in a restored snapshot, so as to hear if it is cancelled.</summary>
        public void Resume(ulong op) => JoinedHost.Track(op, this);

        /// <summary>It arrives in this frame or, with none, is there already.</summary>
        internal void Begin(Frame? frame) => (_arrival, _changes) = (frame?.Set(Id), null);

        internal void Describe(double dt)
        {
            EntityUpdate body = _arrival ?? JoinedHost.Frame.Set(Id);
            body.Position(transform.position.ToNumerics()).Facing(transform.forward.ToNumerics());
            _arrival?.Kind(Kind).Mind(Mind);
            // One with a fixed id may be taking over what a snapshot has left of it.
            if (_arrival != null && (FixedId == 0 || JoinedHost.Frame.Removed.Contains(Id)))
            {
                _arrival.New();
            }
            if (_arrival != null && !string.IsNullOrEmpty(Mind))
            {
                _arrival.Presets(Presets);
            }
            for (int i = 0; _arrival != null && i < Properties.Length; i++)
            {
                _arrival.Prop(Properties[i].Name, Properties[i].Value);
            }
            Describing?.Invoke(body, dt, _arrival != null);
            _lastWritten = body;
            Begin(null);
        }

        /// <summary>Whether an update is the component's own, and so would be wrong on every tick.</summary>
        internal bool Wrote(EntityUpdate update) => update == _lastWritten;

        internal void RaiseStarted(Operate operate) => HotwitHost.Raise(OperateStarted, operate, this);

        internal void RaiseCancelled(ulong op) => HotwitHost.Raise(OperateCancelled, op, this);

        internal void RaiseSignal(Operate signal) => HotwitHost.Raise(SignalRaised, signal, this);

        private void OnEnable()
        {
            HotwitHost? host = Host != null ? Host : HotwitHost.Main;
            HotwitEntity? holder = host != null && FixedId != 0 ? host.Find(FixedId) : null;
            if (host == null || holder != null)
            {
                string problem = holder != null ? $"the id {FixedId} belongs to {holder.name}" : "no HotwitHost is enabled";
                Debug.LogError($"hotwit: {problem}\nthe HotwitEntity of {name} is disabled", this);
                enabled = false;
                return;
            }
            (_joined, Id) = (host, host.Join(this));
            Begin(host.Frame);
        }

        private void OnDisable()
        {
            if (_joined != null)
            {
                _joined.Leave(Id);
            }
            _joined = null;
            Begin(null);
        }
    }
}
