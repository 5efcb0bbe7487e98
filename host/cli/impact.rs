//! `hotwit replay --all`

use anyhow::{Result, bail};
use hotwit::record::{Aspect, Group, Impact, Inquiry, Run};
use hotwit::{Project, Values};
use serde_json::json;

use crate::console::{Console, Told, counted, for_shell, short};
use crate::replay::changed;

/// The rest are smaller.
const GROUPS_TOLD: usize = 20;
const CHANGES_TOLD: usize = 3;
/// The steps of the progress bar.
const PER_CENT: u64 = 100;

/// What still passes.
#[derive(clap::Args)]
pub struct Leave {
    /// With --all, exit with 0 if at most this per cent of the decisions differ [default: 0]
    #[arg(long, value_name = "PERCENT", requires = "all", value_parser = per_cent)]
    allow: Option<f64>,
    /// With --all, do not fail for the runs that cannot be replayed even as they were; they are still named
    #[arg(long, requires = "all")]
    skip_unreplayable: bool,
}

fn per_cent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a number from 0 to 100")
}

/// With no run given, it is all of them.
pub fn impact(
    console: &Console,
    project: &Project,
    given: &[String],
    values: &Values,
    leave: &Leave,
) -> Result<()> {
    let stored = Run::list(project)?;
    let mut ids = given.iter().map(|it| Run::id_of(project, it)).collect::<Result<Vec<_>, _>>()?;
    if let Some(lost) = ids.iter().find(|id| !stored.contains(id)) {
        return Err(hotwit::Error::unknown("run", lost, &stored).into());
    }
    ids = stored.into_iter().filter(|id| ids.is_empty() || ids.contains(id)).collect();
    if ids.is_empty() {
        bail!(
            "there are no stored runs in .hotwit/runs/ to compare; `hotwit run` and `hotwit pipe --record` store one"
        );
    }

    let mut inquiry = Inquiry::new(project, values)?;
    let progress = console.progress("replaying", PER_CENT);
    for (nth, id) in ids.iter().enumerate() {
        inquiry.add(id, &mut |share| {
            progress.set_position(((nth as f64 + share) / ids.len() as f64 * PER_CENT as f64) as u64);
            true
        });
    }
    drop(progress);

    let impact = inquiry.impact();
    let commands: Vec<_> = impact.groups.iter().map(|group| command(console, group, values)).collect();
    let fault = fault(impact, leave);
    let told = report(console, impact, commands, fault.as_deref());
    // A reader that has had enough, as with `| head`, must not make it pass.
    if fault.is_some() { Err(Told.into()) } else { told }
}

fn report(console: &Console, impact: &Impact, commands: Vec<String>, fault: Option<&str>) -> Result<()> {
    tell(console, impact, &commands)?;
    if let Some(fault) = fault {
        console.say(format_args!("\nFAILED: {fault}"))?;
    }
    let mut answer = json!(impact);
    answer["share"] = json!(impact.share());
    answer["passed"] = json!(fault.is_none());
    for (nth, command) in commands.into_iter().enumerate() {
        answer["groups"][nth]["command"] = json!(command);
    }
    console.answer(answer)
}

fn fault(impact: &Impact, leave: &Leave) -> Option<String> {
    let allowed = leave.allow.unwrap_or(0.0);
    if !impact.errors.is_empty() {
        Some("a script fails now that did not.".into())
    } else if impact.unreplayed.iter().any(|it| it.is_due_to_the_edit) {
        Some("today's files refuse what happened in a run.".into())
    } else if impact.decisions == 0 {
        Some("no decision was compared.".into())
    } else if impact.differing as f64 * 100.0 > allowed * impact.decisions as f64 {
        Some(format!("more than {allowed}% of the decisions differ. --allow PERCENT sets that."))
    } else if !impact.unreplayed.is_empty() && !leave.skip_unreplayable {
        Some(
            "not every run was compared. Delete or record again those above, or add --skip-unreplayable."
                .into(),
        )
    } else {
        None
    }
}

fn tell(console: &Console, impact: &Impact, commands: &[String]) -> Result<()> {
    let Impact { decisions, differing, groups, runs, unreplayed, errors, .. } = impact;
    let changed_runs = runs.iter().filter(|run| run.differing > 0).count();
    let (all, runs_told) = (counted(*decisions, "decision"), counted(runs.len() as u64, "run"));
    console.say(match differing {
        0 => format!("0 of {all} differ, in {runs_told}."),
        _ => format!(
            "{differing} of {all} differ ({}%), in {changed_runs} of {runs_told}.",
            short(100.0 * impact.share())
        ),
    })?;
    for (group, command) in groups.iter().zip(commands).take(GROUPS_TOLD) {
        tell_group(console, group, command)?;
    }
    if let Some(rest) = groups.get(GROUPS_TOLD..).filter(|rest| !rest.is_empty()) {
        let decisions: u64 = rest.iter().map(|group| group.decisions).sum();
        console.say(format_args!(
            "\n{decisions:>6}  in {}, which --json lists",
            counted(rest.len() as u64, "more group")
        ))?;
    }

    let cut = runs.iter().filter(|run| run.frames_dropped > 0);
    let cut = cut.map(|it| [it.run.clone(), format!("its first {} frames were dropped", it.frames_dropped)]);
    let lost = unreplayed.iter().map(|it| [it.run.clone(), it.cause.replace(char::is_control, " ")]);
    let failed = errors.iter().map(|error| [error.to_string(), String::new()]);
    for (title, rows) in [
        ("Too long to keep whole", cut.collect::<Vec<_>>()),
        ("Not compared", lost.collect()),
        ("Scripts that fail now", failed.collect()),
    ] {
        if !rows.is_empty() {
            console.say(format_args!("\n{title}:"))?;
            console.table(rows)?;
        }
    }
    Ok(())
}

fn tell_group(console: &Console, group: &Group, command: &str) -> Result<()> {
    let Group { mind, differs_in, was, now, decisions, runs, moment, .. } = group;
    let contrast = match differs_in {
        Aspect::Target => format!("was {was}, is now {now} on another target"),
        Aspect::Operates => format!("was {was}, is still {now}"),
        _ => format!("was {was}, is now {now}"),
    };
    let because = moment.because.as_deref().unwrap_or_default();
    let line = format!("{decisions:>6}  {mind}: {contrast}, because {because}");
    console.say(format_args!("\n{}", line.replace(char::is_control, " ")))?;

    let fork = &moment.fork;
    let [files, mut changes] = changed(fork);
    // Those that name either Plan are the likeliest to be the cause.
    changes.sort_by_key(|line| !line.split(['.', ':']).any(|key| key == was || key == now));
    changes = if changes.is_empty() { files } else { changes };
    let more = changes.len().checked_sub(CHANGES_TOLD).filter(|&more| more > 0);
    changes.truncate(CHANGES_TOLD);
    changes.extend(more.map(|more| format!("and {more} more")));
    if !changes.is_empty() {
        console.say(format_args!("        changed: {}", changes.join("; ")))?;
    }
    console.say(format_args!(
        "        in {}, such as at {} s: {command}",
        counted(runs.len() as u64, "run"),
        fork.t
    ))
}

/// The command that shows a group's moment, from the same folder.
fn command(console: &Console, Group { runs, moment, .. }: &Group, values: &Values) -> String {
    let agent = moment.fork.agent.unwrap_or_default();
    let mut words = vec![runs[0].clone(), format!("--frame={}", moment.frame), format!("--agent={agent}")];
    words.extend(values.iter().map(|(path, value)| format!("--set={path}={}", json!(value))));
    words.extend(console.project_options());
    format!("hotwit replay {}", words.iter().map(for_shell).collect::<Vec<_>>().join(" "))
}
