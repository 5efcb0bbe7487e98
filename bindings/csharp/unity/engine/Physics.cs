using System.Linq;

namespace UnityEngine
{
    public enum QueryTriggerInteraction
    {
        UseGlobal,
        Ignore,
        Collide,
    }

    public struct LayerMask
    {
        public int value { get; set; }

        public static implicit operator int(LayerMask mask) => mask.value;

        public static implicit operator LayerMask(int value) => new() { value = value };
    }

    public struct RaycastHit
    {
        public Collider collider { get; internal set; }
    }

    /// <summary>Here, a ball.</summary>
    public sealed class Collider : MonoBehaviour
    {
        public float Radius { get; set; } = 2;
    }

    public static class Physics
    {
        public const int DefaultRaycastLayers = ~4;

        public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance, int layerMask, QueryTriggerInteraction queryTriggerInteraction)
        {
            var steps = Enumerable.Range(0, (int)(10 * maxDistance)).Select(step => Vector3.MoveTowards(origin, origin + direction, step / 10f));
            bool IsHit(Collider it) => (layerMask & 1) != 0 && steps.Any(at => Vector3.Distance(at, it.transform.position) < it.Radius);
            RaycastHit[] hits = Scene.Behaviours.OfType<Collider>().Where(IsHit).Select(it => new RaycastHit { collider = it }).ToArray();
            hits.CopyTo(results, 0);
            return hits.Length;
        }
    }
}
