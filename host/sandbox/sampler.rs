//! Notes where the scripts are whenever the watchdog looks in on a VM that is being profiled.

use std::cell::RefCell;
use std::time::Duration;

/// The chunk and the line of each call under way, innermost first.
pub type Stack = Vec<(String, u32)>;

thread_local! {
    /// Present during a turn that is being sampled.
    static STACKS: RefCell<Option<Vec<Stack>>> = const { RefCell::new(None) };
}

/// Where the scripts were at one moment.
pub struct Sample {
    /// The PATH of the compiled part of a Method that was running.
    pub path: Option<String>,
    /// The calls in users' files, innermost first.
    pub lines: Stack,
}

/// How long the scripts have run, and where they were found meanwhile.
#[derive(Default)]
pub struct Samples {
    pub time: Duration,
    pub taken: Vec<Sample>,
}

/// Runs scripts, and gives the stacks that were noted meanwhile.
pub fn sampled<R>(run: impl FnOnce() -> R) -> (R, Vec<Stack>) {
    STACKS.set(Some(Vec::new()));
    (run(), STACKS.take().unwrap_or_default())
}

/// Does nothing unless this thread is sampling.
pub fn note(stack: impl FnOnce() -> Stack) {
    STACKS.with_borrow_mut(|stacks| {
        if let Some(stacks) = stacks {
            stacks.push(stack());
        }
    });
}

impl Sample {
    /// `parts` has the first line of each part of the chunk that the Methods were compiled to, in order.
    pub fn new(stack: Stack, parts: &[(u32, Option<String>)]) -> Self {
        let path = stack.iter().filter(|(chunk, _)| chunk == "=methods").find_map(|&(_, line)| {
            parts[..parts.partition_point(|&(first, _)| first <= line)].last()?.1.clone()
        });
        let lines = stack.iter().filter_map(|(chunk, line)| Some((chunk.strip_prefix('@')?.into(), *line)));
        Self { path, lines: lines.collect() }
    }
}
