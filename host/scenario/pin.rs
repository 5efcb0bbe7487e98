//! Turns a moment of a run into a scenario.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::edges::edges;
use super::file::{entry, for_lua, spell};
use super::shrink::{Shrinker, are_alike, at};
use super::{Decision, Played, Scenario};
use crate::methods::node::{Layer, Node, Origin};
use crate::project::on_a_large_stack;
use crate::replay::{Playback, Reasons};
use crate::runtime::record::Run;
use crate::sources::SCENARIOS;
use crate::{Error, Host, Project, Result, Stage, TraceEvent, Value, files, limits};

/// A Plan that was taken up this near to the time given is the decision that is meant.
const NEAR_S: f64 = 0.1;
/// So many of the entities that the agent remembers stay, because other weights might make them matter.
const ENTITIES_KEPT: usize = 8;
const GLOBALS_KEPT: usize = 16;

/// Which decision of a run to pin.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pin {
    /// Game time, in seconds.
    pub at_s: f64,
    /// Whose. Left out, it is the first agent's.
    pub agent: Option<u64>,
    /// What it should have decided at that time. Left empty, the last Plan that it had taken up by then is pinned as it was.
    pub expect: Decision,
    /// A line for the file.
    pub about: Option<String>,
    /// Whether `at_s` is exact. Otherwise it may have been rounded, and a Plan that comes just after it can be the one meant.
    pub is_exact: bool,
}

/// A scenario that has been made from a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pinned {
    /// The file's text.
    pub text: String,
    /// The time of the decision.
    pub t: f64,
    /// Whose it is.
    pub agent: u64,
    /// What the file expects.
    pub expect: Decision,
    /// How it fares under the project's files as they are now.
    pub outcome: Played,
    #[serde(skip)]
    stem: String,
    #[serde(skip)]
    #[cfg_attr(not(feature = "tuning"), allow(dead_code))]
    pub(crate) scenario: Scenario,
}

impl Run {
    /// Makes a scenario with only what one decision depended on: nothing can be left out of it without changing the
    /// decision or its reasons, but for the nearest things that the agent remembers.
    pub fn pin(&self, project: &Project, pin: &Pin) -> Result<Pinned> {
        on_a_large_stack(|| {
            let (agent, step) = self.find_moment(project, pin)?;
            let mut playback = Playback::new(self, project, None)?;
            playback.skip(step)?;
            let frame = playback.next_frame()?.unwrap_or_default();
            let (host, mut made) = (playback.host(), Reasons::default());
            host.trace_agent(agent, true);
            let ((world, mindset), t) = (host.witness(&frame, agent)?, host.time());
            made.follow(host, agent);

            let expect = if pin.expect.is_empty() { Decision::of(&made) } else { pin.expect.clone() };
            let about = pin
                .about
                .clone()
                .unwrap_or_else(|| format!("Agent {agent} at {t} s should choose {expect}."));
            let mut data = json!(world);
            (data["entities"], data["dt"]) = (data["set"].take(), json!(null));
            (data["about"], data["time_s"], data["within_s"]) = (json!(about), json!(t), json!(0));
            (data["mindset"], data["expect"]) = (json!(mindset), json!(expect));
            let data = for_lua(&data.into());

            let tried = self.tried_values(host, agent);
            let mut host = Host::new(host.project(), 0)?;
            let mut data = cut_down(&mut host, data, &expect, pin.expect.is_empty())?;
            if let Some(Value::List(entities)) = entry(&mut data, "entities")
                && let Some(Value::Table(own)) = entities.first_mut()
                && let Some(Value::Table(values)) = own.get_mut("values")
            {
                values.retain(|path, _| !tried.contains(path));
                if values.is_empty() {
                    own.remove("values");
                }
            }
            let scenario = scenario(project, &data)?;
            let outcome = scenario.play(&mut Host::new(project, 0)?)?;
            let stem =
                [Some(&scenario.mind), expect.plan.as_ref().or(expect.act.as_ref())].into_iter().flatten();
            let stem = stem.map(|word| format!("{word:.40}_")).collect::<String>() + &format!("at_{t:.0}s");
            let stem = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
            Ok(Pinned {
                text: spell(&data, &project.library.declarations.scenario),
                t,
                agent,
                expect,
                outcome,
                stem,
                scenario,
            })
        })
    }

    /// The PATHs at which a designer, or tuning, was trying something. In a pin, those would hide what it is to guard.
    fn tried_values(&self, host: &Host, agent: u64) -> Vec<String> {
        let mind = host.inspect(agent).map(|it| it.mind).unwrap_or_default();
        let layers = host.sim.makeups.minds.get(&mind).into_iter();
        let shared = layers.flat_map(|it| it.tuning.keys().chain(it.overrides.keys())).cloned();
        shared.chain(self.setup["values"].entries().map(|(path, _)| path.into())).collect()
    }

    /// The agent, and how many steps came before its decision.
    fn find_moment(&self, project: &Project, pin: &Pin) -> Result<(u64, u64)> {
        let (mut playback, mut agent, at_s) = (Playback::new(self, project, None)?, pin.agent, pin.at_s);
        while agent.is_none() && playback.step()? {
            agent = playback.host().agents().min();
        }
        let agent = agent.ok_or_else(|| Error::refused("there is no agent in this run"))?;
        let mut playback = Playback::new(self, project, None)?;
        let first_s = playback.host().time();
        let mut steps = 0..;
        let mut ticked = None;
        let mut planned = None::<(u64, f64)>;
        playback.host().trace_agent(agent, true);
        while playback.host().time() < at_s + NEAR_S && playback.step()? {
            let (host, step) = (playback.host(), steps.next().unwrap_or_default());
            let (t, mut trace) = (host.time(), host.reply().trace.iter());
            let is_by_then = t <= at_s + 1e-6;
            if is_by_then || ticked.is_none() {
                ticked = host.activity(agent).map(|_| step);
            }
            let is_nearer = is_by_then
                || !pin.is_exact && planned.is_none_or(|(_, last_s)| t - at_s < (at_s - last_s).abs());
            if is_nearer
                && trace.any(|it| (it.agent, it.stage, &it.event) == (agent, Stage::Plan, &TraceEvent::Start))
            {
                planned = Some((step, t));
            }
        }
        let last_s = playback.host().time();
        if !(first_s..=last_s + NEAR_S).contains(&at_s) {
            let end = if at_s > last_s {
                format!("ended at {last_s}")
            } else {
                format!("was recorded from {first_s}")
            };
            return Err(Error::refused(format!("there is no moment at {at_s} s; the run {end} s")));
        }
        if let Some(difference) = playback.replay.first_difference() {
            return Err(Error::refused(format!(
                "the run does not repeat at {} s, even under its own files",
                difference.t
            )));
        }
        let planned = planned
            .filter(|(_, t)| pin.expect.is_empty() || (t - at_s).abs() <= NEAR_S)
            .map(|(step, _)| step);
        let absent = || Error::refused(format!("there was no agent {agent} at {at_s} s"));
        Ok((agent, planned.or(ticked).ok_or_else(absent)?))
    }
}

impl Pinned {
    /// Writes it to `scenarios/NAME.lua`, and never over another file. With no name it goes by its mind, Plan and time.
    pub fn save(mut self, project: &Project, name: Option<&str>) -> Result<Self> {
        project.check_not_packed()?;
        let (root, file_of) = (project.storage()?, |name: &str| format!("{SCENARIOS}/{name}.lua"));
        let numbered =
            (1..).map(|nth| if nth == 1 { self.stem.clone() } else { format!("{}_{nth}", self.stem) });
        let free =
            || numbered.into_iter().find(|name| !root.join(file_of(name)).exists()).unwrap_or_default();
        let name = name.map_or_else(free, |name| name.trim_end_matches(".lua").into());
        crate::paths::check_name("scenario", &name)?;
        if self.text.len() as u64 > limits::FILE_BYTES {
            return Err(Error::refused("this decision depends on more than one file can hold"));
        }
        let file = file_of(&name);
        crate::paths::check_portable(root, &file)?;
        if root.join(&file).exists() {
            return Err(Error::refused(format!("{file} exists already; pick another name")));
        }
        files::write_new(&root.join(&file), self.text.as_bytes())?;
        self.outcome.file = file;
        Ok(self)
    }
}

fn scenario(project: &Project, data: &Value) -> Result<Scenario> {
    Ok(Scenario::new(project, Node::new(data, &Origin::of(Layer::Method)))?)
}

/// `was_made` is whether the agent did as expected in the run, so that the scenario has to repeat that.
fn cut_down(host: &mut Host, mut data: Value, expect: &Decision, was_made: bool) -> Result<Value> {
    let made = was_made.then_some(expect);
    let edges = if was_made { Vec::new() } else { edges(host, &scenario(host.project(), &data)?, expect)? };
    let mut warned = None;
    let mut decide = |data: &Value| {
        let scenario = scenario(host.project(), data)?;
        if !edges.iter().all(|edge| edge.is_in(host, &scenario, expect)) {
            return Err(Error::refused("other values would grant the wish"));
        }
        let reasons = scenario.first_decision(host)?;
        // What is missed aloud, such as a route, is needed.
        let warnings = &host.reply().warnings;
        if warnings.len() > *warned.get_or_insert(warnings.len()) {
            Err(Error::from(warnings.clone()))
        } else {
            Ok(reasons)
        }
    };
    if made.is_some_and(Decision::is_empty) {
        return Err(Error::refused("the agent had no Plan then; say what it should have done"));
    }
    let whole = decide(&data)?;
    if made.is_some_and(|made| !made.is_met_by(&whole)) {
        return Err(Error::refused(
            "this decision does not come again from the agent's own state; a hook, a forced Plan or a swapped Method had a part in it",
        ));
    }

    // A value of the run's own would hide the Method's from the test, so it stays only if the choice hangs on it.
    let choice = Decision::of(&whole);
    let mut holds = |data: &Value| decide(data).is_ok_and(|reasons| Decision::of(&reasons) == choice);
    Shrinker { holds: &mut holds, is_kept: &|_, _| false }
        .shrink(&mut data, &mut ["entities", "0", "values"].map(String::from).into());

    let working_of = |reasons: &Reasons| working_of(reasons, expect);
    let (working, kept) = (working_of(&decide(&data)?), entities_to_keep(&data));
    let mut holds =
        |data: &Value| decide(data).is_ok_and(|reasons| are_alike(&working, &working_of(&reasons)));
    let mut shrinker = Shrinker { holds: &mut holds, is_kept: &|data, path| is_kept(data, path, &kept) };
    // The world first, as each try costs as much as there is of it. What goes later may free more of it.
    for path in [&["entities"][..], &["walls"], &[], &[]] {
        shrinker.shrink(&mut data, &mut path.iter().map(|&key| key.into()).collect());
    }
    if let Some(Value::List(entities)) = entry(&mut data, "entities") {
        entities.dedup_by(|a, b| a["id"] == b["id"]);
    }
    Ok(data)
}

/// All that the agent did and weighed, and what held the expected Plan back. Operates' arguments are left out: they
/// follow from the decision.
fn working_of(reasons: &Reasons, expect: &Decision) -> Value {
    let held = reasons.passed_over().into_iter().find(|it| expect.plan.as_ref() == Some(&it.name));
    let starts =
        [Stage::Plan, Stage::Act].map(|stage| reasons.started(stage).map(|it| it.name()).collect::<Vec<_>>());
    json!([
        Decision::of(reasons),
        reasons.act,
        reasons.why,
        reasons.candidates,
        starts,
        held.map(|it| it.cause)
    ])
    .into()
}

/// The ids of the agent, of the expected target, and of the nearest entities that it remembers.
fn entities_to_keep(data: &Value) -> Vec<Value> {
    let mut ids = data["entities"].items().iter().map(|entity| &entity["id"]);
    let (own, memory) = (ids.next(), data["mindset"]["memory"].items());
    let remembered = ids.filter(|id| memory.iter().any(|memory| memory["id"] == **id)).take(ENTITIES_KEPT);
    own.into_iter().chain([&data["expect"]["target"]]).chain(remembered).cloned().collect()
}

fn is_kept(data: &Value, path: &[String], entities: &[Value]) -> bool {
    let is_near = || entities.contains(&at(data, &path[..2])["id"]);
    let is_bare = || {
        matches!(at(data, path), Value::Table(_) | Value::List(_))
            && at(data, path).items().is_empty()
            && at(data, path).entries().next().is_none()
    };
    match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["about" | "expect" | "within_s" | "entities"]
        | ["expect", _]
        | ["entities", _, "id" | "kind" | "pos" | "mind"] => true,
        ["entities", _] | ["entities", _, "props" | "preset" | "values", _] => is_near(),
        ["entities", _, "props" | "preset" | "values" | "home" | "alive"] => is_near() && !is_bare(),
        ["globals", ..] => (1..=GLOBALS_KEPT).contains(&data["globals"].entries().count()),
        // Other levels or rates would make something else of the same values.
        ["mindset", "lists", "meters", ..] => true,
        ["mindset"] | ["mindset", "lists"] | ["time_s"] => !data["mindset"]["lists"]["meters"].is_nil(),
        // A memory is of something, and somewhere.
        ["mindset", "memory", _, "id" | "name"] => true,
        ["mindset", "memory", _, "pos"] => !at(data, &path[..3])["kind"].is_nil(),
        _ => false,
    }
}
