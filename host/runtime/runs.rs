//! Marks out a run in a game that goes on, and follows what its agents do.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::makeups::{Trial, in_full};
use super::record::Recorder;
use super::{Sim, edit};
use crate::methods::settings::{settings, tunable_values};
use crate::methods::{Library, Recipe, Strictness};
use crate::runtime::record::{Course, Metrics, Pursuit, Run};
use crate::{Edit, Error, Result, Values};

/// Of a crowd, the first so many to act stand for all.
const MOST_FOLLOWED: usize = 64;

/// A game may change its minds on every frame.
const MOST_CHANGES: usize = 16;

#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub enum RunNews {
    Begun {
        mind: String,
        agent: Option<u64>,
    },
    /// With its id, if it was stored.
    Ended(Box<Run>, Option<String>),
}

impl RunNews {
    pub fn begun(mind: &str, agent: Option<u64>) -> Self {
        Self::Begun { mind: mind.into(), agent }
    }
}

pub struct Underway {
    /// What its first agent had to go by: at first, and after each reload or edit that changed that.
    played: Vec<(Arc<Library>, Recipe)>,
    /// The recipe of the first agent to act, for it may be gone by the end.
    recipe: Recipe,
    first: Option<u64>,
    only: Option<u64>,
    followed: FxHashMap<u64, Pursuit>,
    course: Course,
}

pub fn begin_run(sim: &mut Sim, mind: &str, agent: Option<u64>) -> Result<()> {
    sim.project.library.mind(mind)?;
    close_run(sim);
    let recipe = Recipe::of(mind);
    let course = Course::starting(sim.time());
    sim.underway = Some(Underway {
        played: Vec::new(),
        recipe,
        first: None,
        only: agent,
        followed: <_>::default(),
        course,
    });
    follow_afresh(sim);
    Ok(())
}

pub fn begin_trial(sim: &mut Sim, mind: &str, agent: Option<u64>, values: &Values) -> Result<()> {
    let earlier = sim.makeups.trial.as_ref().filter(|it| it.mind == mind && it.is_on(&sim.makeups.minds));
    let before = earlier.map_or_else(|| tuning(sim, mind), |earlier| earlier.before.clone());
    edit::edit(sim, &Edit::Tune { mind: mind.into(), values: values.clone() })?;
    sim.makeups.trial.take_if(|it| it.mind == mind);
    begin_run(sim, mind, agent)?;
    sim.makeups.trial = Some(Trial { mind: mind.into(), tried: values.clone(), before });
    Ok(())
}

pub fn run_so_far(sim: &Sim, metrics: Metrics) -> Result<Run> {
    let none = || Error::refused("no run has been begun");
    let (underway, course) = sim.underway.as_ref().zip(course(sim)).ok_or_else(none)?;
    let recipe = recipe_now(sim, underway);
    let weights = weights_of(&sim.project.library, &recipe)?;
    // The values that the game itself gives an agent are part of the game, whenever it gives them.
    let weights_then = |(library, then): &(Arc<Library>, Recipe)| {
        weights_of(library, &Recipe { entity: recipe.entity.clone(), ..then.clone() }).ok()
    };
    let mut played = underway.played.iter().map(weights_then);
    let first = played.next();

    let mut run = Run::of(&recipe.mind, metrics);
    if played.all(|later| Some(later) == first) {
        run.weights = weights;
    }
    run.course = course;
    run.recording = sim.recorders.own.as_ref().map(Recorder::so_far);
    Ok(run)
}

fn recipe_now(sim: &Sim, underway: &Underway) -> Recipe {
    let living =
        underway.first.and_then(|id| sim.roster.seats.get(&id)).map(|it| &sim.makeups[it.makeup].recipe);
    let recipe = living.filter(|it| it.mind == underway.recipe.mind).unwrap_or(&underway.recipe);
    Recipe { styles: Vec::new(), ..in_full(recipe, &sim.makeups.minds) }
}

fn weights_of(library: &Library, recipe: &Recipe) -> Result<BTreeMap<String, f64>> {
    let resolved = library.resolve_in_full(recipe, Strictness::Lenient, &mut Vec::new())?;
    Ok(tunable_values(settings(&resolved.mould)))
}

/// To be called when the Methods may have changed. A run whose weights have changed in mid-course is of no one set.
pub fn note_methods(sim: &mut Sim) {
    let Some(underway) = sim.underway.as_ref().filter(|it| it.first.is_some()) else { return };
    let (library, recipe) = (sim.project.library.clone(), recipe_now(sim, underway));
    let Some(Underway { played, .. }) = &mut sim.underway else { return };
    if !played.iter().any(|(then, it)| Arc::ptr_eq(then, &library) && *it == recipe) {
        played.truncate(MOST_CHANGES);
        played.push((library, recipe));
    }
}

pub fn close_run(sim: &mut Sim) {
    sim.underway = None;
    if let Some(Trial { mind, before, .. }) =
        sim.makeups.trial.take().filter(|it| it.is_on(&sim.makeups.minds))
        && edit::edit(sim, &Edit::Tune { mind: mind.clone(), values: before }).is_err()
    {
        // A field has gone since.
        let _ = edit::edit(sim, &Edit::Tune { mind, values: Values::new() });
    }
}

fn tuning(sim: &Sim, mind: &str) -> Values {
    sim.makeups.minds.get(mind).map(|layers| layers.tuning.clone()).unwrap_or_default()
}

pub fn course(sim: &Sim) -> Option<Course> {
    let mut course = sim.underway.as_ref()?.course.clone();
    course.end_at(sim.time());
    Some(course)
}

/// Notes what every agent is doing now, as at the start or after a restore.
pub fn follow_afresh(sim: &mut Sim) {
    let time_s = sim.time();
    let Some(underway) = &mut sim.underway else { return };
    underway.course.end_at(time_s);
    let mut followed: Vec<u64> = underway.followed.drain().map(|(id, _)| id).collect();
    followed.sort_unstable();
    for id in followed {
        underway.course.note(time_s, id, (None, None));
    }
    for index in 0..sim.roster.seats.len() {
        follow(sim, index, false, (0, 0));
    }
}

/// `is_new_plan` tells a plan that has been taken up again from one that goes on.
pub fn follow(sim: &mut Sim, index: usize, is_new_plan: bool, expects: (u64, u64)) {
    let time_s = sim.time();
    let (Some(underway), Some((&id, seat))) = (&mut sim.underway, sim.roster.seats.get_index(index)) else {
        return;
    };
    let pursuit = seat.agent.doing.pursuit();
    let recipe = &sim.makeups[seat.makeup].recipe;
    let has_room = underway.followed.len() < MOST_FOLLOWED || underway.followed.contains_key(&id);
    if !has_room || underway.only.is_some_and(|only| only != id) || recipe.mind != underway.recipe.mind {
        return;
    }
    if underway.first.is_none() {
        underway.first = Some(id);
        underway.recipe = recipe.clone();
        let recipe = Recipe { styles: Vec::new(), ..in_full(recipe, &sim.makeups.minds) };
        underway.played.push((sim.project.library.clone(), recipe));
    }
    underway.course.note_expects(expects);
    let before = underway.followed.insert(id, pursuit).unwrap_or_default();
    if is_new_plan && before.0 == pursuit.0 {
        underway.course.note(time_s, id, (None, None));
    }
    if is_new_plan || before != pursuit {
        underway.course.note(time_s, id, pursuit);
    }
}

/// Makes room for another, when an agent has gone.
pub fn stop_following(sim: &mut Sim, index: usize) {
    let time_s = sim.time();
    if let Some(underway) = &mut sim.underway
        && let Some((&id, _)) = sim.roster.seats.get_index(index)
        && underway.followed.remove(&id).is_some()
    {
        underway.course.note(time_s, id, (None, None));
    }
}
