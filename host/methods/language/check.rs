//! Checks that each input suits its use.

use std::collections::BTreeMap;

use super::{GROUPS, TESTS, inputs_in, is_ordering};
use crate::Value;
use crate::base::unknown;
use crate::methods::declarations::slots;
use crate::methods::game::{Slot, Sort};
use crate::methods::inputs::{Input, is_about_target};
use crate::methods::link::Linker;
use crate::methods::node::{Data, Node, join};

/// Whether values of two sorts can be equal.
fn are_comparable(a: Sort, b: Sort) -> bool {
    let is_plain = |sort| ![Sort::List, Sort::Position].contains(&sort);
    let may_be_an_id = |sort| [Sort::Number, Sort::Text].contains(&sort);
    let takes =
        |wide, other| wide == Sort::Value && is_plain(other) || wide == Sort::Entity && may_be_an_id(other);
    a == b && a != Sort::List || takes(a, b) || takes(b, a)
}

fn may_be_a_number(sort: Sort) -> bool {
    [Sort::Number, Sort::Value].contains(&sort)
}

impl<'a> Linker<'a> {
    /// The input that a table names, once what the table does with it has been checked.
    fn reading<'n>(&mut self, node: &'n Node) -> Option<(&'n str, &'a Input)> {
        let name = node.text_at("input")?;
        let input = self.inputs.get(name)?;
        self.arguments(node, node.child("args"), name, &slots(&input.params));
        for (key, needs) in [
            ("times", Sort::Number),
            ("plus", Sort::Number),
            ("scatter_m", Sort::Position),
            ("follow_m", Sort::Position),
        ] {
            let suits = input.sort == needs || needs == Sort::Number && may_be_a_number(input.sort);
            if node.child(key).is_some() && !suits {
                self.report(node, format!("`{key}` needs {needs}, but `{name}` is {}", input.sort));
            }
        }
        Some((name, input))
    }

    pub fn literal(&mut self, node: &Node, what: &str, sort: Sort, options: &[String]) {
        let value = node.value();
        if !sort.admits(&value) {
            self.report(node, format!("{what} is {sort}, but this is {}", node.describe()));
        } else if let Value::Text(text) = value
            && !options.is_empty()
            && !options.contains(&text)
        {
            self.report(node, unknown(&format!("value of {what}:"), &text, options));
        }
    }

    /// Checks a plain value that stands where an input could. Text that names one was most likely meant to read it.
    fn value_or_slip(&mut self, node: &Node, what: &str, sort: Sort, options: &[String]) {
        let text = node.leaf().as_text().unwrap_or("");
        let own = format!("self.{}", if text == "self" { "id" } else { text });
        if !sort.admits(&node.value()) && self.inputs.contains_key(&own) {
            let advice = format!("did you mean the input `{own}`?");
            return self.report(node, format!("{what} is {sort}, but this is {}; {advice}", node.describe()));
        }
        let Some(input) = Some(text).filter(|text| self.inputs.contains_key(*text)) else {
            return self.literal(node, what, sort, options);
        };
        let advice = format!("to read an input, write `{{ input = \"{input}\" }}`");
        if ![Sort::Text, Sort::Value].contains(&sort) {
            return self.report(node, format!("{what} is {sort}; {advice}"));
        } else if input.contains('.') {
            self.warn(node, format!("\"{input}\" is taken as text here; {advice}"));
        }
        self.literal(node, what, sort, options);
    }

    pub fn condition(&mut self, node: &Node, path: &str) {
        let tests: Vec<_> = TESTS.iter().filter_map(|&(test, _)| Some((test, node.child(test)?))).collect();
        let groups: Vec<_> = GROUPS.iter().filter_map(|&key| Some((key, node.child(key)?))).collect();
        for (key, group) in groups.iter().filter(|(_, group)| group.entries().next().is_none()) {
            self.report(group, format!("{} has no conditions in it", join(path, key)));
        }
        if node.child("input").is_none() && (groups.is_empty() || !tests.is_empty()) {
            return self.report(node, format!("{path}.input is missing; expected an input's name in quotes"));
        }
        let Some((name, input)) = self.reading(node) else { return };
        if tests.is_empty() {
            self.report(
                node,
                format!("{path} tests nothing; add below, at_most, above, at_least, is, is_not or has"),
            );
        }
        let bound = |tests: [&str; 2]| tests.into_iter().find_map(|test| node.number_at(test));
        if let Some((low, high)) =
            bound(["above", "at_least"]).zip(bound(["below", "at_most"])).filter(|(low, high)| low > high)
        {
            self.report(node, format!("{path} can never hold: nothing is both above {low} and below {high}"));
        }
        for (test, operand) in tests {
            self.comparison((name, input), test, operand);
        }
    }

    fn comparison(&mut self, (name, input): (&str, &Input), test: &str, operand: &Node) {
        let sort = match (test, input.sort) {
            ("has", Sort::List) => Sort::Value,
            ("has", sort) => {
                return self.report(operand, format!("`has` needs a list, but `{name}` is {sort}"));
            }
            (_, Sort::List | Sort::Value) if is_ordering(test) => Sort::Number,
            (_, sort) => sort,
        };
        if is_ordering(test) && sort != Sort::Number {
            return self.report(operand, format!("`{name}` is {sort}, but `{test}` needs a number"));
        }
        if !matches!(operand.data, Data::Table(_)) {
            return self.value_or_slip(operand, &format!("`{name}`"), sort, &input.options);
        }
        let Some((other, &Input { sort: its_sort, .. })) = self.reading(operand) else { return };
        if !are_comparable(sort, its_sort) || is_ordering(test) && !may_be_a_number(its_sort) {
            self.report(operand, format!("`{name}` is {}, but `{other}` is {its_sort}", input.sort));
        }
    }

    pub fn consideration(&mut self, node: &Node, path: &str) {
        if let Some((name, input)) = self.reading(node)
            && !matches!(input.sort, Sort::Number | Sort::Boolean | Sort::Value)
        {
            self.report(node, format!("{path} needs a number or a boolean, but `{name}` is {}", input.sort));
        }
        let curve = node.text_at("curve").and_then(|curve| self.scope.declarations.curves.get(curve));
        let is_given = |key: &&String| node.child(key).is_some_and(|given| !given.items().is_empty());
        let mut needs =
            self.scope.declarations.curves.iter().filter_map(|(name, it)| Some((name, it.needs.as_ref()?)));
        if let Some((name, unused)) =
            needs.find(|(_, needed)| is_given(needed)).filter(|_| curve.is_some_and(|it| it.needs.is_none()))
        {
            self.report(
                node,
                format!("{path} has `{unused}`, which does nothing without `curve = \"{name}\"`"),
            );
        }
        if let Some(needed) = curve.and_then(|curve| curve.needs.as_ref())
            && node.child(needed).is_none_or(|given| given.value() == Value::List(Vec::new()))
        {
            self.report(node, format!("{path} has a curve that needs `{needed}`"));
        }
    }

    /// Checks what `owner` gives to something named `name` against what that takes.
    pub fn arguments(
        &mut self,
        owner: &Node,
        args: Option<&Node>,
        name: &str,
        slots: &BTreeMap<String, Slot>,
    ) {
        for (missing, slot) in
            slots.iter().filter(|(arg, slot)| !slot.optional && args.and_then(|it| it.child(arg)).is_none())
        {
            self.report(owner, format!("{name} needs the argument `{missing}`, {}", slot.sort));
        }
        for (arg, given) in args.into_iter().flat_map(Node::entries) {
            let what = format!("{name}'s `{arg}`");
            let Some(slot) = slots.get(arg) else {
                self.report(given, unknown(&format!("argument of {name}:"), arg, slots.keys()));
                continue;
            };
            if !matches!(given.data, Data::Table(_)) {
                self.value_or_slip(given, &what, slot.sort, &slot.options);
            } else if let Some((input, &Input { sort, .. })) = self.reading(given) {
                // No file says what an event's data holds.
                let may_fit =
                    input.starts_with("event.") && sort == Sort::Value && are_comparable(sort, slot.sort);
                if sort != slot.sort && slot.sort != Sort::Value && !may_fit {
                    self.report(given, format!("{what} is {}, but `{input}` is {sort}", slot.sort));
                }
            }
        }
    }

    /// Warns of each input in here that needs a target.
    pub fn warn_of_target(&mut self, part: &Node, cause: &str) {
        for (name, place) in inputs_in(part).filter(|(name, _)| is_about_target(name)) {
            self.warn(place, format!("there is no target for `{name}` to read: {cause}"));
        }
    }

    /// Likewise, in what an Act cannot do without.
    pub fn warn_of_target_in_act(&mut self, act: &str, cause: &str) {
        let mind = self.scope.mind;
        let Some(act) = mind.child("acts").and_then(|acts| acts.child(act)) else { return };
        if self.inputs.contains_key("target.benefit") {
            let given =
                ["claims", "uses", "marks"].into_iter().filter_map(|key| Some((key, act.child(key)?)));
            for (key, place) in given.filter(|(_, place)| place.leaf().as_bool() != Some(false)) {
                self.warn(place, format!("there is no target for an Act that `{key}`: {cause}"));
            }
        }
        let operates = act.names_at("operates").unwrap_or_default();
        let operates = operates.into_iter().filter_map(|name| mind.child("operates")?.child(name));
        let needed =
            operates.filter(|it| !it.is_true_at("optional") && it.entries_at("when").next().is_none());
        for part in needed.filter_map(|operate| operate.child("args")).chain(act.child("when")) {
            self.warn_of_target(part, cause);
        }
    }
}
