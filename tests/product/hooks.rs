//! Watching, refusing and replacing Acts and Operates, in Rust and in Lua.

use std::sync::mpsc::{Sender, channel};

use hotwit::record::{Frames, Replay};
use hotwit::{Act, Hook, Name, Operate, Project, Record, Stage, Verdict};

use crate::fixture::*;

struct Pacifist;

impl Hook for Pacifist {
    fn operate(&mut self, operate: &Operate) -> Verdict<Operate> {
        if operate.name == "bite" { Verdict::Refuse { reason: "no biting".into() } } else { Verdict::Allow }
    }
}

struct Lazy;

impl Hook for Lazy {
    fn act_start(&mut self, act: &Act) -> Verdict<Act> {
        let mut instead = act.clone();
        instead.name = "rest".into();
        Verdict::Replace(instead)
    }
}

struct Gloomy;

impl Hook for Gloomy {
    fn act_end(&mut self, _: &Act, _: &str) -> Verdict<Name> {
        Verdict::Replace("failure".into())
    }
}

struct Watcher(Sender<Record>);

impl Hook for Watcher {
    fn watch(&mut self, record: &Record) {
        self.0.send(record.clone()).unwrap();
    }
}

/// The cat goes for a mouse, and its first Operate succeeds.
fn hunt(project: &Project, hook: Option<impl Hook + 'static>) -> Scene {
    let mut scene = Scene::new(project);
    hook.into_iter().for_each(|hook| scene.host.add_hook(hook));
    scene.host.record(Frames::Latest(1000));
    scene.set([cat(), mouse(2, 3.0)]);
    scene.finish(true);
    scene.wait(1);
    scene
}

fn hunt_with_lua(hooks: &str) -> Scene {
    let project = edited(
        &cat_project(),
        "scripts/hooks.lua",
        "local hooks = {}",
        &format!("local hooks = {{ {hooks} }}"),
    );
    hunt(&project.unwrap(), None::<Lazy>)
}

#[test]
fn a_refused_operate_never_reaches_the_game() {
    let lua = r#"operate = function(_, name) if name == "bite" then return false, "no biting" end end"#;
    for scene in [hunt(&cat_project(), Some(Pacifist)), hunt_with_lua(lua)] {
        assert!(scene.started.iter().all(|operate| operate.name == "go"));
        assert_eq!(scene.endings(Stage::Act), ["chase success", "eat refused"]);
        assert!(scene.trace.iter().any(|record| record.fields["why"]["reason"] == "no biting".into()));
    }
}

#[test]
fn a_replaced_act_runs_in_its_place() {
    for scene in
        [hunt(&cat_project(), Some(Lazy)), hunt_with_lua(r#"act_start = function() return "rest" end"#)]
    {
        assert_eq!((scene.doing().as_str(), &*scene.started[0].name), ("hunt/rest", "purr"));
    }
}

#[test]
fn a_replaced_outcome_is_what_the_plan_hears() {
    for scene in
        [hunt(&cat_project(), Some(Gloomy)), hunt_with_lua(r#"act_end = function() return "failure" end"#)]
    {
        assert_eq!(scene.endings(Stage::Plan), ["hunt failure"]);
    }
}

#[test]
fn a_hook_watches_agents_that_are_not_traced() {
    let (mut scene, (sender, seen)) = (Scene::new(&cat_project()), channel());
    scene.host.trace_all(false);
    scene.host.add_hook(Watcher(sender));
    scene.set([cat(), mouse(2, 3.0)]);
    assert_eq!(
        seen.try_iter().map(|record| record.stage).collect::<Vec<_>>(),
        [Stage::Plan, Stage::Act, Stage::Operate]
    );
    assert_eq!(scene.trace, []);
}

#[test]
fn a_replay_repeats_the_rulings_without_the_hooks() {
    let project = cat_project();
    for scene in [hunt(&project, Some(Pacifist)), hunt(&project, Some(Lazy)), hunt(&project, Some(Gloomy))] {
        assert_eq!(Replay::new(&scene.host.recording().unwrap(), &project).unwrap().run().unwrap(), None);
    }
}
