//! A [`Scene`] in a graph's terms, in which any script error fails the test.

use hotwit::{Done, Edit, Event, Frame, Problem, Reply, Stage, Value};

use super::*;
use crate::fixture::{DT, Scene, edited};

/// Conditions that a story's graph may use. Each holds while the property of its letter is above 0.
const SWITCHES: &str = "local function on(it) return { [it] = { input = 'self.' .. it, above = 0 } } end \
    local A, B, C = on('a'), on('b'), on('c')";

/// As [`try_project`], with `A`, `B` and `C`.
pub fn try_graph(plan: &str, files: &[(&str, &str)]) -> hotwit::Result<Project> {
    let plan = format!("{SWITCHES} return {{ kind = 'graph', think_interval_s = 0,\n{plan}\n}}");
    try_project("nodes = { root = {} }", &[&[(GRAPH, plan.as_str())], files].concat())
}

pub fn graph(plan: &str) -> Project {
    try_graph(plan, &[]).unwrap()
}

/// Without senses. An agent that sees anything never dozes.
pub fn blind(project: &Project) -> Project {
    edited(project, "methods/g/observe.lua", "sight = { range_m = 20 }", "").unwrap()
}

/// With more entries in `tasks`, `tests` or `choosers`, as a studio would add them.
pub fn graph_extended(script: &str, entries: &str, plan: &str) -> Project {
    let file = format!("scripts/add/graph/{script}.lua");
    let text = format!(
        "local host, observer, {script} = require('host'), require('observer'), {{}}\n{entries}\nreturn {script}"
    );
    try_graph(plan, &[(&file, &text)]).unwrap()
}

pub fn foe(id: u64, x: f32) -> Entity {
    Entity::new(id).kind("foe").pos([x, 0.0, 0.0]).prop("hp", 10)
}

pub fn frame_of(entities: impl IntoIterator<Item = Entity>) -> Frame {
    entities.into_iter().fold(Frame::new(DT), Frame::with)
}

pub struct Story {
    pub scene: Scene,
    /// The `text` of each signal so far.
    pub notes: Vec<Value>,
    told: usize,
}

impl Story {
    /// After one tick with one soldier.
    pub fn new(plan: &str) -> Self {
        Self::with(&graph(plan), [soldier(AGENT)])
    }

    pub fn with(project: &Project, entities: impl IntoIterator<Item = Entity>) -> Self {
        Self::opening(project, &frame_of(entities))
    }

    pub fn opening(project: &Project, frame: &Frame) -> Self {
        let mut story = Self { scene: Scene::new(project), notes: Vec::new(), told: 0 };
        story.tick(frame);
        story
    }

    pub fn tick(&mut self, frame: &Frame) -> &mut Self {
        let reply = self.scene.tick(frame);
        assert_eq!(reply.errors, []);
        self.notes.extend(reply.signals.iter().map(|signal| signal.args["text"].clone()));
        self
    }

    pub fn set(&mut self, entities: impl IntoIterator<Item = Entity>) -> &mut Self {
        self.tick(&frame_of(entities))
    }

    /// A tick that sets one of the first soldier's properties.
    pub fn put(&mut self, property: &'static str, value: impl Into<Value>) -> &mut Self {
        self.set([Entity::new(AGENT).prop(property, value)])
    }

    pub fn wait(&mut self, ticks: usize) -> &mut Self {
        (0..ticks).fold(self, |story, _| story.set([]))
    }

    pub fn hear(&mut self, event: Event) -> &mut Self {
        let mut frame = Frame::new(DT);
        frame.events.push(event);
        self.tick(&frame)
    }

    pub fn alarm(&mut self) -> &mut Self {
        self.hear(Event::new("alarm").target(AGENT))
    }

    /// A tick that reports an agent's latest Operate done.
    pub fn finish_for(&mut self, agent: u64, ok: bool) -> &mut Self {
        let op = self.scene.started.iter().rfind(|operate| operate.agent == agent).unwrap().op;
        self.finish_op(op, ok)
    }

    pub fn finish_op(&mut self, op: u64, ok: bool) -> &mut Self {
        let mut frame = Frame::new(DT);
        frame.done.push(Done::new(op, ok));
        self.tick(&frame)
    }

    pub fn succeed(&mut self) -> &mut Self {
        self.finish_for(AGENT, true)
    }

    pub fn fail(&mut self) -> &mut Self {
        self.finish_for(AGENT, false)
    }

    /// An edit, and then a tick.
    pub fn edit(&mut self, edit: Edit) -> &mut Self {
        self.scene.host.edit(&edit).unwrap();
        self.wait(1)
    }

    /// A reload, and then a tick.
    pub fn reload(&mut self, project: &Project) -> &mut Self {
        self.scene.host.reload(project).unwrap();
        self.wait(1)
    }

    pub fn reply(&self) -> &Reply {
        self.scene.host.reply()
    }

    /// The leaf that has an agent's Plan, or "-".
    pub fn leaf_of(&self, agent: u64) -> &'static str {
        self.scene.host.activity(agent).unwrap().plan.unwrap_or("-")
    }

    pub fn leaf(&self) -> &'static str {
        self.leaf_of(AGENT)
    }

    pub fn target(&self) -> Option<u64> {
        self.scene.host.activity(AGENT).unwrap().target
    }

    /// The running nodes, as "root fight shoot".
    pub fn running(&self) -> String {
        let lists = self.scene.host.inspect(AGENT).unwrap().lists;
        let keys = lists.get("stack").into_iter().flatten().map(|frame| frame["node"].as_text().unwrap());
        keys.map(|key| key.split('.').next().unwrap()).collect::<Vec<_>>().join(" ")
    }

    /// The starts and ends since this was last asked, as "low interrupted, +high".
    pub fn told(&mut self) -> String {
        let from = std::mem::replace(&mut self.told, self.scene.trace.len());
        let records =
            self.scene.trace[from..].iter().filter(|it| it.stage == Stage::Plan && it.agent == AGENT);
        let lines = records.filter_map(|record| match &*record.event {
            "enter" => Some(format!("+{}", record.name())),
            "leave" => Some(format!("{} {}", record.name(), record.fields["outcome"].as_text()?)),
            _ => None,
        });
        lines.collect::<Vec<_>>().join(", ")
    }

    /// What the next tick or ticks have to tell, and nothing from before.
    pub fn afresh(&mut self) -> &mut Self {
        self.told = self.scene.trace.len();
        self
    }

    /// Why the latest think passed a node over.
    pub fn passed_over(&self, node: &str) -> String {
        let candidates = self.scene.host.inspect(AGENT).unwrap().candidates;
        let own = candidates.iter().filter(|it| it["name"].as_text() == Some(node));
        own.filter_map(|it| it["unmet"].as_text()).next().unwrap_or("-").into()
    }

    /// An argument of an agent's latest Operate.
    pub fn asked_by(&self, agent: u64, argument: &str) -> Value {
        self.scene.started.iter().rfind(|operate| operate.agent == agent).unwrap().args[argument].clone()
    }

    pub fn job(&self) -> Value {
        self.asked_by(AGENT, "job")
    }

    #[track_caller]
    pub fn assert_warned(&self, words: &str) {
        let warnings: Vec<_> = self.scene.warnings.iter().map(Problem::to_string).collect();
        assert!(warnings.iter().any(|it| it.contains(words)), "no {words:?} in {warnings:?}");
    }
}

pub fn list(names: &[&str]) -> Value {
    Value::List(names.iter().map(|&name| name.into()).collect())
}
