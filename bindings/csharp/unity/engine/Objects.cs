using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>As in Unity, one that has been destroyed equals null.</summary>
    public class Object
    {
        public virtual string name { get; set; } = "";

        internal bool IsDestroyed { get; set; }

        public static bool operator ==(Object? left, Object? right) =>
            ReferenceEquals(left is { IsDestroyed: true } ? null : left, right is { IsDestroyed: true } ? null : right);

        public static bool operator !=(Object? left, Object? right) => !(left == right);

        public static void DestroyImmediate(GameObject target)
        {
            target.SetActive(false);
            foreach (MonoBehaviour behaviour in target.Behaviours)
            {
                behaviour.Message("OnDestroy")?.Invoke();
                behaviour.IsDestroyed = true;
                Scene.Behaviours.Remove(behaviour);
            }
            target.IsDestroyed = true;
        }

        public override bool Equals(object? other) => this == other as Object;

        public override int GetHashCode() => base.GetHashCode();
    }

    public sealed class GameObject : Object
    {
        public GameObject(string name) => this.name = name;

        public Transform transform { get; } = new();

        public bool activeSelf { get; private set; } = true;

        internal List<MonoBehaviour> Behaviours { get; } = new();

        public T AddComponent<T>() where T : MonoBehaviour, new()
        {
            var behaviour = new T { gameObject = this };
            Behaviours.Add(behaviour);
            Scene.Add(behaviour);
            behaviour.Refresh();
            return behaviour;
        }

        public void SetActive(bool value)
        {
            activeSelf = value;
            Behaviours.ForEach(behaviour => behaviour.Refresh());
        }
    }

    public class MonoBehaviour : Object
    {
        private readonly Dictionary<string, Action?> _messages = new();
        private bool _enabled = true;
        private bool _isAwake;

        public GameObject gameObject { get; internal set; } = null!;

        public Transform transform => gameObject.transform;

        public override string name => gameObject.name;

        public bool enabled
        {
            get => _enabled;
            set
            {
                _enabled = value;
                Refresh();
            }
        }

        public bool isActiveAndEnabled { get; private set; }

        internal bool HasStarted { get; set; }

        public T GetComponent<T>() => gameObject.Behaviours.OfType<T>().First();

        public T? GetComponentInParent<T>() => gameObject.Behaviours.OfType<T>().FirstOrDefault();

        internal Action? Message(string message)
        {
            if (!_messages.TryGetValue(message, out Action? action))
            {
                MethodInfo? method = GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic);
                _messages[message] = action = (Action?)method?.CreateDelegate(typeof(Action), this);
            }
            return action;
        }

        internal void Refresh()
        {
            if (gameObject.activeSelf && !_isAwake)
            {
                _isAwake = true;
                Message("Awake")?.Invoke();
            }
            if (isActiveAndEnabled != (_enabled && gameObject.activeSelf))
            {
                isActiveAndEnabled = !isActiveAndEnabled;
                Message(isActiveAndEnabled ? "OnEnable" : "OnDisable")?.Invoke();
            }
        }
    }

    public sealed class Transform
    {
        public Vector3 position { get; set; }

        public Vector3 forward { get; set; } = new(0, 0, 1);

        /// <summary>Unity has <c>SetParent</c> for this.</summary>
        public List<Transform> Children { get; } = new();

        public int childCount => Children.Count;

        public Transform GetChild(int index) => Children[index];
    }

    public sealed class TextAsset : Object
    {
        public TextAsset(byte[] bytes) => this.bytes = bytes;

        public byte[] bytes { get; }
    }
}
