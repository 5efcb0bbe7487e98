using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Hotwit.Tests
{
    internal static class RequestTests
    {
        public static void AnEditIsMadeAndUndone()
        {
            using Host host = Duel.StockHost();
            host.BeginDuel();
            string settings = host.Settings(Duel.Enemy).ToString();
            host.Edit("set", new Table { ["of"] = Duel.Enemy, ["values"] = new Table { ["plan.attack_range_m"] = 4 } });
            host.Wait();
            Check.Equal(host.Act(), "attack");
            Check.That(host.Settings(Duel.Enemy).ToString() != settings);
            host.Edit("set", Value.Json(@"{""of"": 1, ""values"": {""plan.attack_range_m"": null}}"));
            Check.Equal(host.Settings(Duel.Enemy).ToString(), settings);
            Check.Fails(() => host.Request("inspcet", 1), Status.Refused, "inspect");
        }

        public static void ItRewinds()
        {
            using Host host = Duel.StockHost();
            host.Request("keep_ticks", 4);
            host.BeginDuel();
            string checksum = host.Request("checksum").ToString();
            host.Wait();
            host.Request("rewind", 1);
            Check.Equal(host.Request("checksum").ToString(), checksum);
        }

        public static void AProblemHasItsKindAndItsSubject()
        {
            using Host host = Duel.StockHost();
            var frame = new Frame();
            frame.Set(ulong.MaxValue).Mind("dungeon").Values(new Table { ["plan.reach"] = 4 });
            Problem problem = Check.Throws<HotwitException>(() => host.Check(frame)).Problems.Single();
            Check.Equal($"{problem.Kind} {problem.Entity} {problem.Path}", $"unknown_name {ulong.MaxValue} plan.reach");
            Check.Equal(Check.Throws<HotwitException>(() => host.Inspect(9)).Problems.Single().Agent, 9ul);

            frame.Clear();
            frame.Set(1).Kind("dragon");
            Check.Equal(host.Tick(frame, 0.25).Notes.Single().Problem?.Kind, "undeclared");
        }

        public static void AScoredRunBecomesAPreset()
        {
            using var folder = new GameFolder();
            using (Host host = folder.OpenHost())
            {
                Check.Equal(host.BeginRun("dungeon", goal: "default")["values"].Kind, ValueKind.Table);
                host.BeginDuel();
                Check.Equal(host.Rate(host.EndRun(new Table { ["chase_s"] = 3 }), 4, note: "eager"), 1);
                Check.Equal(host.Recommend("dungeon")["values"].Kind, ValueKind.Table);
                host.SavePreset("dungeon", "from_csharp");
                Check.That(File.Exists(folder.PathOf("presets/dungeon/from_csharp.json")));

                host.BeginRun("dungeon", agent: Duel.Enemy, values: new Table { ["plan.attack_range_m"] = 4 });
                host.Wait();
                Check.Equal(host.Act(), "attack");
                host.EndRun();
            }
            using Host next = folder.OpenHost();
            Check.That(next.Presets("dungeon").Contains("from_csharp"));
            Frame frame = Duel.Opening();
            frame.Set(Duel.Enemy).Presets("from_csharp");
            next.Tick(frame, 0.25);
            Check.Has(next.Inspect(Duel.Enemy).ToString(), "from_csharp");
        }

        public static void TheEditorChangesAPausedGame()
        {
            using var folder = new GameFolder();
            using Host host = folder.OpenHost();
            host.BeginDuel();
            Task<string> answer = EditorPage.LengthenReach(host.ServeEditor());
            Check.Eventually(host.AttendEditor, () => answer.IsCompleted);
            Check.Has(answer.Result, "result");
            host.Wait();
            Check.Equal(host.Act(), "attack");
        }
    }
}
