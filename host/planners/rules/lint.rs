//! Warns of what a table allows, but cannot have meant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::call::Call;
use super::columns::Column;
use super::table::{Table, Unit};
use super::vocabulary::Holds;

impl Table {
    pub(super) fn lint(&mut self) {
        let mut warnings = Vec::new();
        for (monster, own) in &self.monsters {
            let own: Vec<&Unit> = own.iter().map(|&index| &self.units[index]).collect();
            let mut labelled: FxHashMap<&str, Vec<&Unit>> = FxHashMap::default();
            for unit in &own {
                for label in unit.label.iter() {
                    labelled.entry(label).or_default().push(unit);
                }
            }
            for unit in &own {
                for (label, _) in self.switches(unit).filter(|(label, _)| !labelled.contains_key(label)) {
                    let message =
                        format!("label {label} is switched, but no unit of monster {monster} has it");
                    warnings.push(unit.place.problem(Column::Actions, message));
                }
            }

            for unit in &own {
                let is_last = |it: &Call| self.vocabulary.conditions[&it.verb].is_last && !it.is_negated;
                if unit.conditions.iter().any(is_last) && unit.actions.iter().any(|it| it.delay_ms > 0.0) {
                    let message =
                        "the dead have no timers, so as it dies these actions are done without their delays";
                    warnings.push(unit.place.problem(Column::Actions, message));
                }
            }

            let mut can_be_on: Vec<&Unit> = own.iter().copied().filter(|unit| unit.active).collect();
            let mut reached = FxHashSet::default();
            while let Some(unit) = can_be_on.pop() {
                for (label, _) in self.switches(unit).filter(|&(label, is_on)| is_on && reached.insert(label))
                {
                    can_be_on.extend(labelled.get(label).into_iter().flatten().filter(|unit| !unit.active));
                }
            }
            for (id, unit) in self.monsters[monster].iter().filter_map(|&index| self.units.get_index(index)) {
                let cause = match unit.label.as_deref() {
                    _ if unit.active => continue,
                    Some(label) if reached.contains(label) => continue,
                    Some(label) => format!("no unit that can be on switches label {label} on"),
                    None => "it has no label to be switched on by".into(),
                };
                let message = format!("unit {id} can never be on: it is off at birth, and {cause}");
                warnings.push(unit.place.problem(Column::Active, message));
            }
        }
        self.warnings.extend(warnings);
        self.warnings.sort();
    }

    /// The labels that a unit switches, each with whether that is on.
    fn switches<'a>(&'a self, unit: &'a Unit) -> impl Iterator<Item = (&'a str, bool)> {
        unit.actions.iter().filter_map(|action| {
            let verb = &self.vocabulary.actions[&action.verb];
            let place = verb.params.iter().position(|param| param.holds == Holds::Label)?;
            action.args[place].as_text().zip(verb.switches)
        })
    }
}
