//! What the page draws: the answers to `project` and `view`. `page/state.js` describes them.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::desk::Desk;
use super::game::launchable;
use super::history::Moment;
use crate::base::lock;
use crate::methods::Resolved;
use crate::methods::settings::settings;
use crate::runtime::attach::Figure;
use crate::{Inspection, Rule, Value, Values};

/// More than a screen can tell apart.
const MOST_DRAWN: usize = 10_000;
const MOST_ZONES: usize = 256;
/// The log is copied under a lock that the game's thread takes too, so a page catches up in steps.
const MOST_ENTRIES: usize = 500;

pub fn project(desk: &Desk) -> Json {
    let project = desk.project();
    let library = &project.library;
    let minds = library.minds.iter().map(|(name, mind)| {
        let names = |path| mind.tree.entries_at(path).map(|(name, _)| name).collect::<Vec<_>>();
        let about = json!({
            "game": mind.tree.text_at("observe.game"),
            "kind": mind.tree.text_at("plan.kind"),
            "presets": mind.presets.keys().collect::<Vec<_>>(),
            "plans": names("plan.plans"),
            "acts": names("acts"),
        });
        (name.clone(), about)
    });
    let launchable =
        launchable(&project).into_iter().map(|(name, scenes)| json!({ "name": name, "scenes": scenes }));
    json!({
        "root": project.root().map(|root| root.to_string_lossy()),
        "launchable": launchable.collect::<Vec<_>>(),
        "minds": minds.collect::<serde_json::Map<_, _>>(),
        "games": library.games,
    })
}

#[derive(Deserialize)]
pub struct Wanted {
    rect: Option<[f32; 4]>,
    at: Option<f64>,
    edition: Option<u64>,
    #[serde(default)]
    since: usize,
}

pub fn view(desk: &Desk, wanted: &Wanted) -> Json {
    desk.wants_moment.store(true, Relaxed);
    let agent = *lock(&desk.watched);
    let history = lock(&desk.history);
    let since = if wanted.edition == Some(history.edition) { wanted.since } else { 0 };
    let moment = history.at(wanted.at.unwrap_or(f64::INFINITY)).clone();
    let ((log, next), status) = (history.entries_since(since, MOST_ENTRIES), history.status.clone());
    let (epoch, earliest, latest) = (history.epoch, history.earliest(), history.latest.time);
    let (edition, watched) = (history.edition, history.watched_at(&moment, agent));
    drop(history);
    let revision = lock(&desk.revision);
    let (number, errors, warnings) = (revision.number, revision.errors.clone(), revision.warnings.clone());
    drop(revision);

    let (pace, (breakpoints, held)) = (*lock(&desk.pace), desk.breakpoints.shown());
    let (watched, resolved) = watched.as_ref().map(|(watched, resolved)| (watched, resolved)).unzip();
    let walls =
        moment.walls.as_slice().iter().map(|wall| [wall.from[0], wall.from[2], wall.to[0], wall.to[2]]);
    let ends = walls.clone().flat_map(|[x0, z0, x1, z1]| [[x0, z0], [x1, z1]]);
    let places = moment.figures.iter().map(|figure| figure.at).chain(ends).map(|[x, z]| [x, z, x, z]);
    let bounds = places.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    let walls = walls
        .filter(|&[x0, z0, x1, z1]| overlaps(wanted.rect, [x0.min(x1), z0.min(z1), x0.max(x1), z0.max(z1)]));
    let mut view = json!({
        "epoch": epoch, "revision": number, "errors": errors, "warnings": warnings,
        "time": moment.time, "earliest": earliest, "latest": latest,
        "duration": status.duration, "over": status.over, "setup": status.setup, "metrics": moment.metrics,
        "paused": pace.paused, "speed": pace.speed,
        "total": moment.figures.len(), "bounds": bounds,
        "walls": walls.take(MOST_DRAWN).map(|wall| wall.map(centimetres)).collect::<Vec<_>>(),
        "watched": watched, "values": resolved.map(|resolved| values(resolved)).unwrap_or_default(),
        "log": log, "next": next, "breakpoints": breakpoints, "held": held,
    });
    view["rules"] =
        json!(watched.zip(resolved).map_or(Vec::new(), |(watched, resolved)| rules(watched, resolved)));
    view["zones"] = moment.zones.iter().take(MOST_ZONES).map(|(zone, _)| json!(zone)).collect();
    view["routes"] =
        moment.routes.iter().take(MOST_ZONES).map(|(name, it)| (name.clone(), json!(it.points))).collect();
    view["edition"] = edition.into();
    view["chosen"] = json!(agent);
    view["first_mind"] = json!(moment.first_mind);
    view["hurries"] = pace.hurries.into();
    view["settled"] = lock(&desk.takes).settled.into();
    view["runs"] = lock(&desk.takes).shown();
    view["marks"] = json!(moment.marks);
    view["squads"] = moment.teams.clone();
    view["entities"] = entities(&moment, watched, wanted.rect).into();
    view
}

fn overlaps(rect: Option<[f32; 4]>, [x0, z0, x1, z1]: [f32; 4]) -> bool {
    rect.is_none_or(|rect| x1 >= rect[0] && z1 >= rect[1] && x0 <= rect[2] && z0 <= rect[3])
}

fn centimetres(metres: f32) -> f64 {
    (f64::from(metres) * 100.0).round() / 100.0
}

fn entities(moment: &Moment, watched: Option<&Inspection>, rect: Option<[f32; 4]>) -> Vec<Json> {
    let remembered = watched.iter().flat_map(|watched| &watched.memory);
    let mut needed: Vec<u64> =
        remembered.filter_map(|memory| memory["id"].as_id()).chain(watched.map(|it| it.agent)).collect();
    needed.sort_unstable();
    let is_inside = |Figure { at: [x, z], .. }: &Figure| overlaps(rect, [*x, *z, *x, *z]);
    // Thinned by id, so that the same ones are drawn from one moment to the next.
    let one_in =
        moment.figures.iter().filter(|figure| is_inside(figure)).count().div_ceil(MOST_DRAWN).max(1) as u64;
    let is_kept = |id: u64| (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32).is_multiple_of(one_in);
    let shown = moment
        .figures
        .iter()
        .filter(|it| (is_inside(it) && is_kept(it.id)) || needed.binary_search(&it.id).is_ok());
    shown.map(entity).collect()
}

fn entity(figure: &Figure) -> Json {
    let mut entity = json!({
        "id": figure.id,
        "kind": figure.kind,
        "x": centimetres(figure.at[0]),
        "z": centimetres(figure.at[1]),
        "heading_deg": libm::atan2f(figure.facing[1], figure.facing[0]).to_degrees().round() as i32,
        "alive": figure.alive,
    });
    if figure.is_agent {
        (entity["agent"], entity["plan"]) = (true.into(), json!(figure.plan));
    }
    if let Some(props) = &figure.props {
        entity["props"] =
            json!(props.iter().map(|(name, cell)| (name.as_str(), cell.value())).collect::<Value>());
    }
    entity
}

/// The rows that an agent keeps any state for.
fn rules(watched: &Inspection, resolved: &Resolved) -> Vec<Rule> {
    let own: HashSet<_> = watched.lists.values().flatten().filter_map(|row| row["unit"].as_text()).collect();
    crate::planners::rules::rows(resolved, |unit| own.contains(unit))
}

/// A mould may be shared, so its own numbers give way to this mind's.
fn values(resolved: &Resolved) -> Values {
    let set = settings(&resolved.mould).into_iter().map(|(path, setting)| (path, setting.value));
    let numbers = resolved.mould.numbers.keys().zip(&resolved.numbers);
    set.chain(numbers.map(|(path, &number)| (path.clone(), number.into()))).collect()
}
