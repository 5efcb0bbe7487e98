using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>What an agent is doing.</summary>
    public readonly struct Activity
    {
        internal Activity(NativeActivity activity)
        {
            (Plan, Act) = (new Name(activity.Plan), new Name(activity.Act));
            Target = (activity.Flags & NativeFlags.HasTarget) == 0 ? null : activity.Target;
        }

        /// <summary>The Plan that it holds, or no name.</summary>
        public Name Plan { get; }

        /// <summary>The Act that is running, or no name.</summary>
        public Name Act { get; }

        /// <summary>What that Act is aimed at.</summary>
        public ulong? Target { get; }
    }
}
