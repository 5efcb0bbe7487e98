//! Where the time goes. These count turns and samples, and never judge a time.

use hotwit::{Frame, Host, Project};

use crate::fixture::*;

/// Ticks until the cat's scripts have been looked in on often enough.
fn profile_of(project: &Project) -> hotwit::profile::MindProfile {
    let mut host = Scene::with(project, [cat(), mouse(2, 3.0)]).host;
    host.set_profiling(true);
    let profiles = (0..100_000).filter_map(|_| {
        assert_eq!(host.tick(&Frame::new(DT)).unwrap().errors, []);
        host.profile()?.minds.pop()
    });
    profiles.into_iter().find(|mind| mind.samples >= 100).expect("the scripts were never looked in on")
}

const TOIL: &str = "for _ = 1, 1e5 do math.noise(1, 2) end";

#[test]
fn a_slow_module_is_named_with_its_method_and_its_line() {
    let (file, start) = ("scripts/retriever.lua", "  local half_life_s");
    let project = edited(&cat_project(), file, start, &format!("{TOIL}\n{start}")).unwrap();
    let mind = profile_of(&project);
    let line = format!("{file}:{}", line_of(&project, file, TOIL).unwrap());
    assert_eq!(
        [&mind.modules, &mind.methods, &mind.lines].map(|it| &it[0].name),
        ["retriever", "retrieve", &line]
    );
    assert_eq!((mind.mind.as_str(), mind.turns), ("cat", 1.0));
    assert!((mind.modules.iter().map(|it| it.ms).sum::<f64>() / mind.ms - 1.0).abs() < 1e-9);
}

#[test]
fn a_slow_curve_is_blamed_on_the_considerations_that_use_it() {
    let slow =
        format!("curves.slow = {{ help = '', bend = function(x) {TOIL} return x end }}\nreturn curves");
    let project = edited(&cat_project(), "scripts/curves.lua", "return curves", &slow).unwrap();
    let mind = profile_of(&edited(&project, PLAN, "to = 0 }", "to = 0, curve = 'slow' }").unwrap());
    assert_eq!([&mind.modules[0].name, &mind.methods[0].name], ["planner", "plan.plans.hunt.consider"]);
}

#[test]
fn an_endless_loop_is_stopped_under_a_profile_too() {
    let start = "  local half_life_s";
    let project = edited(
        &cat_project(),
        "scripts/retriever.lua",
        start,
        &format!("while true do pcall(function() while true do end end) end\n{start}"),
    );
    let mut host = Host::new(&project.unwrap(), 1).unwrap();
    host.set_profiling(true);
    assert!(host.tick(&Frame::new(1.0).with(cat())).unwrap().errors[0].message.contains("too long"));
    host.set_profiling(false);
    assert!(host.profile().is_none());
}

#[test]
fn the_command_profiles_a_sample_and_a_stored_run() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(hotwit_json(folder.path(), &["run", "guard", "--seconds", "5"]).0, 0);
    for args in [&["profile", "guard", "--seconds", "5"][..], &["profile", "last"]] {
        let (status, profile) = hotwit_json(folder.path(), args);
        assert_eq!((status, profile["minds"][0]["mind"].as_str()), (0, Some("guard")), "{profile}");
    }
    let (status, refusal) = hotwit_json(folder.path(), &["profile", "last", "--agents", "5"]);
    assert!(status == 1 && refusal.to_string().contains("only --set"), "{refusal}");
}
