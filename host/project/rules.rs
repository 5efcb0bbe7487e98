//! A mind's rule table, for people and tools.

use super::Project;
use crate::methods::{Recipe, Resolved, Strictness};
use crate::{Result, Rule, Values};

impl Project {
    /// The rows of a mind's rule table under these presets and then these values. A mind without one has none.
    pub fn rules(&self, mind: &str, presets: &[String], values: &Values) -> Result<Vec<Rule>> {
        let recipe = Recipe { presets: presets.to_vec(), entity: values.clone(), ..Recipe::of(mind) };
        Ok(self.library.resolve(&recipe, Strictness::Strict, &mut Vec::new())?.rules(|_| true))
    }
}

impl Resolved {
    /// Those whose id is wanted.
    pub(crate) fn rules(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (plan, table) in &self.shape.tables {
            for (id, unit) in table.units.iter().filter(|(id, _)| is_wanted(id)) {
                rules.push(table.rule(id, unit, |key| {
                    let path = format!("{plan}.units.{id}.{key}");
                    let number =
                        self.shape.numbers.get_index_of(&path).map(|index| self.numbers[index].into());
                    number.or_else(|| Some(self.shape.tree.at(&path)?.value()))
                }));
            }
        }
        rules
    }
}
