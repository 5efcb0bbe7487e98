//! What a row can say in the shared language.

use super::*;

fn table(cells: &[&str]) -> Mind {
    Mind::of(Rules, &rows(cells)).observe("follows_threats = true,")
}

fn lines(field: &Field) -> Vec<u64> {
    field.all("line").iter().filter_map(Value::as_id).collect()
}

#[test]
fn conditions_are_negated_and_have_alternatives() {
    for (conditions, expected) in [
        ("{not,has_buff,haste}", false),
        ("!{5,8}", true),
        ("{!5,8} & not {14}", true),
        ("{hp,<,5}|{5,7}", true),
        ("({hp,<,5}|{14}) & {5,7}", false),
        ("{5,7} & ({hp,<,5}|{14}|{23})", true),
        ("{input,self.buffs,has,haste}&{input,self.state,=,evading}", true),
        ("{input,self.hp,>,hour}", false),
    ] {
        let mut field = table(&[&format!("{conditions}; {{say,0,1}}; 100")]).among([]);
        field.set([prop(HUNTER, "buffs", Value::List(vec![7.into()])).prop("state", "evading")]);
        assert_eq!(field.ticks_of("say").contains(&2), expected, "{conditions}");
    }
}

#[test]
fn a_row_reads_its_targets_properties_though_the_mind_lists_none() {
    let observe =
        "return { game = 'm', life = 'hp', kinds = { player = { properties = {} } }, follows_threats = true,
        events = { hit = { threat = 1 } } }";
    let mind =
        table(&["{input,target.hp,<,target.max_hp,0.3}&{input,target.distance_m,<,6}; {say,0,1}; once"]);
    let mut field = mind.file("methods/m/observe.lua", observe).among([player(2, 9.0)]);
    assert!(field.events([hit(2, 1)]).set([prop(2, "hp", 20)]).wait(3).asked.is_empty());
    assert_eq!(field.set([Entity::new(2).pos([5.0, 0.0, 0.0])]).doing(), ["say"]);
}

#[test]
fn a_row_sees_each_event_and_asks_for_any_operate_or_signal() {
    let mut field = table(&[
        "{event,noise}; {operate,0,move,pos=event.noise.pos}&{signal,200,mark,n = event.noise.data.n}",
    ])
    .among([]);
    field.events([noise(1.0).with("n", 5), noise(2.0).with("n", 6)]).wait(5);
    assert_eq!(field.all("pos"), [at(1.0)]);
    assert_eq!(
        (field.obey(9).all("pos"), &field.marks[..]),
        (vec![at(1.0), at(2.0)], &[5.into(), 6.into()][..])
    );
}

#[test]
fn a_rows_operate_follows_and_need_not_hold_up_the_rest() {
    let cells = "{in_combat}; {operate,0,move,pos=target.pos,follow_m=2,queued=0}&{say,0,1}; once";
    let mut field = table(&[cells]).among([player(2, 5.0)]);
    assert_eq!(field.events([hit(2, 1)]).doing(), ["move", "say"]);
    assert_eq!(field.set([player(2, 8.0)]).moving("pos"), at(8.0));
}

#[test]
fn a_row_fires_as_the_monster_dies_even_of_its_first_blow() {
    let cells =
        ["{dying}&{input,self.a,=,1}; {say,0,1}", "{dying}; {say,0,2}&{operate,0,move,target=target}"];
    let mut field = table(&cells).among([player(2, 5.0)]);
    field.wait(3).with(|frame| (frame.set, frame.events) = (vec![prop(HUNTER, "hp", 0)], vec![hit(2, 100)]));
    assert_eq!((lines(&field), field.moving("target")), (vec![2], 2.into()));
    let left = field.obey(5).scene.cat();
    assert!(left.memory.is_empty() && left.threats.is_empty() && left.lists.is_empty(), "{left:?}");
    assert_eq!((field.asked.len(), field.cancelled), (2, 0));
}

#[test]
fn a_kill_counts_once_whether_the_death_comes_with_the_blow_or_after() {
    let blow = |victim| Event::new("hit").source(HUNTER).target(victim);
    let mut field = table(&["{killed}; {say,0,1}"]).among((2..=5).map(|id| player(id, 5.0)));
    field.with(|frame| (frame.set, frame.events) = (vec![prop(2, "hp", 0)], vec![blow(2), blow(2)])).obey(9);
    field.events([blow(3)]).set([prop(3, "hp", 0)]).obey(9);
    field.with(|frame| (frame.remove, frame.events) = (vec![4], vec![blow(4), blow(4)])).obey(9);
    assert_eq!(lines(&field).len(), 3);
    // Neither a corpse, nor one that another kills later.
    field.events([blow(2), blow(5)]).obey(9).set([prop(5, "hp", 0)]).obey(9);
    assert_eq!(lines(&field).len(), 3);
}

#[test]
fn each_fight_has_its_own_once_its_own_first_wait_and_no_interval_from_the_last() {
    let cells = [
        "{14}; {say,0,1}; once_per_fight",
        "{14}; {say,0,2}; 60000",
        "{14}; {operate,0,hum}; 60000; 500~900",
        "{14}; {say,0,4}; once",
    ];
    let mut field = table(&cells).among((2..8).map(|id| player(id, 5.0)));
    let mut waits = Vec::new();
    for id in 2..8 {
        let began = field.events([hit(id, 1)]).asked.last().unwrap().0;
        waits.push(field.obey(20).ticks_of("hum").last().unwrap() - began);
        field.set([prop(id, "hp", 0)]).obey(5);
    }
    let said = lines(&field);
    assert_eq!([1, 2, 4].map(|line| said.iter().filter(|it| **it == line).count()), [6, 6, 1]);
    assert!(
        waits.iter().all(|it| (5..=9).contains(it)) && waits.iter().any(|it| *it != waits[0]),
        "{waits:?}"
    );
}

#[test]
fn a_box_with_heights_leaves_out_another_floor() {
    for (heights, y, fires) in [("", 20.0, true), ("y=-1~3,", 20.0, false), ("y=-1~3,", 3.0, true)] {
        let mind = table(&[&format!("{{faction_count,-5,5,-5,5,{heights}1,>,0}}; {{say,0,1}}")]);
        assert_eq!(
            !mind.among([player(2, 0.0).pos([1.0, y, 0.0])]).doing().is_empty(),
            fires,
            "{heights} {y}"
        );
    }
}

#[test]
fn mistakes_in_cells_are_refused_with_their_cause() {
    for (cells, says) in [
        ("{input,self.hpp,<,5}; {say,0,1}", "conditions: unknown input `self.hpp`; did you mean `self.hp`"),
        ("{input,self.hp,<,low}; {say,0,1}", "`self.hp` is a number"),
        ("{event,nose}; {say,0,1}", "did you mean `noise`"),
        ("{14}&{23}|{5,7}; {say,0,1}", "put brackets round the alternatives"),
        ("{14}; {operate,0,say}", "actions: say needs the argument `line`"),
        ("{14}; {operate,0,say,line}", "not of the form name=value"),
        ("{14}; {signal,0,mark,m=1}", "unknown argument of mark"),
        ("{14}; !{say,0,1}", "are for conditions"),
        ("{14}; {say,0,1}; twice", "`once_per_fight`"),
    ] {
        let refusal = table(&[cells]).refusal();
        assert!(refusal.contains("methods/m/plan.lua:2: ") && refusal.contains(says), "{refusal}");
    }
}

#[test]
fn the_new_forms_are_put_in_words() {
    let cells = "!{5,7}&({input,self.hp,<=,self.max_hp,0.5}|{event,noise}); {operate,0,say,line=hello}; once per fight; 500~900";
    let rule = table(&[cells]).load().unwrap().rules("m", &[], &<_>::default()).unwrap().remove(0);
    assert_eq!(
        rule.to_string(),
        "not (it has buff 7 (haste)) and (self.hp is at most self.max_hp times 0.5 or the event noise has come): \
         ask for say with line hello"
    );
    assert_eq!(rule.terms(), ["once in each fight", "first after 0.5 s to 0.9 s"]);
}

#[test]
fn a_negated_event_holds_again_once_it_has_been_seen() {
    let mut field = table(&["!{event,noise}; {signal,0,mark,n=1}; 500"]).among([]);
    let before = field.events([noise(1.0)]).marks.len();
    assert!(field.wait(20).marks.len() > before + 1);
}

#[test]
fn an_event_of_no_importance_has_an_age_if_that_is_read() {
    let observe = "return { game = 'm', kinds = { player = {} }, events = { hit = { importance = 0 } } }";
    let mind =
        table(&["{input,event.hit.age_s,<,1}; {say,0,1}; once"]).file("methods/m/observe.lua", observe);
    let mut field = mind.among([player(2, 5.0)]);
    assert!(field.wait(2).asked.is_empty());
    assert_eq!(field.events([hit(2, 1)]).doing(), ["say"]);
}

#[test]
fn a_row_that_lacks_an_argument_stops_no_move() {
    let cells = ["{in_combat}; {move,0,1}", "{in_combat}; {operate,0,say,line=event.noise.data.n}; 300"];
    let mut field = table(&cells).among([player(2, 5.0)]);
    field.events([hit(2, 1)]).wait(12);
    assert_eq!((field.doing(), field.cancelled), (vec!["move"], 0));
}

#[test]
fn once_is_once_though_the_row_also_waits_for_death() {
    let mut field = table(&["{dying}|{hp,<,10}; {say,0,1}; once"]).among([]);
    field.set([prop(HUNTER, "hp", 5)]).obey(2).set([prop(HUNTER, "hp", 0)]);
    assert_eq!(lines(&field), [1]);
}

#[test]
fn a_guest_keeps_its_state_and_its_news_while_it_is_interrupted() {
    let guest = rows(&["{since_birth,0}; {say,0,1}; once", "{event,noise}; {say,0,2}"]);
    let nodes = "root = { children = { 'busy', 'usual' } }, usual = { planner = 'it' },
        busy = { when = { a = { input = 'self.a', is = 1 } }, act = 'rest' }";
    let mut field = Mind::graph(nodes).plan(&format!("rules = {{ it = {{ {guest} }} }},")).among([]);
    field.obey(2).set([prop(HUNTER, "a", 1)]).events([noise(1.0)]).set([prop(HUNTER, "a", 0)]).obey(3);
    assert_eq!(lines(&field), [1, 2]);
}
