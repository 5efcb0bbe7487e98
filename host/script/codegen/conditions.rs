//! Writes conditions as Luau source. Those of a plan, a node and a row all come through here.

use std::fmt::Write;

use super::methods::{Compiler, Entry, LOCALS, emit, quoted};
use super::reads::{FORMULA, Read};
use crate::Value;
use crate::methods::game::Sort;
use crate::methods::inputs::{Change, is_about_target};
use crate::methods::language::{GROUPS, TESTS, inputs_in, is_ordering};

impl<'a> Compiler<'a> {
    /// A function expression. It gives true, or else false and the PATH from here of the part that has failed.
    pub(super) fn conditions(&self, entries: &[Entry<'a>]) -> String {
        let mut out = format!("{FORMULA}\n{LOCALS}\nlocal ok, unmet\n");
        for entry in entries {
            self.condition(entry, entry.key, &mut out);
            emit!(out, "if not ok then return false, unmet end");
        }
        out + "return true end"
    }

    /// The same, for conditions in their short form.
    pub(super) fn tests(&self, entries: &[Entry<'a>]) -> String {
        let mut out = format!("{FORMULA}\n{LOCALS}\n");
        for entry in entries {
            let Some((name, _)) = self.mould.inputs.get_key_value(&format!("test.{}", entry.key)) else {
                continue;
            };
            emit!(out, "{}", self.vigil(inputs_in(entry.node).map(|(name, _)| name).chain([name.as_str()])));
            let value = self.value(&self.read(name, Some(entry)));
            emit!(out, "if not {value} then return false, {} end", quoted(entry.key));
        }
        out + "return true end"
    }

    /// Statements that set `ok` and, if that is false, `unmet`.
    pub(super) fn condition(&self, entry: &Entry<'a>, path: &str, out: &mut String) {
        emit!(out, "ok, unmet = true, {}", quoted(path));
        if entry.node.child("input").is_some() {
            self.comparisons(entry, out);
        }
        for group in GROUPS.into_iter().filter_map(|key| entry.child(key)) {
            // `all` goes on while its parts hold, and the others while they do not.
            let is_all = group.key == "all";
            emit!(out, "if ok then ok = {is_all}");
            for part in group.entries() {
                let path = format!("{path}.{}.{}", group.key, part.key);
                emit!(out, "if ok == {is_all} then");
                self.condition(&part, &path, out);
                if group.key == "none" {
                    emit!(out, "unmet = {}", quoted(&path));
                }
                emit!(out, "end");
            }
            match group.key {
                "any" => emit!(out, "unmet = {}", quoted(path)),
                "none" => emit!(out, "ok = not ok"),
                _ => {}
            }
            emit!(out, "end");
        }
    }

    fn comparisons(&self, entry: &Entry<'a>, out: &mut String) {
        let read = self.read_by(entry);
        let tests: Vec<_> =
            TESTS.into_iter().filter_map(|(test, sign)| Some((entry.child(test)?, sign))).collect();
        let is_clock = read.input.is_some_and(|input| input.change == Change::WithTime);
        let others = tests.iter().map(|(operand, _)| operand.node).chain(entry.node.child("args"));
        let others = others.flat_map(inputs_in).map(|(name, _)| name);
        emit!(out, "do {}", self.vigil(others.chain((!is_clock).then_some(read.name))));

        let is_float = read.sort() == Some(Sort::Number)
            && !tests.iter().any(|(operand, _)| matches!(operand.node.leaf(), Value::LargeId(_)));
        match (is_float, is_about_target(read.name)) {
            (true, true) => {
                emit!(out, "local x = if target then {} else 0 / 0", self.float(&read, "target._at"))
            }
            (true, false) => emit!(out, "local x = {}", self.float(&read, "")),
            (false, _) => emit!(out, "local x = {}", as_id(&read, self.value(&read))),
        }
        for (operand, sign) in &tests {
            let test = operand.key;
            emit!(out, "if ok then local y = {}", self.other_side(operand));
            if is_clock {
                emit!(out, "if y and x <= y then wake_at(agent.now_s + y - x) end");
            }
            let holds = |x: &str| match test {
                "is_not" => format!("y == nil or {x} ~= y"),
                _ if !is_ordering(test) => format!("y ~= nil and {x} == y"),
                _ if is_float => format!("{x} {sign} y"),
                _ => format!("as_number({x}) {sign} y"),
            };
            if test == "has" || read.sort() == Some(Sort::List) {
                // A list passes if any of its items does.
                emit!(out, "ok = false\nif type(x) == \"table\" then for _, item in ipairs(x) do");
                emit!(out, "if {} then ok = true break end end end", holds("item"));
            } else {
                emit!(out, "ok = {}", holds("x"));
            }
            emit!(out, "end");
        }
        emit!(out, "end");
    }

    /// What an input is compared with. For an ordering it is always a number.
    fn other_side(&self, operand: &Entry<'a>) -> String {
        let value = self.operand(operand);
        match operand.node.child("input") {
            None => value,
            Some(_) if is_ordering(operand.key) => format!("as_number({value})"),
            Some(_) => as_id(&self.read_by(operand), value),
        }
    }
}

/// An entity is compared by its id.
fn as_id(read: &Read<'_>, value: String) -> String {
    if read.sort() == Some(Sort::Entity) { format!("id_of({value})") } else { value }
}
