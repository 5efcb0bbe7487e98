using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Hotwit.Tests
{
    internal static class HookTests
    {
        public static void AnOperateIsReplacedAndWatched()
        {
            using Host host = Duel.StockHost();
            var stages = new HashSet<string>();
            host.AddHook(it => it.Name == "animate" ? Verdict.ReplaceOperate("effect", new Table { ["name"] = "sneak" }) : Verdict.Allow);
            host.AddHook(it => it.Name == "move_to" ? Verdict.ReplaceOperate("attack", it.Args) : Verdict.Allow);
            host.AddWatcher(record => stages.Add(record["stage"].AsText()));
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Reply reply = host.BeginDuel();
            Check.Are(reply.Started(), "effect attack");
            Check.Equal((reply.Start[0]["name"].AsText(), reply.Start[1]["target"].AsId()), ("sneak", Duel.Player));
            Check.That(stages.IsSupersetOf(new[] { "plan", "operate" }));
        }

        public static void ARefusalsReasonIsInTheTrace()
        {
            using Host host = Duel.StockHost();
            host.AddHook(it => it.Kind == ProposalKind.ActStart ? Verdict.Refuse("a cutscene is playing") : Verdict.Allow);
            host.Trace(true);
            Reply reply = host.BeginDuel();
            Check.Are(reply.Started(), "");
            Check.Has(string.Concat(reply.Trace), "a cutscene is playing");
        }

        public static void AnActAndItsOutcomeAreReplaced()
        {
            using Host host = Duel.StockHost();
            host.AddHook(it => it.Kind switch
            {
                ProposalKind.ActStart when it.Name == "walk" => Verdict.ReplaceAct("attack", it.Target),
                ProposalKind.ActEnd => Verdict.ReplaceOutcome("timeout"),
                _ => Verdict.Allow,
            });
            host.Trace(true, Duel.Enemy);
            Operate attack = host.BeginDuel().Start.Single();
            Check.Equal((attack.Name.Text, attack["target"].AsId()), ("attack", Duel.Player));
            var frame = new Frame();
            frame.Remove(Duel.Player);
            Value end = host.Tick(frame, 0.25).Trace.First(it => it["stage"].AsText() == "act" && it["event"].AsText() == "end");
            Check.Equal(end["outcome"].AsText(), "timeout");
        }

        public static void AnExceptionIsARefusalAndANote()
        {
            using Host host = Duel.StockHost();
            bool isBroken = true;
            host.AddHook(_ => isBroken ? throw new FormatException("in a rule") : Verdict.Allow);
            host.AddWatcher(_ => Check.That(!isBroken, "in a watcher"));
            Reply reply = host.BeginDuel();
            Check.Are(reply.Started(), "");
            Check.Are(reply.Notes.Select(note => $"{note.Kind} {note.Exception?.Message}"), "Error in a rule Error in a watcher");
            isBroken = false;
            Check.Are(host.Wait().Started(), "animate move_to");
            Check.Are(host.Wait().Notes, "");
        }

        public static void AReplacementOfTheWrongKindIsAnError()
        {
            using Host host = Duel.StockHost();
            host.AddHook(_ => Verdict.ReplaceOutcome("success"));
            Check.Has(host.BeginDuel().Notes.First().Text, "a replacement for ActEnd was given for ActStart");
        }

        public static void AHookMayUseAnotherHostButNotItsOwn()
        {
            using Host host = Duel.StockHost(), other = Duel.StockHost();
            Value borrowed = default;
            host.AddHook(it =>
            {
                Check.Fails(() => host.Wait(), Status.Busy);
                other.BeginDuel();
                GC.Collect();
                borrowed = it.Args;
                return Verdict.Allow;
            });
            Reply reply = host.BeginDuel();
            Check.Are(reply.Notes, "");
            Check.Are(reply.Started(), "animate move_to");
            Check.Throws<InvalidOperationException>(() => _ = borrowed["target"], "its hook returned");
        }

        public static void AHookThatDisposesItsHostCostsOnlyThatTick()
        {
            Host host = Duel.StockHost();
            host.AddWatcher(_ => host.Dispose());
            Check.Throws<ObjectDisposedException>(() => host.BeginDuel());
        }

        public static void AHookDoesNotKeepItsHostAlive()
        {
            // Mono takes anything on a living thread's stack for a reference.
            WeakReference host = null!;
            var thread = new Thread(() => host = Abandon(), 4 << 20);
            thread.Start();
            thread.Join();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Check.That(!host.IsAlive);
        }

        private static WeakReference Abandon()
        {
            Host host = Duel.StockHost();
            host.AddWatcher(_ => GC.KeepAlive(host));
            host.BeginDuel();
            return new WeakReference(host);
        }
    }
}
