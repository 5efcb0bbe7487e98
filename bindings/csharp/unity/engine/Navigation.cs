using System;

namespace UnityEngine.AI
{
    public enum NavMeshPathStatus
    {
        PathComplete,
        PathPartial,
        PathInvalid,
    }

    public sealed class NavMeshPath
    {
        public Vector3[] corners { get; internal set; } = Array.Empty<Vector3>();

        public NavMeshPathStatus status { get; internal set; }
    }

    public struct NavMeshHit
    {
        public Vector3 position { get; set; }
    }

    public struct NavMeshQueryFilter
    {
        public int agentTypeID { get; set; }

        public int areaMask { get; set; }
    }

    /// <summary>Here, a flat square about the origin, with nothing on it.</summary>
    public static class NavMesh
    {
        private const float Edge = 20;

        public static bool SamplePosition(Vector3 sourcePosition, out NavMeshHit hit, float maxDistance, NavMeshQueryFilter filter)
        {
            hit = new NavMeshHit { position = Nearest(sourcePosition) };
            return Vector3.Distance(hit.position, sourcePosition) <= maxDistance;
        }

        public static bool CalculatePath(Vector3 sourcePosition, Vector3 targetPosition, NavMeshQueryFilter filter, NavMeshPath path)
        {
            (path.corners, path.status) = (new[] { sourcePosition, targetPosition }, NavMeshPathStatus.PathComplete);
            return true;
        }

        internal static Vector3 Nearest(Vector3 to) => new(Math.Clamp(to.x, -Edge, Edge), 0, Math.Clamp(to.z, -Edge, Edge));
    }

    /// <summary>As in Unity, a path takes a frame to find.</summary>
    public sealed class NavMeshAgent : MonoBehaviour
    {
        private Vector3? _end;

        public float speed { get; set; } = 3.5f;

        public float angularSpeed { get; set; } = 120;

        public float stoppingDistance { get; set; }

        public bool updateRotation { get; set; } = true;

        public int agentTypeID { get; set; }

        public int areaMask { get; set; } = -1;

        public bool pathPending { get; private set; }

        public bool isOnNavMesh => Vector3.Distance(NavMesh.Nearest(transform.position), transform.position) < 1;

        public Vector3 pathEndPosition => _end ?? transform.position;

        public float remainingDistance => pathPending ? 0 : Vector3.Distance(transform.position, pathEndPosition);

        public bool SetDestination(Vector3 target)
        {
            (_end, pathPending) = (NavMesh.Nearest(target), true);
            return true;
        }

        public void ResetPath() => (_end, pathPending) = (null, false);

        private void Update()
        {
            if (remainingDistance > stoppingDistance)
            {
                transform.forward = updateRotation ? pathEndPosition - transform.position : transform.forward;
                transform.position = Vector3.MoveTowards(transform.position, pathEndPosition, speed * Time.deltaTime);
            }
            pathPending = false;
        }
    }
}
