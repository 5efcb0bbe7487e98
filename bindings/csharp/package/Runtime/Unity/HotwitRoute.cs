using UnityEngine;

namespace Hotwit.Unity
{
    /// <summary>Makes its object's children, in their order, a route under that object's name.</summary>
    [DisallowMultipleComponent, AddComponentMenu("hotwit/Hotwit Route")]
    public sealed class HotwitRoute : MonoBehaviour
    {
        /// <summary>The host that it is for, if not <see cref="HotwitHost.Main"/>.</summary>
        [field: SerializeField, Tooltip("Leave it empty if the scene has one host.")]
        public HotwitHost? Host { get; set; }

        /// <summary>Call it after moving the points.</summary>
        public void Send()
        {
            var points = new Value[transform.childCount];
            for (int i = 0; i < points.Length; i++)
            {
                points[i] = transform.GetChild(i).position.ToNumerics();
            }
            Host?.Frame.Key("routes", new Table { [name] = Value.List(points) });
        }

        private void OnEnable()
        {
            Host = Host != null ? Host : HotwitHost.Main;
            if (Host == null)
            {
                Debug.LogError($"hotwit: no HotwitHost is enabled\nthe HotwitRoute of {name} is disabled", this);
                enabled = false;
                return;
            }
            Send();
            Host.Restarted += Send;
        }

        private void OnDisable()
        {
            if (Host != null)
            {
                Host.Restarted -= Send;
            }
        }
    }
}
