//! Scoring, pinning, asking what if and playing on, in a game that the editor has launched.

use std::path::Path;

use super::*;

fn launched(example: &str, mind: &str) -> Editor {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(example), folder.path());
    Editor::new(folder, mind)
}

impl Editor {
    fn evaluate(&mut self, call: &str, mut args: Value) -> Value {
        (args["mind"], args["goal"]) = (json!(self.mind), json!("default"));
        self.ask(&format!("evaluate.{call}"), args)
    }

    /// Each answer's kind and stars.
    fn said(&mut self) -> Vec<String> {
        let all = self.evaluate("overview", json!({}))["judgements"].take();
        all.as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["kind"].as_str().unwrap(), it["stars"]))
            .collect()
    }
}

#[test]
fn a_score_counts_at_once_and_for_the_whole_run_when_that_ends_and_only_once() {
    for mut editor in [launched("yard", "cat"), Editor::of_a_sample("guard")] {
        let run = editor.play_until(3.0)["runs"][0]["number"].take();
        let score = |stars| json!({ "run": run, "said": { "score": { "stars": stars, "note": "so far" } } });
        // It is held at a breakpoint, so that it cannot hurry to its end yet.
        editor.ask("breakpoints", json!({ "list": [{ "stage": "operate", "name": "*", "agent": null }] }));
        editor.evaluate("judge", score(2));
        editor.page.view_once(|view| !view["held"].is_null());
        editor.evaluate("judge", score(3));
        assert_eq!(editor.said(), ["stretch 3.0"]);

        editor.ask("breakpoints", json!({ "list": [] }));
        editor.page.view_once(|view| view["over"] == true);
        assert_eq!(editor.said(), ["score 3.0"]);
        editor.evaluate("judge", score(5));
        editor.evaluate("judge_part", json!({ "part": { "from_s": 1, "to_s": 9, "agent": 1 }, "stars": 1 }));
        assert_eq!(editor.said(), ["score 5.0", "stretch 1.0"]);
        assert!(hotwit(editor.folder.path(), &["replay", "last"]).status.success());
    }
}

#[test]
fn what_if_finds_the_other_decisions_and_the_game_plays_on_from_before_them() {
    let mut editor = launched("yard", "cat");
    editor.play_until(6.0);
    assert_eq!(editor.ask("what_if", json!({}))["impact"]["differing"], 0);
    editor.change(json!({ "plan.plans.hunt.weight": 0.01 }));
    for _ in ["unsaved", "saved"] {
        let fork = editor.ask("what_if", json!({}))["impact"]["groups"][0]["moment"].take();
        assert_eq!(
            (&fork["recorded"]["plan"], &fork["values"]["plan.plans.hunt.weight"][1]),
            (&json!("hunt"), &json!(0.01))
        );
        assert!(fork["replayed"]["plan"] != "hunt" && fork["t"].as_f64() < Some(2.0), "{fork}");
        editor.save();
    }

    let then = editor.ask("view", json!({ "at": 2.0 }));
    editor.ask("play_from", json!({ "at_s": 2.0 }));
    let end = editor.ask("finish", json!({}));
    let view = editor.page.view_once(|view| view["over"] == true);
    assert_eq!((end, &view["errors"], view["time"].as_f64()), (Value::Null, &json!([]), Some(60.0)));
    assert_eq!(editor.ask("view", json!({ "at": 1.5 }))["watched"]["plan"], then["watched"]["plan"]);
    assert!(view["runs"][0]["metrics"]["meals"].as_f64() < Some(2.0), "{}", view["runs"]);
}

#[test]
fn what_if_takes_unsaved_changes_through_the_stored_runs_as_the_command_would() {
    let mut editor = Editor::of_a_sample("dungeon");
    let at = editor.folder.path().to_owned();
    let id = hotwit_json(&at, &["run", "dungeon", "--seconds", "10"]).1["run"].take();
    editor.change(json!({ "plan.chase_zero_m": 7 }));
    let answer = editor.ask("what_if", json!({}));
    let of_the_command =
        hotwit_json(&at, &["replay", "--all", "--set", "plan.chase_zero_m=7"]).1["runs"][0].take();
    assert!(
        of_the_command["run"] == id && of_the_command["differing"].as_u64() > Some(0),
        "{of_the_command}"
    );
    assert_eq!((&answer["impact"]["runs"][1], &answer["was_stopped"]), (&of_the_command, &json!(false)));
}

#[test]
fn a_wish_is_mended_on_top_of_the_unsaved_changes_and_nothing_is_written() {
    let mut editor = launched("yard", "cat");
    editor.play_until(1.0);
    let wish = json!({ "at_s": 1.0, "is_exact": true, "agent": 1, "expect": { "plan": "rest" } });
    let mended =
        |editor: &mut Editor| editor.ask("mend", wish.clone())["changes"][0]["moves"][0]["to"].take();
    let weight = mended(&mut editor);
    editor.change(json!({ "plan.plans.rest.weight": 0.4 }));
    let closer = mended(&mut editor);
    assert!(weight.as_f64() > Some(0.0) && closer.as_f64() > weight.as_f64(), "{weight} {closer}");
    editor.change(json!({ "plan.plans.hunt.weight": closer }));
    assert_eq!(editor.ask("mend", wish)["holds"], true);
    assert!(!editor.folder.path().join("scenarios").exists());
}

#[test]
fn a_game_that_does_not_repeat_itself_says_so() {
    let mut editor = launched("yard", "cat");
    let unseeded = editor.read("play.py").replace("random.Random(request[\"seed\"])", "random.Random()");
    std::fs::write(editor.folder.path().join("play.py"), unseeded).unwrap();
    editor.play_until(2.0);
    let refusal = editor.page.call("play_from", json!({ "at_s": 1.0 }));
    assert!(
        refusal["errors"][0]["message"].as_str().unwrap().contains("does not repeat itself"),
        "{refusal}"
    );
    editor.play_until(3.0);
}

#[test]
fn a_pin_guards_a_value_that_was_being_tried() {
    let mut editor = Editor::of_a_sample("dungeon");
    editor.change(json!({ "plan.hard_leash_m": 12 }));
    editor.ask("finish", json!({}));
    editor.page.view_once(|view| view["over"] == true);
    let log = editor.ask("view", json!({}))["log"].take();
    let home = log.as_array().unwrap().iter().find(|it| it["why"]["reason"] == "past_leash").unwrap();
    editor.save();
    let pin = |at_s| json!({ "name": "leash", "pin": { "at_s": at_s, "agent": 1, "is_exact": true } });
    let mut early = pin(home["t"].as_f64().unwrap() - 0.05);
    early["is_a_trial"] = json!(true);
    assert_ne!(editor.ask("pin", early)["expect"]["plan"], "return");
    assert_eq!(editor.ask("pin", pin(home["t"].as_f64().unwrap()))["expect"]["plan"], "return");

    let passes = |more: &[&str]| {
        hotwit(editor.folder.path(), &[&["test", "leash.lua"], more].concat()).status.success()
    };
    assert!(passes(&[]) && !editor.read("scenarios/leash.lua").contains("hard_leash_m"));
    assert!(!passes(&["--set", "plan.hard_leash_m=30"]));
}

#[test]
fn any_agents_latest_think_is_shown_while_paused_in_the_past_and_at_a_breakpoint() {
    let mut editor = launched("village", "guard");
    editor.play_until(4.0);
    editor.ask("watch", json!({ "agent": 11 }));
    editor.ask("recall", json!({}));
    for at in [json!(2.0), Value::Null] {
        let view = editor.ask("view", json!({ "at": at }));
        assert!(
            view["watched"]["agent"] == 11 && view["watched"]["candidates"][0]["score"].is_number(),
            "{at}"
        );
        assert!(view["log"].as_array().unwrap().iter().all(|it| it["agent"] == 11 || it["stage"] == "host"));
    }
    let readings = editor.ask("methods.readings", json!({ "agent": 11 }));
    assert!(readings["meter.thirst"].as_f64() > Some(0.4) && readings["hour"].is_number(), "{readings}");

    editor.ask("breakpoints", json!({ "list": [{ "stage": "act", "name": "*", "agent": 11 }] }));
    editor.ask("finish", json!({}));
    let held = editor.page.view_once(|view| !view["held"].is_null());
    let thinking = editor.ask("recall", json!({}));
    assert!(
        thinking["act"] == held["held"]["proposal"]["name"]
            && thinking["thought_at_s"].as_f64() > held["time"].as_f64()
    );
}

#[test]
fn a_change_made_while_paused_is_acted_on_at_the_next_step() {
    let mut editor = Editor::of_a_sample("dungeon");
    editor.change(json!({ "plan.think_interval_s": 5 }));
    let time_s = editor.play_until(0.5)["time"].as_f64().unwrap();
    editor.change(json!({ "plan.give_up_below": 0.9 }));
    let view = editor.play_until(time_s + 0.001);
    assert_eq!(view["watched"]["thought_at_s"], view["time"]);
    assert!(view["watched"]["because"].is_string());
}

#[test]
fn a_pin_keeps_meters_and_routes() {
    let mut editor = launched("village", "guard");
    editor.play_until(3.0);
    let wish = json!({ "plan": "work" });
    for (agent, expect, kept) in [(11, wish, "per_s = 0.012"), (1, json!({}), "routes = ")] {
        let pinned = editor.ask("pin", json!({ "pin": { "at_s": 3, "agent": agent, "expect": expect } }));
        assert!(
            pinned["text"].as_str().unwrap().contains(kept) && pinned["outcome"]["failure"].is_null(),
            "{pinned}"
        );
    }
}
