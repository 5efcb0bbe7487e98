//! All that the page shows of a goal that needs no search.

use serde_json::{Value as Json, json};

use super::starting_presets;
use crate::editor::desk::Desk;
use crate::games::Setup;
use crate::tuning::Goal;
use crate::{Project, Result, Settings, Values};

pub fn overview(desk: &Desk, mind: &str, goal: &Goal) -> Result<Json> {
    let (project, mut warnings) = (desk.project(), goal.warnings().to_vec());
    let presets = desk.setup().map_or_else(|| goal.presets().to_vec(), |it| starting_presets(goal, &it));
    // A starting preset that has gone must not hide the scores, or the choice of another.
    let settings = project.settings(mind, &presets, &Values::new()).unwrap_or_else(|error| {
        warnings.extend(error.into_problems());
        Settings::new()
    });
    let weights = settings.iter().filter(|(_, it)| it.tunable && it.min < it.max).map(
        |(path, it)| json!({ "path": path, "help": it.help, "min": it.min, "max": it.max, "start": it.value }),
    );
    let scores = goal.scores.values().map(|it| {
        let setup = it.setup.parse::<Setup>().ok();
        json!({ "run": it.run, "stars": it.stars, "note": it.note, "metrics": it.metrics, "setup": setup })
    });
    Ok(json!({
        "goals": goals(&project, mind)?,
        "presets": presets,
        "setup": Setup::of_goal(goal),
        "scores": scores.collect::<Json>(),
        "weights": weights.collect::<Json>(),
        "metrics": settings.get("evaluate.metrics").map_or(&[][..], |setting| setting.value.items()),
        "overridden": desk.overrides(mind).into_keys().collect::<Json>(),
        "warnings": warnings,
    }))
}

fn goals(project: &Project, mind: &str) -> Result<Vec<String>> {
    let files =
        std::fs::read_dir(project.storage()?.join("tuning").join(mind)).into_iter().flatten().flatten();
    let names = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".jsonl")?.to_owned()));
    let mut names: Vec<_> = names.collect();
    names.sort();
    Ok(names)
}
