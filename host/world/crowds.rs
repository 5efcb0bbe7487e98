//! Finds the few in a crowd that a question is about, without wading through the rest each time.
//!
//! Once questions of one sort have passed over as many bodies as the herd has, those that suit get an index of their
//! own for the rest of the tick. Answers are the same with it as without, so it does not matter which thread makes it.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Body, Cell, Herd, Symbol};
use crate::spatial::{Grid, Hit, Shape};

/// A question that passes over fewer than this is not worth a note.
const CROWD: usize = 32;

/// Which side a body must be on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    #[default]
    Any,
    None,
    OneOf([Cell; 2]),
    Not(Cell),
}

/// What one of a body's properties must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    Is(Symbol, Cell),
    /// It is a list with this in it.
    Has(Symbol, Cell),
}

/// The part of a question that does not depend on where it is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    pub side: Side,
    pub tests: [Option<Test>; 2],
}

impl Filter {
    #[inline]
    pub fn admits(&self, body: &Body) -> bool {
        let passes = |test: &Test| match *test {
            Test::Is(name, wanted) => body.props.get(name) == wanted,
            Test::Has(name, wanted) => body.props.get(name).value().items().contains(&wanted.value()),
        };
        let is_on_side = match self.side {
            Side::Any => true,
            Side::None => false,
            Side::OneOf(sides) => sides.contains(&body.props.get(Symbol::FACTION)),
            Side::Not(side) => side != body.props.get(Symbol::FACTION),
        };
        is_on_side && self.tests.iter().flatten().all(passes)
    }
}

/// How many bodies a filter has passed over, and then the index of those that it admits.
type Sifted = (usize, Option<Arc<Grid>>);

#[derive(Debug, Default)]
pub(super) struct Crowds {
    is_in_use: AtomicBool,
    sifted: RwLock<FxHashMap<Filter, Sifted>>,
}

/// A copy starts with none.
impl Clone for Crowds {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Crowds {
    pub fn forget(&mut self) {
        *self.is_in_use.get_mut() = false;
        self.sifted.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    #[inline]
    fn index_for(&self, filter: &Filter) -> Option<Arc<Grid>> {
        if !self.is_in_use.load(Relaxed) {
            return None;
        }
        self.sifted.read().unwrap_or_else(PoisonError::into_inner).get(filter)?.1.clone()
    }

    #[cold]
    fn note_waste(&self, filter: &Filter, passed_over: usize, bodies: &[Body]) {
        let mut sifted = self.sifted.write().unwrap_or_else(PoisonError::into_inner);
        let (waste, index) = sifted.entry(*filter).or_default();
        *waste += passed_over;
        if *waste >= bodies.len() && index.is_none() {
            let mut grid = Grid::default();
            grid.rebuild(
                (0..).zip(bodies).filter(|(_, body)| filter.admits(body)).map(|(key, body)| (key, body.pos)),
            );
            *index = Some(grid.into());
            self.is_in_use.store(true, Relaxed);
        }
    }
}

impl Herd {
    /// Gives `found` each body in a shape that the filter admits, in no fixed order, until it breaks off.
    #[inline]
    pub fn visit(
        &self,
        shape: &Shape,
        filter: &Filter,
        mut found: impl FnMut(Hit, &Body) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.bodies.is_empty() {
            return ControlFlow::Continue(());
        }
        let (sifted, mut passed_over) = (self.crowds.index_for(filter), 0);
        let flow = sifted.as_deref().unwrap_or(&self.grid).visit_until(shape, |hit| {
            let body = &self.bodies[hit.key as usize];
            if sifted.is_some() || filter.admits(body) {
                return found(hit, body);
            }
            passed_over += 1;
            ControlFlow::Continue(())
        });
        if passed_over >= CROWD {
            self.crowds.note_waste(filter, passed_over, &self.bodies);
        }
        flow
    }

    /// The nearest few that the filter admits, and `keep` too.
    pub fn nearest(
        &self,
        to: [f32; 3],
        count: usize,
        filter: &Filter,
        keep: impl Fn(&Body) -> bool,
    ) -> Vec<Hit> {
        let (sifted, mut hits) = (self.crowds.index_for(filter), Vec::new());
        let keep = |key: u32| filter.admits(&self.bodies[key as usize]) && keep(&self.bodies[key as usize]);
        sifted.as_deref().unwrap_or(&self.grid).nearest(to, count, f32::INFINITY, keep, &mut hits);
        hits
    }
}
