//! What a project declares in `scripts/add/`: its Method fields, and whom to blame for a bad entry.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::declarations::{Declarations, parse};
use super::field::{Field, Type};
use super::game::Game;
use crate::Problem;
use crate::base::unknown;
use crate::sandbox::{FIELDS, Modules, Script};

/// Each addition, with the names of its entries.
fn entries<'a>(modules: &'a Modules, to: Option<&'a str>) -> impl Iterator<Item = (&'a Script, String)> {
    let is_wanted =
        move |it: &&Script| it.adds_to.is_some() && to.is_none_or(|to| it.adds_to.as_deref() == Some(to));
    modules.scripts.iter().filter(is_wanted).flat_map(|script| {
        let declared = modules.declared(&script.module, None).unwrap_or_default();
        declared.entries().map(|(name, _)| (script, name.to_owned())).collect::<Vec<_>>()
    })
}

/// A fault in what a module declares, at the addition whose entry it names, if there is one.
pub fn blame(modules: &Modules, module: &str, cause: &str) -> Problem {
    let is_named = |name: &str| {
        let is_whole = |at: usize| {
            cause[..at].ends_with([' ', '.', '`']) && cause[at + name.len()..].starts_with([':', '.', '`'])
        };
        cause.match_indices(name).any(|(at, _)| is_whole(at))
    };
    // A planner kind declares the tables that it has required, so an addition to any of them may be at fault.
    let to = (!module.starts_with("planners.")).then_some(module);
    match entries(modules, to).filter(|(_, name)| is_named(name)).max_by_key(|(_, name)| name.len()) {
        Some((script, name)) => Problem::at(&script.file, script.line_of(&name), cause),
        None => Problem::at(&modules.file_of(module), 1, cause),
    }
}

/// Two modules have an input of one name. A stock file is not the one to change, so the other comes first.
pub fn clash(modules: &Modules, name: &str, earlier: &str, later: &str) -> Problem {
    let place = |module: &str| {
        let script = modules.scripts.iter().find(|script| script.module == module);
        (modules.file_of(module), script.map_or(1, |script| script.line_of(name)))
    };
    let added = entries(modules, Some(earlier)).find(|(_, entry)| entry == name);
    let ((file, line), (other, other_line)) = match added {
        Some((script, _)) => (place(&script.module), place(later)),
        None => (place(later), place(earlier)),
    };
    Problem::at(&file, line, format!("the input `{name}` is declared already, in {other}, line {other_line}"))
}

/// The additions that can have no effect.
pub fn warnings(modules: &Modules, games: &BTreeMap<String, Option<Game>>) -> Vec<Problem> {
    const HOOKS: [&str; 4] = ["act_start", "act_end", "operate", "state"];
    let mut warnings = Vec::new();
    for (script, name) in entries(modules, Some("hooks")).filter(|(_, name)| !HOOKS.contains(&name.as_str()))
    {
        let message = format!("the host never calls this: {}", unknown("hook", &name, HOOKS));
        warnings.push(Problem::at(&script.file, script.line_of(&name), message));
    }
    for (script, name) in entries(modules, Some("inputs")) {
        let property = name.strip_prefix("self.").or(name.strip_prefix("target."));
        let has_it = |game: &Game| {
            game.globals.contains_key(&name)
                || game.properties(None).any(|(own, _)| Some(own.as_str()) == property)
        };
        for (game, _) in games.iter().filter(|(_, game)| game.as_ref().is_some_and(has_it)) {
            let message =
                format!("games/{game}.lua also has `{name}`, and a mind that can read that one will");
            warnings.push(Problem::at(&script.file, script.line_of(&name), message));
        }
    }
    warnings
}

/// Gives each record the fields that the project has declared for its class.
pub fn add_fields(modules: &Modules, declarations: &mut Declarations) -> Result<(), Problem> {
    let mut owners = BTreeMap::<(String, String), String>::new();
    for script in modules.additions_to(FIELDS) {
        let by_class: BTreeMap<String, BTreeMap<String, Field>> = parse(modules, &script.module, None)?;
        for (class, fields) in by_class {
            let (mut classes, mut taken) = (Vec::new(), None);
            each_record(declarations, &mut |record, shared_class| {
                classes.push(record.class.clone());
                if record.class == class || shared_class == Some(&class) {
                    let is_taken =
                        |name: &&String| record.fields.get(*name).is_some_and(|it| it.since.is_none());
                    let held = fields.keys().find(is_taken);
                    taken = taken.take().or(held.map(|name| (record.class.clone(), name)));
                    record.fields.extend(fields.clone());
                }
            });
            if let Some((holder, name)) = taken {
                let owner = [&class, &holder, "PlanMethod"]
                    .iter()
                    .find_map(|it| owners.get(&(it.to_string(), name.clone())));
                let other = owner.cloned().unwrap_or_else(|| declarer(modules, &holder, name));
                let message = format!("the field `{name}` of {holder} is also declared in {other}");
                return Err(Problem::at(&script.file, script.line_of(name), message));
            }
            if !classes.contains(&class) {
                classes.sort();
                classes.dedup();
                return Err(Problem::at(
                    &script.file,
                    script.line_of(&class),
                    unknown("table of fields", &class, classes),
                ));
            }
            owners.extend(fields.into_keys().map(|name| ((class.clone(), name), script.file.clone())));
        }
    }
    each_record(declarations, &mut |record, _| record.close());
    Ok(())
}

/// The module that seems to declare a field.
fn declarer(modules: &Modules, class: &str, name: &str) -> String {
    let kind = class.strip_suffix("PlanMethod").map(str::to_lowercase);
    let may_have_it = |script: &&Script| match &kind {
        Some(kind) => [kind.as_str(), "plan"].iter().any(|stem| script.module.ends_with(&format!(".{stem}"))),
        None => script.source.contains(&format!("record(\"{class}\"")),
    };
    let scripts = modules.scripts.iter().filter(may_have_it);
    scripts
        .max_by_key(|script| script.line_of(name) > 1)
        .map_or("the stock scripts".into(), |it| it.file.clone())
}

/// Visits the inner records first, and so never one that the visit itself has added. A planner kind's PlanMethod comes
/// with the class of the fields that all kinds share.
fn each_record(declarations: &mut Declarations, visit: &mut impl FnMut(&mut Field, Option<&String>)) {
    fn walk(field: &mut Field, shared: Option<&String>, visit: &mut impl FnMut(&mut Field, Option<&String>)) {
        for inner in field.fields.values_mut().chain(field.of.as_deref_mut()) {
            walk(inner, None, visit);
        }
        if field.holds == Type::Record {
            visit(field, shared);
        }
    }
    let Declarations { mind, game, scenario, planners, .. } = declarations;
    let shared = mind.fields["plan"].class.clone();
    for mind in planners.values_mut().map(|planner| Arc::make_mut(&mut planner.mind)).chain([mind]) {
        for (method, field) in &mut mind.fields {
            walk(field, (method == "plan").then_some(&shared), visit);
        }
    }
    walk(game, None, visit);
    walk(scenario, None, visit);
}
