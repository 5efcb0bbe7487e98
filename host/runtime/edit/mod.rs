//! Changes from outside the game: to Method values, and to what an agent believes and is doing.

mod cells;

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::cells::{forget, memory_of, set_state};
use super::Sim;
use super::makeups::{MindLayers, in_full};
use super::roster::Seat;
use super::validate::check_value;
use crate::agent::Message;
use crate::base::with_room;
use crate::methods::{METHODS, Recipe, Strictness};
use crate::runtime::lives;
use crate::runtime::record::Input;
use crate::world::{Cell, Symbol};
use crate::{Error, Event, Fields, Problem, ProblemKind, Result, Value, Values, limits};

/// Who an [`Edit`] is for. In JSON it is a mind's name or an agent's id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a mind's name or an agent's id")]
#[non_exhaustive]
pub enum Whom {
    /// Every agent of this mind, now and later.
    Mind(String),
    /// One agent.
    Agent(u64),
}

/// A change made while the game runs. It passes the same checks as a file, and applies whole or not at all.
///
/// In JSON it is an object with one key, such as `{"set": {"of": 1, "values": {"plan.noise": 0.2}}}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Edit {
    /// Overrides Method values by PATH. [`Value::Nil`] takes an override away.
    Set { of: Whom, values: Values },
    /// Replaces a mind's tuning in progress.
    Tune { mind: String, values: Values },
    /// Replaces one of the seven Methods with a table, or with that of the mind which `with` names.
    /// [`Value::Nil`] goes back to the file.
    SwapMethod { of: Whom, method: String, with: Value },
    /// Replaces an agent's presets.
    Presets { agent: u64, presets: Vec<String> },
    /// Sets declared state, such as `plan.step` or `vars.alarm`. A `target` takes a remembered entity's id.
    State { agent: u64, fields: Fields },
    /// Replaces `agent.data`.
    Data { agent: u64, data: Value },
    /// Sets fields of the memory of an entity. If the agent has none, it first gets a true one.
    Believe {
        agent: u64,
        about: u64,
        #[serde(default)]
        fields: Fields,
    },
    /// Drops the memory of an entity.
    Forget { agent: u64, about: u64 },
    /// Drops what an agent has learned.
    Unlearn { agent: u64 },
    /// Makes an agent think on the next tick, whenever it was due to.
    Think { agent: u64 },
    /// Makes an agent take up a plan on the next tick, and hold it until it ends by itself.
    ForcePlan {
        agent: u64,
        name: String,
        #[serde(default)]
        target: Option<u64>,
    },
    /// Makes an agent start an Act on the next tick.
    ForceAct {
        agent: u64,
        name: String,
        #[serde(default)]
        target: Option<u64>,
    },
    /// Hands an agent a Review, with a score from -1 to 1, as if it had made it.
    Review { agent: u64, name: String, score: f64 },
    /// Moves an agent's mind, with its presets, values and parameters, to another entity. Its old body is left without.
    MoveMind { agent: u64, to: u64 },
    /// Sets a parameter of an agent's graph, as one of its own nodes would.
    SetParam { agent: u64, name: String, value: Value },
    /// Cancels an Operate. Its Act takes that as a failure.
    Cancel { op: u64 },
    /// Gives at most this many agents a turn on each tick, or with none any number. The rest wait, first in line.
    Budget { thinks: Option<NonZeroU32> },
}

impl Edit {
    fn agent(&self) -> Option<u64> {
        match self {
            Self::Set { of: Whom::Agent(agent), .. }
            | Self::SwapMethod { of: Whom::Agent(agent), .. }
            | Self::Presets { agent, .. }
            | Self::State { agent, .. }
            | Self::Data { agent, .. }
            | Self::Believe { agent, .. }
            | Self::Forget { agent, .. }
            | Self::Unlearn { agent }
            | Self::Think { agent }
            | Self::ForcePlan { agent, .. }
            | Self::ForceAct { agent, .. }
            | Self::Review { agent, .. }
            | Self::MoveMind { agent, .. }
            | Self::SetParam { agent, .. } => Some(*agent),
            _ => None,
        }
    }
}

pub fn edit(sim: &mut Sim, edit: &Edit) -> Result<()> {
    let _span = tracing::debug_span!("edit").entered();
    let about_its_agent = |problem: Problem| Problem { agent: problem.agent.or(edit.agent()), ..problem };
    with_room(|| apply(sim, edit)).map_err(|error| error.map_problems(about_its_agent))?;
    sim.note_input(|| Input::Edit(edit.clone()));
    Ok(())
}

fn apply(sim: &mut Sim, edit: &Edit) -> Result<()> {
    match edit {
        Edit::Set { of, values } => {
            values.iter().try_for_each(|(path, value)| check_value(path, value))?;
            relayer(sim, of, |layers| lay(&mut layers.overrides, values.clone()))
        }
        Edit::Tune { mind, values } => {
            relayer(sim, &Whom::Mind(mind.clone()), |layers| layers.tuning = values.clone())
        }
        Edit::SwapMethod { method, .. } if !METHODS.contains(&method.as_str()) => {
            Err(Error::unknown("Method", method, METHODS))
        }
        Edit::SwapMethod { of, method, with } => {
            check_value(method, with)?;
            relayer(sim, of, |layers| lay(&mut layers.methods, [(method.clone(), with.clone())].into()))
        }
        Edit::Presets { agent, presets } => {
            lives::rewrite(sim, *agent, |recipe| recipe.presets.clone_from(presets))?;
            super::runs::note_methods(sim);
            Ok(())
        }
        Edit::State { agent, fields } => change(sim, *agent, |seat| set_state(seat, fields)),
        Edit::Data { agent, data } => {
            check_value("data", data)?;
            if data.bytes() > limits::AGENT_BYTES {
                return Err(Error::refused(format!("an agent may hold {} KB", limits::AGENT_BYTES >> 10)));
            }
            let is_table = matches!(data, Value::Table(_) | Value::List(_));
            let data = is_table
                .then(|| Box::new(data.clone()))
                .ok_or_else(|| Error::refused("data must be a table"))?;
            change(sim, *agent, |seat| {
                seat.agent.data = Some(data);
                Ok(())
            })
        }
        Edit::Believe { agent, about, fields } => cells::believe(sim, *agent, *about, fields),
        Edit::Forget { agent, about } => change(sim, *agent, |seat| forget(seat, *about)),
        Edit::Unlearn { agent } => change(sim, *agent, |seat| {
            seat.agent.lessons.clear();
            Ok(())
        }),
        Edit::Think { agent } => {
            let now = sim.clock.now;
            change(sim, *agent, |seat| {
                seat.agent.next_think = now;
                Ok(())
            })
        }
        Edit::ForcePlan { agent, name, target } => {
            let listed = sim.mould_of(*agent)?.terms.choices.unwrap_or("plan.plans");
            send(sim, *agent, ("plan", listed), name, *target, |name| Message::ForcePlan {
                name,
                target: *target,
            })
        }
        Edit::ForceAct { agent, name, target } => send(sim, *agent, ("Act", "acts"), name, *target, |name| {
            Message::ForceAct { name, target: *target }
        }),
        Edit::Review { score, .. } if !(-1.0..=1.0).contains(score) => {
            Err(Error::refused(format!("score is {score}; expected -1 to 1")))
        }
        Edit::Review { agent, name, score } => {
            send(sim, *agent, ("Review", "review.reviews"), name, None, |name| Message::Review {
                name,
                score: *score,
            })
        }
        Edit::Budget { thinks } => {
            sim.clock.budget = *thinks;
            Ok(())
        }
        Edit::MoveMind { agent, to } => lives::move_mind(sim, *agent, *to),
        Edit::SetParam { agent, name, value } => set_param(sim, *agent, name, value),
        Edit::Cancel { op } => {
            let owner = sim.owners.get(op).ok_or_else(|| {
                Problem::new(format!("Operate {op} is not under way")).of_kind(ProblemKind::Gone)
            })?;
            sim.roster.find(owner.agent).map(|index| sim.cancel(index, *op, Symbol::CANCELLED))
        }
    }
}

fn relayer(sim: &mut Sim, whom: &Whom, change: impl FnOnce(&mut MindLayers)) -> Result<()> {
    match whom {
        Whom::Agent(id) => lives::rewrite(sim, *id, |recipe| {
            let methods = recipe.methods.clone();
            let overrides = recipe.overrides.clone();
            let mut layers = MindLayers { methods, overrides, ..MindLayers::default() };
            change(&mut layers);
            (recipe.methods, recipe.overrides) = (layers.methods, layers.overrides);
        }),
        Whom::Mind(mind) => {
            let library = &sim.project.library;
            let plain = Recipe::of(mind);
            let mut minds = sim.makeups.minds.clone();
            let passed = in_full(&plain, &minds);
            change(minds.entry(mind.clone()).or_default());
            library.resolve(&in_full(&plain, &minds), Strictness::Beyond(&passed), &mut Vec::new())?;
            let renewal =
                sim.makeups.resolve_all(library, &minds, &mut Vec::new()).map_err(|it| it.problems)?;
            sim.makeups.minds = minds;
            sim.faults.holds = <_>::default();
            lives::renew(sim, renewal);
            Ok(())
        }
    }
}

/// Changes one agent's own data. If `change` fails, whatever it did to the cells is undone.
fn change(sim: &mut Sim, id: u64, change: impl FnOnce(&mut Seat) -> Result<()>) -> Result<()> {
    let index = sim.roster.find(id)?;
    change_seat(&mut sim.roster.seats[index], &sim.makeups, change).map(|()| sim.roster.rouse(index))
}

fn send(
    sim: &mut Sim,
    id: u64,
    (what, listed): (&str, &str),
    name: &str,
    target: Option<u64>,
    message: impl FnOnce(Symbol) -> Message,
) -> Result<()> {
    let seat = &sim.roster.seats[sim.roster.find(id)?];
    let known = sim.mould_of(id)?.tree.at(listed);
    if let Some(known) = known.filter(|known| known.child(name).is_none()) {
        return Err(Error::unknown(what, name, known.entries().map(|(name, _)| name)));
    }
    if !seat.agent.alive || seat.agent.inbox.len() >= limits::INBOX {
        return Err(Error::refused(format!("agent {id} is dead, or has too many messages waiting")));
    }
    target.map(|target| memory_of(seat, target)).transpose()?;
    let message = message(Symbol::new(name).map_err(Error::refused)?);
    change(sim, id, |seat| {
        seat.agent.inbox.push(message);
        Ok(())
    })
}

fn set_param(sim: &mut Sim, id: u64, name: &str, value: &Value) -> Result<()> {
    let mould = sim.mould_of(id)?;
    let known = mould.inputs.keys().filter_map(|input| input.strip_prefix("params."));
    let sort = mould
        .inputs
        .get(&format!("params.{name}"))
        .ok_or_else(|| Error::unknown("parameter", name, known))?
        .sort;
    if !(value.is_nil() || sort.admits(value) && Cell::kept(value, &sim.world.texts).is_ok()) {
        return Err(Error::refused(format!("`{name}` is {sort}, but this is {value:.60}")));
    }
    let event = mould.terms.param_event.ok_or_else(|| Error::refused("its planner takes no parameters"))?;
    let event = Arc::new(Event::new(event).target(id).with("param", name).with("to", value.clone()));
    let now = sim.clock.now;
    change(sim, id, |seat| {
        seat.agent.hear(id, &event, now);
        Ok(())
    })
}

fn change_seat(
    seat: &mut Seat,
    makeups: &super::makeups::Makeups,
    change: impl FnOnce(&mut Seat) -> Result<()>,
) -> Result<()> {
    seat.catch_up(&makeups[seat.makeup].resolved);
    let before = seat.agent.cells.clone();
    change(seat).inspect_err(|_| seat.agent.cells = before)
}

fn lay(layer: &mut Values, values: Values) {
    layer.extend(values);
    layer.retain(|_, value| !value.is_nil());
}
