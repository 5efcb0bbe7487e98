using System.IO;
using System.Linq;

namespace Hotwit.Tests
{
    internal static class ProjectTests
    {
        public static void SavesReachALivingAgent()
        {
            using var folder = new GameFolder();
            using Host host = folder.OpenHost();
            host.WatchFiles();
            Reply reply = host.BeginDuel();

            File.WriteAllText(folder.PathOf(GameFolder.Plan), "\nreturn {{");
            Check.Eventually(() => host.Wait(0), () => reply.Notes.Any(note => note is { Kind: NoteKind.Error, File: GameFolder.Plan, Line: 2 }));
            Check.Equal(host.Act(), "walk");
            Check.Fails(() => Project.Open(folder.Root), Status.Refused, "plan.lua:2: ");

            folder.LengthenReach();
            Check.Eventually(() => host.Wait(0), () => reply.Notes.Any(note => note is { Kind: NoteKind.Reloaded, File: GameFolder.Plan }));
            host.Wait();
            Check.Equal(host.Act(), "attack");
        }

        public static void AModIsLaidOverAPackInMemory()
        {
            using var folder = new GameFolder();
            using Project pack = Project.Unpack(folder.Pack());
            using var host = new Host(pack);
            host.BeginDuel();
            Check.Equal(host.Act(), "walk");

            string mod = Path.Combine(folder.Parent, "mod");
            Directory.CreateDirectory(Path.Combine(mod, "methods", "dungeon"));
            File.WriteAllText(Path.Combine(mod, GameFolder.Plan), "return { extends = \"dungeon\", attack_range_m = 4 }");
            using Project modded = pack.WithMod(mod);
            host.Reload(modded);
            host.Wait();
            Check.Equal(host.Act(), "attack");
        }

        public static void ASaveFileCarriesOnInAnotherHost()
        {
            using Host host = Duel.StockHost(), other = Duel.StockHost(seed: 99);
            host.BeginDuel();
            using Snapshot saved = host.Snapshot(), loaded = Snapshot.FromBytes(saved.ToBytes());
            Restored restored = other.Restore(loaded);
            Operate chase = restored.Operates[^1];
            Check.That(chase.Name == "move_to" && chase["target"].ToString() == "2" && restored.Mindless.Count == 0);
            Check.Equal(other.RollBack(saved).Operates.Count, restored.Operates.Count);
            Check.Are(other.Wait().Started(), "");
            host.Wait();
            using Snapshot ours = host.Snapshot(), theirs = other.Snapshot();
            Check.That(ours.Checksum() == theirs.Checksum() && ours.Checksum() != saved.Checksum());
        }

        public static void DamagedBytesAreRefused()
        {
            Check.Fails(() => Project.Unpack(default), Status.Refused);
            Check.Fails(() => Project.Unpack(new byte[] { 1, 2, 3 }), Status.Refused);
            Check.Fails(() => Snapshot.FromBytes(new byte[] { 1, 2, 3 }), Status.Refused);
        }
    }
}
