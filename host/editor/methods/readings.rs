//! What each input reads for an agent just now. A copy of the game has the agent think, showing them all.

use serde_json::{Value as Json, json};

use super::State;
use crate::base::lock;
use crate::editor::desk::Desk;
use crate::methods::inputs::Source;
use crate::{Edit, Frame, Host, Result, Value, Values, Whom};

pub fn readings(desk: &Desk, state: &State, agent: u64) -> Result<Json> {
    let taken =
        desk.with_host(move |host| Some((host.resolved(agent)?, host.snapshot(), host.project().clone())))?;
    let Some((resolved, snapshot, project)) = taken else { return Ok(json!({})) };
    let inputs = resolved.mould.inputs.iter().filter(|(name, input)| {
        let needs_more = !input.params.is_empty() || name.starts_with("point.");
        !(input.is_private || needs_more || matches!(input.source, Source::Truth(_)))
    });
    let names: Vec<_> = inputs.map(|(name, _)| name.as_str()).collect();
    let shows = names.iter().enumerate().map(|(nth, name)| (format!("input_{nth}"), Value::from(*name)));

    let mut spare = lock(&state.copy);
    let copy =
        match spare.take().filter(|copy| std::sync::Arc::ptr_eq(&copy.project().library, &project.library)) {
            Some(copy) => spare.insert(copy),
            None => spare.insert(Host::new(&project, 0)?),
        };
    copy.roll_back(&snapshot)?;
    copy.pick(Some(agent));
    let values = Values::from([("observe.shows".into(), Value::Table(shows.collect()))]);
    copy.edit(&Edit::Set { of: Whom::Agent(agent), values })?;
    copy.edit(&Edit::Think { agent })?;
    copy.tick(&Frame::new(0.0))?;
    let shown = copy.inspect(agent)?.shown;
    Ok(names
        .iter()
        .enumerate()
        .map(|(nth, name)| (*name, json!(shown.get(&format!("input_{nth}")))))
        .collect())
}
