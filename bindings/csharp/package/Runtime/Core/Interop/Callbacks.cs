using System;
using System.Runtime.InteropServices;
using AOT;

namespace Hotwit.Interop
{
    /// <summary>One hook, as the library calls it: through static methods, which IL2CPP needs, that never throw.</summary>
    internal sealed unsafe class Callbacks
    {
        // The library holds only their addresses, so these keep the delegates from being collected.
        private static readonly NativeRule s_rule = OnRule;
        private static readonly NativeWatch s_watch = OnWatch;

        private readonly Rule? _rule;
        private readonly Action<Value>? _watch;
        private readonly Lease _lease;
        private GCHandle _self;
        private Exception? _thrown;

        /// <summary>The caller keeps this alive. The library's hold is weak, since a hook often refers to its host.</summary>
        public Callbacks(Handle host, Rule? rule, Action<Value>? watch)
        {
            (_rule, _watch, _lease) = (rule, watch, new Lease(host, "its hook returned"));
            _self = GCHandle.Alloc(this, GCHandleType.Weak);
            IntPtr onRule = rule is null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(s_rule);
            IntPtr onWatch = watch is null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(s_watch);
            Native.hotwit_host_add_hook(host, onRule, onWatch, GCHandle.ToIntPtr(_self)).Check();
        }

        ~Callbacks()
        {
            if (_self.IsAllocated)
            {
                _self.Free();
            }
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate uint NativeRule(IntPtr user, NativeProposal* proposal);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void NativeWatch(IntPtr user, NativeValue* record);

        /// <summary>The first exception since the last call, if there was one.</summary>
        public Exception? TakeThrown()
        {
            Exception? thrown = _thrown;
            _thrown = null;
            return thrown;
        }

        [MonoPInvokeCallback(typeof(NativeRule))]
        private static uint OnRule(IntPtr user, NativeProposal* proposal)
        {
            Callbacks? self = null;
            try
            {
                self = (Callbacks)GCHandle.FromIntPtr(user).Target;
                Verdict verdict = self._rule!(new Proposal(proposal, self._lease));
                // The library reads this after the return. The scope of the call that is in the host gives it back.
                return (uint)verdict.Write(proposal, Scratch.Current);
            }
            catch (Exception thrown)
            {
                self?.Remember(thrown);
                return (uint)NativeVerdict.Refuse;
            }
            finally
            {
                self?._lease.End();
            }
        }

        [MonoPInvokeCallback(typeof(NativeWatch))]
        private static void OnWatch(IntPtr user, NativeValue* record)
        {
            Callbacks? self = null;
            try
            {
                self = (Callbacks)GCHandle.FromIntPtr(user).Target;
                self._watch!(Value.Read(record, self._lease));
            }
            catch (Exception thrown)
            {
                self?.Remember(thrown);
            }
            finally
            {
                self?._lease.End();
            }
        }

        private void Remember(Exception thrown) => _thrown ??= thrown;
    }
}
