//! Behaviours that turn up away from their own place: impulses, stimuli and custom behaviours.

use hotwit::{Edit, Event};

use super::story::*;
use super::*;

const IMPULSE: &str = "nodes = {
  root = { children = { 'dodge', 'fight', 'retreat', 'idle' } }, idle = { operate = 'purr' },
  dodge = { operate = 'bark', when = C },
  fight = { children = { 'scared', 'shoot' } }, shoot = { operate = 'bark' },
  scared = { impulse = 'flee', when = A, mode = 'MODE' },
  retreat = { when = B, children = { 'hide', 'flee' } }, hide = { operate = 'purr' },
  flee = { operate = 'work', args = { job = 'flee' } },
}";

#[test]
fn an_impulse_runs_its_behaviour_in_place() {
    let mut story = Story::new(&IMPULSE.replace("MODE", "run"));
    assert_eq!(story.put("a", 1).running(), "root fight scared flee");
    assert_eq!(story.put("a", 0).running(), "root fight shoot");
}

#[test]
fn an_impulse_redirects_the_stack_to_where_its_behaviour_lives() {
    let mut story = Story::new(&IMPULSE.replace("MODE", "redirect"));
    assert_eq!(story.put("a", 1).running(), "root retreat flee");
    assert_eq!(story.afresh().wait(3).put("a", 0).wait(3).told(), "");
    assert_eq!(story.succeed().running(), "root fight shoot");
}

#[test]
fn after_a_redirect_fails_the_agent_goes_back_to_what_matters_most() {
    let mut story =
        Story::new(&IMPULSE.replace("MODE", "redirect").replace("impulse = 'flee'", "impulse = 'hide'"));
    assert_eq!(
        story.put("a", 1).put("a", 0).afresh().fail().told(),
        "hide failure, retreat failure, +fight, +shoot"
    );
}

#[test]
fn only_what_ranks_above_a_redirect_interrupts_it() {
    let mut story = Story::new(&IMPULSE.replace("MODE", "redirect"));
    assert_eq!(story.put("a", 1).put("a", 0).put("b", 1).leaf(), "flee");
    assert_eq!([story.put("c", 1).leaf(), story.put("c", 0).leaf()], ["dodge", "shoot"]);
}

#[test]
fn a_redirect_respects_the_cooldown_of_its_behaviour() {
    let plan = IMPULSE.replace("MODE", "redirect").replace("flee = {", "flee = { cooldown_s = 1,");
    let mut story = Story::new(&plan);
    assert_eq!(
        [story.put("a", 1).leaf(), story.succeed().leaf(), story.wait(10).leaf()],
        ["flee", "shoot", "flee"]
    );
}

#[test]
fn a_redirect_does_not_lead_into_a_branch_that_a_tag_or_a_style_has_locked() {
    let plan = IMPULSE.replace("MODE", "redirect");
    for barred in [
        format!(
            "tags = {{ on_foot = {{}} }}, {}",
            plan.replace("retreat = {", "retreat = { tags = 'on_foot',")
        ),
        format!("style = 'brave', styles = {{ brave = {{ forbid = 'retreat' }} }}, {plan}"),
    ] {
        assert_eq!(Story::new(&barred).afresh().put("a", 1).wait(2).told(), "");
    }
}

#[test]
fn a_redirect_does_not_ask_for_an_operate_that_is_not_supported() {
    let mut story = Story::new(&format!("supports = {{ 'bark' }}, {}", IMPULSE.replace("MODE", "redirect")));
    assert_eq!((story.put("a", 1).leaf(), story.passed_over("scared")), ("shoot", "unsupported".into()));
}

#[test]
fn a_redirected_behaviour_is_interrupted_when_a_tag_locks_it() {
    let plan = IMPULSE.replace("MODE", "redirect").replace("flee = {", "flee = { unless_tags = 'seated',");
    let mut story = Story::new(&format!("tags = {{ seated = {{}} }}, {plan}"));
    assert_eq!([story.put("a", 1).leaf(), story.put("tags", list(&["seated"])).leaf()], ["flee", "shoot"]);
}

#[test]
fn a_redirect_into_the_middle_of_a_sequence_goes_on_from_there() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'hurry', 'drill' } },
          hurry = { impulse = 'aim', mode = 'redirect', when = A },
          drill = { type = 'sequence', children = { 'load', 'aim', 'fire' } },
          load = { operate = 'purr' }, aim = { operate = 'purr' }, fire = { operate = 'bark' },
        }",
    );
    assert_eq!([story.put("a", 1).put("a", 0).leaf(), story.succeed().leaf()], ["aim", "fire"]);
}

#[test]
fn an_impulse_may_only_bark_or_log_while_the_running_leaf_goes_on() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'curse', 'mutter', 'dig' } }, dig = { operate = 'purr' },
          curse = { impulse = 'shout', mode = 'effect', when = A, cooldown_s = 5 }, shout = { operate = 'bark' },
          mutter = { log = 'my back', when = B, cooldown_s = 5 },
        }",
    );
    story.put("a", 1).put("b", 1).succeed().wait(3);
    let asked: Vec<_> = story.scene.started.iter().map(|operate| &*operate.name).collect();
    assert_eq!((asked, story.leaf()), (vec!["purr", "bark"], "dig"));
    let lines =
        story.scene.trace.iter().filter(|it| it.event == "log" && it.fields["text"] == "my back".into());
    assert_eq!(lines.count(), 1);
}

#[test]
fn a_log_line_in_a_sequence_does_not_fail_it() {
    let story = Story::new(
        "nodes = {
          root = { type = 'sequence', children = { 'say', 'dig' } }, say = { log = 'here goes' },
          dig = { operate = 'purr' },
        }",
    );
    assert_eq!(story.leaf(), "dig");
}

#[test]
fn an_effect_interrupts_nothing_under_a_scored_parent_or_as_a_stimulus() {
    for parent in ["prioritized", "scored"] {
        let mut story = Story::new(&format!(
            "stimuli = {{ yelp = {{ event = 'alarm', into = 'root' }} }}, nodes = {{
              root = {{ type = '{parent}', children = {{ 'curse', 'dig' }} }},
              dig = {{ operate = 'purr', weight = 0.1 }},
              curse = {{ impulse = 'shout', mode = 'effect', when = A, cooldown_s = 5 }},
              yelp = {{ impulse = 'shout', mode = 'effect' }}, shout = {{ operate = 'bark' }},
            }}"
        ));
        story.put("a", 1).alarm().wait(3);
        let asked: Vec<_> = story.scene.started.iter().map(|operate| &*operate.name).collect();
        assert_eq!(asked, ["purr", "bark", "bark"], "{parent}");
    }
}

#[test]
fn impulses_that_redirect_to_one_another_are_stopped_and_reported() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'ping', 'pong', 'idle' } }, idle = { operate = 'purr' },
          ping = { when = A, children = 'to_pong' }, to_pong = { impulse = 'pong', mode = 'redirect' },
          pong = { when = A, children = 'to_ping' }, to_ping = { impulse = 'ping', mode = 'redirect' },
        }",
    );
    story.put("a", 1).wait(2).assert_warned("redirect to one another without end");
    assert_eq!(story.put("a", 0).leaf(), "idle");
}

#[test]
fn a_node_that_is_forced_runs_until_it_ends() {
    let mut story = Story::new(&IMPULSE.replace("MODE", "run"));
    story.edit(Edit::ForcePlan { agent: AGENT, name: "hide".into(), target: None });
    assert_eq!(story.put("c", 1).running(), "root retreat hide");
    assert_eq!(story.succeed().leaf(), "dodge");
}

const MORALE: &str = "stimuli = { flee = { event = 'died', into = 'root', before = 'fight', lasts_s = 1 } },
nodes = {
  root = { children = { 'dodge', 'fight' } },
  dodge = { operate = 'bark', when = A }, fight = { operate = 'bark' }, flee = { operate = 'purr' },
}";

fn leader_dies(story: &mut Story) -> &mut Story {
    story.set([foe(9, 5.0)]).hear(Event::new("died").source(9).pos([5.0, 0.0, 0.0]))
}

#[test]
fn troops_flee_when_their_leader_dies_and_only_once() {
    let mut story = Story::new(MORALE);
    assert_eq!((leader_dies(&mut story).leaf(), story.target()), ("flee", Some(9)));
    assert_eq!([story.wait(20).leaf(), story.succeed().leaf()], ["flee", "fight"]);
}

#[test]
fn a_stimulus_waits_a_moment_for_what_matters_more_and_then_lapses() {
    for (ticks, then) in [(5, "flee"), (12, "fight")] {
        let mut story = Story::new(MORALE);
        assert_eq!(leader_dies(story.put("a", 1)).leaf(), "dodge");
        assert_eq!(story.wait(ticks).put("a", 0).leaf(), then);
    }
}

#[test]
fn an_absent_stimulus_is_not_even_considered() {
    let mut story = Story::new(MORALE);
    assert_eq!((story.passed_over("dodge"), story.passed_over("flee")), ("condition".into(), "-".into()));
    leader_dies(&mut story).succeed().wait(1);
    assert!(story.scene.host.inspect(AGENT).unwrap().lists.get("stimuli").is_none_or(Vec::is_empty));
}

#[test]
fn a_stimulus_competes_by_score_under_a_scored_parent() {
    let mut story = Story::new(
        "stimuli = { look = { event = 'alarm', into = 'root', lasts_s = 0.3 } }, nodes = {
          root = { type = 'scored', bonus = 0, children = 'eat' }, look = { operate = 'bark', weight = 0.5 },
          eat = { operate = 'purr', consider = { hunger = { input = 'self.a' } } },
        }",
    );
    assert_eq!(story.put("a", 0.9).alarm().leaf(), "eat");
    assert_eq!(story.wait(4).put("a", 0.2).leaf(), "eat");
    assert_eq!(story.alarm().leaf(), "look");
}

#[test]
fn a_stimulus_is_weighed_once_by_a_parent_that_looks_ahead() {
    let mut story = Story::new(
        "stimuli = { look = { event = 'alarm', into = 'root' } }, nodes = {
          root = { type = 'scored', bonus = 0, look_depth = 1, children = 'eat' },
          look = { operate = 'bark', weight = 0.5 }, eat = { operate = 'purr', weight = 0.4 },
        }",
    );
    assert_eq!(story.alarm().leaf(), "look");
}

#[test]
fn a_stimulus_is_scored_for_its_events_source() {
    let mut story = Story::new(
        "stimuli = { flee = { event = 'died', into = 'root' } }, nodes = {
          root = { type = 'scored', children = 'eat' }, eat = { operate = 'purr', weight = 0.4 },
          flee = { operate = 'bark', consider = { near = { input = 'target.distance_m', from = 20, to = 0 } } },
        }",
    );
    assert_eq!([leader_dies(&mut story).leaf(), story.wait(3).leaf()], ["flee"; 2]);
}

#[test]
fn a_stimulus_does_not_outlast_a_death() {
    let mut story = Story::new(MORALE);
    assert_eq!(leader_dies(story.put("a", 1)).put("hp", 0).put("a", 0).put("hp", 5).leaf(), "fight");
}

#[test]
fn a_stimulus_wakes_a_branch_that_had_nothing_to_do() {
    let mut story = Story::new(
        "stimuli = { look = { event = 'alarm', into = 'guard' } }, nodes = {
          root = { children = { 'guard', 'idle' } }, guard = { children = 'shoot' },
          shoot = { operate = 'bark', when = A }, look = { operate = 'bark' }, idle = { operate = 'purr' },
        }",
    );
    assert_eq!([story.alarm().leaf(), story.succeed().leaf()], ["look", "idle"]);
}

#[test]
fn a_character_inserts_a_custom_behaviour_at_load() {
    let berserker = r#"{"values": {"plan.custom.rage": {"into": "root", "before": "fight"}}}"#;
    let plan = "nodes = {
      root = { children = { 'dodge', 'fight' } },
      dodge = { operate = 'bark', when = A }, fight = { operate = 'bark' }, rage = { operate = 'purr' },
    }";
    let project = try_graph(plan, &[("presets/g/berserker.json", berserker)]).unwrap();
    assert_eq!(project.warnings(), []);
    let mut story = Story::with(&project, [soldier(1).presets(["berserker"]), soldier(2)]);
    assert_eq!([story.leaf_of(1), story.leaf_of(2), story.put("a", 1).leaf()], ["rage", "fight", "dodge"]);
}
