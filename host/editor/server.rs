//! Serves the page and its one socket, on loopback, to whoever has the token.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::calls;
use super::desk::Desk;
use crate::{Error, Result, limits};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/host/editor/page");

const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'";
/// Room for a file's old text and its new, both escaped.
const MESSAGE_BYTES: usize = 4 * limits::FILE_BYTES as usize;
/// A page with this many calls under way is not read until one has been answered.
const CALLS_AT_ONCE: usize = 16;
/// Loading and rewriting files recurse as deeply as they nest.
const WORKER_STACK_BYTES: usize = 64 << 20;

struct Door {
    desk: Arc<Desk>,
    token: String,
    /// What a `Host` header may say.
    hosts: [String; 2],
}

/// It stops when it is dropped.
pub struct Server {
    pub address: String,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub fn start(desk: Arc<Desk>, port: u16) -> Result<Self> {
        Self::listen(desk, port).map_err(|cause| {
            Error::refused(match cause.kind() {
                ErrorKind::AddrInUse => {
                    format!("port {port} is busy, perhaps with another editor; pick another, or 0 for any")
                }
                _ => format!("cannot serve the editor on port {port}: {cause}"),
            })
        })
    }

    fn listen(desk: Arc<Desk>, port: u16) -> std::io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let (port, token) = (listener.local_addr()?.port(), new_token()?);
        // After the `#`, so that it is in no request for the page and in no `Referer`.
        let address = format!("http://127.0.0.1:{port}/#token={token}");
        let door = Arc::new(Door {
            desk,
            token,
            hosts: ["127.0.0.1", "localhost"].map(|host| format!("{host}:{port}")),
        });
        let routes = Router::new().route("/socket", get(socket)).fallback(get(asset));
        let routes = routes.layer(middleware::from_fn_with_state(door.clone(), guard)).with_state(door);

        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(WORKER_STACK_BYTES)
            .build()?;
        let listener = {
            let _within = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("hotwit editor".into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    _ = axum::serve(listener, routes) => {}
                    _ = stopped => {}
                }
            });
            runtime.shutdown_background();
        })?;
        Ok(Self { address, running: Some((stop, thread)) })
    }
}

pub fn new_token() -> std::io::Result<String> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|cause| std::io::Error::other(cause.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(secret)))
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // So that the port is free again when this returns.
            let _ = thread.join();
        }
    }
}

/// Another site's page can reach loopback too, by name or through a name that it points there.
async fn guard(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let is_ours =
        |value: &HeaderValue, scheme: &str| door.hosts.iter().any(|host| *value == format!("{scheme}{host}"));
    let (host, origin) = (request.headers().get(header::HOST), request.headers().get(header::ORIGIN));
    if !(host.is_some_and(|host| is_ours(host, "")) && origin.is_none_or(|origin| is_ours(origin, "http://")))
    {
        return (StatusCode::FORBIDDEN, "Open the address that hotwit printed.").into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, next.run(request).await).into_response()
}

async fn asset(uri: Uri) -> Response {
    let path =
        Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    let bytes = match std::env::var_os("HOTWIT_PAGE").filter(|_| cfg!(debug_assertions)) {
        // For working on the page without building again.
        Some(folder) if !path.contains("..") && !path.contains(':') => {
            std::fs::read(std::path::Path::new(&folder).join(path)).ok()
        }
        _ => PAGE.get_file(path).map(|file| file.contents().to_vec()),
    };
    bytes.map_or(StatusCode::NOT_FOUND.into_response(), |bytes| {
        ([(header::CONTENT_TYPE, kind)], bytes).into_response()
    })
}

async fn socket(
    State(door): State<Arc<Door>>,
    Query(query): Query<BTreeMap<String, String>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let token = query.get("token").map_or("", String::as_str);
    if !constant_time_eq::constant_time_eq(token.as_bytes(), door.token.as_bytes()) {
        return (StatusCode::UNAUTHORIZED, "Open the address that hotwit printed, with its token.")
            .into_response();
    }
    upgrade.max_message_size(MESSAGE_BYTES).on_upgrade(async move |socket| {
        let desk = &door.desk;
        desk.pages.fetch_add(1, Relaxed);
        desk.breakpoints.attend(true);
        converse(desk, socket).await;
        desk.pages.fetch_sub(1, Relaxed);
        if desk.breakpoints.attend(false) {
            desk.control(Some(true), None);
        }
    })
}

/// Ends when the page has gone.
async fn converse(desk: &Arc<Desk>, mut socket: WebSocket) -> Option<()> {
    let mut under_way = JoinSet::new();
    loop {
        tokio::select! {
            message = socket.recv(), if under_way.len() < CALLS_AT_ONCE => {
                if let Message::Text(text) = message?.ok()? {
                    let desk = desk.clone();
                    under_way.spawn_blocking(move || answer(&desk, &text).to_string());
                }
            }
            Some(answer) = under_way.join_next() => socket.send(Message::text(answer.ok()?)).await.ok()?,
        }
    }
}

fn answer(desk: &Desk, text: &str) -> Json {
    #[derive(Deserialize)]
    struct Call {
        id: u64,
        call: String,
        args: Json,
    }
    let (id, outcome) = match serde_json::from_str::<Call>(text) {
        Ok(Call { id, call, args }) => (Some(id), calls::answer(desk, &call, args)),
        Err(error) => (None, Err(Error::refused(error.to_string()))),
    };
    let (key, value) =
        outcome.map_or_else(|error| ("errors", json!(error.into_problems())), |result| ("result", result));
    Json::from_iter([("id", json!(id)), (key, value)])
}
