using System;
using System.Collections.Generic;

namespace Hotwit
{
    public sealed partial class Frame
    {
        /// <summary>
        /// Takes out each part that a host would refuse, so that one bad entity need not stop the rest. It is for after a
        /// refusal, since it asks about every part in turn. <paramref name="report"/> is given the problem, and the
        /// update if that is what was taken out.
        /// </summary>
        public void Sift(Host host, Action<string, EntityUpdate?> report)
        {
            bool IsWrong(Action<Frame> fill, EntityUpdate? update = null)
            {
                var part = new Frame();
                fill(part);
                try
                {
                    host.Check(part);
                    return false;
                }
                catch (Exception error) when (IsRefusal(error))
                {
                    report(error.Message, update);
                    return true;
                }
            }

            // An update may rest on an earlier one, which gave the entity its kind or its mind.
            var sound = new Dictionary<ulong, List<EntityUpdate>>();
            _set.RemoveAll(update =>
            {
                List<EntityUpdate> updates = sound.TryGetValue(update.Id, out var earlier) ? new(earlier) : new();
                updates.Add(update);
                if (IsWrong(part => updates.ForEach(part._set.Add), update))
                {
                    return true;
                }
                sound[update.Id] = updates;
                return false;
            });
            _events.RemoveAll(it => IsWrong(part => part._events.Add(it)));
            _globals.RemoveAll(it => IsWrong(part => part._globals.Add(it)));
            _directions.RemoveAll(it => IsWrong(part => part._directions.Add(it)));
            _walls.RemoveAll(it => IsWrong(part => part._walls.Add(it)));
            Finished.RemoveAll(it => IsWrong(part => part.Finished.Add(it)));
        }

        /// <summary>Whether a tick threw because of something in its frame.</summary>
        internal static bool IsRefusal(Exception error) =>
            error is HotwitException { Status: Status.Refused } or ArgumentException or (InvalidOperationException and not ObjectDisposedException);
    }
}
