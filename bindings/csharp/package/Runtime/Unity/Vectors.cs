using UnityEngine;

namespace Hotwit.Unity
{
    /// <summary>Unity's vectors, where the binding takes or gives .NET's. Both are in metres with y up, so nothing is changed.</summary>
    public static class Vectors
    {
        /// <summary>As the binding takes it.</summary>
        public static System.Numerics.Vector3 ToNumerics(this Vector3 vector) => new(vector.x, vector.y, vector.z);

        /// <summary>As Unity takes it.</summary>
        public static Vector3 ToUnity(this System.Numerics.Vector3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <inheritdoc cref="Value.AsPosition"/>
        public static Vector3 AsVector3(this Value value) => value.AsPosition().ToUnity();
    }
}
