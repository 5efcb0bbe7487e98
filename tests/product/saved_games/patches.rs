//! Random patches between a snapshot and its restore, for minds of all four planner kinds.
//! `PATCH_SEEDS=1000..1500` tries other patches than the usual ones.

use std::collections::BTreeMap;

use hotwit::{Done, Event, Record, Squad};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

const KINDS: [&str; 4] = ["utility", "aggro", "rules", "graph"];
const STEPS: [&str; 5] = ["a", "b", "c", "d", "e"];
const AGENTS: std::ops::Range<u64> = 1..13;
const PLAYER: u64 = 99;
const TICKS: usize = 25;

const GAME: &str = "return {
  kinds = { player = {}, anything = { properties = { monster = 'value', hp = 'number', max_hp = 'number' } } },
  events = { hit = '' },
  operates = { work = { args = { step = 'text' } }, say = { args = { line = 'value' } }, move = { args = { type = 'value',
    target = { type = 'entity', optional = true } } } },
}";

/// Some of the steps, in any order and perhaps twice, each spelled in a form.
fn some_steps(random: &mut Pcg64Mcg, form: &str) -> String {
    (0..random.random_range(1..=4)).map(|_| form.replace('#', STEPS.choose(random).unwrap())).collect()
}

fn graph(random: &mut Pcg64Mcg) -> String {
    let parents = ["sequence", "sequential", "looping", "selector", "parallel", "prioritized"];
    let leaves = STEPS.map(|name| match random.random_range(0..4) {
        0 => format!("{name} = {{ wait_s = 0.3, cooldown_s = 0.5 }},"),
        1 => format!("{name} = {{ operate = 'work', args = {{ step = '{name}' }} }},"),
        _ => format!("{name} = {{ act = '{name}' }},"),
    });
    let [upper, lower] = ["upper", "lower"].map(|role| {
        let name = format!("{role}_{}", random.random_range(0..2));
        let (parent, children) = (parents.choose(random).unwrap(), some_steps(random, "'#',"));
        let lock = if random.random_bool(0.3) { "lock = 'door'," } else { "" };
        let when = if role == "upper" { "when = { hurt = { input = 'self.hp', below = 50 } }," } else { "" };
        (
            format!(
                "{name} = {{ type = '{parent}', resume = true, {lock} {when} children = {{ {children} }} }},"
            ),
            name,
        )
    });
    let param = ["pace = 'number'", "pace = 'text'", "speed = 'number'"].choose(random).unwrap();
    format!(
        "params = {{ {param} }}, locks = {{ door = {{ scope = 'squad' }} }},
         nodes = {{ root = {{ children = {{ '{}', '{}' }} }}, {} {} {} }},",
        upper.1,
        lower.1,
        upper.0,
        lower.0,
        leaves.concat()
    )
}

fn plan(kind: &str, random: &mut Pcg64Mcg) -> String {
    let fields = match kind {
        "utility" => {
            let plans = [("hunt", "target = 'player',"), ("idle", "weight = 0.2,")].map(|(name, more)| {
                let steps = some_steps(random, "{ act = '#' },");
                format!("{name}_{} = {{ {more} expect = {{ {steps} }} }},", random.random_range(0..2))
            });
            format!("plans = {{ {} }},", plans.concat())
        }
        "aggro" => {
            let acts = ["idle", "walk", "attack", "return"]
                .map(|it| format!("['{it}'] = '{}',", STEPS.choose(random).unwrap()));
            let full_m = random.random_range(1..10);
            format!(
                "player = 'player', hit = 'hit', chase_full_m = {full_m}, acts = {{ {} }},",
                acts.concat()
            )
        }
        "rules" => {
            let mut actions = ["{say,0,1}", "{say,300,2}", "{move,0,1}", "{move,200,2}"];
            let units: Vec<_> = (1..=4).filter(|&unit| unit == 1 || random.random_bool(0.6)).collect();
            let rows = units.into_iter().map(|unit| {
                actions.shuffle(random);
                let actions = actions[..random.random_range(1..=3)].join("&");
                format!("{{ unit = {unit}, monster = 1, conditions = '{{in_combat}}', actions = '{actions}', interval = 400 }},")
            });
            format!("hit = 'hit', rows = {{ {} }},", rows.collect::<String>())
        }
        _ => graph(random),
    };
    format!("return {{ kind = '{kind}', think_interval_s = 0.1, {fields} }}")
}

/// The minds `m0` to `m3`, one of each kind. A patched one may have another kind, or be gone.
fn edition(random: &mut Pcg64Mcg, is_patched: bool) -> Project {
    let mut files = vec![("games/town.lua".to_owned(), GAME.to_owned())];
    for (nth, mut kind) in KINDS.into_iter().enumerate() {
        match random.random_range(0..8) {
            0 if is_patched => continue,
            1 | 2 if is_patched => kind = KINDS.choose(random).unwrap(),
            _ => {}
        }
        let acts =
            STEPS.map(|name| format!("{name} = {{ operates = {{ {} }} }},", some_steps(random, "'#',")));
        let operates =
            STEPS.map(|name| format!("{name} = {{ operate = 'work', args = {{ step = '{name}' }} }},"));
        let planned = |form: &str| {
            if kind == "rules" {
                ["say", "move"].map(|it| form.replace('#', it)).concat()
            } else {
                String::new()
            }
        };
        let observe = "return { game = 'town', senses = { eyes = { range_m = 20 } }, kinds = { player = {} },
            events = { hit = { threat = 1 } }, follows_threats = true }";
        let methods = [
            ("plan", plan(kind, random)),
            ("observe", observe.into()),
            ("acts", format!("return {{ {} {} }}", acts.concat(), planned("# = { operates = '#' },"))),
            (
                "operates",
                format!("return {{ {} {} }}", operates.concat(), planned("# = { planned_args = true },")),
            ),
        ];
        let methods =
            methods.into_iter().chain(["retrieve", "review", "evaluate"].map(|it| (it, "return {}".into())));
        files.extend(methods.map(|(method, text)| (format!("methods/m{nth}/{method}.lua"), text)));
        if !is_patched || random.random_bool(0.5) {
            files.push((format!("presets/m{nth}/keen.json"), r#"{"values": {"retrieve.count": 2}}"#.into()));
        }
    }
    cat_project().with_files(files).unwrap()
}

fn agent(id: u64) -> Entity {
    let nth = id as usize % KINDS.len();
    let own = ["plan.plans.hunt_0.weight", ZERO_M, "plan.units.1.interval_ms", "plan.params.pace.value"][nth];
    let entity = Entity::new(id)
        .mind(format!("m{nth}"))
        .pos([id as f32 / 2.0, 0.0, 0.0])
        .prop("monster", 1)
        .prop("hp", 100);
    match id / 4 {
        0 => entity,
        1 => entity.presets(["keen"]),
        _ => entity.values(values([(own, 5.into())])),
    }
}

/// An agent, a stage, and what tells that start from its others.
type Started = (u64, &'static str, Option<u64>, Option<u64>);

/// A game that finishes its Operates in its own time, and holds the host to one end for each start.
#[derive(Default)]
struct Game {
    operates: BTreeMap<u64, hotwit::Operate>,
    open: BTreeMap<Started, String>,
    nodes: BTreeMap<(u64, String), i32>,
    starts: BTreeMap<u64, usize>,
}

impl Game {
    fn play(&mut self, host: &mut Host, random: &mut Pcg64Mcg) {
        for _ in 0..TICKS {
            let mut frame = Frame::new(DT)
                .with(Entity::new(random.random_range(AGENTS)).prop("hp", random.random_range(1..100)));
            frame
                .events
                .extend(AGENTS.map(|id| Event::new("hit").source(PLAYER).target(id).with("amount", 1)));
            let done: Vec<_> = self.operates.extract_if(.., |_, _| random.random_bool(0.3)).collect();
            frame.done.extend(done.into_iter().map(|(op, _)| Done::new(op, random.random_bool(0.9))));
            self.tick(host, &frame);
        }
    }

    fn tick(&mut self, host: &mut Host, frame: &Frame) {
        let reply = host.tick(frame).unwrap();
        assert_eq!(reply.errors, []);
        self.operates.retain(|op, _| !reply.cancel.contains(op));
        self.operates.extend(reply.start.iter().map(|it| (it.op, it.clone())));
        reply.trace.iter().for_each(|record| self.note(record));
    }

    fn note(&mut self, record: &Record) {
        let key =
            (record.agent, record.stage.as_str(), record.fields["op"].as_id(), record.fields["lane"].as_id());
        match &*record.event {
            "start" => {
                assert_eq!(self.open.insert(key, record.name().into()), None, "{record:?}");
                *self.starts.entry(record.agent).or_default() += usize::from(record.stage == Stage::Plan);
            }
            "end" => assert_eq!(self.open.remove(&key).as_deref(), Some(record.name()), "{record:?}"),
            "enter" => *self.nodes.entry((record.agent, record.name().into())).or_default() += 1,
            "leave" => *self.nodes.entry((record.agent, record.name().into())).or_default() -= 1,
            _ => {}
        }
    }
}

#[test]
fn any_patch_lets_a_saved_game_load_and_every_start_has_one_end() {
    let given = std::env::var("PATCH_SEEDS").unwrap_or("0..24".into());
    let (first, end) = given.split_once("..").unwrap();
    let (mut let_go, mut mindless, mut went_on) = (0, 0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let (mut scene, mut game) = (Scene::new(&edition(random, false)), Game::default());
        let mut frame = Frame::new(DT).with(Entity::new(PLAYER).kind("player"));
        // A value of its own that this edition has no place for is left out.
        let fits = |it: &Entity| {
            Host::new(scene.host.project(), 0).unwrap().tick(&Frame::new(0.0).with(it.clone())).is_ok()
        };
        frame.set.extend(AGENTS.map(|id| {
            Some(agent(id)).filter(|it| id < 8 || fits(it)).unwrap_or(agent(id).values(Values::new()))
        }));
        frame.squads.push(Squad::new("all").members(AGENTS));
        game.tick(&mut scene.host, &frame);
        game.play(&mut scene.host, random);

        let mut patched = Scene::new(&edition(random, true));
        let restored = patched.host.restore(&saved(&scene.host)).unwrap();
        let under_way = game.operates.values().filter(|it| !restored.mindless.contains(&it.agent));
        assert!(restored.operates.iter().eq(under_way));
        game.starts.clear();
        game.play(&mut patched.host, random);
        (let_go, mindless) = (let_go + restored.warnings.len(), mindless + restored.mindless.len());
        went_on += game.starts.values().filter(|starts| **starts > 0).count();

        let mut last = Frame::new(DT);
        last.remove.extend(AGENTS);
        game.tick(&mut patched.host, &last);
        game.nodes.retain(|_, open| *open != 0);
        assert!(
            game.open.is_empty() && game.operates.is_empty() && game.nodes.is_empty(),
            "{:?} {:?}",
            game.open,
            game.nodes
        );
    }
    assert!(let_go > 20 && mindless > 10 && went_on > 100, "{let_go} {mindless} {went_on}");
}
