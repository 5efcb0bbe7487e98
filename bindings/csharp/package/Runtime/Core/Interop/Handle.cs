using System;
using System.Runtime.InteropServices;

namespace Hotwit.Interop
{
    /// <summary>Frees a project, a host or a snapshot once, and never in the middle of a call to it.</summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly Func<IntPtr, Status> _free;

        public Handle(IntPtr value, Func<IntPtr, Status> free) : base(IntPtr.Zero, ownsHandle: true)
        {
            _free = free;
            SetHandle(value);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>For a call's second handle. Left to find this one closed, Mono would never let go of the first.</summary>
        public Handle Open => IsClosed ? throw new ObjectDisposedException(nameof(Handle)) : this;

        protected override bool ReleaseHandle() => _free(handle) == Status.Ok;
    }
}
