using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>What a hook is being asked about.</summary>
    public enum ProposalKind
    {
        /// <summary>An Act is about to start.</summary>
        ActStart,
        /// <summary>An Act is about to end. A refusal puts that off.</summary>
        ActEnd,
        /// <summary>A graph's node is about to start. A refusal makes it fail, and it cannot be replaced.</summary>
        NodeStart,
        /// <summary>An Operate is about to go to the game.</summary>
        Operate,
    }

    /// <summary>What an agent is about to do.</summary>
    public readonly struct Proposal
    {
        internal unsafe Proposal(NativeProposal* proposal, Lease lease)
        {
            (Kind, Agent, Op) = (proposal->Kind, proposal->Agent, proposal->Op);
            (Name, Outcome) = (new Name(proposal->Name), new Name(proposal->Outcome));
            Target = (proposal->Flags & NativeFlags.HasTarget) == 0 ? null : proposal->Target;
            Args = Value.Borrow(ValueKind.Table, proposal->Args, (int)proposal->ArgCount, lease);
        }

        /// <summary>What is being asked.</summary>
        public ProposalKind Kind { get; }

        /// <summary>Whose it is.</summary>
        public ulong Agent { get; }

        /// <summary>The Act, node or Operate.</summary>
        public Name Name { get; }

        /// <summary>What an Act or a node is aimed at.</summary>
        public ulong? Target { get; }

        /// <summary>How an Act is ending.</summary>
        public Name Outcome { get; }

        /// <summary>An Operate's id.</summary>
        public ulong Op { get; }

        /// <summary>A table of an Operate's arguments, which is borrowed until the hook returns.</summary>
        public Value Args { get; }
    }
}
