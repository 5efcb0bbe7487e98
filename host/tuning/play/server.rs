//! A long-lived command that is sent many requests for runs, and answers them in any order.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use wait_timeout::ChildExt;

use crate::base::lock;
use crate::files;

/// How long it has to tidy up, once its input has ended.
const GRACE: Duration = Duration::from_secs(5);

/// By id, who is waiting for an answer. There is nobody once its output has ended.
type Waiting = Mutex<Option<HashMap<u64, Sender<Result<String, Silence>>>>>;

/// Why a request has no answer.
#[derive(Debug)]
pub enum Silence {
    TooLong,
    Ended,
    /// This line is meant as an answer, and says to nobody whose.
    Garbled(String),
}

#[derive(Debug)]
pub struct Server {
    child: Mutex<Child>,
    /// A thread writes them, so that a server which has stopped reading holds nobody up for good.
    requests: Option<Sender<String>>,
    waiting: Arc<Waiting>,
    last_id: AtomicU64,
    /// The last that it has printed which was no answer.
    last_line: Arc<Mutex<String>>,
    /// What it has printed to its standard error.
    pub errors: File,
}

impl Server {
    pub fn start(mut command: std::process::Command) -> io::Result<Self> {
        let errors = tempfile::tempfile()?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("they are piped");
        let (requests, to_write) = channel::<String>();
        std::thread::spawn(move || to_write.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        let waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let last_line = Arc::<Mutex<String>>::default();
        let shared = (waiting.clone(), last_line.clone());
        std::thread::spawn(move || hand_out(output, &shared.0, &shared.1));
        Ok(Self {
            child: child.into(),
            requests: Some(requests),
            waiting,
            last_id: 0.into(),
            last_line,
            errors,
        })
    }

    /// The line that answers it. A server that takes too long is ended, since it may be stuck on that run.
    pub fn ask(&self, mut request: serde_json::Value, patience: Duration) -> Result<String, Silence> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let (tell, answer) = channel();
        lock(&self.waiting).as_mut().ok_or(Silence::Ended)?.insert(id, tell);
        request["id"] = id.into();
        // If it has closed its input, it is about to end or will be ended.
        drop(self.requests.as_ref().map(|requests| requests.send(files::in_ascii(format!("{request}\n")))));
        answer.recv_timeout(patience).map_err(|cause| {
            *lock(&self.waiting) = None;
            drop(lock(&self.child).kill());
            if cause == RecvTimeoutError::Timeout { Silence::TooLong } else { Silence::Ended }
        })?
    }

    pub fn last_line(&self) -> String {
        lock(&self.last_line).clone()
    }

    pub fn has_ended(&self) -> bool {
        lock(&self.waiting).is_none()
    }
}

/// Engines log between their answers.
fn hand_out(output: impl Read, waiting: &Waiting, last_line: &Mutex<String>) {
    #[derive(Deserialize)]
    struct Addressed {
        id: u64,
    }
    for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        let line = encoding_rs::UTF_8.decode(&line).0.trim().to_owned();
        let mut waiting = lock(waiting);
        let Some(waiting) = waiting.as_mut() else { return };
        let has_metrics = line.contains("\"metrics\"");
        match serde_json::from_str(&line) {
            Ok(Addressed { id }) if has_metrics || line.contains("\"error\"") => {
                drop(waiting.remove(&id).map(|asker| asker.send(Ok(line))));
            }
            _ if has_metrics => {
                for (_, asker) in waiting.drain() {
                    drop(asker.send(Err(Silence::Garbled(line.clone()))));
                }
            }
            _ => *lock(last_line) = line,
        }
    }
    *lock(waiting) = None;
}

impl Drop for Server {
    fn drop(&mut self) {
        self.requests = None;
        let mut child = lock(&self.child);
        if !matches!(child.wait_timeout(GRACE), Ok(Some(_))) {
            drop(child.kill().and_then(|()| child.wait()));
        }
    }
}
