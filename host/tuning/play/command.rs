//! Plays a run by launching the command that the game's file names.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use wait_timeout::ChildExt;

use super::{Playable, Player};
use crate::methods::game::Launch;
use crate::methods::settings::tunable_values;
use crate::runtime::record::{Metrics, Run};
use crate::tuning::{Goal, Trial};
use crate::{Error, Project, Result, Value, Values, files};

/// Only so much of the end of a command's output is read.
const OUTPUT_BYTES: u64 = 1 << 20;
/// And so many of its last lines are quoted when it fails.
const QUOTED_LINES: usize = 10;
const LAST_WORDS: Duration = Duration::from_secs(2);

/// A game that is launched once for each run.
///
/// It reads one line of JSON, `{"mind", "presets", "values", "seed", "watched", "goal"}`, and prints one, `{"metrics": {...}}`.
#[derive(Clone, Debug)]
pub struct Command {
    launch: Launch,
    root: PathBuf,
    mind: String,
    goal: String,
    presets: Vec<String>,
}

#[derive(Deserialize)]
struct Answer {
    metrics: Metrics,
    /// If the game has stored the run itself.
    run: Option<String>,
}

impl Command {
    /// The command that a goal's game has under `play`, if any. A mod, and a project with mods, has none: only the
    /// game's own project may name a command.
    pub fn of(goal: &Goal) -> Option<Self> {
        let command = Self::of_mind(&goal.project, &goal.mind)?;
        Some(Self { goal: goal.name.clone(), presets: goal.presets().to_vec(), ..command })
    }

    pub(crate) fn of_mind(project: &Project, mind: &str) -> Option<Self> {
        if project.is_a_mod() || project.mods().next().is_some() {
            return None;
        }
        let game = project.library.minds.get(mind)?.tree.text_at("observe.game")?;
        let (launch, root) =
            (project.library.games.get(game)?.as_ref()?.play.clone()?, project.root()?.into());
        Some(Self { launch, root, mind: mind.into(), goal: Goal::DEFAULT.into(), presets: Vec::new() })
    }

    /// Those that it has printed.
    #[cfg(feature = "editor")]
    pub(crate) fn metrics_in(output: &std::fs::File) -> Option<Metrics> {
        Some(files::parse_json::<Answer>("", answer_in(&read_end(output).ok()?)?).ok()?.metrics)
    }

    /// As it would be typed.
    pub(crate) fn line(&self) -> String {
        self.launch.command.join(" ")
    }

    /// The process, with this request waiting on its input.
    pub(crate) fn process(&self, request: &serde_json::Value) -> std::io::Result<std::process::Command> {
        let mut input = tempfile::tempfile()?;
        input.write_all(format!("{request}\n").as_bytes())?;
        input.rewind()?;
        let (program, args) = (&self.launch.command[0], &self.launch.command[1..]);
        // Systems differ in which folder a relative path to the program starts from.
        let program = if program.contains(['/', '\\']) { self.root.join(program) } else { program.into() };
        let mut command = std::process::Command::new(program);
        command.args(args).current_dir(&self.root).stdin(input);
        Ok(command)
    }

    /// Plays a trial for a designer to watch, for as long as that takes. Gives the run, which has yet to be stored.
    pub fn show(&self, goal: &Goal, trial: &Trial) -> Result<Run> {
        let Answer { metrics, run } = self.launch(&trial.values, trial.seed, true)?;
        let mut run = match run {
            Some(id) => Run::load(&goal.project, &id)?,
            None => {
                let mut run = Run::of(&self.mind, metrics);
                run.weights =
                    tunable_values(goal.project.settings(&self.mind, &self.presets, &trial.values)?);
                run
            }
        };
        run.goal = Some(goal.name.clone());
        Ok(run)
    }

    fn launch(&self, values: &Values, seed: u64, watched: bool) -> Result<Answer> {
        let line = self.line();
        let failed = |cause: String| Error::refused(format!("`{line}`, with seed {seed}, {cause}"));
        let request = json!({ "mind": self.mind, "presets": self.presets, "values": values, "seed": seed, "watched": watched, "goal": watched.then_some(&self.goal) });
        let (ending, output, errors) =
            self.run(&request, watched).map_err(|cause| failed(format!("cannot be run: {cause}")))?;
        let quoted = |text: &str| {
            let lines: Vec<_> = text.lines().collect();
            lines[lines.len().saturating_sub(QUOTED_LINES)..]
                .iter()
                .map(|line| format!("\n  {line:.300}"))
                .collect::<String>()
        };
        match ending {
            None => Err(failed(format!(
                "was stopped after {} s; `play.timeout_s` allows more",
                self.launch.timeout_s
            ))),
            Some(status) if !status.success() => {
                Err(failed(format!("ended with {status}{}", quoted(&errors))))
            }
            Some(_) => match answer_in(&output) {
                Some(answer) => files::parse_json("", answer)
                    .map_err(|it| failed(format!("gave a bad answer: {}", it.message))),
                None => {
                    Err(failed(format!("printed no line like {{\"metrics\": {{...}}}}{}", quoted(&output))))
                }
            },
        }
    }

    /// Files take the place of pipes, which would block a command that prints much or leaves a child running.
    fn run(
        &self,
        request: &serde_json::Value,
        watched: bool,
    ) -> std::io::Result<(Option<std::process::ExitStatus>, String, String)> {
        let output = tempfile::tempfile()?;
        let errors = tempfile::tempfile()?;
        let mut command = self.process(request)?;
        command.stdout(if watched { Stdio::piped() } else { output.try_clone()?.into() });
        let mut child =
            command.stderr(if watched { Stdio::inherit() } else { errors.try_clone()?.into() }).spawn()?;
        let (tell, told) = std::sync::mpsc::channel();
        if let Some(printed) = child.stdout.take() {
            let kept = output.try_clone()?;
            std::thread::spawn(move || tell.send(show_and_keep(printed, kept)));
        } else {
            drop(tell);
        }
        let patience = Duration::from_secs_f64(self.launch.timeout_s);
        let ending = if watched { Some(child.wait()?) } else { child.wait_timeout(patience)? };
        if ending.is_none() {
            child.kill()?;
            child.wait()?;
        }
        // A child that it has left running may hold its output open.
        told.recv_timeout(LAST_WORDS).unwrap_or(Ok(()))?;
        Ok((ending, read_end(&output)?, read_end(&errors)?))
    }
}

/// Passes on all that a watched game prints but its answer. It goes to standard error, since standard output may be JSON.
fn show_and_keep(printed: impl Read, mut kept: std::fs::File) -> std::io::Result<()> {
    for line in BufReader::new(printed).split(b'\n') {
        let line = [&line?[..], b"\n"].concat();
        kept.write_all(&line)?;
        if answer_in(&String::from_utf8_lossy(&line)).is_none() {
            std::io::stderr().write_all(&line)?;
        }
    }
    Ok(())
}

/// Engines log before and after it.
fn answer_in(output: &str) -> Option<&str> {
    output.lines().map(str::trim).rfind(|line| line.starts_with('{') && line.contains("\"metrics\""))
}

fn read_end(mut file: &std::fs::File) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(OUTPUT_BYTES)))?;
    file.take(OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl Playable for Command {
    /// A new build of any file that the command names starts the search again.
    fn setup(&self) -> Value {
        let stamp = |word: &String| {
            let file = self.root.join(word).metadata().ok().filter(std::fs::Metadata::is_file)?;
            Some(format!("{} {:?}", file.len(), file.modified().ok()?))
        };
        json!(self.launch.command.iter().map(|word| (word, stamp(word))).collect::<Vec<_>>()).into()
    }

    fn can_change_unseen(&self) -> bool {
        true
    }

    fn player(&self, _: &Project, presets: &[String]) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(Self { presets: presets.to_vec(), ..self.clone() }))
    }
}

impl Player for Command {
    fn play(&mut self, values: &Values, seed: u64) -> Result<Metrics> {
        Ok(self.launch(values, seed, false)?.metrics)
    }
}
