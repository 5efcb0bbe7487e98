//! The ways in which an embedded Luau goes wrong, each on a thread with as small a stack as a game's job may have.
//! `saves.rs` has those of watching files.

use hotwit::record::{Frames, Replay};
use hotwit::{Edit, Entity, Event, Frame, Host, Project, Snapshot, Value};

use crate::fixture::*;
use crate::sandbox::{HOOKS, said, with_code};

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    let ended = std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join();
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

#[test]
fn a_runaway_is_stopped_at_its_line_in_a_turn_or_as_a_file_loads() {
    on_a_small_stack(|| {
        for (code, says) in [
            ("while true do end", "too long"),
            ("while true do xpcall(error, function() while true do end end) end", "too long"),
            ("local function f() return (string.gsub('a', 'a', f)) end f()", "overflow"),
            ("local function f() table.sort({ 1, 2 }, f) end f()", "overflow"),
            (
                "local t = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }) print(t.x)",
                "overflow",
            ),
            ("string.match(('a'):rep(1e3), ('a?'):rep(900))", "too complex"),
            ("string.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)", "too much"),
        ] {
            let hooks = format!("return {{ act_start = function()\n{code}\nend }}");
            let in_turn = Scene::with(&cat_project().with_files([(HOOKS, hooks)]).unwrap(), [cat()]).errors;
            let in_load =
                cat_project().with_files([(PLAN, format!("\n{code}"))]).unwrap_err().into_problems();
            for (problem, file) in [(&in_turn[0], HOOKS), (&in_load[0], PLAN)] {
                let message = problem.to_string();
                assert!(
                    message.starts_with(&format!("{file}:2: ")) && message.contains(says),
                    "{code}: {message}"
                );
            }
        }
    });
}

#[test]
fn source_that_nests_without_end_is_refused() {
    on_a_small_stack(|| {
        let (deep, preset) = (100_000, "presets/cat/deep.json");
        for (file, text) in [
            (PLAN, format!("return {}", "{".repeat(deep))),
            (PLAN, format!("return {}1{}", "{ a = ".repeat(900), "}".repeat(900))),
            (HOOKS, format!("local memory = {{}} return memory.a{}", " + 1".repeat(deep))),
            (HOOKS, format!("local memory = {{}} return memory{}", ".a".repeat(deep))),
            (preset, format!("{{\"values\": {{\"plan.noise\": {}", "[".repeat(deep))),
        ] {
            let problems = cat_project().with_files([(file, text)]).unwrap_err().into_problems();
            assert_eq!(problems[0].file.as_deref(), Some(file), "{problems:?}");
        }
    });
}

#[test]
fn the_deepest_values_go_through_every_part_of_the_host() {
    on_a_small_stack(|| {
        let code = "for _, it in ipairs(agent.messages) do agent.data.heard = it.data host.raise('heard', it.data) end";
        let project = with_code(&cat_project(), code);
        let mut scene = Scene::new(&project);
        scene.host.record(Frames::Latest(100));
        let mut frame = Frame::new(DT).with(cat());
        let deep = (0..29).fold(Value::from(1), |value, _| [("a", value)].into_iter().collect());
        frame.events.push(Event::new("squeak").target(CAT).with("deep", deep));
        assert_eq!(scene.tick(&frame).signals.len(), 1);

        let edit = r#"{"set": {"of": 1, "values": {"plan.plans.nap": {"expect": [{"act": "rest"}]}}}}"#;
        scene.host.edit(&serde_json::from_str::<Edit>(edit).unwrap()).unwrap();
        scene.wait(2);
        assert_eq!(Replay::new(&scene.host.recording().unwrap(), &project).unwrap().run().unwrap(), None);
        let (bytes, mut other) = (scene.host.snapshot().to_bytes(), Host::new(&project, 1).unwrap());
        other.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        assert!(other.snapshot().to_bytes() == bytes);
    });
}

#[test]
fn every_planner_kind_plays() {
    on_a_small_stack(|| {
        let project = Project::stock().unwrap();
        for name in ["fishing", "dungeon", "guard", "firefight"] {
            let mut game = hotwit::games::Match::new(&hotwit::games::Setup::new(name)).unwrap();
            let (mut host, mut started) = (Host::new(&project, 1).unwrap(), 0);
            for _ in 0..100 {
                let frame = game.next_frame(&host).unwrap().clone();
                let reply = host.tick(&frame).unwrap();
                assert_eq!(reply.errors, []);
                started += reply.start.len();
            }
            assert!(started > 0, "{name}");
        }
    });
}

#[test]
fn a_script_never_reads_a_methods_old_value() {
    on_a_small_stack(|| {
        let mut scene =
            Scene::with(&with_code(&cat_project(), "host.warn(tostring(methods.retrieve.count))"), [cat()]);
        let edit = r#"{"set": {"of": "cat", "values": {"retrieve.count": 5}}}"#;
        scene.host.edit(&serde_json::from_str::<Edit>(edit).unwrap()).unwrap();
        scene.wait(1);
        assert_eq!(said(&scene), ["2", "5"]);
    });
}

#[test]
fn what_luaus_own_sandbox_leaves_is_gone() {
    on_a_small_stack(|| {
        let code = "for _, try in ipairs({ function() return loadstring end, function() return getfenv end,
            function() return os end, function() return require('../x') end }) do assert(not pcall(try)) end host.warn('shut')";
        assert_eq!(said(&Scene::with(&with_code(&cat_project(), code), [cat()])), ["shut"]);
    });
}

#[test]
fn neither_the_order_of_a_table_nor_chance_differs_between_runs() {
    on_a_small_stack(|| {
        let code = "local t, keys = {}, ''
            for i = 1, 9 do t[string.char(agent.id == 1 and 96 + i or 106 - i)] = true end
            for key in pairs(t) do keys = keys .. key end
            assert(not pcall(pairs, { [{}] = 1 }) and not math.randomseed)
            host.warn(keys) host.warn(tostring(math.random()))";
        let project = with_code(&cat_project(), code);
        let [one, two] =
            [(); 2].map(|()| Scene::with(&project, [cat(), Entity::new(5).kind("cat").mind("cat")]));
        assert_eq!((said(&one), said(&one).len(), said(&one)[0]), (said(&two), 3, "abcdefghi"));
    });
}

#[test]
fn a_byte_order_mark_is_passed_over_and_newer_syntax_is_explained() {
    on_a_small_stack(|| {
        let marked = cat_project()
            .with_files([(HOOKS, "\u{feff}return { operate = function() return 'go', {} end }")]);
        assert_eq!(Scene::with(&marked.unwrap(), [cat()]).started[0].name, "go");
        for (code, says) in [
            ("goto done", "no `goto`"),
            ("local x = 1 & 2", "bit32.band"),
            ("local x = 1 << 2", "bit32.lshift"),
            ("local x <const> = 1", "plain `local`"),
        ] {
            let message =
                cat_project().with_files([(HOOKS, format!("{code}\nreturn {{}}"))]).unwrap_err().to_string();
            assert!(message.starts_with("scripts/hooks.lua:1: ") && message.contains(says), "{message}");
        }
    });
}
