using System;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>A hook that decides on what agents are about to do.</summary>
    public delegate Verdict Rule(Proposal proposal);

    /// <summary>What a hook decides. A replacement that does not suit the proposal's kind is an error and a refusal.</summary>
    public readonly struct Verdict
    {
        private readonly NativeVerdict _verdict;
        private readonly ProposalKind _replaces;
        private readonly Name _name;
        private readonly ulong? _target;
        /// <summary>A refusal's reason, or an Operate's arguments.</summary>
        private readonly Value _detail;

        private Verdict(NativeVerdict verdict, ProposalKind replaces = 0, Name name = default, ulong? target = null, Value detail = default)
        {
            (_verdict, _replaces, _name, _target, _detail) = (verdict, replaces, name, target, detail);
        }

        /// <summary>Let it through.</summary>
        public static Verdict Allow => default;

        /// <summary>Stop it. The reason goes into the trace.</summary>
        public static Verdict Refuse(string reason) => new(NativeVerdict.Refuse, detail: reason);

        /// <summary>Start this Act instead. It can be aimed only at something that the agent remembers.</summary>
        public static Verdict ReplaceAct(Name name, ulong? target) => new(NativeVerdict.Replace, ProposalKind.ActStart, name, target);

        /// <summary>End the Act with this outcome instead.</summary>
        public static Verdict ReplaceOutcome(Name outcome) => new(NativeVerdict.Replace, ProposalKind.ActEnd, outcome);

        /// <summary>Send this Operate instead, with a table of arguments or with none.</summary>
        public static Verdict ReplaceOperate(Name name, Value args = default) => args.Kind is ValueKind.Table or ValueKind.Nil
            ? new(NativeVerdict.Replace, ProposalKind.Operate, name, detail: args)
            : throw new ArgumentException($"the arguments are {args}; expected a table", nameof(args));

        internal unsafe NativeVerdict Write(NativeProposal* proposal, Scratch scratch)
        {
            switch (_verdict)
            {
                case NativeVerdict.Refuse:
                    proposal->Reason = _detail.Write(scratch).Text;
                    break;
                case NativeVerdict.Replace when _replaces != proposal->Kind:
                    throw new InvalidOperationException($"a replacement for {_replaces} was given for {proposal->Kind}");
                case NativeVerdict.Replace when _replaces == ProposalKind.ActEnd:
                    proposal->Outcome = _name.Number;
                    break;
                case NativeVerdict.Replace:
                    proposal->Name = _name.Number;
                    proposal->Flags = _target is null ? 0 : NativeFlags.HasTarget;
                    proposal->Target = _target ?? 0;
                    proposal->Args = _detail.Write(scratch).Items;
                    proposal->ArgCount = (nuint)_detail.Count;
                    break;
            }
            return _verdict;
        }
    }
}
