//! No script can crash or hang the game.

use hotwit::Project;
use hotwit::record::{Frames, Replay};

use crate::fixture::*;

const RETRIEVER: &str = "scripts/retriever.lua";
const MARK: &str = "  local watched, now_s";

fn sabotaged(code: &str) -> Project {
    edited(&cat_project(), RETRIEVER, MARK, &format!("{code}\n{MARK}")).unwrap()
}

#[test]
fn a_failing_script_is_reported_once_commits_nothing_and_is_healed_by_a_good_save() {
    for (code, says) in [
        ("error('oops')", "oops"),
        ("local x = agent.plan.nothing", "no field `nothing`"),
        ("count_so_far = 1", "`local` missing"),
        ("method.count = 1", "cannot be changed"),
        ("while true do end", "too long"),
        ("while true do pcall(function() while true do end end) end", "too long"),
        ("local function f() return 1 + f() end f()", "overflow"),
        ("local function f() return (string.gsub('a', 'a', f)) end f()", "overflow"),
        ("string.match(string.rep('a', 50), string.rep('a*', 50) .. 'b')", "too long"),
        ("local t = {} for i = 1, 1e9 do t[i] = buffer.create(2e7) end", "was stopped"),
    ] {
        let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
        scene.host.reload(&sabotaged(code)).unwrap();
        scene.set([mouse(3, 9.0)]);
        scene.wait(20);
        let [problem] = &scene.errors[..] else { panic!("{code}: {:?}", scene.errors) };
        let line = line_of(&cat_project(), RETRIEVER, MARK);
        assert_eq!((problem.file.as_deref(), problem.line), (Some(RETRIEVER), line), "{code}: {problem}");
        assert!(problem.message.contains(says), "{code}: {problem}");
        assert_eq!(scene.cat().memory.len(), 1, "{code}");

        scene.host.reload(&cat_project()).unwrap();
        assert_eq!(scene.finish(true).start[0].name, "bite", "{code}");
    }
}

#[test]
fn one_agents_failure_leaves_the_others_running() {
    let project = sabotaged("while agent.id == 1 do end");
    let mut scene = Scene::new(&project);
    scene.host.record(Frames::Latest(100));
    scene.set([cat(), hotwit::Entity::new(5).kind("cat").mind("cat")]);
    assert_eq!((scene.started.len(), scene.started[0].agent), (1, 5));
    assert_eq!(Replay::new(&scene.host.recording().unwrap(), &project).unwrap().run().unwrap(), None);
}

#[test]
fn a_script_that_never_finishes_loading_is_refused() {
    let refusal = edited(&cat_project(), RETRIEVER, "local retriever = {}", "while true do end").unwrap_err();
    assert_eq!(refusal.into_problems()[0].line, line_of(&cat_project(), RETRIEVER, "local retriever = {}"));
}

#[test]
fn scripts_reach_nothing_outside_the_game() {
    for code in [
        "io.open('x')",
        "os.clock()",
        "loadstring('')",
        "getfenv()",
        "require('../x')",
        "coroutine.wrap(print)",
    ] {
        assert_eq!(Scene::with(&sabotaged(code), [cat()]).errors.len(), 1, "{code}");
    }
}
