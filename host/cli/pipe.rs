//! `hotwit pipe`: exactly one line out for each line in.

use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::Result;
use hotwit::editor::Relay;
use hotwit::{Host, Protocol};

use crate::console::Console;

#[derive(clap::Args)]
pub struct Args {
    /// The same seed and frames give the same replies
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Put every agent's decisions and reasons in each reply
    #[arg(long)]
    trace: bool,
    /// How many threads share the agents' turns; replies do not depend on it
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// Store the frames as a run, however the game ends, for `hotwit replay`
    #[arg(long)]
    record: bool,
    /// How many updates, events and other changes a recording keeps; past that, its older half is dropped
    #[arg(long, value_name = "N", default_value_t = Protocol::RECORD_LIMIT)]
    record_limit: usize,
    /// Keep this many ticks in memory, for {"rewind": TICK}
    #[arg(long, value_name = "TICKS", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    rollback: Option<u16>,
    /// After each tick, rewind this many, run them again and compare; it finds scripts that hide state
    #[arg(long, value_name = "TICKS", num_args = 0..=1, require_equals = true, default_missing_value = "2")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    self_check: Option<u16>,
    /// Serve the editor for this game; its address goes to standard error
    #[arg(long)]
    editor: bool,
    /// The editor's port [default: any that is free]
    #[arg(long, value_name = "N", requires = "editor")]
    port: Option<u16>,
}

pub fn pipe(console: &Console, args: &Args) -> Result<()> {
    let mut relay = Relay::default();
    (relay.seed, relay.trace) = (args.seed, args.trace);
    (relay.threads, relay.rollback) = (args.threads, args.rollback.unwrap_or(0).into());
    if relay.hand_over()? {
        return Ok(());
    }
    let mut host = Host::new(&console.project()?, args.seed)?;
    host.set_threads(args.threads)?;
    host.trace_all(args.trace);
    host.self_check(args.self_check.unwrap_or(0).into());
    host.watch_files()?;
    host.keep_ticks(args.rollback.unwrap_or(0).into());
    let mut protocol = Protocol::new(args.record_limit);
    if args.record {
        protocol.record(&mut host);
    }
    if args.editor {
        console.note(format_args!("the editor is at {}", host.serve_editor(args.port.unwrap_or(0))?));
    }
    let game = Arc::new(Mutex::new(Game { host, protocol }));
    if args.editor {
        attend_while_idle(Arc::downgrade(&game));
    }
    store_when_told_to_stop(game.clone())?;
    let answered = answer_lines(&game);
    // It is kept locked, so that a signal does not cut this short.
    let game = lock(&game);
    if let Some(id) = game.store()? {
        console.note(format_args!("stored as {id}"));
    }
    answered
}

struct Game {
    host: Host,
    protocol: Protocol,
}

impl Game {
    fn store(&self) -> hotwit::Result<Option<String>> {
        self.protocol.store_recording(&self.host)
    }
}

fn lock(game: &Mutex<Game>) -> MutexGuard<'_, Game> {
    game.lock().unwrap_or_else(PoisonError::into_inner)
}

fn answer_lines(game: &Mutex<Game>) -> Result<()> {
    let (mut input, mut output) = (std::io::stdin().lock(), std::io::stdout().lock());
    while let Some(line) = Protocol::read_line(&mut input)? {
        let answer = {
            let Game { host, protocol } = &mut *lock(game);
            protocol.line_for(host, &line)
        };
        writeln!(output, "{answer}")?;
        output.flush()?;
    }
    Ok(())
}

/// On Ctrl-C and on SIGTERM or, in Windows, the closing of the console.
fn store_when_told_to_stop(game: Arc<Mutex<Game>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let entered = runtime.enter();
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    drop(entered);
    std::thread::spawn(move || {
        // As a shell reports a process that the signal has ended.
        let status = runtime.block_on(async {
            tokio::select! {
                _ = interrupt.recv() => 130,
                _ = terminate.recv() => 143,
            }
        });
        let game = lock(&game);
        let said = game
            .store()
            .map_or_else(|error| Some(error.to_string()), |id| id.map(|id| format!("stored as {id}")));
        if let Some(said) = said {
            let _ = writeln!(std::io::stderr(), "{said}");
        }
        std::process::exit(status)
    });
    Ok(())
}

/// A game that has paused sends no frames, and the editor must still answer.
fn attend_while_idle(game: Weak<Mutex<Game>>) {
    std::thread::spawn(move || {
        while let Some(game) = game.upgrade() {
            game.try_lock().iter_mut().for_each(|game| game.host.attend_editor());
            std::thread::sleep(std::time::Duration::from_millis(30));
        }
    });
}
