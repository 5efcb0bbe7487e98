using System;

namespace Hotwit.Interop
{
    /// <summary>Stands for memory that the library lends, so that a late read throws instead of reading rubbish.</summary>
    internal sealed class Lease
    {
        private readonly string _until;

        public Lease(Handle lender, string until) => (Lender, _until) = (lender, until);

        /// <summary>A borrowed value keeps its host from being collected.</summary>
        public Handle Lender { get; }

        public uint Term { get; private set; }

        public void End() => Term++;

        public void Check(uint term)
        {
            if (term != Term || Lender.IsClosed)
            {
                throw new InvalidOperationException($"this list or table lasted until {_until}; Keep() makes a copy that stays");
            }
        }
    }
}
