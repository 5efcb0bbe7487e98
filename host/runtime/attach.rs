//! What a tool needs in order to look into a running host. The host knows nothing else of it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::Host;
use super::makeups::in_full;
use super::record::{Frames, Recorder};
use super::reload::SaveNews;
use super::runs::RunNews;
use crate::methods::{Recipe, Resolved};
use crate::world::{Props, Symbol, World};
use crate::{Edit, Result, Value, Values, Whom};

/// Called between ticks, and told whether one has just ended.
pub type Attendant = Box<dyn FnMut(&mut Host, bool) + Send>;

/// An entity, as little as will draw it.
pub struct Figure {
    pub id: u64,
    pub kind: Symbol,
    pub at: [f32; 2],
    pub facing: [f32; 2],
    pub alive: bool,
    pub is_agent: bool,
    pub plan: Option<Symbol>,
    pub props: Option<Box<Props>>,
}

impl Host {
    pub(crate) fn attach(&mut self, attendant: Attendant) {
        self.attendant = Some(attendant);
    }

    pub(crate) fn attend(&mut self, ticked: bool) {
        if let Some(mut attendant) = self.attendant.take() {
            attendant(self, ticked);
            self.attendant = Some(attendant);
        }
    }

    /// Adopts any saves that wait, and tells of all since the last call.
    pub(crate) fn take_saves(&mut self) -> Vec<SaveNews> {
        self.reloader.news.get_or_insert_default();
        self.reloader.adopt_saves(&mut self.sim, &mut self.crew);
        self.reloader.news.replace(Vec::new()).unwrap_or_default()
    }

    /// Takes up another host's game, with today's files and with the overrides that each mind has by now.
    /// What that host has recorded becomes the tape.
    pub(crate) fn take_over(&mut self, mut past: Host) -> Result<()> {
        if past.sim.project.library.sources != self.sim.project.library.sources {
            past.reload(&self.sim.project)?;
        }
        let minds: BTreeSet<_> =
            past.sim.makeups.minds.keys().chain(self.sim.makeups.minds.keys()).cloned().collect();
        for mind in minds {
            let [then, now] =
                [&past, &*self].map(|it| it.sim.makeups.minds.get(&mind).cloned().unwrap_or_default());
            let changed = |then: Values, now: &Values| -> Values {
                let gone = then.keys().map(|key| (key.clone(), Value::Nil));
                let mut changed: Values = gone.chain(now.clone()).collect();
                changed.retain(|key, value| then.get(key) != Some(value));
                changed
            };
            let of = Whom::Mind(mind);
            for (method, with) in changed(then.methods, &now.methods) {
                past.edit(&Edit::SwapMethod { of: of.clone(), method, with })?;
            }
            if then.overrides != now.overrides {
                past.edit(&Edit::Set { of, values: changed(then.overrides, &now.overrides) })?;
            }
        }
        self.sim.recorders = <_>::default();
        self.restore(&past.snapshot())?;
        self.reply = past.reply;
        self.sim.recorders.tape = past.sim.recorders.own.map(|it| Arc::new(it.into()));
        self.sim.underway = past.sim.underway;
        Ok(())
    }

    /// The tool's own recording. It begins now, unless it has already.
    pub(crate) fn tape(&mut self, frames: Frames) -> Arc<Mutex<Recorder>> {
        let begin =
            || Arc::new(Recorder::new(self.snapshot(), &self.sim.project.library.sources, frames).into());
        let tape = self.sim.recorders.tape.clone().unwrap_or_else(begin);
        self.sim.recorders.tape.insert(tape).clone()
    }

    pub(crate) fn drop_tape(&mut self) {
        self.sim.recorders.tape = None;
    }

    pub(crate) fn take_run_news(&mut self) -> Vec<RunNews> {
        self.run_news.replace(Vec::new()).unwrap_or_default()
    }

    /// For a world that has yet to begin.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.sim.clock.seed = seed;
    }

    pub(crate) fn is_watching_files(&self) -> bool {
        self.reloader.watcher.is_some()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.sim.revision
    }

    pub(crate) fn pick(&mut self, agent: Option<u64>) {
        self.sim.traced.picked = agent;
    }

    pub(crate) fn world(&self) -> &World {
        &self.sim.world
    }

    pub(crate) fn resolved(&self, agent: u64) -> Option<Arc<Resolved>> {
        Some(self.sim.makeups[self.sim.roster.seats.get(&agent)?.makeup].resolved.clone())
    }

    /// Everything that an agent's values come from, but for the styles that it happens to wear.
    pub(crate) fn recipe(&self, id: u64) -> Option<Recipe> {
        let recipe = in_full(
            &self.sim.makeups[self.sim.roster.seats.get(&id)?.makeup].recipe,
            &self.sim.makeups.minds,
        );
        Some(Recipe { styles: Vec::new(), ..recipe })
    }

    /// The mind of the first agent.
    pub(crate) fn first_mind(&self) -> Option<String> {
        Some(self.sim.makeups[self.sim.roster.seats.first()?.1.makeup].recipe.mind.clone())
    }

    pub(crate) fn figures(&self, with_props: impl Fn(u64) -> bool) -> Vec<Figure> {
        let bodies =
            self.sim.world.herds().iter().flat_map(|herd| herd.bodies.iter().map(|body| (herd.kind, body)));
        let figures = bodies.map(|(kind, body)| {
            let agent = self.sim.roster.seats.get(&body.id).map(|seat| &seat.agent);
            Figure {
                id: body.id,
                kind,
                at: [body.pos[0], body.pos[2]],
                facing: [body.facing[0], body.facing[2]],
                alive: agent.map_or(body.alive, |agent| agent.alive),
                is_agent: agent.is_some(),
                plan: agent.and_then(|agent| agent.doing.plan),
                props: with_props(body.id).then(|| Box::new(body.props.clone())),
            }
        });
        figures.collect()
    }
}
