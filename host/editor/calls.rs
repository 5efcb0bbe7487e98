//! Every call that the page can make. Each runs on a worker thread.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::breakpoints::Breakpoint;
use super::desk::{Desk, not_launched};
use super::history::Entry;
use super::{errand, past, view};
use crate::base::lock;
use crate::games::Setup;
use crate::{Error, Protocol, Result, Value, Verdict};

pub fn answer(desk: &Desk, call: &str, args: Json) -> Result<Json> {
    match call {
        _ if Protocol::requests().any(|it| it == call) && args.get(call).is_some() => {
            request(desk, call.into(), args[call].clone().into())
        }
        "project" => Ok(view::project(desk)),
        "view" => Ok(view::view(desk, &parse(args)?)),
        "profile" => profile(desk, parse(args)?),
        "pin" => past::pin(desk, parse(args)?),
        "mend" => past::mend(desk, &parse(args)?),
        "what_if" => past::what_if(desk),
        "errand" => Ok(errand::ask(desk, parse(args)?)),
        "recall" => past::recall(desk),
        _ if call.starts_with("evaluate.") => super::evaluate::answer(desk, call, args),
        _ if call.starts_with("methods.") => super::methods::answer(desk, call, args),
        _ => carry_out(desk, parse(serde_json::json!({ call: args }))?).map(|()| Json::Null),
    }
}

pub fn parse<T: DeserializeOwned>(args: Json) -> Result<T> {
    serde_path_to_error::deserialize(args).map_err(|error| Error::refused(error.to_string()))
}

/// Any of the pipe's requests is a call of that name, with the pipe's line as its arguments.
fn request(desk: &Desk, name: String, argument: Value) -> Result<Json> {
    let edit = (name == "edit").then(|| argument.clone());
    let protocol = desk.protocol.clone();
    let (answer, time) =
        desk.with_host(move |host| (lock(&protocol).request(host, &name, &argument), host.time()))?;
    let answer = answer?;
    lock(&desk.history).log(edit.map(|edit| Entry::host(time, "edit", "edit", edit)));
    Ok(serde_json::json!(answer))
}

#[derive(Deserialize)]
struct Profiling {
    on: bool,
    afresh: bool,
}

fn profile(desk: &Desk, Profiling { on, afresh }: Profiling) -> Result<Json> {
    desk.with_host(move |host| {
        if afresh || on != host.profile().is_some() {
            host.set_profiling(on);
        }
        serde_json::json!(host.profile())
    })
}

/// A call that has nothing to answer.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    Watch { agent: Option<u64> },
    Control { paused: Option<bool>, speed: Option<f64>, step: Option<bool> },
    Finish {},
    Restart(serde_json::Map<String, Json>),
    PlayFrom { at_s: f64 },
    Breakpoints { list: Vec<Breakpoint> },
    Rule { number: u64, verdict: Verdict<Json> },
}

fn carry_out(desk: &Desk, order: Order) -> Result<()> {
    match order {
        Order::Watch { agent } => *lock(&desk.watched) = agent,
        Order::Control { .. } | Order::Finish {} | Order::Restart(_) if !desk.launches => {
            return Err(not_launched());
        }
        Order::Control { paused, speed, step } => {
            desk.control(step.filter(|&step| step).or(paused), speed);
            lock(&desk.pace).steps += u32::from(step == Some(true));
        }
        Order::Finish {} => desk.hurry(),
        Order::Restart(given) => {
            let mut setup = serde_json::json!(Setup::new(""));
            for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
                setup[key] = value;
            }
            desk.restart(parse::<Setup>(setup)?)?;
        }
        Order::PlayFrom { at_s } => past::play_from(desk, at_s)?,
        Order::Breakpoints { list } => desk.breakpoints.set(list),
        Order::Rule { number, verdict } => desk.breakpoints.rule(number, verdict)?,
    }
    Ok(())
}
