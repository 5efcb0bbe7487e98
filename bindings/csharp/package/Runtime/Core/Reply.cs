using System;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>
    /// The answer to a frame. Carry out <see cref="Cancel"/> first, then <see cref="Start"/>. A host has one, which it
    /// fills anew on each tick.
    /// </summary>
    public sealed unsafe class Reply
    {
        private readonly Lease _lease;
        private Rows<Operate> _start;
        private Rows<ulong> _cancel;
        private Rows<Operate> _signals;
        private Rows<(string, string)> _orders;
        private Rows<Note> _notes;
        private Rows<Value> _trace;

        internal Reply(Handle host) => _lease = new Lease(host, "its host's next tick");

        /// <summary>How many frames have been accepted.</summary>
        public ulong Tick { get; private set; }

        /// <summary>Game time, in seconds.</summary>
        public double Time { get; private set; }

        /// <summary>Operates to begin.</summary>
        public ArraySegment<Operate> Start => _start.All;

        /// <summary>Operates to abandon. They need no <see cref="Frame.Done"/>.</summary>
        public ArraySegment<ulong> Cancel => _cancel.All;

        /// <summary>The events that agents have raised. They need no <see cref="Frame.Done"/>.</summary>
        public ArraySegment<Operate> Signals => _signals.All;

        /// <summary>The squads that have moved on to another order.</summary>
        public ArraySegment<(string Squad, string Order)> Orders => _orders.All;

        /// <summary>Reloads, errors and warnings.</summary>
        public ArraySegment<Note> Notes => _notes.All;

        /// <summary>What the traced agents did, and why: a borrowed table for each record.</summary>
        public ArraySegment<Value> Trace => _trace.All;

        internal void Read(NativeReply* reply)
        {
            _lease.End();
            (Tick, Time) = (reply->Tick, reply->Time);
            _start.Count = _cancel.Count = _signals.Count = _orders.Count = _notes.Count = _trace.Count = 0;
            for (nuint i = 0; i < reply->StartCount; i++)
            {
                _start.Add(new Operate(reply->Start + i, _lease));
            }
            for (nuint i = 0; i < reply->CancelCount; i++)
            {
                _cancel.Add(reply->Cancel[i]);
            }
            for (nuint i = 0; i < reply->SignalCount; i++)
            {
                _signals.Add(new Operate(reply->Signals + i, _lease));
            }
            for (nuint i = 0; i < reply->OrderCount; i++)
            {
                _orders.Add((Utf8.Read(reply->Orders[i].Squad), Utf8.Read(reply->Orders[i].Order)));
            }
            for (nuint i = 0; i < reply->NoteCount; i++)
            {
                NativeNote note = reply->Notes[i];
                NativeValue table;
                Native.hotwit_host_note_problem(_lease.Lender, i, &table).Check();
                Problem? problem = table.Type == NativeType.Nil ? null : new Problem(&table);
                Add(new Note(note.Kind, Utf8.Read(note.Text), note.File == null ? null : Utf8.Read(note.File), (int)note.Line, problem: problem));
            }
            for (nuint i = 0; i < reply->TraceCount; i++)
            {
                _trace.Add(Value.Read(reply->Trace + i, _lease));
            }
        }

        internal void Add(Note note) => _notes.Add(note);

        /// <summary>A list whose array can be lent out.</summary>
        private struct Rows<T>
        {
            public int Count;
            private T[]? _items;

            public ArraySegment<T> All => new(_items ?? Array.Empty<T>(), 0, Count);

            public void Add(T item)
            {
                if (Count == (_items?.Length ?? 0))
                {
                    Array.Resize(ref _items, Math.Max(16, Count * 2));
                }
                _items![Count++] = item;
            }
        }
    }
}
