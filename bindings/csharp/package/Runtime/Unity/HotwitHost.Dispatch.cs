using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Hotwit.Unity
{
    public sealed partial class HotwitHost
    {
        private readonly Dictionary<ulong, HotwitEntity?> _running = new();
        /// <summary>A handler may restore or restart, and then the rest of the reply is for a game that has gone.</summary>
        private int _timeline;

        /// <summary>Any agent wants something done. Its entity is told first.</summary>
        public event Action<Operate>? OperateStarted;

        /// <summary>An Operate is to be abandoned. Its entity is told first.</summary>
        public event Action<ulong>? OperateCancelled;

        /// <summary>Any agent has raised a signal. Its entity is told first.</summary>
        public event Action<Operate>? SignalRaised;

        /// <summary>A reply has been handed out. It also has the squads' orders and the trace. This is the time to save.</summary>
        public event Action<Reply>? Ticked;

        internal void Track(ulong op, HotwitEntity? entity) => _running[op] = entity;

        /// <summary>One handler's exception must not cost the other agents their Operates.</summary>
        internal static void Raise<T>(Action<T>? handlers, T argument, MonoBehaviour context)
        {
            try
            {
                handlers?.Invoke(argument);
            }
            catch (Exception thrown)
            {
                Debug.LogException(thrown, context);
            }
        }

        private void Dispatch(Reply reply)
        {
            int timeline = _timeline;
            foreach (Note note in reply.Notes)
            {
                Log(note);
            }
            for (int i = 0; i < reply.Cancel.Count && timeline == _timeline; i++)
            {
                Cancel(reply.Cancel[i]);
            }
            for (int i = 0; i < reply.Start.Count && timeline == _timeline; i++)
            {
                Operate operate = reply.Start[i];
                HotwitEntity? entity = Find(operate.Agent);
                Track(operate.Op, entity);
                entity?.RaiseStarted(operate);
                Raise(timeline == _timeline ? OperateStarted : null, operate, this);
            }
            for (int i = 0; i < reply.Signals.Count && timeline == _timeline; i++)
            {
                Operate signal = reply.Signals[i];
                Find(signal.Agent)?.RaiseSignal(signal);
                Raise(timeline == _timeline ? SignalRaised : null, signal, this);
            }
            Raise(timeline == _timeline ? Ticked : null, reply, this);
        }

        private void Cancel(ulong op)
        {
            if (_running.Remove(op, out HotwitEntity? entity) && entity != null)
            {
                entity.RaiseCancelled(op);
            }
            Raise(OperateCancelled, op, this);
        }

        private void CancelAll()
        {
            foreach (ulong op in _running.Keys.OrderBy(op => op).ToArray())
            {
                Cancel(op);
            }
            // Ids are used again on the new timeline, where a handler's word on an old Operate would end a new one.
            Frame.Finished.Clear();
        }

        private void Log(Note note)
        {
            switch (note.Kind)
            {
                case NoteKind.Error when note.Exception != null:
                    Debug.LogException(note.Exception, this);
                    break;
                case NoteKind.Error:
                    Debug.LogError($"hotwit: {note.Text}", this);
                    break;
                case NoteKind.Warning:
                    Debug.LogWarning($"hotwit: {note.Text}", this);
                    break;
                default:
                    Debug.Log($"hotwit: {note.Text}", this);
                    break;
            }
        }
    }
}
