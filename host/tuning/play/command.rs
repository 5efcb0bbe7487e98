//! Plays a run by the commands that the game's file names.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use wait_timeout::ChildExt;

use super::program::program;
use super::server::{Server, Silence};
use super::{Playable, Player};
use crate::base::lock;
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
/// How often a request is sent again to a server that has ended without answering it.
const RESTARTS: usize = 2;

/// A game that is launched once for each run, unless it has a server for the unattended ones.
///
/// It reads one line of JSON, `{"mind", "presets", "values", "seed", "watched", "goal"}`, and prints one, `{"metrics": {...}}`.
#[derive(Clone, Debug)]
pub struct Command {
    launch: Launch,
    root: PathBuf,
    mind: String,
    goal: String,
    presets: Vec<String>,
    /// It lasts from the first run that needs it until this and its clones have gone.
    server: Arc<Mutex<Option<Arc<Server>>>>,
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
        let (presets, server) = <_>::default();
        Some(Self { launch, root, mind: mind.into(), goal: Goal::DEFAULT.into(), presets, server })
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
        input.write_all(files::in_ascii(format!("{request}\n")).as_bytes())?;
        input.rewind()?;
        let mut command = program(&self.root, &self.launch.command, request["watched"] == true);
        command.stdin(input);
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

    fn request(&self, values: &Values, seed: u64, watched: bool) -> serde_json::Value {
        let goal = watched.then_some(&self.goal);
        json!({ "mind": self.mind, "presets": self.presets, "values": values, "seed": seed, "watched": watched, "goal": goal })
    }

    fn too_slow(&self) -> String {
        format!("was stopped after {} s; `play.timeout_s` allows more", self.launch.timeout_s)
    }

    /// Plays an unattended run on the server that these words start.
    fn ask(&self, words: &[String], values: &Values, seed: u64) -> Result<Answer> {
        #[derive(Deserialize)]
        struct Refusal {
            error: String,
        }
        let failed =
            |cause: String| Error::refused(format!("`{}`, with seed {seed}, {cause}", words.join(" ")));
        let mut last_words = String::new();
        for _ in 0..=RESTARTS {
            let server = self.server(words).map_err(|cause| failed(cannot_run(words, &cause)))?;
            let answer =
                server.ask(self.request(values, seed, false), Duration::from_secs_f64(self.launch.timeout_s));
            let errors = || quoted(&read_end(&server.errors).unwrap_or_default());
            match answer {
                Ok(line) => {
                    return match serde_json::from_str(&line) {
                        Ok(Refusal { error }) => Err(format!("failed{}", quoted(&error))),
                        Err(_) => parse(&line),
                    }
                    .map_err(failed);
                }
                Err(Silence::Garbled(line)) => {
                    let expected =
                        r#"one line of JSON like {"id": 7, "metrics": {...}}, with finite numbers"#;
                    return Err(failed(format!("gave a bad answer; expected {expected}{}", quoted(&line))));
                }
                Err(Silence::TooLong) => {
                    let hints = "Start-up and queueing count, so `at_once` must be no more than it plays together. \
                                 Each answer has to be flushed. Its last words:";
                    let words = quoted(&server.last_line()) + &errors();
                    return Err(failed(format!("{}. {hints}{words}", self.too_slow())));
                }
                Err(Silence::Ended) => last_words = errors(),
            }
        }
        Err(failed(format!("ended without answering{last_words}")))
    }

    fn server(&self, words: &[String]) -> std::io::Result<Arc<Server>> {
        let mut held = lock(&self.server);
        match &*held {
            Some(server) if !server.has_ended() => Ok(server.clone()),
            _ => Ok(held.insert(Arc::new(Server::start(program(&self.root, words, false))?)).clone()),
        }
    }

    fn launch(&self, values: &Values, seed: u64, watched: bool) -> Result<Answer> {
        let line = self.line();
        let failed = |cause: String| Error::refused(format!("`{line}`, with seed {seed}, {cause}"));
        let ran = self.run(&self.request(values, seed, watched), watched);
        let (ending, output, errors) =
            ran.map_err(|cause| failed(cannot_run(&self.launch.command, &cause)))?;
        match ending {
            None => Err(failed(self.too_slow())),
            Some(status) if !status.success() => {
                Err(failed(format!("ended with {status}{}", quoted(&errors))))
            }
            Some(_) => match answer_in(&output) {
                Some(answer) => parse(answer).map_err(failed),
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

fn cannot_run(words: &[String], cause: &std::io::Error) -> String {
    let is_joined = words.len() == 1 && words[0].contains(' ');
    let hint =
        if is_joined { "; there is no shell, so give each word of it as a text of its own" } else { "" };
    format!("cannot be run: {cause}{hint}")
}

fn parse(answer: &str) -> Result<Answer, String> {
    files::parse_json("", answer).map_err(|it| format!("gave a bad answer: {}", it.message))
}

fn quoted(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(QUOTED_LINES)..].iter().map(|line| format!("\n  {line:.300}")).collect()
}

/// Passes on all that a watched game prints but its answer. It goes to standard error, since standard output may be JSON.
fn show_and_keep(printed: impl Read, mut kept: std::fs::File) -> std::io::Result<()> {
    for line in BufReader::new(printed).split(b'\n') {
        let line = [&line?[..], b"\n"].concat();
        kept.write_all(&line)?;
        // A console on Windows takes only UTF-8.
        let line = String::from_utf8_lossy(&line);
        if answer_in(&line).is_none() {
            std::io::stderr().write_all(line.as_bytes())?;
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
        let served = self.launch.server.iter().flat_map(|server| &server.command);
        json!(self.launch.command.iter().chain(served).map(|word| (word, stamp(word))).collect::<Vec<_>>())
            .into()
    }

    fn can_change_unseen(&self) -> bool {
        true
    }

    fn check_luck(&self, values: &Values, seed: u64) -> Result<()> {
        let Some(server) = &self.launch.server else { return Ok(()) };
        let [first, second] = [(); 2].map(|()| self.launch(values, seed, false));
        if first.ok().zip(second.ok()).is_some_and(|(first, second)| first.metrics == second.metrics) {
            return Err(Error::refused(format!(
                "`{}` plays seed {seed} differently each time, and `{}` does not, so one run leaks into the next; \
                 begin each with `{{\"reset\": SEED}}`, and a new world and random numbers of the game's own",
                server.command.join(" "),
                self.line()
            )));
        }
        Ok(())
    }

    fn at_once(&self) -> Option<usize> {
        self.launch.server.as_ref()?.at_once
    }

    fn player(&self, _: &Project, presets: &[String]) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(Self { presets: presets.to_vec(), ..self.clone() }))
    }
}

impl Player for Command {
    fn play(&mut self, values: &Values, seed: u64) -> Result<Metrics> {
        let answer = match &self.launch.server {
            Some(server) => self.ask(&server.command, values, seed),
            None => self.launch(values, seed, false),
        };
        Ok(answer?.metrics)
    }
}
