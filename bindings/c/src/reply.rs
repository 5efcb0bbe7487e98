//! A reply as arrays of plain structs.

use std::ffi::c_char;
use std::ptr::null;

use bumpalo::Bump;
use hotwit::{Fields, Problem, Record, Reply, Restored, Value};

use crate::names::Names;
use crate::value::{write_optional_text, write_text};
use crate::{HotwitName, HotwitValue};

/// A note's kind: the new contents of `file` took effect before this tick.
pub const HOTWIT_RELOADED: u32 = 0;
/// A save was refused, or a script was stopped. The game can go on.
pub const HOTWIT_ERROR: u32 = 1;
/// Something that a designer should know.
pub const HOTWIT_WARNING: u32 = 2;

/// One request to the game. It runs until a frame reports it done, or a reply cancels it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HotwitOperate {
    /// Its id, which is never used again. A signal's is 0.
    pub op: u64,
    /// Who is asking.
    pub agent: u64,
    /// One that the game declares.
    pub name: HotwitName,
    /// The length of `args`.
    pub arg_count: u32,
    /// Its arguments, sorted by key.
    pub args: *const HotwitValue,
}

/// A squad has moved on to another order.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HotwitOrderChange {
    /// The squad.
    pub squad: *const c_char,
    /// Its order now.
    pub order: *const c_char,
}

/// A line for the game's log.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HotwitNote {
    /// HOTWIT_RELOADED, HOTWIT_ERROR or HOTWIT_WARNING.
    pub kind: u32,
    /// The line of `file`, or 0.
    pub line: u32,
    /// The file, from the project's root, or null.
    pub file: *const c_char,
    /// All of it in words, with the place.
    pub text: *const c_char,
}

/// The answer to a frame. Carry out `cancel` first, then `start`. What it points at lasts until the host's next tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitReply {
    /// How many frames have been accepted.
    pub tick: u64,
    /// Game time.
    pub time: f64,
    /// Operates to begin.
    pub start: *const HotwitOperate,
    /// Their number.
    pub start_count: usize,
    /// Operates to abandon. They need no `done`.
    pub cancel: *const u64,
    /// Their number.
    pub cancel_count: usize,
    /// The events that agents have raised. They need no `done`.
    pub signals: *const HotwitOperate,
    /// Their number.
    pub signal_count: usize,
    /// The squads that have moved on.
    pub orders: *const HotwitOrderChange,
    /// Their number.
    pub order_count: usize,
    /// Reloads, errors and warnings.
    pub notes: *const HotwitNote,
    /// Their number.
    pub note_count: usize,
    /// What the traced agents did, and why: a table for each record.
    pub trace: *const HotwitValue,
    /// Their number.
    pub trace_count: usize,
}

/// What a game needs to know of a snapshot that it has restored. What it points at lasts until the host's next restore.
/// Warnings of what no longer fits come in the next reply.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitRestored {
    /// The Operates that are under way, oldest first. No reply will start them, and each still needs its `done`.
    pub operates: *const HotwitOperate,
    /// Their number.
    pub operate_count: usize,
    /// Those of them whose arguments are not known, because the snapshot is of format version 1.
    pub without_args: *const u64,
    /// Their number.
    pub without_args_count: usize,
    /// The entities that are no longer agents, because their mind has gone.
    pub mindless: *const u64,
    /// Their number.
    pub mindless_count: usize,
}

impl HotwitRestored {
    pub(crate) fn write(restored: &Restored, arena: &Bump) -> Self {
        let operates = restored
            .operates
            .iter()
            .map(|it| HotwitOperate::write(it.op, it.agent, &it.name, &it.args, arena));
        Self {
            operates: first(arena.alloc_slice_fill_iter(operates)),
            operate_count: restored.operates.len(),
            without_args: first(arena.alloc_slice_copy(&restored.without_args)),
            without_args_count: restored.without_args.len(),
            mindless: first(arena.alloc_slice_copy(&restored.mindless)),
            mindless_count: restored.mindless.len(),
        }
    }
}

impl HotwitOperate {
    fn write(op: u64, agent: u64, name: &str, args: &Fields, arena: &Bump) -> Self {
        let args = HotwitValue::write_args(args, arena);
        Self { op, agent, name: Names::of(name), arg_count: args.len() as u32, args: args.as_ptr() }
    }
}

pub(crate) fn write_record(record: &Record, arena: &Bump) -> HotwitValue {
    let heading: [(_, Value); 4] = [
        ("t", record.t.into()),
        ("agent", record.agent.into()),
        ("stage", record.stage.as_str().into()),
        ("event", (*record.event).into()),
    ];
    let rest = record.fields.iter().map(|(name, value)| (name, value.clone()));
    HotwitValue::write(&rest.chain(heading).collect(), arena)
}

impl HotwitReply {
    /// `more_errors` are the binding's own.
    pub(crate) fn write(reply: &Reply, more_errors: &[Problem], arena: &Bump) -> Self {
        let start =
            reply.start.iter().map(|it| HotwitOperate::write(it.op, it.agent, &it.name, &it.args, arena));
        let start = arena.alloc_slice_fill_iter(start);
        let cancel = arena.alloc_slice_copy(&reply.cancel);
        let signals =
            reply.signals.iter().map(|it| HotwitOperate::write(0, it.agent, &it.name, &it.args, arena));
        let signals = arena.alloc_slice_fill_iter(signals);
        let orders = arena.alloc_slice_fill_iter(reply.orders.iter().map(|it| HotwitOrderChange {
            squad: write_text(&it.squad, arena),
            order: write_text(&it.order, arena),
        }));
        let notes = write_notes(reply, more_errors, arena);
        let trace = arena.alloc_slice_fill_iter(reply.trace.iter().map(|record| write_record(record, arena)));
        Self {
            tick: reply.tick,
            time: reply.time,
            start: first(start),
            start_count: start.len(),
            cancel: first(cancel),
            cancel_count: cancel.len(),
            signals: first(signals),
            signal_count: signals.len(),
            orders: first(orders),
            order_count: orders.len(),
            notes: first(notes),
            note_count: notes.len(),
            trace: first(trace),
            trace_count: trace.len(),
        }
    }
}

fn first<T>(items: &[T]) -> *const T {
    if items.is_empty() { null() } else { items.as_ptr() }
}

fn write_notes<'a>(reply: &Reply, more_errors: &[Problem], arena: &'a Bump) -> &'a [HotwitNote] {
    let note = |kind, file: Option<&str>, line: Option<u32>, text: String| HotwitNote {
        kind,
        line: line.unwrap_or(0),
        file: write_optional_text(file, arena),
        text: write_text(&text, arena),
    };
    let of = |kind| move |it: &Problem| note(kind, it.file.as_deref(), it.line, it.to_string());
    let reloaded =
        reply.reloaded.iter().map(|file| note(HOTWIT_RELOADED, Some(file), None, format!("reloaded {file}")));
    let errors = reply.errors.iter().chain(more_errors).map(of(HOTWIT_ERROR));
    let notes: Vec<_> = reloaded.chain(errors).chain(reply.warnings.iter().map(of(HOTWIT_WARNING))).collect();
    arena.alloc_slice_copy(&notes)
}
