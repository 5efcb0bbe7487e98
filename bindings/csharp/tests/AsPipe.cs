using System;
using System.Linq;
using System.Numerics;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Hotwit.Tests
{
    /// <summary>Reads the pipe's frames and writes its replies, but goes through the binding's own types for both.</summary>
    internal static class AsPipe
    {
        public static void Run(ulong seed, string? root)
        {
            Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding(false);
            using Project project = root is null ? Project.Stock() : Project.Open(root);
            using var host = new Host(project, seed);
            var frame = new Frame();
            while (Console.ReadLine() is string line)
            {
                using var json = JsonDocument.Parse(line);
                frame.Clear();
                foreach (JsonProperty key in json.RootElement.EnumerateObject())
                {
                    Read(frame, key.Name, key.Value);
                }
                Console.WriteLine(Spell(host.Tick(frame, json.RootElement.GetProperty("dt").GetDouble())).ToJsonString());
            }
        }

        private static void Read(Frame frame, string key, JsonElement from)
        {
            switch (key)
            {
                case "dt":
                    break;
                case "set":
                    Each(from, it => ReadEntity(frame.Set(it.GetProperty("id").GetUInt64()), it));
                    break;
                case "remove":
                    Each(from, it => frame.Remove(it.GetUInt64()));
                    break;
                case "globals":
                    Each(from, (name, it) => frame.Global(name, ToValue(it)));
                    break;
                case "walls":
                    frame.Walls(from.EnumerateArray().Select(ToWall).ToArray());
                    break;
                case "zones":
                    frame.Zones(ToValue(from));
                    break;
                case "squads":
                    frame.Squads(ToValue(from));
                    break;
                case "orders":
                    frame.Orders(ToValue(from));
                    break;
                case "events":
                    Each(from, it => ReadEvent(frame.Event(it.GetProperty("name").GetString()), it));
                    break;
                case "done":
                    Each(from, it => ReadDone(frame, ToValue(it)));
                    break;
                default:
                    frame.Key(key, ToValue(from));
                    break;
            }
        }

        private static void ReadEntity(EntityUpdate entity, JsonElement from) => Each(from, (key, it) => _ = key switch
        {
            "id" => entity,
            "kind" => entity.Kind(it.GetString()),
            "mind" => it.GetString() is string mind ? entity.Mind(mind) : entity.NoMind(),
            "pos" => entity.Position(ToVector(it)),
            "facing" => entity.Facing(ToVector(it)),
            "home" => entity.Home(ToVector(it)),
            "new" => entity.New(),
            "alive" => entity.Alive(it.GetBoolean()),
            "props" => it.EnumerateObject().Aggregate(entity, (_, prop) => entity.Prop(prop.Name, ToValue(prop.Value))),
            "preset" => entity.Presets(it.Deserialize<string[]>()!),
            "values" => entity.Values(ToTable(it)),
            "sees" => it.Deserialize<ulong[]>() is ulong[] ids ? entity.Sees(ids) : entity.SeesByWalls(),
            "path_m" => entity.Paths(it.EnumerateObject().Select(path => (ulong.Parse(path.Name), path.Value.GetSingle())).ToArray()),
            _ => throw new FormatException($"an entity has `{key}`"),
        });

        private static void ReadEvent(WorldEvent happened, JsonElement from) => Each(from, (key, it) => _ = key switch
        {
            "name" => happened,
            "target" => happened.Target(it.GetUInt64()),
            "source" => happened.Source(it.GetUInt64()),
            "pos" => happened.Position(ToVector(it)),
            _ => happened.With(key, ToValue(it)),
        });

        private static void ReadDone(Frame frame, Value done) => frame.Done(done["op"].AsId(), done["ok"].IsNil || done["ok"].AsBool(), done["result"]);

        private static void Each(JsonElement list, Action<JsonElement> read) => list.EnumerateArray().ToList().ForEach(read);

        private static void Each(JsonElement table, Action<string, JsonElement> read) => table.EnumerateObject().ToList().ForEach(it => read(it.Name, it.Value));

        private static Vector3 ToVector(JsonElement from) => new(from[0].GetSingle(), from[1].GetSingle(), from[2].GetSingle());

        private static Wall ToWall(JsonElement from) => new(
            ToVector(from.GetProperty("from")),
            ToVector(from.GetProperty("to")),
            from.TryGetProperty("height_m", out JsonElement height) ? height.Deserialize<float?>() ?? 0 : 0);

        private static Table ToTable(JsonElement from)
        {
            var table = new Table();
            Each(from, (key, it) => table[key] = ToValue(it));
            return table;
        }

        private static Value ToValue(JsonElement from) => from.ValueKind switch
        {
            JsonValueKind.True or JsonValueKind.False => from.GetBoolean(),
            JsonValueKind.Number => from.TryGetUInt64(out ulong id) ? (Value)id : (Value)from.GetDouble(),
            JsonValueKind.String => from.GetString(),
            JsonValueKind.Array => Value.List(from.EnumerateArray().Select(ToValue).ToArray()),
            JsonValueKind.Object => ToTable(from),
            _ => Value.Nil,
        };

        private static JsonNode Spell(Reply reply) => new JsonObject
        {
            ["tick"] = reply.Tick,
            ["time"] = reply.Time,
            ["start"] = new JsonArray(reply.Start.Select(Spell).ToArray()),
            ["cancel"] = new JsonArray(reply.Cancel.Select(op => (JsonNode)op).ToArray()),
            ["signals"] = new JsonArray(reply.Signals.Select(Spell).ToArray()),
            ["orders"] = new JsonArray(reply.Orders.Select(it => (JsonNode)new JsonObject { ["squad"] = it.Squad, ["order"] = it.Order }).ToArray()),
        };

        private static JsonNode Spell(Operate operate)
        {
            var spelled = new JsonObject { ["agent"] = operate.Agent, ["name"] = operate.Name.Text, ["args"] = Spell(operate.Args) };
            if (operate.Op != 0)
            {
                spelled["op"] = operate.Op;
            }
            return spelled;
        }

        private static JsonNode? Spell(Value value) => value.Kind switch
        {
            ValueKind.Bool => value.AsBool(),
            ValueKind.Number => value.AsNumber(),
            ValueKind.Id => value.AsId(),
            ValueKind.Text => value.AsText(),
            ValueKind.List => new JsonArray(Enumerable.Range(0, value.Count).Select(i => Spell(value[i])).ToArray()),
            ValueKind.Table => new JsonObject(Enumerable.Range(0, value.Count).ToDictionary(value.KeyAt, i => Spell(value[i]))),
            _ => null,
        };
    }
}
