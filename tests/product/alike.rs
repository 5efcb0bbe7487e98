//! What all four planners share. This file has one hunter, written in each of them, and a game for it to play.

mod conduct;
mod graphs;
mod knowledge;
mod language;
mod meters;
mod queries;
mod routes;
mod rows;
mod states;
mod things;

use hotwit::{Done, Entity, Event, Frame, Inspection, Operate, Project, Record, Snapshot, Value};

use crate::fixture::*;

const HUNTER: u64 = 1;

const GAME: &str = r#"
local body = { properties = {
  hp = "number", max_hp = "number", a = "number", b = "number", faction = "value", monster = "value", state = "text", buffs = "list",
} }
local maybe = function(type) return { type = type, optional = true } end
return {
  kinds = { npc = body, player = body, coin = body },
  globals = { hour = "number" },
  events = { hit = "A blow.", noise = "A sound.", whistle = "A cue." },
  operates = {
    move = { args = { target = maybe("entity"), pos = maybe("position") } },
    say = { args = { line = "value" } },
    hum = "",
  },
  signals = { mark = { args = { n = maybe("value") } } },
  ids = { buff = { haste = 7 } },
}"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Utility,
    Aggro,
    Rules,
    Graph,
}
use Kind::*;

const KINDS: [Kind; 4] = [Utility, Aggro, Rules, Graph];

/// A mind that runs the Act `move` at a player. Each field is Lua, to go inside the table of its name.
#[derive(Clone)]
struct Mind {
    kind: Kind,
    plan: String,
    observe: String,
    kinds: &'static str,
    act: String,
    args: &'static str,
    files: Vec<(&'static str, String)>,
}

impl Mind {
    fn hunter(kind: Kind) -> Self {
        Self::of(kind, &Self::hunting(kind, ""))
    }

    /// `suits` is for the kinds that have it.
    fn hunting(kind: Kind, suits: &str) -> String {
        match kind {
            Utility => format!(
                "plans = {{ hunt = {{ target = 'player', suits = {{ {suits} }}, expect = {{ {{ act = 'move' }} }} }},
                  rest = {{ weight = 0.1, expect = {{ {{ act = 'rest' }} }} }} }},"
            ),
            Aggro => "player = 'player', give_up_below = 0, lose_target_m = 99, recall_s = 5,
                acts = { idle = 'rest', walk = 'move', attack = 'rest', ['return'] = 'rest' },"
                .into(),
            Rules => rows(&["{in_combat}; {move,0,1}"]),
            Graph => format!(
                "nodes = {{ root = {{ children = {{ 'hunt', 'rest' }} }}, rest = {{ act = 'rest' }},
                  hunt = {{ about = 'player', suits = {{ {suits} }}, act = 'move' }} }},"
            ),
        }
    }

    fn of(kind: Kind, plan: &str) -> Self {
        let observe = "senses = { eyes = { range_m = 30 } }, hate_on_sight_m = 30,";
        let args = "target = { input = 'target' }";
        Self {
            kind,
            plan: plan.into(),
            observe: observe.into(),
            kinds: "player = {}, coin = {}",
            act: String::new(),
            args,
            files: Vec::new(),
        }
    }

    fn graph(nodes: &str) -> Self {
        Self::of(Graph, &format!("nodes = {{ {nodes} }},"))
    }

    fn plan(self, more: &str) -> Self {
        Self { plan: format!("{} {more}", self.plan), ..self }
    }

    fn observe(self, observe: &str) -> Self {
        Self { observe: observe.into(), ..self }
    }

    fn also_observe(self, more: &str) -> Self {
        Self { observe: format!("{} {more}", self.observe), ..self }
    }

    fn kinds(self, kinds: &'static str) -> Self {
        Self { kinds, ..self }
    }

    /// With more kinds in the game's file, and more keys.
    fn game(self, kinds: &str, keys: &str) -> Self {
        let game = GAME.replace("coin = body", &format!("coin = body, {kinds}"));
        self.file("games/m.lua", &game.replace("  ids =", &format!("{keys} ids =")))
    }

    fn act(self, act: &str) -> Self {
        Self { act: act.into(), ..self }
    }

    fn args(self, args: &'static str) -> Self {
        Self { args, ..self }
    }

    fn file(mut self, file: &'static str, text: &str) -> Self {
        self.files.push((file, text.into()));
        self
    }

    fn load(&self) -> hotwit::Result<Project> {
        let kind = format!("{:?}", self.kind).to_lowercase();
        let every = if self.plan.contains("think_interval_s") { "" } else { "think_interval_s = 0," };
        let observe = format!(
            "return {{ game = 'm', body = 'npc', life = 'hp', notices_deaths = true, kinds = {{ {} }},
              events = {{ hit = {{ threat = 1, by_source = true }}, noise = {{ hearing_m = 50 }}, whistle = {{}} }}, {} }}",
            self.kinds, self.observe
        );
        let acts = format!(
            "return {{ move = {{ operates = 'move', {} }}, rest = {{ operates = 'hum' }}, say = {{ operates = 'say' }} }}",
            self.act
        );
        let operates = format!(
            "return {{ move = {{ args = {{ {} }}, timeout_s = 999 }}, hum = {{ timeout_s = 999 }}, say = {{ planned_args = true }} }}",
            self.args
        );
        let files = [
            ("games/m.lua", GAME.into()),
            ("methods/m/observe.lua", observe),
            ("methods/m/plan.lua", format!("return {{ kind = '{kind}', {every}\n{} }}", self.plan)),
            ("methods/m/acts.lua", acts),
            ("methods/m/operates.lua", operates),
        ];
        let empty = ["methods/m/retrieve.lua", "methods/m/review.lua", "methods/m/evaluate.lua"];
        cat_project().with_files(
            empty.map(|it| (it, "return {}".into())).into_iter().chain(files).chain(self.files.clone()),
        )
    }

    #[track_caller]
    fn refusal(&self) -> String {
        self.load().expect_err("it loaded").to_string()
    }

    fn warnings(&self) -> Vec<String> {
        self.load().unwrap().warnings().iter().map(ToString::to_string).collect()
    }

    /// After one tick with the hunter at the origin, and these.
    fn among(&self, others: impl IntoIterator<Item = Entity>) -> Field {
        let scene = Scene::new(&self.load().unwrap());
        let mut field =
            Field { scene, running: Vec::new(), asked: Vec::new(), cancelled: 0, marks: Vec::new() };
        field.set([hunter(HUNTER)].into_iter().chain(others));
        field
    }
}

/// The fields of a rules PlanMethod. Each row is `conditions; actions; interval; first_wait; priority`.
fn rows(rows: &[&str]) -> String {
    let rows = (1..).zip(rows).map(|(unit, row): (u32, _)| {
        let cells =
            ["conditions", "actions", "interval", "first_wait", "priority"].iter().zip(row.split(';'));
        let cells: String = cells.map(|(column, cell)| format!("{column} = '{cell}', ")).collect();
        format!("{{ unit = {unit}, monster = 1, {cells} }},\n")
    });
    format!("hit = 'hit', rows = {{ {} }},", rows.collect::<String>())
}

fn hunter(id: u64) -> Entity {
    Entity::new(id)
        .kind("npc")
        .mind("m")
        .prop("hp", 100)
        .prop("max_hp", 100)
        .prop("faction", 2)
        .prop("monster", 1)
}

fn player(id: u64, x: f32) -> Entity {
    Entity::new(id).kind("player").pos([x, 0.0, 0.0]).prop("hp", 100).prop("max_hp", 100).prop("faction", 1)
}

fn hit(source: u64, amount: u32) -> Event {
    Event::new("hit").source(source).target(HUNTER).with("amount", amount)
}

fn noise(x: f32) -> Event {
    Event::new("noise").pos([x, 0.0, 0.0])
}

fn prop(id: u64, name: &'static str, value: impl Into<Value>) -> Entity {
    Entity::new(id).prop(name, value)
}

/// A game that leaves each Operate under way until a test ends it.
struct Field {
    scene: Scene,
    running: Vec<Operate>,
    /// Each with its tick.
    asked: Vec<(u64, Operate)>,
    cancelled: usize,
    marks: Vec<Value>,
}

impl Field {
    #[track_caller]
    fn tick(&mut self, frame: &Frame) -> &mut Self {
        let reply = self.scene.tick(frame);
        assert_eq!(reply.errors, []);
        self.running.extend_from_slice(&reply.start);
        self.running
            .retain(|it| !reply.cancel.contains(&it.op) && !frame.done.iter().any(|done| done.op == it.op));
        self.asked.extend(reply.start.iter().map(|operate| (reply.tick, operate.clone())));
        self.marks.extend(reply.signals.iter().map(|signal| signal.args["n"].clone()));
        self.cancelled += reply.cancel.len();
        self
    }

    fn with(&mut self, change: impl FnOnce(&mut Frame)) -> &mut Self {
        let mut frame = Frame::new(DT);
        change(&mut frame);
        self.tick(&frame)
    }

    fn set(&mut self, entities: impl IntoIterator<Item = Entity>) -> &mut Self {
        self.with(|frame| frame.set.extend(entities))
    }

    fn events(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.with(|frame| frame.events.extend(events))
    }

    fn wait(&mut self, ticks: usize) -> &mut Self {
        self.answer(ticks, |_| None)
    }

    /// On each tick, ends those under way for which `verdict` says whether they have worked.
    fn answer(&mut self, ticks: usize, verdict: impl Fn(&Operate) -> Option<bool>) -> &mut Self {
        for _ in 0..ticks {
            let done: Vec<_> =
                self.running.iter().filter_map(|it| Some(Done::new(it.op, verdict(it)?))).collect();
            self.with(|frame| frame.done = done);
        }
        self
    }

    fn obey(&mut self, ticks: usize) -> &mut Self {
        self.answer(ticks, |_| Some(true))
    }

    /// An argument of the move that is under way.
    fn moving(&self, argument: &str) -> Value {
        self.running.iter().find(|it| it.name == "move").map_or(Value::Nil, |it| it.args[argument].clone())
    }

    fn doing(&self) -> Vec<&str> {
        self.running.iter().map(|it| &*it.name).collect()
    }

    /// An argument of each Operate that has had it.
    fn all(&self, argument: &str) -> Vec<Value> {
        self.asked.iter().map(|(_, it)| it.args[argument].clone()).filter(|it| !it.is_nil()).collect()
    }

    fn inspect(&self, agent: u64) -> Inspection {
        self.scene.host.inspect(agent).unwrap()
    }

    fn records(&self, event: &str) -> Vec<&Record> {
        self.scene.trace.iter().filter(|record| record.event == event).collect()
    }

    /// The agents that have a move under way.
    fn movers(&self) -> Vec<u64> {
        let mut movers: Vec<_> =
            self.running.iter().filter(|it| it.name == "move").map(|it| it.agent).collect();
        movers.sort_unstable();
        movers
    }

    /// Goes on in a new host, from a snapshot that has been written out.
    fn reload_from_save(&mut self) -> &mut Self {
        let bytes = self.scene.host.snapshot().to_bytes();
        self.scene.host = Scene::new(self.scene.host.project()).host;
        self.scene.host.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        self
    }

    fn ticks_of(&self, name: &str) -> Vec<u64> {
        self.asked.iter().filter(|(_, it)| it.name == name).map(|(tick, _)| *tick).collect()
    }
}

fn at(x: f32) -> Value {
    [x, 0.0, 0.0].into()
}
