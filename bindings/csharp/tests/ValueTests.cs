using System;
using System.Linq;
using System.Numerics;

namespace Hotwit.Tests
{
    internal static class ValueTests
    {
        public static void EveryKindReachesTheLibrary()
        {
            Value all = Value.List(Value.Nil, true, 1.5, ulong.MaxValue, "é猫", new Vector3(0.5f, 1.5f, 2.5f), new Table { ["a"] = Value.Nil }, Value.Json("[false]"));
            Check.Equal(all.ToString().Replace(" ", ""), "[null,true,1.5,18446744073709551615,\"é猫\",[0.5,1.5,2.5],{\"a\":null},[false]]");
        }

        public static void DataComesBackAsItWentIn()
        {
            using Host host = Duel.StockHost();
            host.BeginDuel();
            string essay = new('é', 20_000);
            var data = new Table { ["clé"] = essay, ["cl"] = "", ["on"] = true, ["at"] = new Vector3(1, 2, 3) };
            host.Edit("data", new Table { ["agent"] = Duel.Enemy, ["data"] = data });
            Value back = host.Inspect(Duel.Enemy)["data"];
            host.Settings(Duel.Enemy);
            Check.Equal((back["clé"].AsText(), back["cl"].AsText(), back["on"].AsBool()), (essay, "", true));
            Check.Equal(back["at"].AsPosition(), new Vector3(1, 2, 3));
            Check.That(back["c"].IsNil && back["on"]["deeper"].IsNil);
        }

        public static void AWrongReadSaysWhatIsThere()
        {
            Check.Throws<InvalidCastException>(() => ((Value)"far").AsNumber(), "\"far\"; expected a number");
            Check.Throws<InvalidCastException>(() => Value.Nil.AsPosition(), "expected a position");
            Check.Throws<ArgumentOutOfRangeException>(() => _ = Value.List(1)[1]);
            foreach (double number in new[] { -1, 0.5, 1e30, double.NaN })
            {
                Check.Throws<InvalidCastException>(() => ((Value)number).AsId());
            }
        }

        public static void WhatCannotBeSentThrows()
        {
            var loop = new Table();
            loop["self"] = loop;
            Check.Throws<ArgumentException>(() => ((Value)loop).ToString(), "contains itself");
            Check.Throws<ArgumentException>(() => ((Value)loop).Keep(), "contains itself");
            Check.Throws<ArgumentException>(() => _ = new Name("h\0p"), "NUL");
            Check.Throws<ArgumentException>(() => _ = new Name("\ud800"));
            Check.Fails(() => Value.Json("{").ToString(), Status.Refused, "not JSON");
        }

        public static void BorrowedArgumentsThrowAfterTheNextTickUnlessKept()
        {
            Host host = Duel.StockHost();
            Operate chase = host.BeginDuel().Start.Last();
            Value kept = chase.Args.Keep();
            host.Inspect(Duel.Enemy);
            Check.Equal(chase["target"].AsId(), Duel.Player);
            Check.That(chase["targe"].IsNil && chase["targets"].IsNil);
            host.Wait();
            Check.Throws<InvalidOperationException>(() => _ = chase["target"], "Keep()");

            host.Reset(1);
            chase = host.BeginDuel().Start.Last();
            host.Dispose();
            Check.Throws<InvalidOperationException>(() => _ = chase["target"]);
            Check.Equal((chase.Name.Text, kept["target"].AsId()), ("move_to", Duel.Player));
        }
    }
}
