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

/// How long it has to tidy up, once its input has ended.
const GRACE: Duration = Duration::from_secs(5);

/// By id, who is waiting for an answer. There is nobody once its output has ended.
type Waiting = Mutex<Option<HashMap<u64, Sender<String>>>>;

#[derive(Debug)]
pub struct Server {
    child: Mutex<Child>,
    /// A thread writes them, so that a server which has stopped reading holds nobody up for good.
    requests: Option<Sender<String>>,
    waiting: Arc<Waiting>,
    last_id: AtomicU64,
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
        let told = waiting.clone();
        std::thread::spawn(move || hand_out(output, &told));
        Ok(Self { child: child.into(), requests: Some(requests), waiting, last_id: 0.into(), errors })
    }

    /// The line that answers it. A server that takes too long is ended, since it may be stuck on that run.
    pub fn ask(
        &self,
        mut request: serde_json::Value,
        patience: Duration,
    ) -> Result<String, RecvTimeoutError> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let (tell, answer) = channel();
        lock(&self.waiting).as_mut().ok_or(RecvTimeoutError::Disconnected)?.insert(id, tell);
        request["id"] = id.into();
        // If it has closed its input, it is about to end or will be ended.
        drop(self.requests.as_ref().map(|requests| requests.send(format!("{request}\n"))));
        answer.recv_timeout(patience).inspect_err(|_| {
            *lock(&self.waiting) = None;
            drop(lock(&self.child).kill());
        })
    }

    pub fn has_ended(&self) -> bool {
        lock(&self.waiting).is_none()
    }
}

/// Engines log between their answers.
fn hand_out(output: impl Read, waiting: &Waiting) {
    #[derive(Deserialize)]
    struct Addressed {
        id: u64,
    }
    for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        let line = encoding_rs::UTF_8.decode(&line).0.trim().to_owned();
        let is_answer = line.starts_with('{') && (line.contains("\"metrics\"") || line.contains("\"error\""));
        if is_answer
            && let Ok(Addressed { id }) = serde_json::from_str(&line)
            && let Some(asker) = lock(waiting).as_mut().and_then(|waiting| waiting.remove(&id))
        {
            drop(asker.send(line));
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
