using System;
using System.Collections.Generic;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>What a game needs to know of a snapshot that it has restored. Warnings of what no longer fits come in the next reply.</summary>
    public sealed class Restored
    {
        internal unsafe Restored(NativeRestored* restored, Lease lease)
        {
            lease.End();
            var operates = new Operate[(int)restored->OperateCount];
            for (int i = 0; i < operates.Length; i++)
            {
                operates[i] = new Operate(restored->Operates + i, lease);
            }
            Operates = operates;
            WithoutArgs = new ReadOnlySpan<ulong>(restored->WithoutArgs, (int)restored->WithoutArgsCount).ToArray();
            Mindless = new ReadOnlySpan<ulong>(restored->Mindless, (int)restored->MindlessCount).ToArray();
        }

        /// <summary>
        /// The Operates that are under way, oldest first. No reply will start them, and each still needs its
        /// <see cref="Frame.Done"/>. Their arguments are borrowed until the next restore.
        /// </summary>
        public IReadOnlyList<Operate> Operates { get; }

        /// <summary>Those of them whose arguments are not known, because the snapshot is of format version 1.</summary>
        public IReadOnlyList<ulong> WithoutArgs { get; }

        /// <summary>The entities that are no longer agents, because their mind has gone.</summary>
        public IReadOnlyList<ulong> Mindless { get; }
    }
}
