//! Each limit lets ordinary use pass, refuses what is beyond it in plain words, and leaves the host working.

use hotwit::{Done, Entity, Event, Frame, Project, Value};

use crate::commands::pipe;
use crate::fixture::*;
use crate::sandbox::with_code;

fn refusal(file: &str, text: &str) -> String {
    cat_project().with_files([(file, text)]).unwrap_err().to_string()
}

#[test]
fn a_file_may_have_4_mb() {
    let (folder, plan) = (cat_folder(), cat_project().file(PLAN).unwrap().to_owned());
    let open_with = |bytes: usize| {
        std::fs::write(folder.path().join(PLAN), format!("{plan}--{}", "x".repeat(bytes - plan.len() - 2)))
            .unwrap();
        Project::open(folder.path()).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(open_with(4 << 20), Ok(()));
    assert_eq!(
        open_with((4 << 20) + 1),
        Err(format!("{PLAN}:1: this file has 4194305 bytes; the limit is 4194304"))
    );
    assert_eq!(open_with(2000), Ok(()));
}

#[test]
fn a_data_file_may_make_only_so_much() {
    for (text, says) in [
        ("local t = {} for i = 1, 40 do t = { a = t } end return t", "nested more than 32 deep"),
        ("local t = {} for i = 1, 30 do t = { t, t } end return { a = t }", "the limit is 200000 values"),
        ("return { kind = ('x'):rep(70000) }", "more than 64 KB"),
        ("return { kind = ('x'):rep(2 ^ 20 + 1) }", "more than 1 MB"),
    ] {
        let message = refusal(PLAN, text);
        assert!(message.starts_with(PLAN) && message.contains(says), "{message:.500}");
    }
    let large = "return { a = table.create(250, ('x'):rep(65000)) }";
    let files = (0..40).map(|nth| (format!("methods/m{nth}/acts.lua"), large));
    assert!(cat_project().with_files(files).unwrap_err().to_string().contains("made more than 256 MB"));
}

#[test]
fn a_line_of_the_pipe_may_have_64_mb() {
    let padded = |bytes: usize| format!("{{\"dt\": 0.1}}{}", " ".repeat(bytes));
    let (replies, _) = pipe(cat_folder().path(), &[], &[&padded(1 << 20), &padded(64 << 20), &padded(0)]);
    assert_eq!(replies[1]["errors"][0]["message"], "the line is longer than the limit of 64 MB");
    assert!(replies[0]["tick"] == 1 && replies[2]["tick"] == 2);
}

#[test]
fn a_frame_beyond_a_limit_is_refused_and_the_next_is_taken() {
    fn nested(depth: usize) -> Value {
        (0..depth).fold(1.into(), |value, _| Value::List(vec![value]))
    }
    fn event(event: Event) -> Frame {
        let mut frame = Frame::new(DT);
        frame.events.push(event);
        frame
    }
    type Case = (fn(usize) -> Frame, usize, usize, &'static str);
    let cases: [Case; 7] = [
        (
            |count| (0..count).fold(Frame::new(DT), |frame, id| frame.with(Entity::new(100 + id as u64))),
            10_000,
            4_000_001,
            "more than 4000000 entities",
        ),
        (
            |count| {
                (0..count).fold(Frame::new(DT), |frame, nth| {
                    frame.with(Entity::new(100 + nth as u64).kind(format!("k{nth}")))
                })
            },
            4000,
            4097,
            "more than 4096 kinds",
        ),
        (
            |count| {
                Frame::new(DT).with((0..count).fold(Entity::new(2), |it, nth| it.prop(format!("p{nth}"), 1)))
            },
            256,
            257,
            "more than 256 properties",
        ),
        (
            |bytes| Frame::new(DT).with(Entity::new(3).prop("name", "x".repeat(bytes))),
            1024,
            1025,
            "the limit is 1024",
        ),
        (|depth| event(Event::new("squeak").with("path", nested(depth))), 30, 33, "more than 32 deep"),
        (
            |bytes| event(Event::new("squeak").with("text", "x".repeat(bytes))),
            250 << 10,
            256 << 10,
            "more than 262144 bytes",
        ),
        (
            |bytes| {
                let mut frame = Frame::new(DT);
                frame.done.push(Done::new(99, true).result("x".repeat(bytes)));
                frame
            },
            250 << 10,
            256 << 10,
            "more than 262144 bytes",
        ),
    ];
    let mut scene = Scene::with(&cat_project(), [cat()]);
    for (frame, within, beyond, says) in cases {
        let tick = scene.tick(&frame(within)).tick;
        let message = scene.host.tick(&frame(beyond)).unwrap_err().to_string();
        assert!(message.contains(says), "{message:.500}");
        assert_eq!(scene.tick(&frame(1)).tick, tick + 1);
    }
    assert_eq!((scene.doing(), scene.errors), ("rest/rest".into(), vec![]));
}

#[test]
fn a_turn_beyond_a_limit_fails_alone_and_the_agent_recovers() {
    let cases = [
        ("agent.data.notes = table.create(n, ('x'):rep(1000))", 900, 1100, "the limit is 1024 KB"),
        ("agent.data.note = ('x'):rep(n)", 65_536, 65_537, "more than 64 KB"),
        ("local t = {} for i = 1, n do t = { t } end agent.data.notes = t", 30, 32, "more than 32 deep"),
        ("host.remember('event', ('y'):rep(n), 0, 0)", 1024, 1025, "the limit is 1024"),
        ("host.raise('a', { table.create(n, ('x'):rep(1000)) })", 200, 300, "the limit is 256 KB"),
        ("for i = 1, n do board.give_order('a') end", 500, 10_000, "more than 10000"),
        ("for i = 1, n do board.claim('a' .. i) end", 64, 65, "more than 64 claims"),
        ("host.wear(table.create(n, 'a'))", 64, 65, "may wear 64 styles"),
        ("for i = 1, n do host.start_operate('purr', {}, 0) end", 60, 65, "more than 64 Operates"),
    ];
    let code = (0..)
        .zip(cases)
        .map(|(case, (code, ..))| format!("if agent.self.hp == {case} + 1 and n then {code} end\n"));
    let project =
        with_code(&cat_project(), &format!("local n = agent.self.hunger\n{}", code.collect::<String>()));
    for (case, (code, within, beyond, says)) in (1..).zip(cases) {
        let asking = |n: i32| cat().prop("hp", case).prop("hunger", n);
        let mut scene = Scene::with(&project, [asking(within)]);
        assert_eq!(scene.errors, [], "{code}");

        scene.set([asking(beyond), mouse(2, 3.0), Entity::new(5).kind("cat").mind("cat")]);
        assert!(
            scene.errors.len() == 1 && scene.errors[0].message.contains(says),
            "{code}: {:?}",
            scene.errors
        );
        assert_eq!((&*scene.doing(), scene.started.last().unwrap().agent), ("rest/rest", 5), "{code}");

        scene.set([asking(1)]);
        assert_eq!(scene.doing(), "hunt/chase", "{code}");
    }
}

#[test]
fn a_heap_that_a_script_has_slowly_filled_is_emptied_and_nobody_is_stopped() {
    let hooks = "local kept = {} return { act_start = function() kept[#kept + 1] = buffer.create(4e6) end }";
    let project = cat_project().with_files([("scripts/hooks.lua", hooks)]).unwrap();
    let scene = Scene::with(&project, (1..=20).map(|id| Entity::new(id).kind("cat").mind("cat")));
    assert_eq!((scene.started.len(), &scene.errors[..]), (20, &[][..]));
    assert!(scene.warnings[0].message.contains("heap was full"));
}
