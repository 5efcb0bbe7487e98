using System;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x;
        public float y;
        public float z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 positiveInfinity => new(float.PositiveInfinity, float.PositiveInfinity, float.PositiveInfinity);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);

        public static float Distance(Vector3 a, Vector3 b) => MathF.Sqrt(Square(a.x - b.x) + Square(a.y - b.y) + Square(a.z - b.z));

        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float maxDistanceDelta)
        {
            float share = Math.Min(1, maxDistanceDelta / Distance(from, to));
            return new Vector3(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.z + (to.z - from.z) * share);
        }

        private static float Square(float value) => value * value;
    }
}
