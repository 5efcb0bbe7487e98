//! What every command shares: which project it works on, and how it speaks.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use hotwit::{Problem, Project, Protocol, Reply};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::json;

#[derive(clap::Args)]
pub struct Console {
    /// The project's folder, or a pack [default: this one if it has methods/ or manifest/, or else the built-in project]
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Lay a mod's folder over the project; may be repeated, and later ones win
    #[arg(long = "mod", global = true, value_name = "DIR")]
    pub mods: Vec<PathBuf>,
    /// Print one JSON value on standard output
    #[arg(long, global = true)]
    pub json: bool,
}

/// A failure that the command has already told of.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
pub struct Told;

impl Console {
    /// The project's own folder, unless the built-in project is in use.
    pub fn root(&self) -> Option<&Path> {
        let is_one = || Path::new("methods").is_dir() || Path::new("manifest").is_dir();
        self.root.as_deref().or_else(|| is_one().then_some(Path::new(".")))
    }

    /// The options that another command would need, to work on the same project.
    pub fn project_options(&self) -> impl Iterator<Item = String> {
        let root = self.root.iter().map(|root| format!("--root={}", root.display()));
        root.chain(self.mods.iter().map(|folder| format!("--mod={}", folder.display())))
    }

    /// Opens the project, and passes its warnings on.
    pub fn project(&self) -> Result<Project> {
        let project = match self.root() {
            Some(root) => Project::open(root)?,
            None => Project::stock_in(".")?,
        };
        let project = self.mods.iter().try_fold(project, |project, folder| project.with_mod(folder))?;
        if self.root().is_none() {
            let here = std::env::current_dir()?;
            if let Some(outer) = here.ancestors().find(|folder| folder.join("methods").is_dir()) {
                self.note(format_args!(
                    "warning: this is the built-in project; for yours, add --root {}",
                    outer.display()
                ));
            }
        }
        project.warnings().iter().for_each(|warning| self.note(format_args!("warning: {warning}")));
        Ok(project)
    }

    /// Brings what lua-language-server reads up to date, if the project is set up for that. The command has done its
    /// own work by now, so this is no reason to fail.
    pub fn refresh_types(&self, project: &Project) {
        if self.mods.is_empty()
            && self.root().is_some_and(|root| root.join(".luarc.json").is_file())
            && let Err(error) = project.write_types()
        {
            self.note(format_args!("warning: the editor's types are stale: {error}"));
        }
    }

    /// A line for people. With `--json` it is left out.
    pub fn say(&self, line: impl Display) -> Result<()> {
        if !self.json {
            writeln!(std::io::stdout(), "{line}")?;
        }
        Ok(())
    }

    /// Indented columns for people.
    pub fn table<const N: usize>(&self, rows: impl IntoIterator<Item = [String; N]>) -> Result<()> {
        let rows: Vec<_> = rows.into_iter().collect();
        let widths: [usize; N] = std::array::from_fn(|at| {
            rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0).min(60)
        });
        rows.iter().try_for_each(|row| {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}"));
            self.say(cells.collect::<String>().trim_end())
        })
    }

    /// The command's result for programs. Without `--json` it is left out.
    pub fn answer(&self, value: impl Serialize) -> Result<()> {
        if self.json {
            writeln!(std::io::stdout(), "{}", Protocol::in_ascii(serde_json::to_string(&value)?))?;
        }
        Ok(())
    }

    /// A line on standard error, where there is nobody to tell if it cannot be written.
    pub fn note(&self, line: impl Display) {
        let _ = writeln!(std::io::stderr(), "{line}");
    }

    /// Passes on what a reply says of reloads and failed scripts.
    pub fn note_reply(&self, reply: &Reply) {
        if !reply.reloaded.is_empty() {
            self.note(format_args!("reloaded {}", reply.reloaded.join(", ")));
        }
        reply.errors.iter().chain(&reply.warnings).for_each(|problem| self.note(problem));
    }

    /// A bar on standard error, if that is a terminal.
    pub fn progress(&self, doing: &'static str, steps: u64) -> ProgressBar {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
        ProgressBar::new(steps)
            .with_style(style)
            .with_message(doing)
            .with_finish(indicatif::ProgressFinish::AndClear)
    }

    pub fn fail(&self, error: anyhow::Error) -> ExitCode {
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
            // Whoever was reading has had enough, as with `| head`.
            return ExitCode::SUCCESS;
        }
        if !error.is::<Told>() {
            let problems = problems(error);
            problems.iter().for_each(|problem| self.note(problem));
            let _ = self.answer(json!({ "errors": problems }));
        }
        ExitCode::FAILURE
    }
}

fn problems(error: anyhow::Error) -> Vec<Problem> {
    match error.downcast::<hotwit::Error>() {
        Ok(error) => error.into_problems(),
        Err(other) => vec![Problem::new(format!("{other:#}"))],
    }
}

/// A number to about three figures, without trailing zeros.
pub fn short(number: f64) -> String {
    let decimals =
        if number == 0.0 { 0.0 } else { (2.0 - libm::log10(number.abs()).floor()).clamp(0.0, 4.0) };
    let scale = libm::pow(10.0, decimals);
    ((number * scale).round() / scale + 0.0).to_string()
}

/// A word as it can be pasted into a command, which on Windows is one for PowerShell.
pub fn for_shell(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let (plain, quote) = if cfg!(windows) { (r"-_=./:\", "''") } else { ("-_=./:", r"'\''") };
    match word.chars().all(|letter| letter.is_alphanumeric() || plain.contains(letter)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', quote)),
    }
}

/// Such as "1 run" and "2 runs".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
