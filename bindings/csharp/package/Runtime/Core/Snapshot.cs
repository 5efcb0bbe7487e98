using System;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>All of a host's state at one tick. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        internal Snapshot(IntPtr snapshot, bool isSavedGame)
        {
            Handle = new Handle(snapshot, it => Native.hotwit_snapshot_free(it));
            IsSavedGame = isSavedGame;
        }

        internal bool IsSavedGame { get; }

        internal Handle Handle { get; }

        /// <summary>Reads what <see cref="ToBytes"/> gave, in this release or an earlier one.</summary>
        public static Snapshot FromBytes(ReadOnlySpan<byte> saved)
        {
            fixed (byte* bytes = saved)
            {
                Native.hotwit_snapshot_from_bytes(bytes, (nuint)saved.Length, out IntPtr snapshot).Check();
                return new Snapshot(snapshot, isSavedGame: true);
            }
        }

        /// <summary>Bytes for the game's save file.</summary>
        public byte[] ToBytes()
        {
            bool isHeld = false;
            // The bytes are the snapshot's, so nothing may free it until they are copied.
            Handle.DangerousAddRef(ref isHeld);
            try
            {
                Native.hotwit_snapshot_bytes(Handle, out byte* bytes, out nuint count).Check();
                return new ReadOnlySpan<byte>(bytes, checked((int)count)).ToArray();
            }
            finally
            {
                Handle.DangerousRelease();
            }
        }

        /// <summary>The same for two hosts that are in the same state. Peers can compare it to find a desync.</summary>
        public ulong Checksum()
        {
            Native.hotwit_snapshot_checksum(Handle, out ulong checksum).Check();
            return checksum;
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }
}
