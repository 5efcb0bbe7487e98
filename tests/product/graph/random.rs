//! Random graphs, and a random game for three agents to play them in.

use std::collections::BTreeMap;

use hotwit::{Done, Event, Frame, Reply};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

/// As `try_project`, with more entries in tasks.lua.
pub fn with_tasks(plan: &str, entries: &str, files: &[(String, String)]) -> Project {
    let shipped = include_str!("../../../scripts/graph/tasks.lua");
    let tasks = shipped.replace("\nreturn tasks", &format!("{entries}\nreturn tasks"));
    let files = files.iter().map(|(file, text)| (file.as_str(), text.as_str()));
    let files: Vec<_> = files.chain([("scripts/graph/tasks.lua", tasks.as_str())]).collect();
    try_project(plan, &files).unwrap_or_else(|error| panic!("{error}"))
}

/// Each graph is the mind `mSEED`. They go in one project, which takes far longer to load than a graph does to play.
pub fn project_of(graphs: &[Graph]) -> Project {
    let mut files = Vec::new();
    for graph in graphs {
        let mut add = |module, text| files.push((format!("methods/m{}/{module}.lua", graph.seed), text));
        add("plan", graph.text());
        let senses = if graph.is_blind() { "" } else { "sight = { range_m = 20 }" };
        add("observe", OBSERVE.replace("sight = { range_m = 20 }", senses));
        for module in ["retrieve", "acts", "operates", "review", "evaluate"] {
            add(module, "return {}".into());
        }
    }
    with_tasks("nodes = { root = {} }", PROBE, &files)
}

const PROBE: &str = r#"
tasks.probe = {
  help = "Traces what it sees, moves a writer's shared value on, and succeeds on its third think.",
  params = { name = { type = "text" } },
  run = function(agent, p, task)
    local thinks = task.recall("running", "thinks") or 0
    task.remember("running", "thinks", thinks + 1)
    local seen = { name = p.name, thinks = thinks, elapsed_s = task.elapsed_s, shared = task.get("shared") }
    host.trace("plan", "probe", seen)
    if table.find(agent.self.tags, "writer") then
      task.set("shared", (seen.shared + 1) % 3)
    end
    return thinks >= 2 and "success" or "running"
  end,
}"#;

pub const LEAVES: [&str; 11] =
    ["operate", "wait", "wait_for", "probe", "pause", "check", "raise", "set", "share", "redirect", "effect"];
pub const PARENTS: [&str; 18] = [
    "prioritized",
    "sequential",
    "looping",
    "probabilistic",
    "one_off",
    "scored",
    "custom",
    "sequence",
    "selector",
    "parallel",
    "goal",
    "invert",
    "repeat",
    "retry",
    "timeout",
    "cooldown",
    "subgraph",
    "impulse",
];

pub const STIMULI: [&str; 2] = ["on_alarm", "on_died"];

/// What a graph may do that makes an agent depend on more than its own inputs.
#[derive(Clone, Copy)]
pub struct Reach {
    pub reads_shared: bool,
    pub locks_shared: bool,
    /// Each agent's dice follow from its id.
    pub throws_dice: bool,
}

pub const EVERYTHING: Reach = Reach { reads_shared: true, locks_shared: true, throws_dice: true };

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub sort: &'static str,
    pub children: Vec<String>,
    pub lock: Option<&'static str>,
    pub resumes: bool,
    pub is_memoryless: bool,
    pub wait_s: f64,
    cooldown_s: Option<f64>,
    redirect: Option<String>,
    fields: Vec<String>,
}

#[derive(Clone)]
pub struct Graph {
    pub seed: u64,
    pub nodes: BTreeMap<String, Node>,
    /// The behaviour that each of `STIMULI` inserts under the root.
    pub stimuli: [String; 2],
    reach: Reach,
    random: Pcg32,
    named: u32,
}

impl Graph {
    pub fn new(seed: u64, reach: Reach) -> Self {
        let (nodes, stimuli, random) = (BTreeMap::new(), Default::default(), Pcg32::seed_from_u64(seed));
        let mut graph = Self { seed, nodes, stimuli, reach, random, named: 0 };
        let children = ["a", "b", ""].map(|input| {
            let name = graph.add_new(3);
            let node = graph.nodes.get_mut(&name).unwrap();
            node.fields.retain(|field| !field.starts_with("when") || node.sort == "check");
            if !input.is_empty() && node.sort != "check" {
                node.fields.push(format!("when = {{ on = {{ input = 'self.{input}', above = 1 }} }}"));
            }
            name
        });
        graph.stimuli = [graph.add(1), graph.add(2)];
        let root = Node { sort: "prioritized", children: children.into(), ..Node::default() };
        graph.nodes.insert("root".into(), root);
        graph
    }

    /// An agent that sees anything never dozes.
    pub fn is_blind(&self) -> bool {
        self.seed % 2 == 1
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())].clone()
    }

    fn seconds(&mut self) -> f64 {
        self.pick(&[0.25, 0.3, 0.5, 1.0])
    }

    fn condition(&mut self) -> String {
        let shared = if self.reach.reads_shared { "params.shared" } else { "params.own" };
        let input = self.pick(&["self.a", "self.b", "self.c", "params.own", shared]);
        format!("{{ on = {{ input = '{input}', {} }} }}", self.pick(&["above = 0", "below = 2"]))
    }

    fn height(&self, name: &str) -> u32 {
        self.nodes[name].children.iter().map(|child| self.height(child) + 1).max().unwrap_or(0)
    }

    /// A new node, or one that hangs somewhere already. A node is kept only once it is whole, so no cycle can form.
    fn add(&mut self, height: u32) -> String {
        let known: Vec<_> = self.nodes.keys().filter(|name| self.height(name) <= height).cloned().collect();
        if !known.is_empty() && self.random.random_bool(0.15) {
            self.pick(&known)
        } else {
            self.add_new(height)
        }
    }

    fn add_new(&mut self, height: u32) -> String {
        self.named += 1;
        let name = format!("n{}", self.named);
        let is_leaf = height == 0 || height < 3 && self.random.random_bool(0.3);
        let mut node = if is_leaf { self.leaf(&name) } else { self.parent(height) };
        self.decorate(&mut node);
        self.nodes.insert(name.clone(), node);
        name
    }

    fn leaf(&mut self, name: &str) -> Node {
        let mut sort = self.pick(&[&LEAVES[..], &["operate"; 7], &["wait", "probe", "share"]].concat());
        if sort == "pause" && !self.reach.throws_dice || sort == "redirect" && self.nodes.is_empty() {
            sort = "wait";
        }
        let mut node = Node { sort, wait_s: self.seconds(), ..Node::default() };
        node.fields = match sort {
            "operate" => vec![format!("operate = 'work', args = {{ job = '{name}' }}")],
            "wait" => vec![format!("wait_s = {}", node.wait_s)],
            "wait_for" => vec!["wait_for = 'alarm'".into()],
            "probe" => vec![format!("task = 'probe', args = {{ name = '{name}' }}")],
            "pause" => vec!["task = 'pause', args = { most_s = 1 }".into()],
            "check" => vec![format!("when = {}", self.condition())],
            "raise" => vec![format!("raise = 'note', args = {{ text = '{name}' }}")],
            "set" => vec!["set = 'own', args = { to = { input = 'self.c' } }".into()],
            "share" => vec!["set = 'shared', args = { to = { input = 'self.c' } }, tags = 'writer'".into()],
            "effect" => vec!["impulse = 'aside', mode = 'effect'".into()],
            _ => {
                let known: Vec<_> = self.nodes.keys().cloned().collect();
                vec![format!("impulse = '{}', mode = 'redirect'", node.redirect.insert(self.pick(&known)))]
            }
        };
        // Unchecked, two redirects can lead to each other without end, and an effect barks on every think.
        node.cooldown_s = matches!(sort, "redirect" | "effect").then_some(1.0);
        node
    }

    fn parent(&mut self, height: u32) -> Node {
        let sort = match self
            .pick(&[&PARENTS[..], &["parallel"; 3], &["sequence"; 4], &["prioritized", "selector"]].concat())
        {
            "probabilistic" if !self.reach.throws_dice => "prioritized",
            sort => sort,
        };
        let mut node = Node { sort, ..Node::default() };
        let is_decorator = PARENTS[11..].contains(&sort);
        for _ in 0..if is_decorator { 1 } else { self.random.random_range(2..4) } {
            let child = self.add(height - 1);
            if !node.children.contains(&child) {
                node.children.push(child);
            }
        }
        if sort == "sequence" && self.random.random_bool(0.5) {
            // A step that is sure to last and to be traced, by which to tell where the sequence begins.
            self.named += 1;
            let (name, fields) = (format!("n{}", self.named), vec!["wait_s = 0.25".into()]);
            self.nodes.insert(name.clone(), Node { sort: "wait", wait_s: 0.25, fields, ..Node::default() });
            node.children.insert(0, name);
        }
        node.is_memoryless = matches!(sort, "sequence" | "selector") && self.random.random_bool(0.35);
        node.cooldown_s = (sort == "cooldown").then(|| self.seconds());
        node.fields.extend(match sort {
            "parallel" => Some(format!("ends_on = '{}'", self.pick(&["failure", "success", "first"]))),
            "repeat" | "retry" => {
                self.pick(&[None, Some(2), Some(3)]).map(|times| format!("times = {times}"))
            }
            "timeout" => Some(format!("timeout_s = {}", self.seconds())),
            "custom" => Some("chooser = 'least_recent'".into()),
            "goal" => Some("goal = { done = true }".into()),
            "subgraph" => Some("args = { own = { input = 'self.b' } }".into()),
            _ => node.is_memoryless.then(|| "memory = false".into()),
        });
        node
    }

    fn decorate(&mut self, node: &mut Node) {
        let lock = if self.reach.locks_shared { self.pick(&["hands", "door"]) } else { "hands" };
        node.lock = self.random.random_bool(0.25).then_some(lock);
        node.resumes =
            self.random.random_bool(if matches!(node.sort, "sequence" | "wait") { 0.4 } else { 0.15 });
        node.cooldown_s = node.cooldown_s.or(self.random.random_bool(0.1).then_some(0.5));
        let input = self.pick(&["self.a", "self.b", "self.c"]);
        let fields = [
            (0.2, format!("when = {}", self.condition())),
            (0.05, format!("enter_when = {}", self.condition())),
            (0.05, format!("timeout_s = {}", self.seconds())),
            (0.05, "unless_tags = 'tired'".into()),
            (0.05, "about = 'foe'".into()),
            (0.5, format!("consider = {{ it = {{ input = '{input}', from = -1, to = 2 }} }}")),
            (0.5, "gives = { done = true }".into()),
            (0.5, "gives = { ready = true }".into()),
            (0.3, "needs = { ready = true }".into()),
            (
                node.lock.map_or(0.0, |_| 0.8),
                format!("if_locked = '{}'", self.pick(&["wait", "wait", "succeed"])),
            ),
        ];
        for (chance, field) in fields {
            let key = field.split(' ').next().unwrap();
            if self.random.random_bool(chance) && !node.fields.iter().any(|own| own.starts_with(key)) {
                node.fields.push(field);
            }
        }
    }

    /// As a designer might leave it: some children are replaced, some dropped and some put in another order.
    pub fn edit(&mut self) {
        let parents = self.nodes.iter().filter(|(_, node)| !node.children.is_empty());
        for name in parents.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            let mut children = self.nodes[&name].children.clone();
            let place = self.random.random_range(0..children.len());
            match self.random.random_range(0..6) {
                0 | 1 => children[place] = self.add_new(0),
                2 if children.len() > 1 => drop(children.remove(place)),
                3 => children.reverse(),
                _ => {}
            }
            self.nodes.get_mut(&name).unwrap().children = children;
        }
        while let Some(name) = self.nodes.keys().find(|name| *name != "root" && self.uses(name) == 0).cloned()
        {
            self.nodes.remove(&name);
        }
    }

    /// In how many places a node hangs, or is redirected to.
    pub fn uses(&self, name: &str) -> usize {
        let named = self.nodes.values().flat_map(|node| node.children.iter().chain(&node.redirect));
        named.chain(&self.stimuli).filter(|it| *it == name).count()
    }

    pub fn text(&self) -> String {
        let line = |(name, node): (&String, &Node)| {
            let mut fields = node.fields.clone();
            let children = node.children.join("', '");
            fields.extend(match node.sort {
                "subgraph" | "impulse" => Some(format!("{} = '{children}'", node.sort)),
                _ if children.is_empty() => None,
                sort => Some(format!("type = '{sort}', children = {{ '{children}' }}")),
            });
            fields.extend(node.lock.map(|lock| format!("lock = '{lock}'")));
            fields.extend(node.cooldown_s.map(|cooldown_s| format!("cooldown_s = {cooldown_s}")));
            fields.extend(node.resumes.then(|| "resume = true".into()));
            format!("  {name} = {{ {} }},\n", fields.join(", "))
        };
        let ([alarm, died], nodes) = (&self.stimuli, self.nodes.iter().map(line).collect::<String>());
        format!(
            "return {{ kind = 'graph',
params = {{ own = {{ type = 'number', value = 0 }}, shared = {{ type = 'number', value = 0, scope = 'global' }} }},
locks = {{ hands = {{}}, door = {{ scope = 'global' }} }},
facts = {{ ready = {{}}, done = {{}} }},
tags = {{ writer = {{}}, tired = {{ when = {{ on = {{ input = 'self.c', above = 1 }} }} }} }},
stimuli = {{
  on_alarm = {{ event = 'alarm', node = '{alarm}', into = 'root', lasts_s = 0.5 }},
  on_died = {{ event = 'died', node = '{died}', into = 'root', before = '{}', lasts_s = 1 }},
}},
nodes = {{\n  aside = {{ operate = 'bark' }},\n{nodes}}} }}",
            self.nodes["root"].children.last().unwrap(),
        )
    }
}

const FOE: u64 = 9;

/// What befalls an agent follows from the seed, the tick and its part, whatever its id and whoever else plays.
#[derive(Clone)]
pub struct Game {
    /// Each agent's part and id, in the order in which they are sent. Only part 0 writes the shared parameter.
    cast: Vec<(u64, u64)>,
    pub think_interval_s: f64,
    seed: u64,
    tick: u64,
    /// The Operates under way, and whose they are.
    open: BTreeMap<u64, u64>,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        Self::with_cast(seed, &[(0, 1), (1, 2), (2, 3)])
    }

    pub fn with_cast(seed: u64, cast: &[(u64, u64)]) -> Self {
        Self { cast: cast.into(), think_interval_s: 0.0, seed, tick: 0, open: BTreeMap::new() }
    }

    fn random(&self, part: u64) -> Pcg32 {
        Pcg32::seed_from_u64(self.seed << 32 | self.tick << 8 | part)
    }

    pub fn frame(&mut self) -> Frame {
        let mut random = self.random(FOE);
        let mut frame = Frame::new(if random.random_bool(0.1) { 0.25 } else { 0.125 });
        // Half of the time the world is calm, so that agents can doze.
        let bustle = if (self.tick / 15).is_multiple_of(2) { 1.0 } else { 0.15 };
        if self.tick == 0 || random.random_bool(0.05 * bustle) {
            let x = if random.random_bool(0.7) { 5.0 } else { 60.0 };
            frame.set.push(Entity::new(FOE).kind("foe").pos([x, 0.0, 0.0]).prop("hp", 5));
        }
        let events = ["alarm", "died"].into_iter().filter(|_| random.random_bool(0.05 * bustle));
        frame.events.extend(events.map(|name| Event::new(name).source(FOE)));

        for &(part, id) in &self.cast {
            let (mut random, mut entity) = (self.random(part), Entity::new(id));
            if self.tick == 0 {
                let tag = if part == 0 { "writer" } else { "reader" };
                entity = soldier(id)
                    .mind(format!("m{}", self.seed))
                    .prop("tags", hotwit::Value::List(vec![tag.into()]));
                entity =
                    entity.values([("plan.think_interval_s".into(), self.think_interval_s.into())].into());
            }
            let mut is_changed = self.tick == 0;
            for (name, chance) in [("a", 0.2), ("b", 0.2), ("c", 0.3)] {
                if random.random_bool(chance * bustle) {
                    (entity, is_changed) = (entity.prop(name, random.random_range(0..3)), true);
                }
            }
            if random.random_bool(0.25 * bustle) {
                (entity, is_changed) =
                    (entity.prop("hp", if random.random_bool(0.06) { 0 } else { 10 }), true);
            }
            frame.set.extend(is_changed.then_some(entity));
            for (&op, _) in self.open.iter().filter(|(_, agent)| **agent == id) {
                if random.random_bool(0.1 + 0.25 * bustle) {
                    frame.done.push(Done::new(op, random.random_bool(0.7)));
                }
            }
        }
        self.open.retain(|op, _| frame.done.iter().all(|done| done.op != *op));
        self.tick += 1;
        frame
    }

    pub fn take(&mut self, reply: &Reply) {
        self.open.extend(reply.start.iter().map(|operate| (operate.op, operate.agent)));
        self.open.retain(|op, _| !reply.cancel.contains(op));
    }
}
