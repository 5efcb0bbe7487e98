using System.Collections.Generic;
using System.Linq;
using Hotwit.Interop;

namespace Hotwit
{
    public sealed unsafe partial class Host
    {
        /// <summary>Answers any of the pipe's requests, as it would the line <c>{NAME: ARGUMENT}</c>. The answer lasts for good.</summary>
        public Value Request(string name, Value argument = default)
        {
            using var call = new Call(this);
            NativeValue written = argument.Write(call.Scratch), answer;
            Native.hotwit_host_request(_handle, Utf8.Write(name, call.Scratch), &written, &answer).Check();
            CheckOpen();
            return Value.Read(&answer, new Lease(_handle, "the next request")).Keep();
        }

        /// <summary>An agent's <c>plan</c>, <c>act</c>, <c>target</c>, <c>vars</c>, <c>memory</c>, <c>learned</c> and more.</summary>
        public Value Inspect(ulong agent) => Request("inspect", agent);

        /// <summary>An agent's Method values, each with its layer.</summary>
        public Value Settings(ulong agent) => Request("settings", agent)["values"];

        /// <summary>Makes one of the pipe's edits, such as <c>set</c>, <c>believe</c> or <c>force_plan</c>.</summary>
        public void Edit(string name, Value details) => Request("edit", new Table { [name] = details });

        /// <summary>Starts or stops putting reasons in <see cref="Reply.Trace"/>, for one agent or for all.</summary>
        public void Trace(bool on, ulong? agent = null) => Request("trace", new Table { ["on"] = on, ["agent"] = agent ?? Value.Nil });

        /// <summary>Empties the world, for another match.</summary>
        public void Reset(ulong seed) => Request("reset", seed);

        /// <summary>The names of a mind's presets, for <see cref="EntityUpdate.Presets"/>.</summary>
        public IReadOnlyList<string> Presets(string mind)
        {
            Value presets = Request("presets", mind)["presets"];
            return Enumerable.Range(0, presets.Count).Select(index => presets[index]["name"].AsText()).ToArray();
        }

        /// <summary>
        /// Begins a run that can be scored. With a <paramref name="goal"/> and no <paramref name="values"/>, tuning chooses
        /// the values. The answer has the <c>values</c> being tried, and the goal's <c>presets</c>, to give to the agents.
        /// </summary>
        public Value BeginRun(string mind, string? goal = null, ulong? agent = null, Table? values = null) =>
            Request("begin_run", new Table { ["mind"] = mind, ["goal"] = goal, ["agent"] = agent ?? Value.Nil, ["values"] = values });

        /// <summary>Ends the run and stores it, with the game's own metrics. Gives its id.</summary>
        public string EndRun(Table? metrics = null) => Request("end_run", new Table { ["metrics"] = metrics ?? new Table() })["run"].AsText();

        /// <summary>Scores a run from 1 to 5. Gives how many of its goal's runs have scores.</summary>
        public int Rate(string run, double score, string? note = null) =>
            (int)Request("rate", new Table { ["run"] = run, ["score"] = score, ["note"] = note })["scores"].AsNumber();

        /// <summary>The <c>values</c> that the scores so far point to, and why.</summary>
        public Value Recommend(string mind, string? goal = null) => Request("recommend", new Table { ["mind"] = mind, ["goal"] = goal });

        /// <summary>Saves those values as a preset. The answer has its <c>file</c>, its <c>values</c> and any <c>caveat</c>.</summary>
        public Value SavePreset(string mind, string name, string? goal = null, bool overwrite = false) =>
            Request("save_preset", new Table { ["mind"] = mind, ["name"] = name, ["goal"] = goal, ["force"] = overwrite });
    }
}
