//! Mods: folders that are laid over a project, and held to what its games' manifests allow.

mod bodies;
mod fragments;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::folder::Mod;
use super::{Project, load_library, new_vm};
use crate::methods::game::Game;
use crate::methods::node::Node;
use crate::methods::{Library, Recipe, Resolved, Strictness};
use crate::script::Vm;
use crate::sources::{Sources, mind_of, split_mod};
use crate::{Error, Problem, Result};

impl Project {
    /// This project with a mod's folder laid over it, after any others. The mod's files are named `mods/NAME/...`,
    /// after that folder. A mod that is broken, or does more than the game's file allows, is refused whole.
    pub fn with_mod(&self, folder: impl AsRef<Path>) -> Result<Self> {
        let added = Mod::new(folder.as_ref())?;
        let mut sources = self.library.sources.clone();
        let mut problems = Vec::new();
        if self.mods().any(|name| name == added.name) {
            return Err(Error::refused(format!("there is a mod named `{}` already", added.name)));
        }
        added.read_into(&mut sources, &mut problems);
        if !problems.is_empty() {
            return Err(problems.into());
        }
        let mut folder = self.folder.clone();
        folder.iter_mut().zip([added]).for_each(|(folder, added)| folder.mods.push(added));
        Ok(Self { is_built_in: self.is_built_in, ..Self::load(folder, &sources.with_stock_scripts())? })
    }

    /// The names of its mods. Later ones win.
    pub fn mods(&self) -> impl Iterator<Item = &str> {
        self.library.sources.mods().into_iter()
    }

    /// Whether it is a mod on its own, with a manifest in place of its game.
    pub fn is_a_mod(&self) -> bool {
        self.library.sources.is_a_mod_alone()
    }
}

/// What a mod may do is read from the game's own files, by the game's own scripts, before any of the mod is run.
pub(super) fn load(sources: &Sources, vm: Option<Vm>, problems: &mut Vec<Problem>) -> Result<(Library, Vm)> {
    let (own, is_mods) = (sources.without_mods(), sources.mods_own());
    let files: Vec<_> = sources.iter().map(|(file, _)| file).filter(|file| is_mods(file)).collect();
    let has_scripts = files.iter().any(|file| split_mod(file).1.starts_with("scripts/"));
    let own_vm = vm.filter(|_| !has_scripts).map_or_else(|| new_vm(&own), Ok)?;
    let game = load_library(&own, &own_vm, &BTreeSet::new(), problems)?;
    if problems.is_empty() {
        problems.extend(
            files.iter().filter_map(|file| Some(Problem::at(file, 1, refusal_of_file(&game, file)?))),
        );
    }
    if !problems.is_empty() {
        return Ok((game, own_vm));
    }

    let mut vm = if has_scripts { new_vm(sources)? } else { own_vm };
    let fragments = fragments::Fragments::find(sources, &game)?;
    let mut modded = load_library(sources, &vm, &fragments.minds(), problems)?;
    fragments.check(&mut modded, problems);
    let touched: BTreeMap<_, _> =
        files.iter().rev().filter_map(|file| Some((mind_of(file)?, *file))).collect();
    // A mind that is broken, or too large, is not worked through again.
    let is_sound = problems.is_empty();
    for (mind, file) in touched {
        let variants = if is_sound { variants(&modded, mind) } else { Vec::new() };
        check_mind(&game, &modded, (mind, file), &variants, problems);
        // Now, rather than in the middle of play.
        if let Err(problem) = variants.iter().try_for_each(|it| vm.prepare(&modded, &it.mould)) {
            problems.push(Problem::at(file, 1, format!("`{mind}` cannot be compiled: {}", problem.message)));
        }
    }
    Ok((modded, vm))
}

fn game_of<'a>(library: &'a Library, tree: &'a Node) -> Option<(&'a str, &'a Game)> {
    let name = tree.text_at("observe.game")?;
    Some((name, library.games.get(name)?.as_ref()?))
}

/// Why a mind of the game's own may not be changed or built on, if it is one and may not.
fn closure(own: &Library, mind: &str) -> Option<String> {
    let (name, game) = game_of(own, &own.minds.get(mind)?.tree)?;
    let refusal =
        || format!("`{mind}` is not open to mods: the game `{name}` does not list it in `mods.minds`");
    (!game.mods.minds.contains_key(mind)).then(refusal)
}

fn refusal_of_file(own: &Library, file: &str) -> Option<String> {
    let mut games = own.games.iter().filter_map(|(name, game)| Some((name, game.as_ref()?)));
    match split_mod(file).1.split('/').next()? {
        "scripts" => games.find(|(_, game)| !game.mods.scripts).map(|(name, _)| {
            format!("a mod may hold only data, because the game `{name}` does not set `mods.scripts`")
        }),
        "games" | "manifest" => {
            Some("only the game's own project may say what the game offers, or name a command".into())
        }
        _ => match mind_of(file).filter(|mind| own.minds.contains_key(*mind)) {
            Some(mind) => closure(own, mind),
            // Any mind may read a rule table that is in no mind's folder.
            None => own.sources.bytes(split_mod(file).1).map(|_| {
                "this would hide a file of the game's that belongs to no mind in `mods.minds`".into()
            }),
        },
    }
}

/// `file` gets the blame where no line of the mod's own can.
fn check_mind(
    own: &Library,
    modded: &Library,
    (name, file): (&str, &str),
    played_as: &[Arc<Resolved>],
    problems: &mut Vec<Problem>,
) {
    let Some(mind) = modded.minds.get(name) else { return };
    let is_mods = modded.sources.mods_own();
    let mut refuse = |at: Option<&Node>, message: String| {
        let at = at.filter(|node| node.origin.file.as_deref().is_some_and(&is_mods));
        problems
            .push(at.map_or_else(|| Problem::at(file, 1, &message), |node| node.origin.problem(&message)));
    };
    let original = own.minds.get(name);
    let Some((played, game)) = game_of(own, original.map_or(&mind.tree, |original| &original.tree)) else {
        return;
    };
    if original.is_none() && !game.mods.new_minds {
        return refuse(
            None,
            format!("`{name}` is a new mind, and the game `{played}` has `mods.new_minds = false`"),
        );
    }
    // What the game's own mind already builds on is not the mod's doing.
    let known: BTreeSet<_> = original.into_iter().flat_map(|it| lenders(&it.parents, &it.tree)).collect();
    for lender in lenders(&mind.parents, &mind.tree).filter(|lender| !known.contains(lender)) {
        closure(own, lender).into_iter().for_each(|message| refuse(None, message));
    }

    // Nor is what it inherits.
    let bases = std::iter::once(name).chain(lenders(&mind.parents, &mind.tree)).collect::<BTreeSet<_>>();
    let had: Vec<_> = bases.into_iter().flat_map(|base| variants(own, base)).collect();
    let had: BTreeSet<_> = had.iter().flat_map(|it| requests(&it.mould.tree)).map(|(name, _)| name).collect();
    for tree in played_as.iter().map(|variant| &variant.mould.tree) {
        if tree.text_at("observe.game") != Some(played) {
            refuse(
                tree.at("observe.game"),
                format!("`{name}` plays the game `{played}`, and a mod cannot change that"),
            );
        }
        let is_open = |mind: &str| {
            let is_added =
                || modded.sources.iter().any(|(file, _)| mind_of(file) == Some(mind) && is_mods(file));
            game.mods.minds.contains_key(mind) || is_added()
        };
        for (node, message) in bodies::refusals(tree, game, &is_mods, &is_open) {
            refuse(Some(node), message);
        }
        for (request, node) in requests(tree).filter(|(request, _)| !had.contains(request)) {
            refusal_of_operate(game, request).into_iter().for_each(|message| refuse(Some(node), message));
        }
    }
}

/// A mind as it is written, and under each of its presets.
fn variants(library: &Library, name: &str) -> Vec<Arc<Resolved>> {
    let presets = library.minds.get(name).into_iter().flat_map(|mind| mind.presets.keys());
    let all = [Vec::new()].into_iter().chain(presets.map(|preset| vec![preset.clone()]));
    let recipes = all.map(|presets| Recipe { presets, ..Recipe::of(name) });
    recipes.filter_map(|recipe| library.resolve(&recipe, Strictness::Strict, &mut Vec::new()).ok()).collect()
}

fn refusal_of_operate(game: &Game, operate: &str) -> Option<String> {
    let allowed = game.mods.operates.as_ref().filter(|allowed| !allowed.iter().any(|it| it == operate))?;
    Some(format!("the Operate `{operate}` is not open to mods; `mods.operates` has {}", allowed.join(", ")))
}

/// The minds that one extends or includes.
fn lenders<'a>(parents: &'a BTreeMap<String, String>, tree: &'a Node) -> impl Iterator<Item = &'a str> {
    parents.values().map(String::as_str).chain(tree.at("plan").into_iter().flat_map(included))
}

fn included(plan: &Node) -> impl Iterator<Item = &str> {
    let named = plan.child("include").into_iter().flat_map(|named| named.items().iter().chain([named]));
    named.filter_map(|name| name.leaf().as_text())
}

/// The game's Operates that a mind can ask for, each with the place that names it.
fn requests(tree: &Node) -> impl Iterator<Item = (&str, &Node)> {
    tree.entries_at("operates").map(|(name, entry)| {
        (entry.text_at("operate").unwrap_or(name), entry.child("operate").unwrap_or(entry))
    })
}
