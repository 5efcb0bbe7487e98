//! Mistakes in Methods, presets and frames, and files as people really save them.

use hotwit::{Entity, Event, Frame, Project};

use crate::fixture::*;

#[test]
fn a_mistake_in_a_method_is_reported_at_its_line() {
    let project = cat_project();
    for (old, new, says) in [
        ("weight = 1,", "weight = = 1,", "Expected"),
        ("weight = 1,", "weight = 'high',", "expected a number"),
        ("weight = 1,", "wieght = 1,", "did you mean `weight`?"),
        ("weight = 1,", "weight = 11,", "is 11; expected 0 to 10"),
        ("weight = 1,", "weight = 0 / 0,", "finite"),
        ("weight = 1,", "weight = function() end,", "function"),
        ("weight = 1,", "weight = hihg,", "unknown name `hihg`"),
        ("weight = 1,", "weight = 1,2,", "a decimal point"),
        ("weight = 1,", "weight = True,", "did you mean `true`?"),
        ("to = 0 }", "to = 0, points = { { 0, 1 } } }", "does nothing without"),
        (
            "consider = {",
            "when = { a = { input = 'time_s', above = 2, below = 1 } }, consider = {",
            "can never hold",
        ),
        ("weight = 1,", "weight = 1 << 2,", "bit32"),
        ("weight = 1,", "weight = os.time(),", "unknown name `os`"),
        ("target.distance_m", "target.sise_kg", "did you mean `target.size_kg`?"),
        ("consider = {", "when = setmetatable({}, {}), consider = {", "metatable"),
        (r#"act = "chase""#, r#"act = "chace""#, "did you mean `chase`?"),
        (r#""utility""#, r#""utilty""#, "did you mean `utility`?"),
    ] {
        let problems = edited(&project, PLAN, old, new).unwrap_err().into_problems();
        let [problem] = &problems[..] else { panic!("{new}: {problems:?}") };
        assert_eq!(
            (problem.file.as_deref(), problem.line),
            (Some(PLAN), line_of(&project, PLAN, old)),
            "{problem}"
        );
        assert!(problem.message.contains(says), "{new}: {problem}");
    }
}

#[test]
fn a_method_that_is_not_plain_data_is_refused() {
    for text in ["", "-- nothing\n", "return 5", "local t = {} t.plans = t return t", "while true do end"] {
        let problems = cat_project().with_files([(PLAN, text)]).unwrap_err().into_problems();
        assert_eq!(problems[0].file.as_deref(), Some(PLAN), "{text}: {problems:?}");
    }
}

#[test]
fn all_problems_come_together() {
    let plan =
        cat_project().file(PLAN).unwrap().replace("margin = 0.1", "margin = 2").replace("chase", "chace");
    let files = [(PLAN, plan.as_str()), ("methods/cat/retrieve.lua", "return { cuont = 2 }")];
    assert_eq!(cat_project().with_files(files).unwrap_err().into_problems().len(), 3);
}

#[test]
fn a_syntax_error_does_not_hide_the_mistakes_in_other_files() {
    let files = [(PLAN, "return {"), ("methods/cat/retrieve.lua", "return { cuont = 2 }")];
    assert_eq!(cat_project().with_files(files).unwrap_err().into_problems().len(), 2);
}

#[test]
fn a_bad_preset_is_reported_at_its_line() {
    for (text, says) in [
        ("{\n\"values\": {,}}", "key must be a string"),
        ("{\n\"values\": {\"plan.noise\": 7}}", "expected 0 to 1"),
        ("{\n\"parent\": \"p\"}", "its own ancestor"),
        ("{\n\"values\": {\"plan.noise\": 0, \"plan.noise\": 1}}", "set twice"),
    ] {
        let message = cat_project().with_files([("presets/cat/p.json", text)]).unwrap_err().to_string();
        assert!(message.starts_with("presets/cat/p.json:2: ") && message.contains(says), "{message}");
    }
}

#[test]
fn a_byte_order_mark_crlf_and_chinese_just_work() {
    let folder = cat_folder();
    let plan =
        cat_project().file(PLAN).unwrap().replace("    rest = {", "    -- 休息一下\n    [\"休息\"] = {");
    let saved = |plan: &str| format!("\u{feff}{}", plan.replace('\n', "\r\n"));
    std::fs::write(folder.path().join(PLAN), saved(&plan)).unwrap();
    assert_eq!(Scene::with(&Project::open(folder.path()).unwrap(), [cat()]).doing(), "休息/rest");

    std::fs::write(folder.path().join(PLAN), saved(&plan.replace("0.2", "20"))).unwrap();
    let problems = Project::open(folder.path()).unwrap_err().into_problems();
    assert_eq!(problems[0].line, line_of(&cat_project(), PLAN, "0.2").map(|line| line + 1));
}

#[test]
fn a_bad_frame_is_refused_whole() {
    let mut scene = Scene::with(&cat_project(), [cat()]);
    let before = scene.host.snapshot().to_bytes();
    let good = |dt| Frame::new(dt).with(mouse(2, 3.0));
    let mut loud = good(DT);
    loud.events.push(Event::new("squeak").with("amount", f64::NAN));
    for (frame, says) in [
        (good(-0.1), "dt"),
        (good(f64::NAN), "dt"),
        (good(1e300), "dt"),
        (good(DT).with(mouse(3, f32::NAN)), "pos"),
        (good(DT).with(mouse(3, 1.0).prop("size_kg", f64::INFINITY)), "size_kg"),
        (good(DT).with(mouse(3, 1.0).prop("size_kg", "big")), "size_kg"),
        (good(DT).with(Entity::new(3).mind("cta")), "did you mean `cat`?"),
        (good(DT).with(Entity::new(CAT).presets(["nope"])), "nope"),
        (loud, "amount"),
    ] {
        let message = scene.host.tick(&frame).unwrap_err().to_string();
        assert!(message.contains(says), "{message}");
    }
    assert!(scene.host.snapshot().to_bytes() == before);
}

#[test]
fn a_name_that_the_game_does_not_declare_is_warned_of_once() {
    let mut scene = Scene::with(&cat_project(), [Entity::new(2).kind("Mouse"), Entity::new(3).kind("Mouse")]);
    scene.set([mouse(4, 1.0).prop("sise_kg", 1), mouse(5, 1.0).prop("sise_kg", 1)]);
    let [kind, property] = &scene.warnings[..] else { panic!("{:?}", scene.warnings) };
    assert!(kind.message.ends_with("`mouse`?") && property.message.ends_with("`size_kg`?"));
}

#[test]
fn ordinary_races_are_not_errors() {
    let mut scene = Scene::with(&cat_project(), [cat()]);
    let mut frame = Frame::new(DT);
    frame.remove.push(44);
    frame.done.push(hotwit::Done::new(999, true));
    frame.events.push(Event::new("squeak").source(44).target(45));
    scene.tick(&frame);
    assert_eq!((scene.doing(), scene.errors), ("rest/rest".into(), vec![]));
}
