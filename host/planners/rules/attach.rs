//! Joins a rule table to the PlanMethod that names it.
//!
//! A unit's interval, priority and chance get a place in the tree, under `units`, so that they are PATHs like any
//! other. In a large table only the units that something names get one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::columns::Column;
use super::table::{Sheet, Table};
use super::vocabulary::{Holds, Vocabulary};
use super::{delimited, workbook};
use crate::base::{lock, unknown};
use crate::methods::Library;
use crate::methods::game::Game;
use crate::methods::half::{Completed, Half, Site};
use crate::methods::language::inputs_in;
use crate::methods::node::{Data, Layer, Node, Origin};
use crate::sources::{TABLES, is_table, split_mod};
use crate::{Problem, Value};

/// A table of up to this many rows has every unit in the tree, and so in the editor's forms.
const ALL_IN_TREE: usize = 200;
const CACHED: usize = 64;

type Read = Result<Arc<Table>, Vec<Problem>>;

#[derive(Debug)]
struct Rules {
    vocabulary: Arc<Vocabulary>,
    /// Every preset and layer of a mind shares one reading of its table.
    tables: Mutex<FxHashMap<Value, Read>>,
}

pub fn half(declared: &Value) -> Result<Arc<dyn Half>, String> {
    let vocabulary: Vocabulary = declared.parse().map_err(|cause| format!("bad declaration: {cause}"))?;
    Ok(Arc::new(Rules { vocabulary: vocabulary.checked()?.into(), tables: Mutex::default() }))
}

impl Half for Rules {
    /// Before a PATH into a unit is set, gives the unit an entry. Whether it exists is known only once the table is.
    fn make_room(&self, tree: &mut Node, path: &str, origin: &Origin) {
        let Some((plan, rest)) = path.split_once(".units.") else { return };
        if let Some(units) = tree.at_mut(plan).and_then(|plan| plan.at_mut("units")?.table_mut()) {
            let id = rest.split('.').next().unwrap_or(rest);
            units
                .entry(id.into())
                .or_insert_with(|| Node { origin: origin.clone(), data: Data::Table(BTreeMap::new()) });
        }
    }

    /// Reads the table, and fills in the PlanMethod's `units`. What names a unit that is not in the table is taken out
    /// of the tree, since deleting a row must not stop a reload.
    fn complete(&self, mut site: Site<'_>) -> Completed {
        let written = site.mind.at(site.plan).unwrap_or(site.mind);
        let table = self.table(site.library, site.name, site.mind, written, site.game)?;
        supply(&mut site, &table);
        let Site { mind: tree, plan, lost, .. } = site;
        let missing =
            table.acts.iter().filter(|(act, _)| tree.at("acts").and_then(|acts| acts.child(act)).is_none());
        let missing = missing.map(|(act, &unit)| {
            table.units[unit]
                .place
                .problem(Column::Actions, format!("this needs the Act `{act}`; add it to acts.lua"))
        });
        if let missing @ [_, ..] = &missing.collect::<Vec<_>>()[..] {
            return Err(missing.to_vec());
        }

        let prefix = format!("{plan}.units.");
        let mut named = BTreeSet::new();
        let mut lose =
            |origin: &Origin, path: &str, id: &str| lost(origin, path, format!("the table has no unit {id}"));
        keep_known(tree, &mut |path, origin| {
            let Some(id) = path.strip_prefix(&prefix).and_then(|rest| rest.split('.').next()) else {
                return true;
            };
            match table.units.get_index_of(id) {
                Some(index) => drop(named.insert(index)),
                None => lose(origin, path, id),
            }
            table.units.contains_key(id)
        });
        let Some(units) = tree.at_mut(plan).and_then(|plan| plan.at_mut("units")?.table_mut()) else {
            return Ok(Some(table));
        };
        units.retain(|id, entry| {
            if !table.units.contains_key(id) {
                for (key, it) in entry.entries() {
                    lose(&it.origin, &format!("{prefix}{id}.{key}"), id);
                }
            }
            table.units.get_index_of(id).map(|index| named.insert(index)).is_some()
        });
        named.extend((0..table.units.len()).filter(|_| table.units.len() <= ALL_IN_TREE));
        for (id, unit) in named.into_iter().filter_map(|index| table.units.get_index(index)) {
            let origin = &unit.place.origin;
            let mut entry = Node::new(&unit.settings().into_iter().collect(), origin);
            if let Some(over) = units.remove(id) {
                entry.merge(over);
            }
            units.insert(id.clone(), entry);
        }
        Ok(Some(table))
    }

    fn check_file(&self, library: &Library, file: &str, plan: &Node, game: &Game) -> Vec<Problem> {
        if !is_table(file) {
            return Vec::new();
        }
        let sheet = sheet(library, file, plan).map_err(|problem| vec![problem]);
        sheet.and_then(|sheet| Table::new(&self.vocabulary, game, Some(sheet), &[])).err().unwrap_or_default()
    }
}

impl Rules {
    fn table(&self, library: &Library, mind: &str, tree: &Node, plan: &Node, game: &Game) -> Read {
        let file = plan
            .child("table")
            .map(|name| find_table(library, mind, name))
            .transpose()
            .map_err(|it| vec![it])?;
        let settings =
            ["kind", "encoding", "sheet", "rows"].map(|key| plan.child(key).map(Node::value).into());
        let key = Value::List(
            [file.into(), tree.text_at("observe.game").into()].into_iter().chain(settings).collect(),
        );
        let mut cache = lock(&self.tables);
        if cache.len() >= CACHED {
            cache.clear();
        }
        let read = || {
            let sheet = file.map(|file| sheet(library, file, plan)).transpose().map_err(|it| vec![it])?;
            Table::new(&self.vocabulary, game, sheet, plan.child("rows").map_or(&[], Node::items))
                .map(Arc::new)
        };
        cache.entry(key).or_insert_with(read).clone()
    }
}

/// What a row names, the mind hears, remembers and can ask for, with nothing more to write.
fn supply(site: &mut Site<'_>, table: &Table) {
    for ((holds, name), &unit) in &table.named {
        let origin = &table.units[unit].place.origin;
        match holds {
            Holds::Operate => site.supply_act(name, origin),
            _ => site.supply("observe.events", name, &Value::Table(<_>::default()), origin),
        }
    }
    for (input, place) in table.formulas.all.iter().flat_map(|formula| inputs_in(&formula.node)) {
        let event = input.strip_prefix("event.").and_then(|rest| rest.split('.').next());
        if let Some(event) = event.filter(|event| site.game.events.contains_key(*event)) {
            site.supply("observe.events", event, &Value::Table(<_>::default()), &place.origin);
        }
        let Some(property) = input.strip_prefix("target.") else { continue };
        for (kind, noticed) in
            site.mind.at_mut("observe.kinds").and_then(Node::table_mut).into_iter().flatten()
        {
            if site.game.properties(Some(kind)).any(|(name, _)| name == property)
                && let Some(Node { data: Data::List(remembered), .. }) = noticed.at_mut("properties")
                && !remembered.iter().any(|it| it.leaf().as_text() == Some(property))
            {
                remembered.push(Node::new(
                    &property.into(),
                    &Origin { layer: Layer::Default, ..place.origin.clone() },
                ));
            }
        }
    }
}

/// In the mind's folder, in that of a mind which it extends or has its Method from, or from the project's root.
fn find_table<'a>(library: &'a Library, mind: &str, named: &Node) -> Result<&'a str, Problem> {
    let name = named.leaf().as_text().unwrap_or("").replace('\\', "/");
    let minds = std::iter::successors(Some(mind), |mind| {
        library.minds.get(*mind)?.parents.get("plan").map(String::as_str)
    });
    let written_in = named.origin.file.as_deref().filter(|_| named.origin.layer == Layer::Method);
    let folders = minds.take(library.minds.len() + 1).map(|mind| format!("methods/{mind}/"));
    let written_in = written_in.map(|file| split_mod(file).1.replace("plan.lua", ""));
    let tables = || library.sources.iter().map(|(file, _)| file).filter(|file| is_table(file));
    let mut found = folders.chain(written_in).chain([String::new()]).filter_map(|folder| {
        let topmost = library.sources.topmost(&format!("{folder}{name}"));
        tables().find(|file| *file == topmost)
    });
    found.next().ok_or_else(|| {
        let beside = format!("methods/{mind}/");
        named.origin.problem(match is_table(&format!("{beside}{name}")) {
            true => unknown(
                &format!("table in {beside}:"),
                &name,
                tables().filter_map(|it| split_mod(it).1.strip_prefix(&beside)),
            ),
            false => format!("`{name:.100}` is no table; save it as .{}", TABLES.join(", .")),
        })
    })
}

fn sheet(library: &Library, file: &str, plan: &Node) -> Result<Sheet, Problem> {
    let bytes = library.sources.bytes(file).unwrap_or_default();
    let is_stored = library.sources.is_stored(file);
    let label = plan.text_at("encoding").unwrap_or("utf-8");
    let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let message = format!(
            "unknown encoding `{label:.60}`; expected one such as utf-8, gbk, big5, shift_jis or windows-1252"
        );
        plan.child("encoding").unwrap_or(plan).origin.problem(message)
    })?;
    let rows = match file.to_lowercase().ends_with(".xlsx") {
        true => workbook::read(file, bytes, plan.text_at("sheet"), is_stored)?,
        false => delimited::read(file, bytes, encoding)?,
    };
    Ok(Sheet { file: file.into(), rows, is_stored })
}

/// Drops each item of a list that is a PATH, or has one as its `path`, which is not known.
fn keep_known(node: &mut Node, is_known: &mut impl FnMut(&str, &Origin) -> bool) {
    match &mut node.data {
        Data::Leaf(_) => {}
        Data::Table(table) => table.values_mut().for_each(|item| keep_known(item, is_known)),
        Data::List(items) => items.retain_mut(|item| {
            keep_known(item, is_known);
            item.leaf().as_text().or(item.text_at("path")).is_none_or(|path| is_known(path, &item.origin))
        }),
    }
}
