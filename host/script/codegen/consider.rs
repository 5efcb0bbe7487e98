//! Writes considerations as Luau source: for one target, and for a whole list of memories.
//!
//! Branches and calls are what is slow, so each case gets straight code of its own, all from [`Compiler::average`].

use std::fmt::Write;

use super::methods::{Compiler, Entry, LOCALS, emit, quoted};
use crate::agent::column;
use crate::methods::field::Bulk;
use crate::methods::inputs::is_about_target;
use crate::methods::language::inputs_in;
use crate::world::{Cell, Symbol};

/// So many considerations have their numbers read ahead of a loop. A function can have only 200 locals.
const READ_AHEAD: usize = 24;

#[derive(Clone, Copy)]
struct Case {
    has_target: bool,
    /// It fills `shares` with its working.
    explained: bool,
    reads_ahead: bool,
}

fn names<'a>(entries: &[Entry<'a>]) -> impl Iterator<Item = &'a str> {
    entries.iter().flat_map(|entry| inputs_in(entry.node)).map(|(name, _)| name)
}

impl<'a> Compiler<'a> {
    /// A function expression, of `agent, target, hope, shares`.
    pub(super) fn for_one(&self, entries: &[Entry<'a>]) -> String {
        let case = |has_target, explained| {
            let at = if has_target { "local at: number = target._at" } else { "" };
            format!(
                "{at}\n{} return average",
                self.average(entries, Case { has_target, explained, reads_ahead: false })
            )
        };
        format!(
            "function(agent, target, hope, shares)\n{LOCALS}\n{}
            if not shares then if target then {} else {} end end
            if target then {} else {} end end",
            self.vigil(names(entries)),
            case(true, false),
            case(false, false),
            case(true, true),
            case(false, true),
        )
    }

    /// A function expression that goes through the memories of one kind in a list.
    pub(super) fn for_many(&self, entries: &[Entry<'a>], bulk: Bulk, kind: Option<&str>) -> String {
        let code =
            kind.and_then(Symbol::find).and_then(|kind| Cell::symbol(kind).code()).map_or(-1, i64::from);
        let ahead = self.vigil(names(entries)) + "\n" + &self.numbers_ahead(entries);
        let each = |explained: bool, also: &str, then: &str| {
            let shares = if explained { "local shares = {}" } else { "" };
            format!(
                "for place = 1, #memories do local target = memories[place]
                local at: number = target._at
                if buffer.readu32(cells, at + {}) == {code} {also} then {shares}\n{}\n{then} end end",
                column::KIND * 8,
                self.average(entries, Case { has_target: true, explained, reads_ahead: true }),
            )
        };
        match bulk {
            Bulk::Weigh => {
                let store =
                    format!("buffer.writef64(cells, at + {}, scale * average)", column::IMPORTANCE * 8);
                format!(
                    "function(agent, memories: {{any}}, scale: number)\n{LOCALS}\n{ahead}{} end",
                    each(false, "", &store)
                )
            }
            _ => {
                let suits = "and (not suits or suits(agent, target))";
                let keep = "if average > best then best, best_place = average, place end
                    most -= 1
                    if most == 0 then break end";
                format!(
                    "function(agent, memories: {{any}}, suits, report, count)\n{LOCALS}\n{ahead}
                    local best, best_place, most = -1, 0, count or -1
                    if not report then {} else {} end
                    if best_place > 0 then return best, memories[best_place] end
                    return 0, false end",
                    each(false, suits, keep),
                    each(true, suits, &format!("report(target, average, shares)\n{keep}")),
                )
            }
        }
    }

    pub(super) fn numbers_ahead(&self, entries: &[Entry<'a>]) -> String {
        let mut ahead = String::new();
        for (nth, entry) in entries.iter().enumerate().take(READ_AHEAD) {
            emit!(ahead, "local from{nth}, span{nth}, weight{nth} = {}", self.numbers_of(entry));
        }
        ahead
    }

    pub(super) fn average_of_point(
        &self,
        entries: &[Entry<'a>],
        has_target: bool,
        explained: bool,
    ) -> String {
        self.average(entries, Case { has_target, explained, reads_ahead: true })
    }

    fn numbers_of(&self, entry: &Entry<'_>) -> String {
        let [from, to, weight] = ["from", "to", "weight"].map(|key| self.number(entry, key));
        format!("{from}, {to} - {from}, {weight}")
    }

    /// Statements that leave the weighted average in `average`. With a target, `at` is the offset of its memory.
    fn average(&self, entries: &[Entry<'a>], case: Case) -> String {
        let mut out = String::from("local sum, weights, gates = 0, 0, 1\n");
        for (nth, entry) in entries.iter().enumerate() {
            let read = self.read_by(entry);
            let [from, span, weight] = ["from", "span", "weight"].map(|name| format!("{name}{nth}"));
            emit!(out, "do");
            if !case.reads_ahead || nth >= READ_AHEAD {
                emit!(out, "local {from}, {span}, {weight} = {}", self.numbers_of(entry));
            }
            if self.columns.is_some() && self.is_dear(entry) {
                emit!(out, "local x, y = nil, 1");
            } else if case.has_target || !is_about_target(read.name) {
                emit!(out, "local x: number = {}", self.float(&read, "at"));
                emit!(out, "local y = math.min(1, math.max(0, (x - {from}) / {span}))");
                let curve =
                    entry.node.text_at("curve").filter(|curve| self.bends.iter().any(|it| it == curve));
                if let Some(curve) = curve {
                    emit!(
                        out,
                        "y = math.min(1, math.max(0, curves[{}].bend(y, {})))",
                        quoted(curve),
                        entry.data
                    );
                }
            } else {
                emit!(out, "local x, y = nil, hope or 0");
            }
            let gate = entry.node.is_true_at("gate");
            if gate {
                emit!(out, "gates *= 1 - math.min({weight}, 1) * (1 - y)");
            } else {
                emit!(out, "sum += {weight} * y\nweights += {weight}");
            }
            if case.explained {
                let gate = if gate { ", gate = true" } else { "" };
                emit!(
                    out,
                    "shares[{}] = {{ input = x, value = y, weight = {weight}{gate} }}",
                    quoted(entry.key)
                );
            }
            emit!(out, "end");
        }
        out + "local average = if weights > 0 then gates * sum / weights else gates\n"
    }
}
