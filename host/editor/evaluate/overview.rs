//! All that the page shows of a goal that needs no search.

use serde_json::{Value as Json, json};

use super::fresh_start;
use crate::editor::desk::Desk;
use crate::games::Setup;
use crate::tuning::Goal;
use crate::{Result, Settings, Values};

pub fn overview(desk: &Desk, goal: &Goal) -> Result<Json> {
    let (project, mind, mut warnings) = (desk.project(), goal.mind(), goal.warnings().to_vec());
    let presets = fresh_start(desk, goal).map_or_else(|| goal.presets().to_vec(), |playing| playing.presets);
    // A starting preset that has gone must not hide the scores, or the choice of another.
    let settings = project.settings(mind, &presets, &Values::new()).unwrap_or_else(|error| {
        warnings.extend(error.into_problems());
        Settings::new()
    });
    warnings.extend(goal.mixed_matches());
    let holds = goal.holds().unwrap_or_default();
    let weights = settings.iter().filter(|(_, it)| it.tunable && it.min < it.max).map(|(path, it)| {
        json!({ "path": path, "help": it.help, "min": it.min, "max": it.max, "start": it.value, "held": holds.get(path) })
    });
    let judgements = goal.judgements().map(|judgement| {
        let mut told = json!(judgement);
        told["key"] = judgement.key().into();
        told
    });
    Ok(json!({
        "goals": Goal::list(&project, mind)?,
        "presets": presets,
        "setup": Setup::of_goal(goal).unwrap_or_else(|| Setup { presets: presets.clone(), ..Setup::new(mind) }),
        "is_playable": goal.playable().is_some(),
        "judgements": judgements.collect::<Json>(),
        "aims": goal.aims(),
        "live_run_count": goal.live_runs().count(),
        "weights": weights.collect::<Json>(),
        "metrics": settings.get("evaluate.metrics").map_or(&[][..], |setting| setting.value.items()),
        "overridden": desk.overrides(mind).into_keys().collect::<Json>(),
        "warnings": warnings,
    }))
}
