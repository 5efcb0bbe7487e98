//! Marks out a run in a game that goes on, and follows what its agents do.

use rustc_hash::FxHashMap;

use super::Host;
use super::makeups::{Trial, in_full};
use crate::methods::settings::{settings, tunable_values};
use crate::methods::{Recipe, Strictness};
use crate::record::{Course, Metrics, Pursuit, Run};
use crate::{Edit, Error, Result, Values};

/// Of a crowd, the first so many to act stand for all.
const MOST_FOLLOWED: usize = 64;

pub(super) struct Underway {
    /// The recipe of the first agent to act, for it may be gone by the end.
    recipe: Recipe,
    first: Option<u64>,
    only: Option<u64>,
    followed: FxHashMap<u64, Pursuit>,
    course: Course,
}

impl Host {
    /// Begins a run that is about one agent or, with none named, about all those of a mind. They need not exist yet.
    /// It takes the place of any run under way. To be able to replay it, [`record`](Self::record) it too.
    pub fn begin_run(&mut self, mind: &str, agent: Option<u64>) -> Result<()> {
        self.project.library.mind(mind)?;
        self.close_run();
        let (recipe, course) = (Recipe::of(mind), Course::starting(self.time()));
        self.underway = Some(Underway { recipe, first: None, only: agent, followed: <_>::default(), course });
        self.follow_afresh();
        Ok(())
    }

    /// As [`begin_run`](Self::begin_run), with these values as the mind's tuning until the run is over.
    pub fn begin_trial(&mut self, mind: &str, agent: Option<u64>, values: &Values) -> Result<()> {
        let earlier =
            self.makeups.trial.as_ref().filter(|it| it.mind == mind && it.is_on(&self.makeups.minds));
        let before = earlier.map_or_else(|| self.tuning(mind), |earlier| earlier.before.clone());
        self.edit(&Edit::Tune { mind: mind.into(), values: values.clone() })?;
        self.makeups.trial.take_if(|it| it.mind == mind);
        self.begin_run(mind, agent)?;
        self.makeups.trial = Some(Trial { mind: mind.into(), tried: values.clone(), before });
        Ok(())
    }

    /// What the host has measured of the run under way: its [`Course::tally`].
    pub fn tally(&self) -> Metrics {
        self.course().map(|course| course.tally()).unwrap_or_default()
    }

    /// The run under way, with what the game has measured of it. It can be stored and scored, and goes on.
    pub fn run_so_far(&self, metrics: Metrics) -> Result<Run> {
        let none = || Error::refused("no run has been begun");
        let (underway, course) = self.underway.as_ref().zip(self.course()).ok_or_else(none)?;
        let living = underway
            .first
            .and_then(|id| self.roster.seats.get(&id))
            .map(|it| &self.makeups[it.makeup].recipe);
        let recipe = living.filter(|it| it.mind == underway.recipe.mind).unwrap_or(&underway.recipe);
        let recipe = Recipe { styles: Vec::new(), ..in_full(recipe, &self.makeups.minds) };
        let resolved = self.project.library.resolve_in_full(&recipe, Strictness::Lenient, &mut Vec::new())?;

        let mut run = Run::of(&recipe.mind, metrics);
        run.weights = tunable_values(settings(&resolved.shape));
        (run.course, run.recording) = (course, self.recording());
        Ok(run)
    }

    /// As [`run_so_far`](Self::run_so_far), and ends the run.
    pub fn end_run(&mut self, metrics: Metrics) -> Result<Run> {
        self.run_so_far(metrics).inspect(|_| self.close_run())
    }

    /// Ends any run under way, and keeps nothing of it. A trial's values come off again, unless someone has given
    /// the mind others since.
    pub fn close_run(&mut self) {
        self.underway = None;
        if let Some(Trial { mind, before, .. }) =
            self.makeups.trial.take().filter(|it| it.is_on(&self.makeups.minds))
            && self.edit(&Edit::Tune { mind: mind.clone(), values: before }).is_err()
        {
            // A field has gone since.
            let _ = self.edit(&Edit::Tune { mind, values: Values::new() });
        }
    }

    fn tuning(&self, mind: &str) -> Values {
        self.makeups.minds.get(mind).map(|layers| layers.tuning.clone()).unwrap_or_default()
    }

    fn course(&self) -> Option<Course> {
        let mut course = self.underway.as_ref()?.course.clone();
        course.end_at(self.time());
        Some(course)
    }

    /// Notes what every agent is doing now, as at the start or after a restore.
    pub(super) fn follow_afresh(&mut self) {
        let time_s = self.time();
        let Some(underway) = &mut self.underway else { return };
        underway.course.end_at(time_s);
        let mut followed: Vec<u64> = underway.followed.drain().map(|(id, _)| id).collect();
        followed.sort_unstable();
        followed.into_iter().for_each(|id| underway.course.note(time_s, id, (None, None)));
        (0..self.roster.seats.len()).for_each(|index| self.follow(index, false, (0, 0)));
    }

    /// `is_new_plan` tells a plan that has been taken up again from one that goes on.
    pub(super) fn follow(&mut self, index: usize, is_new_plan: bool, expects: (u64, u64)) {
        let time_s = self.time();
        let (Some(underway), Some((&id, seat))) = (&mut self.underway, self.roster.seats.get_index(index))
        else {
            return;
        };
        let (pursuit, recipe) = (seat.agent.doing.pursuit(), &self.makeups[seat.makeup].recipe);
        let has_room = underway.followed.len() < MOST_FOLLOWED || underway.followed.contains_key(&id);
        if !has_room || underway.only.is_some_and(|only| only != id) || recipe.mind != underway.recipe.mind {
            return;
        }
        if underway.first.is_none() {
            (underway.first, underway.recipe) = (Some(id), recipe.clone());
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
    pub(super) fn stop_following(&mut self, index: usize) {
        let time_s = self.time();
        if let Some(underway) = &mut self.underway
            && let Some((&id, _)) = self.roster.seats.get_index(index)
            && underway.followed.remove(&id).is_some()
        {
            underway.course.note(time_s, id, (None, None));
        }
    }
}
