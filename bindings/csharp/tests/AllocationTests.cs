using System;
using System.Numerics;
using Hotwit.Unity;
using Hotwit.Unity.Samples;
using Scene = UnityEngine.Scene;

namespace Hotwit.Tests
{
    internal static class AllocationTests
    {
        private const int Ticks = 300;

        public static void ABusyTickAllocatesNothing()
        {
            const ulong Player = 100;
            using Host host = Duel.StockHost();
            var (frame, sneak, result) = (new Frame(), new Table { ["name"] = "sneak" }, new Table());
            var (tick, texts, attacks, cancels, records, replaced) = (0, 0, 0, 0, 0, 0);
            host.AddHook(it => it.Name == "animate" && ++replaced > 0 ? Verdict.ReplaceOperate(it.Name, sneak) : Verdict.Allow);
            host.AddWatcher(record => records += record["stage"].AsText() == "act" ? 1 : 0);
            host.Trace(true, 1);
            frame.Set(Player).Kind("player");
            for (ulong id = 1; id <= 20; id++)
            {
                frame.Set(id).Kind("enemy").Mind("dungeon");
            }

            void Tick()
            {
                // The player keeps stepping in and out of reach.
                frame.Set(Player).Position(new Vector3(tick++ / 10 % 2 == 0 ? 1 : 4, 0, 0)).Prop("hp", 100).Prop("faction", "heroes");
                for (ulong id = 1; id <= 20; id++)
                {
                    frame.Set(id).Facing(Vector3.UnitX).Prop("hp", 1000 - tick).Sees(stackalloc[] { Player });
                }
                frame.Event("hit").Target(1).Source(Player).With("amount", 1);
                Reply reply = host.Tick(frame, 0.1);
                frame.Clear();
                cancels += reply.Cancel.Count;
                foreach (Operate operate in reply.Start)
                {
                    texts += operate.Name.Text == "animate" && operate["name"].AsText() == "sneak" ? 1 : 0;
                    if (operate.Name == "attack" && operate["target"].AsId() == Player)
                    {
                        result["damage"] = ++attacks;
                        frame.Done(operate.Op, result: result);
                    }
                }
                foreach (Value record in reply.Trace)
                {
                    foreach (Value field in record)
                    {
                        records += field.Count;
                    }
                }
                _ = host.ActivityOf(1).Act.Text;
            }

            BytesFor(Tick);
            (texts, attacks, cancels, records, replaced) = (0, 0, 0, 0, 0);
            Check.Equal(BytesFor(Tick), 0);
            Check.That(Array.TrueForAll(new[] { texts, attacks, cancels, records, replaced }, count => count > 100), "the ticks were not busy");
        }

        public static void PumpingASceneAllocatesNothing()
        {
            Stage.Host();
            HotwitEntity player = Stage.Player();
            DungeonEnemy enemy = Stage.Enemy().gameObject.AddComponent<DungeonEnemy>();
            int tick = 0;

            void Step()
            {
                player.transform.position = new UnityEngine.Vector3(tick++ / 100 % 2 == 0 ? 3 : -1, 0, 0);
                player.Changes.Prop("hp", 100);
                Scene.Step();
            }

            BytesFor(Step);
            int swings = enemy.Swings;
            Check.Equal(BytesFor(Step), 0);
            Check.That(enemy.Swings > swings, "the enemy did nothing");
        }

        public static void TheMeasureSeesAnAllocation() => Check.That(BytesFor(() => GC.KeepAlive(new Table())) > 0);

        private static long BytesFor(Action tick)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < Ticks; i++)
            {
                tick();
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
