using System;
using System.Collections.Generic;
using System.Linq;
using Hotwit.Unity;
using UnityEngine;
using UnityEngine.AI;

namespace Hotwit.Tests
{
    /// <summary>The Mover, the Eyes and the Route, in the stand-in's scene.</summary>
    internal static class ReadyMadeTests
    {
        public static void AnEnemyFollowsAndStopsWhenThatIsCancelled()
        {
            Stage.Host();
            HotwitEntity player = Stage.Player(), enemy = Equipped(Stage.Enemy());
            Scene.Step(100);
            float metres = Vector3.Distance(enemy.transform.position, player.transform.position);
            Check.That(metres is >= 0.9f and <= 1.5f, $"it is {metres} m away");
            Check.Are(Scene.Logged, "");
        }

        public static void AWallHidesAPlayerAndItsOwnColliderDoesNot()
        {
            HotwitHost host = Stage.Host();
            HotwitEntity player = Stage.Player();
            player.transform.position = new Vector3(6, 0, 0);
            player.gameObject.AddComponent<Collider>();
            Equipped(Stage.Enemy());
            GameObject wall = Ball(new Vector3(3, 1.6f, 0), 1);
            Scene.Step(50);
            Check.Equal(host.Host.Act(), "idle");
            UnityEngine.Object.DestroyImmediate(wall);
            Scene.Step(30);
            Check.Equal(host.Host.Act(), "walk");
        }

        public static void TheVillagesGuardWalksItsRouteEvenAfterARestart()
        {
            (HotwitHost host, HotwitEntity guard, List<string> ends) = Village();
            Scene.Step();
            host.Restart(1);
            // The second point is off the mesh.
            Check.Eventually(() => Scene.Step(), () => ends.Count == 2);
            Check.Are(ends, "move_to:success move_to:failure");
            Check.That(guard.transform.position.x > 18, "it has gone as far as it can");
        }

        public static void TheVillagesGuardLooksIntoANoise()
        {
            (HotwitHost host, HotwitEntity guard, List<string> ends) = Village();
            Scene.Step(5);
            host.Frame.Event("noise").Position(new System.Numerics.Vector3(4, 0, 2));
            Check.Eventually(() => Scene.Step(), () => ends.Contains("move_to:success"));
            Vector3 before = guard.transform.forward;
            Scene.Step(50);
            Check.That(guard.transform.forward.z * before.z < 0, "it looks behind");
            Scene.Step(60);
            Check.Are(ends.Skip(1), "move_to:success look_around:success");
        }

        public static void TheVillagesGuardIsAnsweredAboutSightAndPaths()
        {
            (_, HotwitEntity guard, List<string> ends) = Village();
            HotwitEntity thief = Stage.Entity("thief", 9, "", 12);
            thief.Properties = new[] { new Property("light", 1) };
            thief.Changes.Prop("hidden", false);
            Check.Eventually(() => Scene.Step(), () => ends.Contains("shout:success"));
            Ball(new Vector3((guard.transform.position.x + 12) / 2, 1.6f, 0), 1);
            Scene.Step(200);
            Check.That(ends.Contains("ask_sight:success") && ends.Contains("ask_path:success"), string.Join(" ", ends));
            Check.That(Math.Abs(guard.transform.position.z) > 2, "it has stepped aside");
            Check.Are(Scene.Logged, "");
        }

        public static void ItFacesItsTargetAndGivesUpWhenItIsStuck()
        {
            HotwitHost host = Stage.Host();
            HotwitEntity player = Stage.Player(), enemy = Equipped(Stage.Enemy());
            List<string> ends = Ends(host);
            var face = new Table { ["target"] = player.Id };
            bool hasFaced = false;
            host.Host.AddHook(it => it.Name != "move_to" ? Verdict.Allow
                : Verdict.ReplaceOperate(hasFaced ? "move_to" : "face", hasFaced ? new Table { ["target"] = player.Id, ["pace"] = 0 } : face));
            Check.Eventually(() => Scene.Step(), () => ends.Contains("face:success"));
            Check.That(enemy.transform.forward.x > 0.999, "it faces the player");
            hasFaced = true;
            Scene.Step(200);
            Check.That(ends.Contains("move_to:failure"), string.Join(" ", ends));
        }

        private static (HotwitHost, HotwitEntity, List<string>) Village()
        {
            HotwitHost host = Stage.Host();
            host.Folder = Sources.PathOf("../../examples/village");
            var route = new GameObject("beat");
            route.transform.Children.AddRange(new[] { 5f, 30f }.Select(x => new Transform { position = new Vector3(x, 0, 0) }));
            route.AddComponent<HotwitRoute>();
            HotwitEntity guard = Equipped(Stage.Entity("guard", 1, "guard", 4));
            guard.Properties = new[] { new Property("route", "beat") };
            guard.OperateStarted += operate =>
            {
                if (operate.Name == "shout" || operate.Name == "attack")
                {
                    guard.Done(operate.Op);
                }
            };
            return (host, guard, Ends(host));
        }

        private static List<string> Ends(HotwitHost host)
        {
            var ends = new List<string>();
            host.Host.AddWatcher(record =>
            {
                if (record["stage"].AsText() == "operate" && record["event"].AsText() == "end")
                {
                    ends.Add($"{record["name"].AsText()}:{record["outcome"].AsText()}");
                }
            });
            return ends;
        }

        private static HotwitEntity Equipped(HotwitEntity entity)
        {
            entity.gameObject.AddComponent<NavMeshAgent>();
            entity.gameObject.AddComponent<HotwitMover>();
            entity.gameObject.AddComponent<HotwitEyes>();
            return entity;
        }

        private static GameObject Ball(Vector3 at, float radius)
        {
            var ball = new GameObject("wall");
            ball.transform.position = at;
            ball.AddComponent<Collider>().Radius = radius;
            return ball;
        }
    }
}
