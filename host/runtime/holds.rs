//! Who is held back, and until when. All of it goes by steps and game time, so every machine holds the same agents.
//!
//! Nearly every turn is short, and those are taken side by side. One that proves long is taken again in a line, one
//! at a time, which bounds what a mind can cost a tick. An agent that is stopped there is tried again later.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agent::{Nanos, phase};
use crate::limits;
use crate::world::Symbol;

const FIRST_WAIT: Nanos = 100_000_000;
const LONGEST_WAIT_OF_AGENT: Nanos = 30_000_000_000;
const LONGEST_WAIT_OF_LINE: Nanos = 5_000_000_000;
/// A line pauses only after this many stops with no good turn between them.
const STOPS_BEFORE_PAUSE: u32 = 3;

/// An agent whose last turn did not come to its end. With nothing set, that turn threw.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Hold {
    stops: u32,
    /// How often it has been tried and sent to the line, since it last had its turn there.
    waits: u32,
    /// When it is next tried.
    until: Nanos,
    /// Trying it holds the game up, so that is done only in the line.
    is_dear: bool,
}

/// The long turns of one mind. Those who have been stopped before have a line of their own.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Line {
    mind: Symbol,
    is_for_the_stopped: bool,
    /// The seat that was turned away first. Those before it wait for the next lap.
    next: usize,
    /// Its stops since its last good turn, and when the latest was.
    stops: u32,
    stopped_at: Nanos,
    #[serde(skip)]
    this_tick: Use,
}

#[derive(Clone, Debug, Default)]
struct Use {
    steps: f64,
    has_stopped_one: bool,
    first_turned_away: Option<usize>,
}

impl Line {
    fn opens_at(&self) -> Nanos {
        let pause = self.stops.checked_sub(STOPS_BEFORE_PAUSE).map(|nth| wait(nth, LONGEST_WAIT_OF_LINE));
        pause.map_or(0, |pause| self.stopped_at.saturating_add(pause))
    }
}

/// It doubles each time.
fn wait(nth: u32, longest: Nanos) -> Nanos {
    (FIRST_WAIT << nth.min(16)).min(longest)
}

/// Each agent's wait is a little shorter in its own way, so that a crowd does not come back all at once.
fn wait_of_agent(id: u64, tries: u32) -> Nanos {
    let wait = wait(tries.saturating_sub(1), LONGEST_WAIT_OF_AGENT);
    wait - phase(id, wait / 4)
}

/// What becomes of an agent that is due.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    Free,
    /// It is tried again.
    Open,
    ShutUntil(Nanos),
    InLine,
}

/// An agent whose turn is left to its mind's line.
#[derive(Clone, Copy)]
pub struct Queued {
    pub index: usize,
    pub id: u64,
    pub mind: Symbol,
    pub why: Why,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Why {
    StillWaiting,
    ProvedLong,
    /// It, or another of its mind on this tick, was dear to try.
    Dear,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Holds {
    agents: BTreeMap<u64, Hold>,
    lines: Vec<Line>,
}

impl Holds {
    pub fn count(&self) -> usize {
        self.agents.len()
    }

    pub fn is_empty(&self) -> bool {
        self.agents.is_empty() && self.lines.is_empty()
    }

    #[inline]
    pub fn gate(&self, id: u64, now: Nanos) -> Gate {
        match self.agents.get(&id) {
            None => Gate::Free,
            Some(hold) if now < hold.until && hold.waits == 0 => Gate::ShutUntil(hold.until),
            Some(hold) if now < hold.until || hold.is_dear => Gate::InLine,
            Some(_) => Gate::Open,
        }
    }

    /// Why an agent is held, in a word.
    pub fn word_for(&self, id: u64) -> Option<&'static str> {
        self.agents.get(&id).map(|hold| match hold {
            Hold { waits: 1.., .. } => "waiting",
            Hold { until: 1.., .. } => "stopped",
            _ => "failing",
        })
    }

    pub fn free(&mut self, id: u64) {
        self.agents.remove(&id);
    }

    /// Its turn has thrown, which is cheap, so it is tried at each think.
    pub fn note_error(&mut self, id: u64) {
        let hold = self.agents.entry(id).or_default();
        *hold = Hold { stops: hold.stops, ..Hold::default() };
    }

    /// The place of the line in which an agent may take its turn now. If there is no room, it is set to wait.
    pub fn admit(&mut self, Queued { index, id, mind, why }: Queued, now: Nanos) -> Option<usize> {
        let hold = self.agents.entry(id).or_default();
        hold.is_dear |= why == Why::Dear;
        let is_for_the_stopped = hold.stops > 0;
        let known =
            self.lines.iter().position(|it| it.mind == mind && it.is_for_the_stopped == is_for_the_stopped);
        let place = known.unwrap_or_else(|| {
            let this_tick = Use::default();
            self.lines.push(Line { mind, is_for_the_stopped, next: 0, stops: 0, stopped_at: 0, this_tick });
            self.lines.len() - 1
        });
        let line = &mut self.lines[place];
        let has_room = line.this_tick.steps < limits::STEPS_IN_TICK && !line.this_tick.has_stopped_one;
        if index >= line.next {
            if has_room && now >= line.opens_at() {
                return Some(place);
            }
            line.this_tick.first_turned_away.get_or_insert(index);
        }
        if why != Why::StillWaiting || hold.waits == 0 {
            hold.waits = hold.waits.saturating_add(1);
            hold.until = now + wait_of_agent(id, hold.waits.saturating_add(hold.stops));
        }
        None
    }

    /// A turn in a line has come to its end, or has thrown. Gives whether the line has used up this tick's steps.
    pub fn note_long_turn(&mut self, line: usize, steps: f64) -> bool {
        let line = &mut self.lines[line];
        line.this_tick.steps += steps;
        if steps > limits::STEPS_IN_SHORT_TURN {
            line.stops = 0;
        }
        line.this_tick.steps >= limits::STEPS_IN_TICK
    }

    /// Gives when the agent is tried again.
    pub fn note_stop(&mut self, line: usize, id: u64, now: Nanos) -> Nanos {
        let line = &mut self.lines[line];
        line.stops = line.stops.saturating_add(1);
        line.stopped_at = now;
        line.this_tick.has_stopped_one = true;
        let hold = self.agents.entry(id).or_default();
        hold.stops = hold.stops.saturating_add(1);
        hold.waits = 0;
        hold.until = now + wait_of_agent(id, hold.stops);
        hold.until
    }

    pub fn close_tick(&mut self, now: Nanos) {
        self.lines.retain_mut(|line| {
            let turned_away = std::mem::take(&mut line.this_tick).first_turned_away;
            line.next = turned_away.unwrap_or(if now < line.opens_at() { line.next } else { 0 });
            line.next > 0 || (line.stops > 0 && now.saturating_sub(line.stopped_at) <= LONGEST_WAIT_OF_AGENT)
        });
    }
}
