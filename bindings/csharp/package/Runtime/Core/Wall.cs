using System.Numerics;

namespace Hotwit
{
    /// <summary>A vertical wall of no thickness.</summary>
    public readonly struct Wall
    {
        /// <summary>With no height, nothing sees over it.</summary>
        public Wall(Vector3 from, Vector3 to, float heightM = 0) => (From, To, HeightM) = (from, to, heightM);

        /// <summary>One end of its foot.</summary>
        public Vector3 From { get; }

        /// <summary>The other.</summary>
        public Vector3 To { get; }

        /// <summary>How far it rises, or 0 if nothing sees over it.</summary>
        public float HeightM { get; }
    }
}
