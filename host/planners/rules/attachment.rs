//! A rule table as scripts, reloads and tools see it.

use std::any::Any;

use xxhash_rust::xxh3::xxh3_64;

use super::Rule;
use super::call::Call;
use super::table::{Table, Unit};
use crate::methods::Resolved;
use crate::methods::half::{Attachment, Formula};
use crate::methods::link::Linker;
use crate::methods::node::Node;
use crate::{Problem, ProblemKind, Value};

/// What a row, and each of its conditions and actions, may take of the heap once the scripts have worked on it.
const BYTES_IN_PART: usize = 1024;

fn as_table(attachment: &dyn Attachment) -> Option<&Table> {
    (attachment as &dyn Any).downcast_ref()
}

/// A mind's rows whose id is wanted.
pub fn rows(resolved: &Resolved, is_wanted: impl Fn(&str) -> bool) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (plan, attachment) in &resolved.mould.attachments {
        let Some(table) = as_table(&**attachment) else { continue };
        for (id, unit) in table.units.iter().filter(|(id, _)| is_wanted(id)) {
            rules.push(table.rule(id, unit, |key| {
                let path = format!("{plan}.units.{id}.{key}");
                let number =
                    resolved.mould.numbers.get_index_of(&path).map(|index| resolved.numbers[index].into());
                number.or_else(|| Some(resolved.mould.tree.at(&path)?.value()))
            }));
        }
    }
    rules
}

/// Whether a .csv file with these bytes would be accepted in place of a mind's table.
#[cfg(fuzzing)]
pub fn could_be(resolved: &Resolved, bytes: &[u8]) -> bool {
    let Ok(rows) = super::delimited::read("rules.csv", bytes, encoding_rs::UTF_8) else { return false };
    let sheet = super::table::Sheet { file: "rules.csv".into(), rows, is_stored: false };
    as_table(&*resolved.mould.attachments[0].1)
        .is_some_and(|it| Table::new(&it.vocabulary, &it.game, Some(sheet), &[]).is_ok())
}

impl Attachment for Table {
    fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    fn formulas(&self) -> &[Formula] {
        &self.formulas.all
    }

    fn check(&self, linker: &mut Linker<'_>) {
        self.formulas.check(linker);
    }

    fn plans(&self) -> Vec<&str> {
        self.units.keys().map(AsRef::as_ref).collect()
    }

    fn function(&self) -> &'static str {
        "units_of"
    }

    fn look_up(&self, monster: &Value) -> (Value, bool) {
        let own =
            self.monsters.get(monster).into_iter().flatten().filter_map(|&index| self.units.get_index(index));
        let units = Value::List(own.map(|(id, it)| unit(self, id, it)).collect());
        let has_any = !units.items().is_empty();
        ([("key", digest(&units)), ("units", units)].into_iter().collect(), has_any)
    }

    fn heap_bytes(&self) -> usize {
        self.units.values().map(|unit| (1 + unit.conditions.len() + unit.actions.len()) * BYTES_IN_PART).sum()
    }

    /// The PlanMethod's own `units` hide a cell once a slider has been saved.
    fn hidden_edits(&self, earlier: &dyn Attachment, mind: &Node, plan: &str) -> Vec<Problem> {
        let mut warnings = Vec::new();
        for (id, entry) in mind.entries_at(&format!("{plan}.units")) {
            let Some((unit, was)) = self.units.get(id).zip(as_table(earlier).and_then(|it| it.units.get(id)))
            else {
                continue;
            };
            let changed = unit.settings().into_iter().zip(was.settings()).filter(|(now, was)| now != was);
            for ((key, value), _) in changed {
                let Some(kept) = entry.child(key).filter(|kept| *kept.leaf() != value) else { continue };
                let Some(file) = &kept.origin.file else { continue };
                let path = format!("{plan}.units.{id}.{key}");
                let message = format!(
                    "{path} is now {value}, but this edit is hidden: {file} keeps it at {}",
                    kept.leaf()
                );
                warnings
                    .push(unit.place.origin.problem(message).of_kind(ProblemKind::HiddenEdit).at_path(&path));
            }
        }
        warnings
    }
}

/// A number that stays the same, from one revision and process to the next, for as long as the value does.
fn digest(value: &Value) -> Value {
    (xxh3_64(value.to_string().as_bytes()) >> 12).into()
}

fn unit(table: &Table, id: &str, unit: &Unit) -> Value {
    let calls = |calls: &[Call], are_actions: bool| {
        let verbs = if are_actions { &table.vocabulary.actions } else { &table.vocabulary.conditions };
        let sort_of =
            |call: &Call| Value::from(vec![call.verb.as_str().into(), Value::from(call.delay_ms > 0.0)]);
        let calls = calls.iter().enumerate().map(|(place, call)| {
            let names = verbs[&call.verb].params.iter().map(|param| param.name.as_str());
            let verb = Value::from(call.verb.as_str());
            let params = names.zip(call.args.clone()).collect::<Value>();
            let alike = |among: &[Call], is_same: &dyn Fn(&Call) -> bool| {
                Value::from(
                    among.iter().filter(|it| sort_of(it) == sort_of(call) && is_same(it)).count() as u64
                )
            };
            let key = vec![sort_of(call), params.clone(), alike(&calls[..place], &|it| it.args == call.args)];
            let sort = vec![sort_of(call), alike(&calls[..place], &|_| true), alike(calls, &|_| true)];
            let key = digest(&key.into());
            let sort = digest(&sort.into());
            [
                ("verb", verb),
                ("delay_ms", call.delay_ms.into()),
                ("params", params),
                ("key", key),
                ("sort", sort),
                ("formula", call.formula.as_deref().into()),
                ("is_negated", call.is_negated.into()),
                ("is_alternative", call.is_alternative.into()),
            ]
            .into_iter()
            .collect()
        });
        Value::List(calls.collect())
    };
    let fields = [
        ("id", id.into()),
        ("note", unit.note.chars().take(200).collect::<String>().into()),
        ("label", unit.label.as_deref().into()),
        ("active", unit.active.into()),
        ("conditions", calls(&unit.conditions, false)),
        ("actions", calls(&unit.actions, true)),
    ];
    fields.into_iter().chain(unit.settings()).collect()
}
