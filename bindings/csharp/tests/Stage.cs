using System.Collections.Generic;
using System.Linq;
using Hotwit.Unity;
using UnityEngine;

namespace Hotwit.Tests
{
    /// <summary>The duel, as objects in the stand-in's scene.</summary>
    internal static class Stage
    {
        /// <summary>Long enough for every agent to think.</summary>
        public const int Thought = 12;

        public static IEnumerable<string> Levels => Scene.Logged.Select(line => line.Level);

        public static HotwitHost Host() => new GameObject("host").AddComponent<HotwitHost>();

        public static HotwitEntity Enemy(ulong id = Duel.Enemy, string mind = "dungeon") => Entity("enemy", id, mind, 0);

        public static HotwitEntity Player(ulong id = Duel.Player) => Entity("player", id, "", 3);

        public static HotwitEntity Entity(string kind, ulong id, string mind, float x)
        {
            var body = new GameObject(kind);
            body.SetActive(false);
            HotwitEntity entity = body.AddComponent<HotwitEntity>();
            (entity.Kind, entity.FixedId, entity.Mind, entity.Properties) = (kind, id, mind, new[] { new Property("hp", 100) });
            body.SetActive(true);
            body.transform.position = new Vector3(x, 0, 0);
            return entity;
        }

        /// <summary>What an entity is told from now on.</summary>
        public static List<string> Listen(this HotwitEntity entity)
        {
            var told = new List<string>();
            entity.OperateStarted += operate => told.Add(operate.Name.Text);
            entity.OperateCancelled += _ => told.Add("cancel");
            entity.SignalRaised += signal => told.Add($"signal:{signal.Name}");
            return told;
        }
    }
}
