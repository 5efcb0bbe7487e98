//! More from each viewing: wishes, A or B, and scores for a part of a run.

use hotwit::record::Metrics;
use hotwit::tuning::{Hold, Judgement, Part, Remark};
use hotwit::{Edit, Entity, Frame, Values};
use serde_json::json;

use super::commands::{done, fishing_with};
use super::stand_in::{COUNT, HUNT, Yard, likes_meals, mean, run};
use crate::fixture::{CAT, DT, Scene, cat, cat_project, mouse};

#[test]
fn a_wish_does_what_equal_scores_alone_cannot() {
    let yard = Yard::new();
    for (goal, way) in [("more", "more"), ("less", "less")] {
        for _ in 0..2 {
            let (id, run) = yard.show(goal);
            let remark = serde_json::from_value(json!({ "score": 3, way: ["naps"] })).unwrap();
            yard.goal(goal).remark(&id, &run, &remark).unwrap();
        }
    }
    let [more, less, start] =
        [yard.best("more").values, yard.best("less").values, Values::new()].map(|it| mean(&it, "naps"));
    assert!(more > start + 0.7 && less < start - 0.7, "{more}, {less}, {start}");
    assert_eq!(yard.tune("silent", 2, |_| 3.0).values, Values::new());
}

#[test]
fn more_of_a_little_and_less_of_a_lot_means_an_amount_between() {
    let yard = Yard::new();
    for _ in 0..8 {
        let ((id, run), mut remark) = (yard.show("default"), Remark::default());
        if run.metrics["meals"] < 8.0 { &mut remark.more } else { &mut remark.less }.push("meals".into());
        yard.goal("default").remark(&id, &run, &remark).unwrap();
    }
    let meals = mean(&yard.best("default").values, "meals");
    assert!((meals - 8.0).abs() < 2.5 && mean(&Values::new(), "meals") < 5.0, "{meals}");
}

#[test]
fn a_low_score_does_not_turn_a_wish_round_even_if_the_run_had_much_already() {
    let yard = Yard::new();
    for (way, hunt, sign) in [("more", 2.0, 1.0), ("less", 0.0, -1.0)] {
        let values = [(HUNT.into(), hunt.into()), (COUNT.into(), (4.0 + 3.0 * sign).into())].into();
        let remark = serde_json::from_value(json!({ "score": 1, way: ["meals"] })).unwrap();
        yard.goal(way).remark("extreme", &run(&values, 1), &remark).unwrap();
        let best = yard.best(way);
        assert_eq!(best.explanation.likes[0].words, format!("{way} meals"));
        assert!(sign * (mean(&best.values, "meals") - mean(&Values::new(), "meals")) > 2.0, "{best:?}");
    }
}

#[test]
fn many_wishes_about_one_run_are_still_too_early() {
    let yard = Yard::new();
    for _ in 0..2 {
        let (id, run) = yard.show("default");
        let remark =
            serde_json::from_value(json!({ "score": 3, "more": ["naps", "purrs"], "less": ["meals"] }))
                .unwrap();
        yard.goal("default").remark(&id, &run, &remark).unwrap();
    }
    assert!(yard.best("default").caveat.unwrap().contains("at least 6 more"));
}

#[test]
fn a_wish_needs_no_run() {
    let yard = Yard::new();
    yard.goal("default").wish(&["purrs".into()], &[]).unwrap();
    assert!(mean(&yard.best("default").values, "purrs") > mean(&Values::new(), "purrs") + 2.0);
}

#[test]
fn a_or_b_alone_finds_what_is_liked_and_a_second_answer_replaces_the_first() {
    let yard = Yard::new();
    let mut last = yard.show("default");
    for _ in 0..10 {
        let mut pair = [std::mem::replace(&mut last, yard.show("default")), last.clone()];
        pair.sort_by(|a, b| likes_meals(&a.1.metrics).total_cmp(&likes_meals(&b.1.metrics)));
        let [worse, better] = pair.each_ref().map(|(id, run)| (&**id, run));
        yard.goal("default").prefer(worse, better, false).unwrap();
        yard.goal("default").prefer(better, worse, false).unwrap();
    }
    assert_eq!(yard.goal("default").summary(), "10 preferences");
    assert!(mean(&yard.best("default").values, "meals") > mean(&Values::new(), "meals") + 3.0);
}

#[test]
fn a_run_knows_what_its_agents_did_when_and_whether_it_went_as_expected() {
    let mut scene = Scene::new(&cat_project());
    scene.host.begin_run("cat", None).unwrap();
    scene.set([cat()]);
    scene.wait(9);
    scene.set([mouse(2, 3.0), Entity::new(9).kind("cat")]);
    scene.wait(10);
    scene.finish(true);
    scene.finish(false);
    scene.finish(true);
    scene.finish(true);
    let saved = scene.host.snapshot();
    scene.host.edit(&Edit::ForcePlan { agent: CAT, name: "rest".into(), target: None }).unwrap();
    scene.wait(50);
    scene.host.restore(&saved).unwrap();
    scene.tick(&Frame::new(DT));

    let run = scene.host.end_run(Metrics::new()).unwrap();
    let tally = run.course.tally();
    assert_eq!(tally["expects:met"], 0.5);
    assert!((tally["plan:rest"] - 1.0 / 2.5).abs() < 0.05, "what a restore undoes does not count: {tally:?}");
    assert!((tally["plan:rest"] + tally["plan:hunt"] - 1.0).abs() < 1e-9);
    let (agent, span_s) = Part::Decision { at_s: 1.5, agent: None }.span_s(&run).unwrap();
    assert!(
        agent == Some(CAT) && (span_s.start - 1.1).abs() < 0.11 && (span_s.end - 2.3).abs() < 1e-6,
        "{span_s:?}"
    );
    assert_eq!(
        run.course.stretch(1.3..2.0, None).unwrap(),
        [("act:chase".into(), 1.0), ("plan:hunt".into(), 1.0)].into()
    );
    assert!(
        run.course
            .stretch(30.0..40.0, None)
            .unwrap_err()
            .to_string()
            .contains("the run lasted from 0 s to 2.6")
    );
    assert!(run.course.decision(1.0, Some(9)).unwrap_err().to_string().contains("agent 9 is not one"));
    assert!(scene.host.end_run(Metrics::new()).is_err());
}

#[test]
fn a_scored_decision_moves_only_what_it_used_and_the_right_way() {
    let folder = fishing_with("plan.first_sets = 30; plan.first_probes = 2; plan.runs_per_set = 2");
    let at = folder.path();
    done(at, "run fishing --seconds 90 --scene no_big_fish");
    for (goal, stars) in [("hated", 1), ("loved", 5)] {
        done(at, &format!("rate last {stars} --at 0:03 --goal {goal}"));
        let goal = hotwit::tuning::Goal::open(&hotwit::Project::open(at).unwrap(), "fishing", goal).unwrap();
        let Some(Judgement::Stretch { seen, .. }) = goal.judgements().next() else { panic!("no stretch") };
        assert_eq!(seen.metrics.keys().collect::<Vec<_>>(), ["act:search", "plan:big_fish"]);
        let holds = goal.holds().unwrap();
        assert_eq!(holds["plan.plans.small_fish.weight"].1, Hold::Unused);
        assert!(
            holds.contains_key("operates.reel_fast.args.effort")
                && !holds.contains_key("plan.plans.big_fish.weight")
        );

        done(at, &format!("tune search fishing --goal {}", goal.name()));
        let told = done(at, &format!("tune explain fishing --goal {}", goal.name()));
        assert!(told["values"].as_object().unwrap().keys().all(|path| !holds.contains_key(path)), "{told}");
        let weight = told["values"]["plan.plans.big_fish.weight"].as_f64().unwrap();
        assert_eq!(weight > 1.2, stars == 5, "{told}");
    }
}
