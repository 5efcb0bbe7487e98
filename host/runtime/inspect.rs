//! Reads an agent from outside.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Sim;
use super::makeups::in_full;
use super::roster::Seat;
use crate::agent::exchange::{entity_of, read_pos};
use crate::agent::{believed_distance, column, seconds};
use crate::methods::Strictness;
use crate::world::{Body, Cell, Symbol};
use crate::{Fields, Result, Settings, Stage, Value, Values};

/// Everything that an agent is doing and believes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// Its id.
    pub agent: u64,
    /// Its mind.
    pub mind: String,
    /// Its presets.
    pub presets: Vec<String>,
    /// The styles that it wears.
    pub styles: Vec<String>,
    /// Its squad.
    pub squad: Option<String>,
    /// That squad's order.
    pub order: Option<String>,
    /// The values that it shares with its squad, its zone and everyone, by a key such as `squad red/alarm`.
    pub shared: Values,
    /// What it has claimed, such as a lock or a firing position.
    pub claims: Vec<String>,
    /// Whether it lives.
    pub alive: bool,
    /// Where it is.
    pub pos: [f32; 3],
    /// Its home.
    pub home: [f32; 3],
    /// The Plan that it holds.
    pub plan: Option<String>,
    /// The Act that is running.
    pub act: Option<String>,
    /// The Plan's target.
    pub target: Option<u64>,
    /// The Operates under way, each with its `op` and `name`.
    pub operates: Vec<Fields>,
    /// The game time of its last think.
    pub thought_at_s: f64,
    /// How many thinks have been skipped since its last, because they would have changed nothing.
    pub dozed: u32,
    /// Why it is held back, if it is: its turns are `failing`, one was `stopped`, or it is `waiting` for a long one.
    pub held: Option<&'static str>,
    /// The bytes that the scripts' state takes: its fields, its memories and its lists.
    pub state_bytes: usize,
    /// Its planner's variables.
    pub vars: Fields,
    /// The state that the scripts keep of its Plan and Act, such as `plan.reason` and `act.started_s`.
    pub state: Fields,
    /// The rows of each of the scripts' lists that has any. `beside` has the Acts that run beside the main one.
    pub lists: BTreeMap<String, Vec<Fields>>,
    /// Its memories. Each has a `kind`, and an entity's `id` or a Review's or event's `name`.
    pub memory: Vec<Fields>,
    /// What it has learned: an offset on each PATH.
    pub learned: Values,
    /// Its threat list: each entity's id, and how much.
    pub threats: Vec<(u64, f64)>,
    /// Whatever the scripts keep in `agent.data`.
    pub data: Value,
    /// Its meters as they stand: each one's `name`, `value`, `per_s` and any `level`, and the `target` of one that is of a
    /// memory. If it is traced, `rates` has what each of those comes to.
    pub meters: Vec<Fields>,
    /// The latest running of each position query, if it is traced: its `query`, `at_s`, `points` and `best`. A point is its
    /// position, its score or else -1, and why it has won or lost.
    pub queries: Vec<Value>,
    /// In words and numbers, the rule that settled its last think, if it is traced and its planner goes by such rules.
    pub because: Option<String>,
    /// The inputs that its ObserveMethod `shows`, as they were at the end of its last think, if it is traced.
    pub shown: Values,
    /// How each memory scored in its last think, if it is traced.
    pub retrieval: Vec<Value>,
    /// How each candidate plan scored in its last think, if it is traced.
    pub candidates: Vec<Value>,
}

/// What an agent is doing, in brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Activity {
    /// The Plan that it holds.
    pub plan: Option<&'static str>,
    /// The Act that is running.
    pub act: Option<&'static str>,
    /// What that Act was aimed at when it started.
    pub target: Option<u64>,
}

pub fn activity(sim: &Sim, id: u64) -> Option<Activity> {
    let doing = &sim.roster.seats.get(&id)?.agent.doing;
    let plan = doing.plan.map(Symbol::as_str);
    let act = doing.act.map(Symbol::as_str);
    Some(Activity { plan, act, target: act.and(doing.act_target) })
}

pub fn inspect(sim: &Sim, id: u64) -> Result<Inspection> {
    let seat = &sim.roster.seats[sim.roster.find(id)?];
    let body = sim.world.body(id).expect("every agent has a body");
    let (agent, recipe) = (&seat.agent, &sim.makeups[seat.makeup].recipe);
    let mut vars = Fields::default();
    let mut state = Fields::default();
    let value_of = |cell: Cell| {
        let memory = cell.as_memory().and_then(|index| seat.layout.memories(&agent.cells).nth(index));
        memory.map_or_else(|| cell.value(), |memory| entity_of(memory).into())
    };
    let lists = agent.lists.iter().map(|(list, cells)| {
        let (name, fields) = &seat.layout.lists[list];
        let row = |row: &[Cell]| {
            let cells = fields.iter().zip(row);
            cells.fold(Fields::default(), |row, ((name, _), &cell)| row.with(name.as_str(), value_of(cell)))
        };
        (name.as_str().into(), cells.chunks_exact(fields.len()).map(row).collect())
    });
    for (&(name, _), &cell) in seat.layout.state.iter().zip(&agent.cells) {
        let value = value_of(cell);
        match name.as_str().strip_prefix("vars.") {
            Some(name) => vars.set(name, value),
            None => state.set(name.as_str(), value),
        }
    }
    let name = |name: Option<Symbol>| name.map(|name| name.as_str().to_owned());
    let working = |of: Stage| seat.working.iter().filter(|it| it.0 == of).map(|it| it.1.clone()).collect();
    let lists: BTreeMap<String, Vec<Fields>> = lists.collect();
    let has_meters = sim.makeups[seat.makeup].resolved.mould.faculties.iter().any(|name| name == "meters");
    let meters = lists.get("meters").filter(|_| has_meters).into_iter().flatten();
    let meters = meters.map(|row| meter(row, sim.time(), &seat.working)).collect();
    let board = &sim.world.board;
    let squad = sim.world.board.squad_of(id);
    let zone = board
        .zones
        .iter()
        .rfind(|(zone, _)| zone.contains(body.pos))
        .map(|(zone, _)| format!("zone {}/", zone.name));
    let scopes = [squad.map(|(name, _)| format!("squad {name}/")), zone, Some("global/".into())];
    let operates = agent.doing.operates.iter();
    Ok(Inspection {
        agent: id,
        mind: recipe.mind.clone(),
        presets: recipe.presets.clone(),
        styles: recipe.styles.clone(),
        squad: squad.map(|(name, _)| name.clone()),
        order: squad.and_then(|(_, team)| team.order.clone()),
        shared: scopes
            .into_iter()
            .flatten()
            .flat_map(|scope| board.values_of(scope))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
        claims: agent.claims.clone(),
        alive: agent.alive,
        pos: body.pos,
        home: agent.home,
        plan: name(agent.doing.plan),
        act: name(agent.doing.act),
        target: state["plan.target"].as_id(),
        operates: operates
            .map(|it| Fields::default().with("op", it.op).with("name", it.name.as_str()))
            .collect(),
        thought_at_s: seconds(agent.last_think),
        dozed: agent.doze.skipped,
        held: sim.faults.holds.word_for(id),
        state_bytes: size_of_val(&*agent.cells) + size_of_val(agent.lists.cells()),
        vars,
        state,
        lists,
        meters,
        queries: queries(&seat.working),
        because: seat.working.iter().find_map(|(_, it)| it["because"].as_text()).map(String::from),
        shown: seat
            .working
            .iter()
            .filter_map(|(_, it)| Some((it["shows"].as_text()?.into(), it["value"].clone())))
            .collect(),
        memory: seat.layout.memories(&agent.cells).map(|memory| describe(sim, seat, body, memory)).collect(),
        learned: agent.lessons.iter().map(|&(path, lesson)| (path.as_str().into(), lesson.into())).collect(),
        threats: agent.threats.iter().collect(),
        data: agent.data.as_deref().cloned().unwrap_or_default(),
        retrieval: working(Stage::Retrieve),
        candidates: working(Stage::Plan),
    })
}

/// From a row of `scripts/faculties/meters.lua`.
fn meter(row: &Fields, now_s: f64, working: &[(Stage, Value)]) -> Fields {
    let [value, at_s, per_s, stops_at] =
        ["value", "at_s", "per_s", "stops_at"].map(|key| row[key].as_number().unwrap_or(0.0));
    let unbounded = value + per_s * (now_s - at_s);
    let value = if per_s < 0.0 { unbounded.max(stops_at) } else { unbounded.min(stops_at) };
    let target = row["target"].as_id();
    let explained =
        working.iter().find(|(_, it)| it["meter"] == row["meter"] && it["target"].as_id() == target);
    let mut meter =
        Fields::default().with("name", row["meter"].clone()).with("value", value).with("per_s", per_s);
    let optional = [
        ("target", target.into()),
        ("level", row["level"].as_text().into()),
        ("rates", explained.map(|(_, it)| it["rates"].clone()).unwrap_or_default()),
    ];
    for (key, part) in optional.into_iter().filter(|(_, part)| !part.is_nil()) {
        meter.set(key, part);
    }
    meter
}

/// A query with many points is explained in several parts.
fn queries(working: &[(Stage, Value)]) -> Vec<Value> {
    let mut queries: Vec<Values> = Vec::new();
    for (_, part) in working.iter().filter(|(stage, it)| *stage == Stage::Observe && !it["query"].is_nil()) {
        if part["first"].as_number() == Some(1.0) {
            let own = part.entries().filter(|(key, _)| *key != "first");
            queries.push(own.map(|(key, value)| (key.into(), value.clone())).collect());
            queries.last_mut().and_then(|query| query.insert("points".into(), Value::List(Vec::new())));
        }
        if let Some(Value::List(points)) = queries.last_mut().and_then(|query| query.get_mut("points")) {
            points.extend_from_slice(part["points"].items());
        }
    }
    queries.into_iter().map(Value::Table).collect()
}

pub fn settings(sim: &Sim, id: u64) -> Result<Settings> {
    let seat = &sim.roster.seats[sim.roster.find(id)?];
    let recipe = in_full(&sim.makeups[seat.makeup].recipe, &sim.makeups.minds);
    let resolved = sim.project.library.resolve_in_full(&recipe, Strictness::Lenient, &mut Vec::new())?;
    let mut settings = crate::methods::settings::settings(&resolved.mould);
    for tunable in &resolved.mould.tunables {
        if let Some(setting) = settings.get_mut(tunable.path.as_str()) {
            let value = seat.agent.number(&resolved, tunable.index);
            (setting.value, setting.learned) = (value.into(), value - resolved.numbers[tunable.index]);
        }
    }
    Ok(settings)
}

fn describe(sim: &Sim, seat: &Seat, body: &Body, memory: &[Cell]) -> Fields {
    let columns = seat.layout.columns.iter().zip(memory);
    let plain =
        columns.filter(|((name, _), cell)| !name.as_str().starts_with("pos.") && !cell.value().is_nil());
    let mut fields = Fields::default();
    for ((name, _), cell) in plain.skip_while(|((name, _), _)| name.as_str() == "id") {
        fields.set(name.as_str(), cell.value());
    }
    match entity_of(memory) {
        Some(id) => fields.set("id", id),
        None => fields.set("name", memory[column::ID].value()),
    }
    let unseen_s = seconds(sim.clock.now.saturating_sub(seat.agent.last_turn));
    fields
        .with("pos", read_pos(memory, column::POS))
        .with("age_s", memory[column::AGE].float() + unseen_s)
        .with("distance_m", believed_distance(body, memory).value())
}
