using System;
using UnityEngine;

namespace Hotwit.Unity
{
    public sealed partial class HotwitHost
    {
        private Frame _spareFrame = new();
        private bool _isTicking;

        /// <summary>The world has been emptied by <see cref="Restart"/>. This is the time to send its walls and routes again.</summary>
        public event Action? Restarted;

        /// <summary>What the next tick will tell the host: add events, globals, walls and the like. Do not keep it.</summary>
        public Frame Frame { get; private set; } = new();

        /// <summary>Advances the agents by <paramref name="dt"/> seconds. A part of the frame that is wrong is logged and left out.</summary>
        public void Tick(double dt)
        {
            if (_isTicking)
            {
                throw new InvalidOperationException("a tick is under way already");
            }
            if (!(dt is >= 0 and < double.PositiveInfinity))
            {
                throw new ArgumentOutOfRangeException(nameof(dt), $"dt is {dt}; expected a number of seconds, 0 or more");
            }
            _isTicking = true;
            try
            {
                Dispatch(Exchange(Host, dt));
            }
            finally
            {
                _isTicking = false;
            }
        }

        /// <summary>Starts another match. Running Operates are cancelled, and the enabled entities arrive afresh.</summary>
        public void Restart(ulong seed)
        {
            Host.Reset(seed);
            LeaveTimeline(haveArrived: false);
            Restarted?.Invoke();
        }

        /// <summary>
        /// Goes back to a snapshot of <see cref="Host"/>, and cancels the running Operates. Put the scene back first: the
        /// enabled entities are taken to be the snapshot's. It gives the Operates that are under way in it, for each entity to go on with.
        /// </summary>
        public Restored Restore(Snapshot snapshot)
        {
            Restored restored = Host.Restore(snapshot);
            LeaveTimeline(haveArrived: true);
            return restored;
        }

        private Reply Exchange(Host host, double dt)
        {
            foreach (HotwitEntity entity in _entities)
            {
                entity.Describe(dt);
            }
            // Hooks run during the tick, and what they tell an entity belongs to the next.
            Frame frame = Frame;
            (Frame, _spareFrame) = (_spareFrame, frame);
            try
            {
                foreach ((ulong op, _, _) in frame.Finished)
                {
                    _running.Remove(op);
                }
                return host.Tick(frame, dt);
            }
            catch (Exception error) when (Frame.IsRefusal(error))
            {
                frame.Sift(host, LeaveOut);
                return host.Tick(frame, dt);
            }
            finally
            {
                frame.Clear();
            }
        }

        private void LeaveOut(string problems, EntityUpdate? update)
        {
            HotwitEntity? entity = update is null ? null : Find(update.Id);
            bool isOwn = entity != null && entity.Wrote(update!);
            string outcome = isOwn ? $"the HotwitEntity of {entity!.name} is disabled" : "that was left out of the frame";
            Debug.LogError($"hotwit: {problems}\n{outcome}", entity != null ? entity : this);
            if (isOwn)
            {
                entity!.enabled = false;
            }
        }

        private void LeaveTimeline(bool haveArrived)
        {
            _timeline++;
            Frame.Clear();
            foreach (HotwitEntity entity in _entities)
            {
                entity.Begin(haveArrived ? null : Frame);
            }
            CancelAll();
        }
    }
}
