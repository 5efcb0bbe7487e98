//! The faculties that a mind has: which they are, what its game supplies to them, and the checks that no field can declare.

use std::collections::BTreeSet;

use super::field::{Field, Names};
use super::game::Game;
use super::inputs::Scope;
use super::link::Linker;
use super::node::{Data, Layer, Node, Origin};
use crate::base::closest;
use crate::{Value, Values, limits};

impl<'a> Scope<'a> {
    /// Those whose fields the mind has put anything in.
    pub fn faculties(self) -> BTreeSet<&'a str> {
        fn walk<'a>(node: &Node, field: &'a Field, found: &mut BTreeSet<&'a str>) {
            let is_given = match &node.data {
                Data::Leaf(value) => value.as_bool() != Some(false),
                Data::List(items) => !items.is_empty(),
                Data::Table(table) => !table.is_empty(),
            };
            found.extend(field.faculty.as_deref().filter(|_| is_given));
            for (key, item) in node.entries() {
                if let Some(declared) = field.child(key) {
                    walk(item, declared, found);
                }
            }
        }
        let mut found = BTreeSet::new();
        walk(self.mind, &self.planner.mind, &mut found);
        found.retain(|name| self.declarations.faculties.contains_key(*name));
        found
    }
}

/// Lays what the game offers and answers under a mind's ObserveMethod, so that those have PATHs too.
pub fn supply_from_game(mind: &mut Node, game: &Game) {
    let offers = game.kinds.iter().filter_map(|(name, kind)| {
        let slots = kind.slots.as_number().map(|_| ("slots", kind.slots.clone()));
        let parts: Vec<_> =
            slots.into_iter().chain(kind.has_uses().then(|| ("uses", kind.uses.clone()))).collect();
        (!parts.is_empty()).then(|| (name.clone(), parts.into_iter().collect()))
    });
    let offers: Values = offers.collect();
    let answers: Vec<Value> = game.answers().map(|(sort, _)| sort.into()).collect();
    let supplied = [
        (!offers.is_empty()).then_some(("offers", Value::Table(offers))),
        (!answers.is_empty()).then(|| ("answers", answers.into())),
    ];
    let Some(observe) = mind.at_mut("observe") else { return };
    let origin = Origin { layer: Layer::Default, ..observe.origin.clone() };
    let Some(fields) = observe.table_mut() else { return };
    for (key, value) in supplied.into_iter().flatten() {
        let mut under = Node::new(&value, &origin);
        if let Some(own) = fields.remove(key) {
            under.merge(own);
        }
        fields.insert(key.into(), under);
    }
}

pub fn check(linker: &mut Linker<'_>) {
    for faculty in linker.scope.faculties() {
        match faculty {
            "meters" => meters(linker),
            "queries" => queries(linker),
            "questions" => questions(linker),
            "routes" => routes(linker),
            "things" => things(linker),
            _ => {}
        }
    }
}

/// Reports a table that does not have exactly one of two fields.
fn one_of(linker: &mut Linker<'_>, node: &Node, path: &str, [a, b]: [&str; 2]) {
    if node.child(a).is_some() == node.child(b).is_some() {
        linker.report(node, format!("{path} needs either `{a}` or `{b}`"));
    }
}

fn meters(linker: &mut Linker<'_>) {
    for (name, meter) in linker.scope.mind.entries_at("observe.meters") {
        let path = format!("observe.meters.{name}");
        let Some((min, max)) = meter.number_at("min").zip(meter.number_at("max")) else { continue };
        if let Some(start) = meter.child("start").filter(|it| it.leaf().as_number() > Some(max)) {
            linker.report(start, format!("{path}.start is {}, but its `max` is {max}", start.describe()));
        }
        for (key, addition) in meter.entries_at("adds") {
            one_of(linker, addition, &format!("{path}.adds.{key}"), ["event", "act"]);
        }
        let mut floors = Vec::new();
        for (key, level) in meter.entries_at("levels") {
            let Some(at) = level.number_at("at") else { continue };
            if at > max {
                linker.report(level, format!("{path} can never reach `{key}`, at {at}: its `max` is {max}"));
            } else if let Some((other, _)) = floors.iter().find(|(_, floor)| *floor == at) {
                linker.report(level, format!("{path} has both `{other}` and `{key}` at {at}"));
            } else if level.number_at("leaves_at").is_some_and(|leaves_at| leaves_at < min) {
                linker.warn(level, format!("{path} will never leave `{key}`: its `min` is {min}"));
            }
            floors.push((key, at));
        }
    }
}

fn queries(linker: &mut Linker<'_>) {
    let Some(all) = linker.scope.mind.at("plan.queries") else { return };
    for (name, query) in all.entries() {
        let path = format!("plan.queries.{name}");
        let has_entities = query.child("entities").is_some_and(|kinds| !kinds.items().is_empty());
        let has_a_middle = query.child("ring").or(query.child("grid")).is_some();
        if !has_entities && !has_a_middle && query.child("zone").is_none() {
            linker.report(
                query,
                format!("{path} has no points; give it a `ring`, a `grid`, a `zone` or `entities`"),
            );
        } else if let Some(around) = query.child("around").filter(|_| !has_a_middle) {
            linker.report(around, format!("{path} has no use for `around` without a `ring` or a `grid`"));
        }
        if let Some(zone) = query.child("zone") {
            one_of(linker, zone, &format!("{path}.zone"), ["name", "input"]);
        }
        let number = |key| query.number_at(key).unwrap_or(0.0);
        if let Some(inner) =
            query.at("ring.inner_m").filter(|_| number("ring.inner_m") > number("ring.radius_m"))
        {
            linker.report(inner, format!("{path}.ring.inner_m is more than its `radius_m`"));
        }
        let steps = query.number_at("grid.step_m").map_or(0.0, |step_m| number("grid.radius_m") / step_m);
        let count = number("ring.points") * number("ring.rings") + std::f64::consts::PI * steps * steps;
        if count > limits::POINTS as f64 {
            linker.report(
                query,
                format!("{path} has about {count:.0} points; the limit is {}", limits::POINTS),
            );
        }
        let fallback_of = |name: &&str| all.child(name)?.text_at("fallback");
        if std::iter::successors(fallback_of(&name), fallback_of).take(64).any(|later| later == name) {
            linker.report(query, format!("{path} falls back on itself"));
        }
    }
}

fn questions(linker: &mut Linker<'_>) {
    let Scope { mind, game, .. } = linker.scope;
    for asked in mind.at("observe.answers").into_iter().flat_map(Node::items) {
        let sort = asked.leaf().as_text().unwrap_or("");
        if !game.answers().any(|(answered, _)| answered == sort) {
            linker.report(
                asked,
                format!("the game does not answer `{sort}`; add that to `answers` in its file"),
            );
        }
    }
}

fn routes(linker: &mut Linker<'_>) {
    for (name, entry) in linker.scope.mind.entries_at("plan.routes") {
        if let Some(route) = entry.child("route") {
            one_of(linker, route, &format!("plan.routes.{name}.route"), ["name", "input"]);
        }
    }
}

/// A use may satisfy meters that only other minds have, so only what looks like a slip is pointed out.
fn things(linker: &mut Linker<'_>) {
    let meters = linker.scope.names(Names::Meters, None);
    for (kind, offer) in linker.scope.mind.entries_at("observe.offers") {
        for (name, offered) in offer.entries_at("uses") {
            for (meter, node) in offered.entries_at("satisfies").filter(|(meter, _)| !meters.contains(meter))
            {
                if let Some(meant) = closest(meter, &meters) {
                    let message = format!(
                        "`{name}`, a use of the game's `{kind}`, satisfies `{meter}`; did you mean `{meant}`?"
                    );
                    linker.warn(node, message);
                }
            }
        }
    }
}
