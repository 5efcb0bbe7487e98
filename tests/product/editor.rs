//! The editor's server, as a real game serves it. `tests/browser/` tests the page.

mod drafts;
mod past;

use std::io::{BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use hotwit::{Frame, Host};
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::fixture::*;

/// A cat after a mouse, on a thread of its own. It plays the frames that it is sent, and attends the editor meanwhile.
struct Game {
    host: String,
    token: String,
    frames: Sender<Frame>,
    started: Receiver<Vec<String>>,
}

impl Game {
    fn new() -> Self {
        Self::of(Host::new(&cat_project(), 1).unwrap())
    }

    fn of(mut host: Host) -> Self {
        let address = host.serve_editor(0).unwrap();
        let (name, token) = address.strip_prefix("http://").unwrap().split_once("/#token=").unwrap();
        let ((frames, to_play), (tell, started)) = (channel(), channel());
        std::thread::spawn(move || {
            loop {
                match to_play.try_recv() {
                    Ok(frame) => drop(tell.send(
                        host.tick(&frame).unwrap().start.iter().map(|it| it.name.to_string()).collect(),
                    )),
                    Err(TryRecvError::Empty) => host.attend_editor(),
                    Err(TryRecvError::Disconnected) => return,
                }
                std::thread::yield_now();
            }
        });
        Self { host: name.into(), token: token.into(), frames, started }
    }

    fn connect(&self, token: &str, origin: &str) -> Option<Page> {
        let mut request = format!("ws://{}/socket?token={token}", self.host).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        tungstenite::client(request, TcpStream::connect(&self.host).unwrap())
            .ok()
            .map(|(socket, _)| Page(socket))
    }

    fn page(&self) -> Page {
        self.connect(&self.token, &format!("http://{}", self.host)).unwrap()
    }

    fn get(&self, path: &str, host: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn play(&self, frame: Frame) -> Vec<String> {
        self.frames.send(frame).unwrap();
        self.started.recv().unwrap()
    }
}

struct Page(WebSocket<TcpStream>);

impl Page {
    fn call(&mut self, call: &str, args: Value) -> Value {
        self.0.send(Message::text(json!({ "id": 1, "call": call, "args": args }).to_string())).unwrap();
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    fn view_once(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        (0..30_000).map(|_| self.call("view", json!({}))["result"].take()).find(holds).unwrap()
    }

    /// An edit is made on the game's thread, so by its answer that has seen every call before it.
    fn settle(&mut self) {
        for _ in 0..2 {
            self.call("edit", json!({ "edit": { "unlearn": { "agent": 999 } } }));
        }
    }
}

/// `hotwit edit` on a folder of its own, paused after its first frame.
struct Editor {
    folder: TempDir,
    mind: String,
    process: Child,
    page: Page,
}

impl Editor {
    fn of_a_sample(mind: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        assert!(hotwit(folder.path(), &["new", "."]).status.success());
        Self::new(folder, mind)
    }

    fn new(folder: TempDir, mind: &str) -> Self {
        let mut launch = command(folder.path(), &["edit", mind, "--no-open", "--json"]);
        let mut process =
            launch.env("HOTWIT", env!("CARGO_BIN_EXE_hotwit")).stdout(Stdio::piped()).spawn().unwrap();
        let said = serde_json::Deserializer::from_reader(BufReader::new(process.stdout.take().unwrap()));
        let address = said.into_iter::<Value>().next().unwrap().unwrap()["address"].take();
        let (host, token) = address.as_str().unwrap()["http://".len()..].split_once("/#token=").unwrap();
        let socket = tungstenite::client(
            format!("ws://{host}/socket?token={token}"),
            TcpStream::connect(host).unwrap(),
        );
        let mut editor = Self { folder, mind: mind.into(), process, page: Page(socket.unwrap().0) };
        editor.ask("control", json!({ "paused": true }));
        editor.restart(json!({}));
        editor
    }

    #[track_caller]
    fn ask(&mut self, call: &str, args: Value) -> Value {
        let mut answer = self.page.call(call, args);
        assert!(answer["errors"].is_null(), "{call}: {answer}");
        answer["result"].take()
    }

    fn restart(&mut self, mut setup: Value) {
        let epoch = self.ask("view", json!({}))["epoch"].take();
        setup["game"] = json!(self.mind);
        self.ask("restart", setup);
        self.page.view_once(|view| view["epoch"] != epoch && view["time"] != 0.0);
    }

    /// Plays until about this time, and gives the view there.
    fn play_until(&mut self, time_s: f64) -> Value {
        loop {
            let view = self.ask("view", json!({}));
            if view["time"].as_f64() >= Some(time_s - 1e-6) {
                return view;
            }
            self.ask("control", json!({ "step": true }));
            self.page.view_once(|later| later["time"] != view["time"]);
        }
    }

    /// A call about its mind, as agent 1 has it.
    fn try_methods(&mut self, call: &str, mut args: Value) -> Value {
        (args["mind"], args["agent"]) = (json!(self.mind), json!(1));
        self.page.call(&format!("methods.{call}"), args)
    }

    #[track_caller]
    fn methods(&mut self, call: &str, args: Value) -> Value {
        let mut answer = self.try_methods(call, args);
        assert!(answer["errors"].is_null(), "{call}: {answer}");
        answer["result"].take()
    }

    #[track_caller]
    fn change(&mut self, values: Value) -> Value {
        self.methods("change", json!({ "values": values }))
    }

    #[track_caller]
    fn save(&mut self) -> Value {
        self.methods("save", json!({}))["saved"].take()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(file)).unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn yard() -> Frame {
    Frame::new(DT).with(cat()).with(mouse(2, 3.0))
}

#[test]
fn only_its_own_page_with_the_token_gets_in() {
    let game = Game::new();
    assert!(game.host.starts_with("127.0.0.1:"));
    let page = game.get("/", &game.host);
    assert!(
        page.starts_with("HTTP/1.1 200")
            && page.contains("default-src 'self'")
            && !page.contains(&game.token)
    );
    assert!(game.get("/", "other.example").starts_with("HTTP/1.1 403"));
    assert!(game.get("/../../../examples/yard/games/yard.lua", &game.host).starts_with("HTTP/1.1 404"));
    assert!(game.connect("", &format!("http://{}", game.host)).is_none());
    assert!(game.connect(&game.token, "http://other.example").is_none());
    assert_eq!(game.page().call("project", json!({}))["result"]["minds"]["cat"]["kind"], "utility");
}

#[test]
fn a_busy_port_is_said_to_be_and_a_dropped_host_frees_it() {
    let (mut first, mut second) =
        (Host::new(&cat_project(), 1).unwrap(), Host::new(&cat_project(), 1).unwrap());
    let port = first.serve_editor(0).unwrap().split([':', '/']).nth(4).unwrap().parse().unwrap();
    assert!(second.serve_editor(port).unwrap_err().to_string().contains("is busy"));
    drop(first);
    second.serve_editor(port).unwrap();
}

#[test]
fn the_page_goes_back_to_the_world_and_the_reasons_as_they_were() {
    let game = Game::new();
    let mut page = game.page();
    page.call("watch", json!({ "agent": CAT }));
    page.settle();
    game.play(yard());
    game.play(Frame::new(DT).with(mouse(2, 15.0)));
    let now = page.view_once(|view| view["time"] == 0.2);
    let then =
        page.call("view", json!({ "at": 0.1, "edition": now["edition"], "since": now["next"] }))["result"]
            .take();
    let seen =
        |view: &Value| (view["entities"][1]["x"].clone(), view["watched"]["candidates"][0]["score"].clone());
    assert_eq!([seen(&then), seen(&now)], [(json!(3.0), json!(0.9)), (json!(15.0), json!(0.5))]);
    assert!(
        now["log"].as_array().unwrap().iter().any(|entry| entry["name"] == "hunt")
            && then["log"] == json!([])
    );
}

#[test]
fn a_breakpoint_holds_the_game_until_the_page_rules_or_leaves() {
    let game = Game::new();
    let mut page = game.page();
    page.call("breakpoints", json!({ "list": [{ "stage": "act", "name": "chase", "agent": null }] }));
    page.settle();
    game.frames.send(yard()).unwrap();
    let held = page.view_once(|view| !view["held"].is_null())["held"].take();
    let rule = |verdict| json!({ "number": held["number"], "verdict": { "replace": verdict } });
    assert!(page.call("rule", rule(json!({ "nmae": "rest" })))["errors"].is_array());
    page.call("rule", rule(json!({ "agent": CAT, "name": "rest", "target": null })));
    assert_eq!(game.started.recv().unwrap(), ["purr"]);

    game.frames.send(Frame::new(DT).with(hotwit::Entity::new(5).kind("cat").mind("cat"))).unwrap();
    page.view_once(|view| !view["held"].is_null());
    drop(page);
    assert_eq!(game.started.recv().unwrap(), ["go"]);
}

#[test]
fn a_save_is_read_at_a_breakpoint_and_the_think_is_taken_again() {
    let folder = cat_folder();
    let game = Game::of(Host::new(&hotwit::Project::open(&folder).unwrap(), 1).unwrap());
    let mut page = game.page();
    page.call("breakpoints", json!({ "list": [{ "stage": "act", "name": "*", "agent": null }] }));
    page.settle();
    game.frames.send(yard()).unwrap();
    page.view_once(|view| view["held"]["proposal"]["name"] == "chase");

    let plan = std::fs::read_to_string(folder.path().join(PLAN)).unwrap();
    std::fs::write(folder.path().join(PLAN), plan.replacen("weight = 1,", "weight = 0,", 1)).unwrap();
    let view = page.view_once(|view| view["held"]["proposal"]["name"] == "rest");
    assert_eq!(view["time"], 0.0);
    page.call("rule", json!({ "number": view["held"]["number"], "verdict": "allow" }));
    assert_eq!(game.started.recv().unwrap(), ["purr"]);
}

#[test]
fn breakpoints_that_allow_change_nothing_and_the_games_hook_hears_each_thing_once() {
    struct Listener(Sender<String>);
    impl hotwit::Hook for Listener {
        fn operate(&mut self, operate: &hotwit::Operate) -> hotwit::Verdict<hotwit::Operate> {
            self.0.send(format!("asked {}", operate.agent)).unwrap();
            let mut other = operate.clone();
            (other.name, other.args) = ("purr".into(), <_>::default());
            hotwit::Verdict::Replace(other)
        }

        fn watch(&mut self, record: &hotwit::Record) {
            self.0.send(json!(record).to_string()).unwrap();
        }
    }
    let [plain, stopped] = [0, 2].map(|stops| {
        let (mut host, (tell, heard)) = (Host::new(&cat_project(), 1).unwrap(), channel());
        host.add_hook(Listener(tell));
        let game = Game::of(host);
        let mut page = game.page();
        let name = if stops > 0 { "purr" } else { "go" };
        page.call("breakpoints", json!({ "list": [{ "stage": "operate", "name": name, "agent": null }] }));
        page.settle();
        game.frames.send(yard().with(hotwit::Entity::new(5).kind("cat").mind("cat"))).unwrap();
        for _ in 0..stops {
            let number = page.view_once(|view| !view["held"].is_null())["held"]["number"].take();
            page.call("rule", json!({ "number": number, "verdict": "allow" }));
        }
        (game.started.recv().unwrap(), heard.try_iter().collect::<Vec<_>>())
    });
    assert_eq!(plain, stopped);
    assert_eq!(plain.0, ["purr", "purr"]);
    assert_eq!(plain.1.iter().filter(|it| it.starts_with("asked")).count(), 2);
}

#[test]
fn a_page_that_stops_reading_does_not_hold_the_game() {
    let game = Game::new();
    game.play((2..1500).map(|id| mouse(id, 50.0)).fold(yard(), Frame::with));
    let mut stuck = game.page();
    for _ in 0..100 {
        stuck.0.send(Message::text(r#"{"id": 1, "call": "view", "args": {}}"#)).unwrap();
    }
    (0..50).for_each(|_| drop(game.play(Frame::new(DT))));
    assert_eq!(game.page().view_once(|view| view["time"] == 5.1)["total"], 1499);
}

#[test]
fn the_page_can_make_any_of_the_pipes_requests() {
    let game = Game::new();
    let mut page = game.page();
    page.call("keep_ticks", json!({ "keep_ticks": 3 }));
    game.play(yard());
    game.play(Frame::new(DT));
    assert_eq!(page.call("rewind", json!({ "rewind": 1 }))["result"]["operates"][0]["name"], "go");
    assert_eq!(page.call("inspect", json!({ "inspect": 9 }))["errors"][0]["kind"], "no_such_agent");
}

#[test]
fn breakpoints_outlast_the_page() {
    let game = Game::new();
    let list = json!([{ "stage": "act", "name": "chase", "agent": null }]);
    game.page().call("breakpoints", json!({ "list": list }));
    assert_eq!(game.page().call("view", json!({}))["result"]["breakpoints"], list);
}

#[test]
fn a_run_whose_weights_change_on_the_way_is_stored_with_none() {
    let weight = |value: f64| hotwit::Values::from([("plan.plans.hunt.weight".into(), value.into())]);
    for later in [None, Some(0.5), Some(1.5)] {
        let mut host = Host::new(&cat_project(), 1).unwrap();
        host.begin_trial("cat", None, &weight(0.5)).unwrap();
        host.tick(&yard()).unwrap();
        if let Some(later) = later {
            host.edit(&hotwit::Edit::Tune { mind: "cat".into(), values: weight(later) }).unwrap();
        }
        let played = host.end_run(<_>::default()).unwrap().weights.get("plan.plans.hunt.weight").copied();
        assert_eq!(played, Some(0.5).filter(|_| later != Some(1.5)));
    }
}
