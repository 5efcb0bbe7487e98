using System;
using System.Collections.Generic;
using System.Linq;
using Hotwit.Unity;
using Hotwit.Unity.Samples;
using UnityEngine;

namespace Hotwit.Tests
{
    internal static class EntityComponentTests
    {
        public static void TheSampleEnemyWalksUpSwingsAndDies()
        {
            HotwitHost host = Stage.Host();
            HotwitEntity player = Stage.Player(id: 0), enemy = Stage.Enemy();
            DungeonEnemy body = enemy.gameObject.AddComponent<DungeonEnemy>();
            Scene.Step(150);
            Check.That(Vector3.Distance(enemy.transform.position, player.transform.position) <= 1.5 && body.Swings >= 2);
            Check.Equal(host.Find(HotwitHost.FirstAutomaticId), player);
            enemy.Changes.Prop("hp", 0);
            Scene.Step(Stage.Thought);
            Check.Equal(host.Host.Act(), "die");
            Check.Are(Scene.Logged, "");
        }

        public static void PresetsAndEarlyChangesApply()
        {
            HotwitHost host = Stage.Host();
            HotwitEntity enemy = Stage.Enemy();
            enemy.Changes.Values(new Table { ["plan.attack_range_m"] = 4 });
            enemy.Presets = new[] { "berserker" };
            Stage.Player();
            Scene.Step(Stage.Thought);
            Check.Equal(host.Host.Act(), "attack");
            Check.Has(host.Host.Inspect(enemy.Id).ToString(), "berserker");
        }

        public static void ASignalReachesItsEntity()
        {
            Stage.Host();
            HotwitEntity soldier = Stage.Entity("soldier", 1, "firefight", 0);
            soldier.Properties = new[] { new Property("health", 1), new Property("faction", "red") };
            List<string> told = soldier.Listen();
            Scene.Step(50);
            Check.That(told.Contains("signal:equip"), string.Join(" ", told));
        }

        public static void AnEntityThatIsDisabledLeavesAndItsOperatesAreCancelled()
        {
            HotwitHost host = Stage.Host();
            HotwitEntity enemy = Stage.Enemy(), player = Stage.Player();
            List<string> told = enemy.Listen();
            Scene.Step(Stage.Thought);
            enemy.enabled = false;
            Scene.Step();
            Check.Are(told, "animate move_to cancel cancel");
            Check.That(host.Find(Duel.Enemy) is null && host.Find(Duel.Player) == player);
            Check.Fails(() => host.Host.Act(), Status.Refused);
            Check.Throws<InvalidOperationException>(() => _ = enemy.Changes, "in no host");
        }

        public static void AnIdPassesToAnotherObjectWithinOneFrame()
        {
            HotwitHost host = Stage.Host();
            Stage.Player();
            HotwitEntity first = Stage.Enemy();
            Scene.Step(Stage.Thought);
            UnityEngine.Object.DestroyImmediate(first.gameObject);
            UnityEngine.Object.DestroyImmediate(Stage.Enemy().gameObject);
            HotwitEntity third = Stage.Enemy();
            third.Changes.Values(new Table { ["plan.attack_range_m"] = 4 });
            List<string> told = third.Listen();
            Scene.Step(Stage.Thought);
            Check.Are(told, "attack");
            Check.Equal(host.Host.Held, 0);
            Check.Are(Scene.Logged, "");
        }

        public static void OneBadEntityDoesNotStopTheOthers()
        {
            Stage.Host();
            HotwitEntity typo = Stage.Enemy(3, "dungoen"), player = Stage.Player(), twin = Stage.Player();
            List<string> told = Stage.Enemy().Listen();
            player.Changes.Home(new System.Numerics.Vector3(float.NaN));
            Scene.Step(Stage.Thought);
            Check.Are(told, "animate move_to");
            Check.Equal((typo.enabled, twin.enabled, player.enabled), (false, false, true));
            Check.That(Scene.Logged.Select(line => line.Context).SequenceEqual(new[] { twin, typo, player }), string.Concat(Scene.Logged));
            Check.Has(Scene.Logged[1].Text, "dungeon");

            (typo.Mind, typo.enabled) = ("dungeon", true);
            told = typo.Listen();
            Scene.Step(Stage.Thought);
            Check.Are(told, "animate move_to");
        }

        public static void AnEntityWithNoHostSaysSo()
        {
            Check.That(!Stage.Enemy().enabled);
            Check.Has(Scene.Logged.Single().Text, "no HotwitHost");
        }
    }
}
