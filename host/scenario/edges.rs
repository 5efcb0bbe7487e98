//! The values at which a wished-for decision begins to come.
//!
//! What a wish needs may have had no part in what the agent did, such as the event that another rule waits for, or its
//! luck. A pin that keeps these edges where they are is mended by the same values as the moment that it was made from.

use super::{Decision, Scenario};
use crate::{Host, Result, Values};

/// Each is tried on every cut.
const MOST_EDGES: usize = 3;
/// An edge is then far narrower than the step between two round values.
const HALVINGS: usize = 12;

pub struct Edge {
    path: String,
    /// The nearest values that were found on either side.
    refusing: f64,
    granting: f64,
}

/// One for each of the first few tunables that grant the wish at an end of their range, if it is not granted already.
pub fn edges(host: &mut Host, scenario: &Scenario, wish: &Decision) -> Result<Vec<Edge>> {
    let mut edges = Vec::new();
    if wish.is_met_by(&scenario.first_decision(host)?) {
        return Ok(edges);
    }
    let settings = host.project().settings(&scenario.mind, &scenario.presets, &Values::new())?;
    for (path, setting) in settings.into_iter().filter(|(_, setting)| setting.tunable) {
        let mut grants = |value: f64| grants(host, scenario, wish, &path, value);
        let end = setting.min.into_iter().chain(setting.max).find(|&end| grants(end));
        let Some((mut refusing, mut granting)) = setting.value.as_number().zip(end) else { continue };
        if grants(refusing) {
            // It is the agent's own value that stands in the way.
            continue;
        }
        for _ in 0..HALVINGS {
            let middle = refusing.midpoint(granting);
            let middle = if setting.whole { middle.round() } else { middle };
            *(if grants(middle) { &mut granting } else { &mut refusing }) = middle;
        }
        edges.push(Edge { path, refusing, granting });
        if edges.len() == MOST_EDGES {
            break;
        }
    }
    Ok(edges)
}

impl Edge {
    pub fn is_in(&self, host: &mut Host, scenario: &Scenario, wish: &Decision) -> bool {
        grants(host, scenario, wish, &self.path, self.granting)
            && !grants(host, scenario, wish, &self.path, self.refusing)
    }
}

fn grants(host: &mut Host, scenario: &Scenario, wish: &Decision, path: &str, value: f64) -> bool {
    let tried = scenario.under(&scenario.presets, &Values::from([(path.into(), value.into())]));
    tried.first_decision(host).is_ok_and(|reasons| wish.is_met_by(&reasons))
}
