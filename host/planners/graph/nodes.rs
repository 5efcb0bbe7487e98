//! Checks each node against its type, and each parameter against its value.

use std::collections::BTreeMap;

use super::NODES;
use super::grammar::{Grammar, given};
use crate::base::unknown;
use crate::limits;
use crate::methods::declarations::slots;
use crate::methods::game::{Slot, Sort};
use crate::methods::link::Linker;
use crate::methods::node::Node;
use crate::methods::own_texts::is_blank;

pub fn check(linker: &mut Linker<'_>, grammar: &Grammar) {
    let mind = linker.scope.mind;
    let sort_of = |param: &Node| param.child("type")?.leaf().parse::<Sort>().ok();
    let params = mind
        .entries_at("plan.params")
        .filter_map(|(name, it)| Some((name.to_owned(), Slot::plain(sort_of(it)?, true))));
    let params: BTreeMap<_, _> = params.collect();
    for (name, param) in mind.entries_at("plan.params") {
        if let Some((value, sort)) = param.child("value").zip(sort_of(param)) {
            linker.literal(value, &format!("the parameter `{name}`"), sort, &[]);
        }
        property(linker, name, param, params.get(name));
    }
    for bits in ["plan.tags", "plan.facts"] {
        if let Some((_, extra)) = mind.entries_at(bits).nth(limits::GRAPH_BITS) {
            linker.report(
                extra,
                format!("{bits} has more than {} entries, which is the limit", limits::GRAPH_BITS),
            );
        }
    }
    for (name, node) in mind.entries_at(NODES) {
        fields(linker, grammar, name, node);
        idle_fields(linker, name, node);
        transitions(linker, name, node);
        if let Some((input, at)) = node.text_at("call").zip(node.child("call"))
            && let Some(sort) = linker.inputs.get(input).map(|it| it.sort)
            && ![Sort::Text, Sort::Value].contains(&sort)
        {
            linker.report(at, format!("`{input}` is {sort}, but `call` needs text"));
        }
        arguments(linker, grammar, &params, name, node);
        for (test, args) in node.entries_at("tests") {
            match linker.inputs.get(&format!("test.{test}")).map(|it| slots(&it.params)) {
                Some(slots) => linker.arguments(args, Some(args), test, &slots),
                None => {
                    let known = linker.inputs.keys().filter_map(|name| name.strip_prefix("test."));
                    linker.report(args, unknown("test", test, known));
                }
            }
        }
        if let Some(at) = node.at("args.mind").filter(|_| node.text_at("task") == Some("become"))
            && let Some(mind) = at.leaf().as_text().filter(|it| !is_blank(it) && !linker.minds.contains(it))
        {
            linker.warn(at, format!("`{name}` can do nothing: {}", unknown("mind", mind, &linker.minds)));
        }
        let guests: Vec<_> = linker.scope.guests().map(|(_, name, _)| name).collect();
        if let Some((guest, at)) = node.text_at("planner").zip(node.child("planner")) {
            match guests.iter().filter(|name| **name == guest).count() {
                0 => linker.report(at, unknown("planner", guest, guests)),
                1 => {}
                _ => linker.report(at, format!("planners of two kinds are both named `{guest}`")),
            }
        }
    }
}

fn property(linker: &mut Linker<'_>, name: &str, param: &Node, slot: Option<&Slot>) {
    let (Some(at), Some(property), Some(slot)) = (param.child("property"), param.text_at("property"), slot)
    else {
        return;
    };
    let game = linker.scope.game;
    let body = linker.scope.mind.text_at("observe.body");
    let declared: BTreeMap<_, _> = game.properties(body).map(|(name, it)| (name.as_str(), it.sort)).collect();
    match declared.get(property) {
        None => linker.report(at, unknown("property", property, declared.keys())),
        Some(&sort) if sort != slot.sort && sort != Sort::Value => {
            linker.report(at, format!("the parameter `{name}` is {}, but `{property}` is {sort}", slot.sort));
        }
        Some(_) => {}
    }
}

fn transitions(linker: &mut Linker<'_>, name: &str, node: &Node) {
    let states = node.names_at("children").unwrap_or_default();
    for (key, transition) in node.entries_at("transitions").filter(|_| node.text_at("type") == Some("states"))
    {
        let what = format!("the transition `{key}` of `{name}`");
        if transition.child("to").is_some() == transition.child("ends").is_some() {
            linker.report(transition, format!("{what} needs either `to` or `ends`"));
        }
        if !["when", "event", "outcome", "after_s"].iter().any(|cause| given(transition, cause).is_some()) {
            linker.report(
                transition,
                format!("{what} needs a `when`, an `event`, an `outcome` or an `after_s`"),
            );
        }
        let from = transition.child("from").map_or(&[][..], Node::items);
        for end in from.iter().chain(transition.child("to")) {
            let is_a_node = |state: &&str| linker.scope.mind.at(&format!("{NODES}.{state}")).is_some();
            if let Some(state) =
                end.leaf().as_text().filter(is_a_node).filter(|state| !states.contains(state))
            {
                linker.report(end, format!("{what} names `{state}`, which is not one of its children"));
            }
        }
    }
}

/// Fields that would silently do nothing.
fn idle_fields(linker: &mut Linker<'_>, name: &str, node: &Node) {
    for (key, needed) in [("suits", "about"), ("prefer", "about"), ("if_locked", "lock")] {
        if let (Some(field), None) = (given(node, key), given(node, needed)) {
            linker.report(field, format!("`{name}` has no use for `{key}` without `{needed}`"));
        }
    }
    let effect = node.text_at("impulse").filter(|_| node.text_at("mode") == Some("effect"));
    let has_children = |it: &&str| {
        linker.scope.mind.at(&format!("{NODES}.{it}")).and_then(|it| given(it, "children")).is_some()
    };
    if let Some(parent) = effect.filter(has_children) {
        linker
            .report(node, format!("`{name}` is an effect, so it needs a leaf, but `{parent}` has children"));
    }
}

fn fields(linker: &mut Linker<'_>, grammar: &Grammar, name: &str, node: &Node) {
    let Some((type_name, own)) = node.text_at("type").and_then(|it| grammar.types.get_key_value(it)) else {
        return;
    };
    let what = format!("`{name}` is a node of type {type_name}, which");
    for needed in own.needs.iter().filter(|key| given(node, key).is_none()) {
        linker.report(node, format!("{what} needs `{needed}`"));
    }
    // Any node may have these, though some types cannot do without them.
    let is_own = |key: &str| {
        ["timeout_s", "cooldown_s"].contains(&key) || own.needs.iter().chain(&own.takes).any(|it| it == key)
    };
    let is_anothers = |key: &str| {
        grammar.types.values().flat_map(|it| it.needs.iter().chain(&it.takes)).any(|it| it == key)
    };
    for (key, field) in
        node.entries().filter(|(key, _)| given(node, key).is_some() && !is_own(key) && is_anothers(key))
    {
        linker.report(field, format!("{what} has no use for `{key}`"));
    }
    if let Some((most, children)) =
        own.most_children.zip(node.child("children")).filter(|(most, it)| it.items().len() > *most)
    {
        linker
            .report(children, format!("{what} can have {most} of these {} children", children.items().len()));
    }
}

fn arguments(
    linker: &mut Linker<'_>,
    grammar: &Grammar,
    params: &BTreeMap<String, Slot>,
    name: &str,
    node: &Node,
) {
    let game = linker.scope.game;
    let args = node.child("args");
    let asked = node.text_at("operate").and_then(|it| game.operates.get(it));
    let set = node.text_at("set").and_then(|param| params.get(param));
    let taken = match asked.or(node.text_at("raise").and_then(|it| game.signals.get(it))) {
        Some(request) => request.args.clone(),
        None if node.child("subgraph").or(node.child("call")).is_some() => params.clone(),
        None => match (node.text_at("task").and_then(|task| grammar.tasks.get(task)), set) {
            (Some(task), _) => slots(&task.params),
            (_, Some(param)) => [("to".into(), param.clone())].into(),
            _ => return,
        },
    };
    linker.arguments(node, args, name, &taken);
}
