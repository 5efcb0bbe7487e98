//! `hotwit rate` and `hotwit prefer`

use anyhow::Result;
use hotwit::Project;
use hotwit::record::Run;
use hotwit::tuning::{Goal, Part, Remark};
use serde_json::json;

use crate::console::Console;
use crate::tune::{Wishes, open_goal, retune};
use crate::values::time_s;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("wishes").multiple(true), group = clap::ArgGroup::new("part").requires("score"))]
pub struct Args {
    /// A stored run's id, or `last` for the newest
    run: String,
    /// From 1 (worst) to 5 (best); halves are fine
    #[arg(allow_negative_numbers = true, required_unless_present_any = ["undo", "wishes"])]
    score: Option<f64>,
    #[command(flatten)]
    wishes: Wishes,
    /// Score only the stretch from this game time, in seconds or as M:SS
    #[arg(long, value_name = "TIME", value_parser = time_s, requires = "to", group = "part")]
    from: Option<f64>,
    /// And up to this
    #[arg(long, value_name = "TIME", value_parser = time_s, requires = "from")]
    to: Option<f64>,
    /// Score only the decision that was being carried out at this time
    #[arg(long, value_name = "TIME", value_parser = time_s, group = "part")]
    at: Option<f64>,
    /// Whose stretch or decision it is [default: everyone's stretch; the first agent's decision]
    #[arg(long, value_name = "ID", requires = "part")]
    agent: Option<u64>,
    /// Words to keep with the score
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Take back all that has been said of the run
    #[arg(long, conflicts_with_all = ["score", "wishes", "note"])]
    undo: bool,
    /// What the score is for [default: the goal that the run was played for, or else `default`]
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
}

#[derive(clap::Args)]
pub struct Prefer {
    /// A stored run's id, `last` for the newest, or `previous` for the one before
    better: String,
    /// Likewise
    worse: String,
    /// They are as good as each other
    #[arg(long)]
    tie: bool,
    /// What the answer is for [default: the goal that a run was played for, or else `default`]
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
}

fn load(project: &Project, given: &str) -> Result<(String, Run)> {
    let id = Run::id_of(project, given)?;
    Ok((id.clone(), Run::load(project, &id)?))
}

fn goal_of(
    console: &Console,
    project: &Project,
    (id, run): &(String, Run),
    name: Option<&String>,
) -> Result<Goal> {
    let (mind, name) = Goal::subject_of(id, run, name.map(String::as_str))?;
    open_goal(console, project, mind, name)
}

pub fn rate(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let stored = load(&project, &args.run)?;
    let (mut goal, (id, run)) = (goal_of(console, &project, &stored, args.goal.as_ref())?, &stored);
    if args.undo {
        goal.withdraw_run(id)?;
        return retune(console, &goal, &format!("{id} no longer has a score"), json!({ "run": id }));
    }

    let (mut remark, agent, old) = (Remark::default(), args.agent, goal.stars(id));
    let stretch = args.from.zip(args.to).map(|(from_s, to_s)| Part::Stretch { from_s, to_s, agent });
    remark.score = args.score;
    remark.part = stretch.or(args.at.map(|at_s| Part::Decision { at_s, agent }));
    remark.note = args.note.clone();
    remark.more = args.wishes.more.clone();
    remark.less = args.wishes.less.clone();
    goal.remark(id, run, &remark)?;
    let deed = match (args.score, remark.part) {
        (Some(stars), Some(part)) => format!("{} gets {stars} of 5", describe(run, part)?),
        (Some(stars), None) => format!(
            "{id} gets {stars} of 5{}",
            old.map_or(String::new(), |old| format!(", in place of {old}"))
        ),
        (None, _) => "Noted".into(),
    };
    retune(console, &goal, &deed, json!({ "run": id }))
}

/// So that the designer can see that it is the part that they meant.
fn describe(run: &Run, part: Part) -> Result<String> {
    let (agent, span_s) = part.span_s(run)?;
    let shares = run.course.stretch(span_s.clone(), agent)?;
    let plans: Vec<_> = shares.keys().filter_map(|name| name.strip_prefix("plan:")).collect();
    Ok(format!("The stretch from {:.1} s to {:.1} s ({})", span_s.start, span_s.end, plans.join(", ")))
}

pub fn prefer(console: &Console, args: &Prefer) -> Result<()> {
    let project = console.project()?;
    let (better, worse) = (load(&project, &args.better)?, load(&project, &args.worse)?);
    let name = args.goal.as_ref().or(better.1.goal.as_ref()).or(worse.1.goal.as_ref());
    let mut goal = goal_of(console, &project, &better, name)?;
    goal.prefer((&better.0, &better.1), (&worse.0, &worse.1), args.tie)?;
    let deed = format!("{} is {} {}", better.0, if args.tie { "as good as" } else { "better than" }, worse.0);
    retune(console, &goal, &deed, json!({ "better": better.0, "worse": worse.0 }))
}
