using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Hotwit.Tests
{
    /// <summary>A dungeon enemy, and a player 3 m away.</summary>
    internal static class Duel
    {
        public const ulong Enemy = 1;
        public const ulong Player = 2;

        private static readonly Project s_stock = Project.Stock();

        public static Host StockHost(ulong seed = 1) => new(s_stock, seed);

        public static Frame Opening(ulong player = Player)
        {
            var frame = new Frame();
            frame.Set(Enemy).Kind("enemy").Mind("dungeon").Prop("hp", 100);
            frame.Set(player).Kind("player").Position(new Vector3(3, 0, 0)).Prop("hp", 100);
            return frame;
        }

        public static Reply BeginDuel(this Host host) => host.Tick(Opening(), 0.25);

        public static Reply Wait(this Host host, double seconds = 0.25) => host.Tick(new Frame(), seconds);

        public static string Act(this Host host) => host.ActivityOf(Enemy).Act.Text;

        public static IEnumerable<string> Started(this Reply reply) => reply.Start.Select(operate => operate.Name.Text);
    }
}
