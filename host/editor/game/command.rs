//! The game that a `play` command starts. It waits for each reply, so the editor sets its pace by when it answers.

use std::fs::File;
use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::relay::{Heard, Switchboard};
use super::{Again, Game, Step};
use crate::base::is_due;
use crate::editor::history::TAPE;
use crate::games::Setup;
use crate::runtime::record::Frames;
use crate::tuning::Command;
use crate::{Error, Host, Protocol, Result, Value};

const BRIEFLY: Duration = Duration::from_millis(10);
/// For a line from a game that is catching up.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_REMEMBERED_BYTES: usize = 256 << 20;

/// A line from the game, and what came of it.
#[derive(Clone)]
struct Exchange {
    digest: u64,
    answer: Arc<str>,
    /// The host's time after it, if it was a frame.
    ticked_to_s: Option<f64>,
    protocol: Protocol,
}

pub struct Launched {
    command: Command,
    setup: Setup,
    child: Child,
    output: File,
    switchboard: Switchboard,
    pipe: Option<TcpStream>,
    protocol: Protocol,
    /// All of them, until they take too much memory.
    exchanges: Vec<Exchange>,
    bytes: usize,
    /// A frame that a breakpoint holds.
    held: Option<Vec<u8>>,
}

impl Launched {
    pub fn new(command: Command, setup: &Setup) -> Result<Self> {
        if (setup.scene.as_str(), setup.seconds, setup.agents) != ("default", None, None) {
            return Err(Error::refused(
                "a scene, a length and a number of agents can be chosen only for a sample game",
            ));
        }
        let start = || -> io::Result<_> {
            let (mut process, output) = (command.process(&request(setup))?, tempfile::tempfile()?);
            let switchboard = Switchboard::open(&mut process)?;
            Ok((process.stdout(output.try_clone()?).spawn()?, output, switchboard))
        };
        let (child, output, switchboard) = start()
            .map_err(|cause| Error::refused(format!("`{}` cannot be run: {cause}", command.line())))?;
        let (pipe, protocol, exchanges, bytes) = <_>::default();
        Ok(Self {
            command,
            setup: setup.clone(),
            child,
            output,
            switchboard,
            pipe,
            protocol,
            exchanges,
            bytes,
            held: None,
        })
    }

    fn send(&mut self, exchange: Exchange) {
        if let Some(pipe) = &mut self.pipe {
            // A game that has gone is noticed when its lines end.
            let _ = pipe.write_all(exchange.answer.as_bytes());
        }
        self.bytes += size_of::<Exchange>() + exchange.answer.len();
        match self.bytes {
            ..=MOST_REMEMBERED_BYTES => self.exchanges.push(exchange),
            _ => self.exchanges = Vec::new(),
        }
    }

    fn answer(&mut self, host: &mut Host, line: &[u8]) -> Step {
        let before = host.reply().tick;
        let answer = self.protocol.line_for(host, line) + "\n";
        let has_ticked = host.reply().tick != before && host.reply().time == host.time();
        let (ticked_to_s, protocol) = (has_ticked.then(|| host.time()), self.protocol.clone());
        self.send(Exchange { digest: xxh3_64(line), answer: answer.into(), ticked_to_s, protocol });
        if has_ticked { Step::Ticked } else { Step::Idle }
    }

    fn look_for_its_end(&mut self, host: &mut Host) -> Result<Step> {
        let failed = |cause: String| Error::refused(format!("`{}` {cause}", self.command.line()));
        let Some(status) = self.child.try_wait().map_err(|cause| failed(cause.to_string()))? else {
            return Ok(Step::Idle);
        };
        if !status.success() {
            return Err(failed(format!("ended with {status}; what it said is in the terminal")));
        }
        if self.pipe.is_none() {
            return Err(failed(
                "ended without starting `hotwit pipe`. A game that has hotwit built in serves the editor itself".into(),
            ));
        }
        // It may have ended its run already.
        let _ = host.end_run(Command::metrics_in(&self.output).unwrap_or_default());
        Ok(Step::Over)
    }

    /// Gives the game the answers that it had before, for as long as it sends the same lines.
    fn catch_up(&mut self, exchanges: Vec<Exchange>) -> Result<()> {
        let mut time_s = 0.0;
        for exchange in exchanges {
            let mut heard = self.switchboard.heard.recv_timeout(PATIENCE);
            if let Ok(Heard::Greeting(_, pipe)) = heard {
                self.pipe = Some(pipe);
                heard = self.switchboard.heard.recv_timeout(PATIENCE);
            }
            if !matches!(heard, Ok(Heard::Line(line)) if xxh3_64(&line) == exchange.digest) {
                return Err(Error::refused(format!(
                    "`{}` does not repeat itself: with the same seed and replies, it sent something else after {time_s} s",
                    self.command.line()
                )));
            }
            time_s = exchange.ticked_to_s.unwrap_or(time_s);
            self.protocol = exchange.protocol.clone();
            self.send(exchange);
        }
        Ok(())
    }
}

fn request(Setup { game, presets, values, seed, .. }: &Setup) -> serde_json::Value {
    json!({ "mind": game, "presets": presets, "values": values, "seed": seed, "watched": true, "goal": null })
}

impl Drop for Launched {
    fn drop(&mut self) {
        // In this order, so that it does not live to complain of its pipe.
        let _ = self.child.kill().and_then(|()| self.child.wait());
        let _ = self.pipe.as_ref().map(|pipe| pipe.shutdown(Shutdown::Both));
    }
}

impl Game for Launched {
    fn begin(&mut self, host: &mut Host) -> Result<()> {
        host.begin_run(&self.setup.game, None)
    }

    fn step(&mut self, host: &mut Host) -> Result<Step> {
        let held = self.held.take().map(Heard::Line);
        match held.map_or_else(|| self.switchboard.heard.recv_timeout(BRIEFLY), Ok) {
            Ok(Heard::Line(line)) if Protocol::is_held(host, &line) => {
                self.held = Some(line);
                Ok(Step::Idle)
            }
            Ok(Heard::Line(line)) => Ok(self.answer(host, &line)),
            Ok(Heard::Greeting(relay, pipe)) => {
                self.pipe = Some(pipe);
                host.reseed(relay.seed);
                host.drop_tape();
                host.trace_all(relay.trace);
                host.keep_ticks(relay.rollback);
                host.set_threads(relay.threads).map(|()| Step::Idle)
            }
            Err(RecvTimeoutError::Timeout) if self.pipe.is_some() => Ok(Step::Idle),
            Err(_) => {
                let _ = self.pipe.as_ref().map(|pipe| pipe.shutdown(Shutdown::Write));
                self.look_for_its_end(host)
            }
        }
    }

    fn is_held(&self) -> bool {
        self.held.is_some()
    }

    fn frames(&self) -> Frames {
        TAPE
    }

    fn setup(&self) -> Value {
        request(&self.setup).into()
    }

    fn again(&self) -> Result<Again> {
        if self.bytes > MOST_REMEMBERED_BYTES {
            return Err(Error::refused("this run is too long to be played again"));
        }
        let (command, setup, mut exchanges) =
            (self.command.clone(), self.setup.clone(), self.exchanges.clone());
        Ok(Box::new(move |playback| {
            let time_s = playback.host().time();
            let last =
                exchanges.iter().rposition(|it| it.ticked_to_s.is_some_and(|at_s| is_due(at_s, time_s)));
            exchanges.truncate(last.map_or(0, |last| last + 1));
            let mut game = Self::new(command, &setup)?;
            game.catch_up(exchanges)?;
            Ok(Box::new(game))
        }))
    }
}
