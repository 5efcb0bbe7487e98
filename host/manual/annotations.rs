//! The declared fields as classes for lua-language-server: once as designers write them, and once, under `live.`,
//! as `script/codegen/` shows them to scripts.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::{Catalog, Class, Place};
use super::names::{self, Offer};
use super::one_line;
use crate::Value;
use crate::methods::Library;
use crate::methods::field::{Compiled, Field, Names, Type};

const HEAD: &str = "---@meta _
-- `hotwit types` writes this file from scripts/ and games/. Change those and run it again.";

pub fn annotations(library: &Library) -> String {
    let catalog = Catalog::new(&library.declarations);
    let mut blocks = vec![HEAD.to_owned()];
    blocks.extend(catalog.classes.iter().map(|class| written_class(&catalog, class)));
    for (from, name) in names::ALIASES {
        // A game's names are only offered, because `hotwit check` knows which game a mind plays and an editor does not.
        let others = (![Names::Curves, Names::Planners].contains(&from)).then_some("string");
        blocks.push(alias(name, &names::names(library, from), others));
    }
    blocks.push(alias("InputName", &names::inputs(library), Some("string")));
    blocks.push(alias("MeasureName", &names::properties(library, "truth"), Some("InputName")));
    let in_minds =
        catalog.classes.iter().filter(|class| ![Place::Game, Place::Scenario].contains(&class.place));
    blocks.extend(in_minds.map(|class| live_class(&catalog, class)));
    blocks.extend(["plan", "act", "vars", "memory"].map(|group| state_class(library, group)));
    let state = library.declarations.state();
    let lists: BTreeSet<_> = state.filter_map(|field| field.group.strip_prefix("lists.")).collect();
    blocks.extend(lists.iter().map(|list| state_class(library, &format!("lists.{list}"))));
    let fields = lists.iter().map(|list| format!("\n---@field {} state.lists.{list}[]", key(list)));
    blocks.push("---@class state.lists".to_owned() + &fields.collect::<String>());
    blocks.join("\n\n") + "\n"
}

fn literal(text: &str) -> String {
    format!("{text:?}")
}

fn key(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_plain && !name.starts_with(|first: char| first.is_ascii_digit()) {
        name.into()
    } else {
        format!("[{}]", literal(name))
    }
}

/// An annotation. The `#` keeps help from being read as more of the type.
fn noted(annotation: String, help: &str) -> String {
    if help.trim().is_empty() { annotation } else { format!("{annotation} # {}", one_line(help)) }
}

fn alias(name: &str, offer: &Offer, others: Option<&str>) -> String {
    let mut lines = vec![format!("---@alias {name}")];
    lines.extend(others.map(|others| format!("---| {others}")));
    lines.extend(offer.iter().map(|(name, help)| noted(format!("---| {}", literal(name)), help)));
    lines.join("\n")
}

/// A field's help, and then its range, unit and default.
fn description(field: &Field) -> String {
    let mut sentences = vec![field.help.clone()];
    sentences.extend(match (field.range(), field.unit.as_str()) {
        (Some(range), _) if field.holds == Type::List => Some(format!("Length: {range}.")),
        (Some(range), "") => Some(format!("Range: {range}.")),
        (Some(range), unit) => Some(format!("Range: {range} {unit}.")),
        (None, "") => None,
        (None, unit) => Some(format!("Unit: {unit}.")),
    });
    if field.is_required() {
        sentences.push("Required.".into());
    } else if !field.default.is_nil() {
        sentences.push(format!("Default: {}.", field.default));
    }
    sentences.join(" ")
}

fn heading(class: &Class<'_>, prefix: &str) -> Vec<String> {
    let parent = if matches!(class.place, Place::Planner(_)) && class.is_root {
        format!(": {prefix}PlanMethod")
    } else {
        String::new()
    };
    // The help of a record within a file is about one use of it, and is shown on that field.
    let help = (class.is_root && !class.field.help.is_empty())
        .then(|| format!("--- {}", one_line(&class.field.help)));
    help.into_iter().chain([format!("---@class {prefix}{}{parent}", class.name)]).collect()
}

/// Every field may be left out here, since a Method that extends another gives only what differs.
fn written_class(catalog: &Catalog<'_>, class: &Class<'_>) -> String {
    let mut lines = heading(class, "");
    match class.place {
        Place::Method(_) if class.is_root => {
            lines.push("---@field extends? string # The mind whose file of this name it starts from.".into());
        }
        Place::Planner(kind) if class.is_root => lines.push(format!("---@field kind? {}", literal(kind))),
        _ => {}
    }
    lines
        .extend(class.field.of.iter().map(|of| format!("---@field [string] {}", written_entry(catalog, of))));
    lines.extend(class.fields.iter().map(|(name, field)| {
        noted(format!("---@field {}? {}", key(name), written(catalog, field)), &description(field))
    }));
    lines.join("\n")
}

/// `false` takes an inherited entry away.
fn written_entry(catalog: &Catalog<'_>, of: &Field) -> String {
    written(catalog, of) + if of.or_value { "" } else { "|false" }
}

fn list_of(item: &str) -> String {
    if item.contains('|') { format!("({item})[]") } else { format!("{item}[]") }
}

fn written(catalog: &Catalog<'_>, field: &Field) -> String {
    match (field.holds, field.entry()) {
        (Type::Name, _) => field.from.and_then(names::alias).unwrap_or("string").into(),
        (Type::Input, _) => if field.truth { "MeasureName" } else { "InputName" }.into(),
        (Type::List, Some(of)) => {
            let item = written(catalog, of);
            if field.or_one { format!("{item}|{}", list_of(&item)) } else { list_of(&item) }
        }
        (Type::Map, Some(of)) => {
            let keys = field.keys.and_then(names::alias).unwrap_or("string");
            format!("table<{keys}, {}>", written_entry(catalog, of))
        }
        (Type::Record, _) => {
            let mut forms = vec![catalog.name_of(field).to_owned()];
            let short = field.shorthand.as_ref().and_then(|key| field.fields.get(key));
            forms.extend(short.map(|short| written(catalog, short)));
            forms.extend(field.or_value.then(|| "number|string|boolean|number[]".into()));
            forms.join("|")
        }
        _ if field.takes_fields() => format!("{}|{}", plain(field), catalog.name_of(field)),
        _ => plain(field),
    }
}

fn plain(field: &Field) -> String {
    match field.holds {
        Type::Number => "number".into(),
        Type::Integer => "integer".into(),
        Type::Boolean => "boolean".into(),
        Type::Value => "number|string|boolean".into(),
        Type::Data => "any".into(),
        Type::Choice if !field.options.is_empty() => {
            field.options.iter().map(|option| literal(option)).collect::<Vec<_>>().join("|")
        }
        Type::Choice | Type::Text | Type::Name | Type::Input | Type::Path => "string".into(),
        Type::List | Type::Map | Type::Record => "table".into(),
    }
}

fn live_class(catalog: &Catalog<'_>, class: &Class<'_>) -> String {
    let mut lines = heading(class, "live.");
    if let Some(of) = &class.field.of {
        let entry = live(catalog, "", of);
        lines.extend(["string", "integer"].map(|key| format!("---@field [{key}] {entry}")));
    }
    if class.is_entry {
        lines.push("---@field name string # Its key.".into());
        lines.push("---@field index integer # Its place among the entries, which are sorted by name.".into());
    }
    lines.extend(class.fields.iter().map(|(name, field)| {
        let absent = if field.optional { "?" } else { "" };
        noted(format!("---@field {}{absent} {}", key(name), live(catalog, name, field)), &field.help)
    }));
    lines.join("\n")
}

fn live(catalog: &Catalog<'_>, name: &str, field: &Field) -> String {
    match (field.compile, field.holds, field.entry()) {
        (Some(Compiled::Conditions | Compiled::Tests), ..) => "live.Conditions|false".into(),
        (Some(Compiled::Considerations), ..) => "live.Considerations|false".into(),
        (Some(Compiled::Arguments), ..) => "live.Arguments".into(),
        (_, Type::Input, _) if name != "input" || field.expects.is_some() => "live.Reader".into(),
        (_, Type::List, Some(of)) if of.holds == Type::Input => "string[]".into(),
        (_, Type::List, Some(of)) => list_of(&live(catalog, "", of)),
        (_, Type::Map, Some(of)) => format!("{{ [string]: {0}, [integer]: {0} }}", live(catalog, "", of)),
        (_, Type::Record, _) if field.or_value => "any".into(),
        (_, Type::Record, _) => format!("live.{}", catalog.name_of(field)),
        _ => plain(field),
    }
}

/// What the scripts declare under `state`. A memory has the games' properties as well.
fn state_class(library: &Library, group: &str) -> String {
    let mut fields = BTreeMap::new();
    if group == "memory" {
        fields.extend(
            names::names(library, Names::Properties).into_iter().map(|(name, help)| (name, ("any", help))),
        );
    }
    let state = library.declarations.state();
    for field in state.filter(|field| field.group == group) {
        // Whatever does not start as a number may come to hold text, a boolean or a memory.
        let holds = if matches!(field.start, Value::Number(_)) { "number" } else { "any" };
        fields.insert(field.name.clone(), (holds, format!("Declared in {}.", field.file)));
    }
    let lines =
        fields.iter().map(|(name, (holds, help))| noted(format!("\n---@field {} {holds}", key(name)), help));
    format!("---@class state.{group}") + &lines.collect::<String>()
}
