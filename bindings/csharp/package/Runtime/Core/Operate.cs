using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>One request to the game. It runs until a frame reports it done, or a reply cancels it.</summary>
    public readonly struct Operate
    {
        internal unsafe Operate(NativeOperate* operate, Lease lease)
        {
            (Op, Agent, Name) = (operate->Op, operate->Agent, new Name(operate->Name));
            Args = Value.Borrow(ValueKind.Table, operate->Args, (int)operate->ArgCount, lease);
        }

        /// <summary>Its id, for <see cref="Frame.Done"/>. A signal's is 0.</summary>
        public ulong Op { get; }

        /// <summary>Who is asking.</summary>
        public ulong Agent { get; }

        /// <summary>One that the game declares.</summary>
        public Name Name { get; }

        /// <summary>A table of its arguments, which is borrowed until the next tick.</summary>
        public Value Args { get; }

        /// <summary>An argument, or nil.</summary>
        public Value this[string key] => Args[key];
    }
}
