using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;

namespace Hotwit.Tests
{
    internal static class FrameTests
    {
        public static void AnEnemyChasesAndThenAttacks()
        {
            const ulong Player = ulong.MaxValue - 1;
            using Host host = Duel.StockHost();
            Reply reply = host.Tick(Duel.Opening(Player), 0.25);
            Check.Are(reply.Started(), "animate move_to");
            Check.Equal((reply.Tick, reply.Time, reply.Start[1]["target"].AsId()), (1ul, 0.25, Player));
            Check.Equal((host.Act(), host.ActivityOf(Duel.Enemy).Target), ("walk", Player));

            ulong chase = reply.Start[1].Op;
            var frame = new Frame();
            frame.Set(Duel.Enemy).Position(new Vector3(2, 0, 0));
            reply = host.Tick(frame, 0.25);
            Check.That(reply.Cancel.Contains(chase));
            Check.Are(reply.Started(), "attack");
        }

        public static void ARefusedFrameChangesNothingAndTheLastReplyStands()
        {
            using Host host = Duel.StockHost();
            Reply reply = host.BeginDuel();
            var frame = new Frame();
            frame.Set(3).Kind("enemy").Mind("dungoen");
            Check.Fails(() => host.Tick(frame, 0.25), Status.Refused, "dungeon");
            Check.Equal(reply.Start[1]["target"].AsId(), Duel.Player);
            Check.Equal(host.Wait().Tick, 2ul);
            Check.Fails(() => host.ActivityOf(3), Status.Refused, "not an agent");
        }

        public static void SiftingLeavesOnlyWhatIsSound()
        {
            using Host host = Duel.StockHost();
            Frame frame = Duel.Opening();
            frame.Set(3).Kind("enemy").Mind("dungoen");
            frame.Set(Duel.Enemy).Presets("berserker");
            frame.Set(4).Position(new Vector3(float.NaN));
            frame.Set(5).Prop("faction", "a\0b");
            frame.Event("hit").Target(Duel.Enemy).Position(new Vector3(float.NaN));
            frame.Squads(7);
            var blamed = new List<ulong>();
            frame.Sift(host, (_, update) => blamed.Add(update?.Id ?? 0));
            Check.Are(blamed, "3 4 5 0 0");
            Check.Equal(host.Tick(frame, 0.25).Tick, 1ul);
            Check.Has(host.Inspect(Duel.Enemy).ToString(), "berserker");
        }

        public static void AClearedFrameRemembersNothing()
        {
            using Host host = Duel.StockHost();
            var frame = new Frame();
            frame.Set(9).Kind("player").Mind("none").Alive(false).Prop("hp", 0).Presets("none").Values(new Table { ["none"] = 1 });
            frame.Remove(Duel.Player);
            frame.Walls(new[] { new Wall(new Vector3(1, 0, -5), new Vector3(1, 0, 5)) });
            frame.Clear();
            frame.Set(Duel.Enemy).Kind("enemy").Mind("dungeon").Home(Vector3.Zero);
            frame.Set(Duel.Player).Kind("player").Position(new Vector3(3, 0, 0)).Prop("hp", 1);
            Check.Are(host.Tick(frame, 0.25).Started(), "animate move_to");
        }

        public static void HostsOnSeveralThreadsAgree()
        {
            static ulong Play()
            {
                using Host host = Duel.StockHost();
                var frame = new Frame();
                for (ulong id = 1; id <= 500; id++)
                {
                    frame.Set(id).Kind("enemy").Mind("dungeon").Position(new Vector3(id, 0, 0)).Prop("faction", $"side {id}");
                }
                Check.Equal(host.Tick(frame, 0.25).Start.Count, 500);
                using Snapshot snapshot = host.Snapshot();
                return snapshot.Checksum();
            }
            Task<ulong>[] others = { Task.Run(Play), Task.Run(Play) };
            Check.Equal(others.Select(it => it.Result).Append(Play()).Distinct().Count(), 1);
        }

        public static void WhatHasBeenDisposedThrows()
        {
            Project project = Project.Stock();
            var host = new Host(project);
            Snapshot snapshot = host.Snapshot();
            project.Dispose();
            snapshot.Dispose();
            Check.Throws<ObjectDisposedException>(() => host.Reload(project));
            Check.Throws<ObjectDisposedException>(() => host.Restore(snapshot));
            Check.Throws<ObjectDisposedException>(() => snapshot.ToBytes());
            host.BeginDuel();
            host.Dispose();
            host.Dispose();
            Check.Throws<ObjectDisposedException>(() => host.Wait());
            Check.Throws<ObjectDisposedException>(() => host.ActivityOf(Duel.Enemy));
        }
    }
}
