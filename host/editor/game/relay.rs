//! How a launched game's `hotwit pipe` hands its lines to the editor, in place of answering them itself.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Protocol;
use crate::editor::server::new_token;

/// It holds a port on loopback, and a token.
const VARIABLE: &str = "HOTWIT_RELAY";
const GREETING_BYTES: u64 = 1024;
const GREETING_WITHIN: Duration = Duration::from_secs(2);
const LOOK_AGAIN: Duration = Duration::from_millis(5);

/// How a game has asked for its host to be set up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Relay {
    /// As for [`Host::new`](crate::Host::new).
    pub seed: u64,
    /// As for [`Host::trace_all`](crate::Host::trace_all).
    pub trace: bool,
    /// As for [`Host::set_threads`](crate::Host::set_threads).
    pub threads: usize,
    /// As for [`Host::keep_ticks`](crate::Host::keep_ticks).
    pub rollback: usize,
}

impl Relay {
    /// If the editor has launched this process's game, hands it standard input and output until they end. Otherwise it
    /// gives false at once, as it does for any but the game's first pipe.
    pub fn hand_over(&self) -> io::Result<bool> {
        let given = std::env::var(VARIABLE).unwrap_or_default();
        let Some((Ok(port), token)) = given.split_once(' ').map(|(port, token)| (port.parse(), token)) else {
            return Ok(false);
        };
        let Ok(mut editor) = TcpStream::connect(SocketAddr::from((Ipv4Addr::LOCALHOST, port))) else {
            return Ok(false);
        };
        editor.set_nodelay(true)?;
        let greeting = format!("{}\n", serde_json::json!((token, self)));
        if editor.write_all(greeting.as_bytes()).and_then(|()| editor.read_exact(&mut [0])).is_err() {
            return Ok(false);
        }
        let mut onward = editor.try_clone()?;
        std::thread::spawn(move || {
            let _ = pass_on(io::stdin().lock(), &mut onward);
            onward.shutdown(Shutdown::Write)
        });
        // The editor ends a game by hanging up.
        let _ = pass_on(BufReader::new(editor), io::stdout().lock());
        Ok(true)
    }
}

/// `io::copy` would splice on Linux, which keeps the game from reading its pipe while more is waited for.
fn pass_on(mut from: impl BufRead, mut to: impl Write) -> io::Result<()> {
    while let bytes @ [_, ..] = from.fill_buf()? {
        let length = bytes.len();
        to.write_all(bytes).and_then(|()| to.flush())?;
        from.consume(length);
    }
    Ok(())
}

pub enum Heard {
    Greeting(Relay, TcpStream),
    Line(Vec<u8>),
}

/// The editor's end. It takes one pipe, for as long as it lives.
pub struct Switchboard {
    pub heard: Receiver<Heard>,
    _alive: Arc<()>,
}

impl Switchboard {
    pub fn open(game: &mut std::process::Command) -> io::Result<Self> {
        let (listener, token) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, new_token()?);
        listener.set_nonblocking(true)?;
        game.env(VARIABLE, format!("{} {token}", listener.local_addr()?.port()));
        let ((tell, heard), alive) = (sync_channel(1), Arc::new(()));
        let is_wanted = Arc::downgrade(&alive);
        std::thread::Builder::new()
            .name("hotwit relay".into())
            .spawn(move || listen(listener, &token, &is_wanted, &tell))?;
        Ok(Self { heard, _alive: alive })
    }
}

fn listen(listener: TcpListener, token: &str, is_wanted: &Weak<()>, tell: &SyncSender<Heard>) -> Option<()> {
    let (relay, mut pipe) = loop {
        is_wanted.upgrade()?;
        match listener.accept().ok().and_then(|(stream, _)| greet(stream, token)) {
            Some(greeted) => break greeted,
            None => std::thread::sleep(LOOK_AGAIN),
        }
    };
    drop(listener);
    tell.send(Heard::Greeting(relay, pipe.get_ref().try_clone().ok()?)).ok()?;
    loop {
        tell.send(Heard::Line(Protocol::read_line(&mut pipe).ok()??)).ok()?;
    }
}

fn greet(stream: TcpStream, token: &str) -> Option<(Relay, BufReader<TcpStream>)> {
    stream
        .set_nonblocking(false)
        .and(stream.set_nodelay(true))
        .and(stream.set_read_timeout(Some(GREETING_WITHIN)))
        .ok()?;
    let (mut pipe, mut line) = (BufReader::new(stream), String::new());
    pipe.by_ref().take(GREETING_BYTES).read_line(&mut line).ok()?;
    let (given, relay): (String, Relay) = serde_json::from_str(&line).ok()?;
    constant_time_eq::constant_time_eq(given.as_bytes(), token.as_bytes()).then_some(())?;
    pipe.get_ref().set_read_timeout(None).and(pipe.get_mut().write_all(b"\n")).ok()?;
    Some((relay, pipe))
}
