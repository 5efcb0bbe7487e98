//! The names that an editor can offer for a field, whichever mind the file belongs to.

use std::collections::BTreeMap;

use crate::methods::Library;
use crate::methods::field::Names;
use crate::methods::game::Game;

/// Help by name.
pub type Offer = BTreeMap<String, String>;

/// The sets of names that scripts and games define, each with its alias. The rest are a mind's own.
pub const ALIASES: [(Names, &str); 8] = [
    (Names::Curves, "CurveName"),
    (Names::Planners, "PlannerName"),
    (Names::Games, "GameName"),
    (Names::Kinds, "KindName"),
    (Names::Properties, "PropertyName"),
    (Names::Events, "EventName"),
    (Names::Requests, "GameOperateName"),
    (Names::Metrics, "MetricName"),
];

/// The set that holds everything which a mind could put in this one.
fn widest(from: Names) -> Names {
    match from {
        Names::Noticed => Names::Kinds,
        Names::Heard => Names::Events,
        other => other,
    }
}

pub fn alias(from: Names) -> Option<&'static str> {
    ALIASES.iter().find(|(names, _)| *names == widest(from)).map(|(_, alias)| *alias)
}

fn games(library: &Library) -> impl Iterator<Item = &Game> {
    library.games.values().flatten()
}

pub fn names(library: &Library, from: Names) -> Offer {
    fn offer<'a, T: 'a>(all: impl IntoIterator<Item = (&'a String, &'a T)>, help: fn(&T) -> &str) -> Offer {
        all.into_iter().map(|(name, it)| (name.clone(), help(it).into())).collect()
    }
    let games = games(library);
    match widest(from) {
        Names::Curves => offer(&library.declarations.curves, |curve| &curve.help),
        Names::Planners => offer(&library.declarations.planners, |planner| &planner.help),
        Names::Games => offer(&library.games, |_| ""),
        Names::Kinds => offer(games.flat_map(|game| &game.kinds), |kind| &kind.help),
        Names::Properties => offer(games.flat_map(|game| game.properties(None)), |slot| &slot.help),
        Names::Events => offer(games.flat_map(|game| &game.events), |help| help),
        Names::Requests => offer(games.flat_map(|game| &game.operates), |request| &request.help),
        Names::Metrics => offer(games.flat_map(|game| &game.metrics), |help| help),
        _ => Offer::new(),
    }
}

/// The inputs that any Method may read.
pub fn inputs(library: &Library) -> Offer {
    let mut inputs = properties(library, "self");
    inputs.extend(properties(library, "target"));
    let globals = games(library).flat_map(|game| &game.globals);
    inputs.extend(globals.map(|(name, slot)| (name.clone(), slot.help.clone())));
    for (name, input) in library.declarations.inputs.iter().filter(|(_, input)| !input.is_private) {
        let mut each: Vec<_> =
            input.each.into_iter().flat_map(|from| names(library, from).into_keys()).collect();
        if each.is_empty() {
            each.push("*".into());
        }
        inputs.extend(each.iter().map(|each| (name.replacen('*', each, 1), input.help.clone())));
    }
    let state = library.declarations.state();
    let vars = state.filter(|field| field.group == "vars");
    inputs.extend(vars.map(|field| (format!("vars.{}", field.name), format!("Declared in {}.", field.file))));
    inputs
}

/// Every property of every game, as an input under `owner`.
pub fn properties(library: &Library, owner: &str) -> Offer {
    names(library, Names::Properties)
        .into_iter()
        .map(|(name, help)| (format!("{owner}.{name}"), help))
        .collect()
}
