//! Mods: checked from a manifest alone, laid over a game, and held to what it allows.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hotwit::games::{Match, Setup};
use hotwit::tuning::{Command, Goal};
use hotwit::{Entity, Frame, Host, Preset, Project, Value, Values};
use tempfile::TempDir;

use crate::fixture::*;

const YARD: &str = "games/yard.lua";

/// A mod named `extra`, in a folder that goes when this does.
pub struct Extra(TempDir);

impl Extra {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let extra = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(extra.path().join("methods")).unwrap();
        files.iter().for_each(|(file, text)| extra.write(file, text));
        extra
    }

    /// With only the manifest of a sample game beside it.
    fn alone(game: &str, files: &[(&str, &str)]) -> Self {
        let extra = Self::new(files);
        extra.write(&format!("manifest/{game}.lua"), stock().file(&format!("games/{game}.lua")).unwrap());
        extra
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("extra")
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path().join(file).parent().unwrap()).unwrap();
        fs::write(self.path().join(file), text).unwrap();
    }

    pub fn refusal(&self, project: &Project) -> String {
        project.with_mod(self.path()).unwrap_err().to_string()
    }
}

fn stock() -> Project {
    static STOCK: LazyLock<Project> = LazyLock::new(|| Project::stock().unwrap());
    STOCK.clone()
}

/// The cat's project, with these fields in its game's `mods`.
pub fn yard(permits: &str) -> Project {
    edited(&cat_project(), YARD, "  play =", &format!("  mods = {{ {permits} }},\n  play =")).unwrap()
}

pub const OPEN: &str = "minds = { cat = 'utility' }";
const LAZY: &str = "return { extends = 'cat', plans = { rest = { weight = 5 } } }";

/// The same, on disk.
fn yard_folder() -> TempDir {
    let folder = cat_folder();
    fs::write(folder.path().join(YARD), yard(OPEN).file(YARD).unwrap()).unwrap();
    folder
}

fn setting(project: &Project, mind: &str, path: &str) -> Value {
    project.settings(mind, &[], &Values::new()).unwrap()[path].value.clone()
}

/// What the agents ask for in the first seconds of a sample game.
fn requests(project: &Project, game: &str) -> Vec<String> {
    let (mut host, mut game) = (Host::new(project, 1).unwrap(), Match::new(&Setup::new(game)).unwrap());
    let mut asked = Vec::new();
    for _ in 0..150 {
        let frame = game.next_frame(&host).unwrap().clone();
        let reply = host.tick(&frame).unwrap();
        assert_eq!(reply.errors, []);
        asked.extend(reply.start.iter().map(|operate| format!("{} {operate:?}", reply.tick)));
    }
    asked
}

#[test]
fn a_mod_of_each_planner_kind_is_checked_without_its_game_and_then_changes_it() {
    let rules = stock().file("methods/guard/rules.csv").unwrap().replace("8120", "8122");
    let plan = |mind, fields| format!("return {{ extends = '{mind}',\n{fields} }}");
    for (game, file, text, (right, wrong), says) in [
        (
            "fishing",
            "plan.lua",
            plan(
                "fishing",
                "plans = { big_fish = { weight = 0, consider = { size = { input = 'target.size_kg' } } } }",
            ),
            ("size_kg", "sise_kg"),
            "did you mean `target.size_kg`?",
        ),
        ("dungeon", "plan.lua", plan("dungeon", "chase_zero_m = 20"), ("chase", "chse"), "`chase_zero_m`?"),
        ("guard", "rules.csv", rules, ("{14}", "{1414}"), "1414"),
        (
            "firefight",
            "plan.lua",
            plan(
                "firefight",
                "nodes = { root = { children = 'reel' }, reel = { operate = 'stumble', args = { pace = 1 } } }",
            ),
            ("stumble", "stumbel"),
            "did you mean `stumble`?",
        ),
    ] {
        let file = format!("methods/{game}/{file}");
        let extra = Extra::alone(game, &[(&file, &text)]);
        assert!(Project::open(extra.path()).unwrap().is_a_mod());
        let modded = stock().with_mod(extra.path()).unwrap();
        assert!(requests(&modded, game) != requests(&stock(), game), "{game}");

        extra.write(&file, &text.replacen(right, wrong, 1));
        let alone = Project::open(extra.path()).unwrap_err().to_string();
        assert!(alone.starts_with(&format!("{file}:2: ")) && alone.contains(says), "{alone}");
    }
}

#[test]
fn a_modder_starts_from_the_manifest_and_adds_a_mind_of_each_kind_that_the_game_can_carry() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/games/guard.lua");
    assert_eq!(hotwit_json(folder.path(), &["new-mod", "ogres", "--manifest", manifest]).0, 0);
    let root = folder.path().join("ogres");
    let types = fs::read_to_string(root.join(".hotwit/types/generated.lua")).unwrap();
    assert!(
        root.join(".luarc.json").exists()
            && types.contains("target.max_hp")
            && !types.contains("self.has_bite")
    );

    for kind in ["utility", "rules", "graph"] {
        let (status, answer) = hotwit_json(&root, &["new-mind", &format!("my_{kind}"), "--kind", kind]);
        assert_eq!((status, answer["game"].as_str()), (0, Some("guard")), "{answer}");
    }
    let (status, answer) = hotwit_json(&root, &["new-mind", "my_aggro", "--kind", "aggro"]);
    assert!(status == 1 && answer.to_string().contains("`guard` does not offer what"), "{answer}");
    assert_eq!(hotwit_json(&root, &["check"]).0, 0);
    let frame = r#"{"dt": 0.1, "set": [{"id": 1, "kind": "monster", "mind": "my_graph"}]}"#;
    let (replies, _) = crate::commands::pipe(folder.path(), &["--mod", "ogres"], &[frame]);
    assert!(replies[0]["tick"] == 1 && replies[0]["errors"].is_null(), "{replies:?}");
}

#[test]
fn later_mods_win_and_one_that_extends_its_own_mind_keeps_the_rest() {
    let (first, second) = (Extra::new(&[(PLAN, LAZY)]), tempfile::tempdir().unwrap());
    fs::create_dir_all(second.path().join("methods/cat")).unwrap();
    fs::write(
        second.path().join(PLAN),
        "return { extends = 'cat', plans = { hunt = { weight = 3 }, rest = { weight = 9 } } }",
    )
    .unwrap();
    let both = yard(OPEN).with_mod(second.path()).unwrap().with_mod(first.path()).unwrap();
    let weights = ["hunt", "rest"].map(|plan| setting(&both, "cat", &format!("plan.plans.{plan}.weight")));
    assert_eq!(weights, [3.into(), 5.into()]);
    assert_eq!(Scene::with(&both, [cat(), mouse(2, 3.0)]).doing(), "rest/rest");
    assert!(first.refusal(&both).contains("already"));
}

#[test]
fn a_mod_is_held_to_the_manifest() {
    let narrow = yard("minds = { cat = 'utility' }, operates = { 'purr' }");
    let (closed, no_new) = (yard(""), yard("minds = { cat = 'utility' }, new_minds = false"));
    let no_bite = edited(&narrow, YARD, "    purr =", "    explode = 'Not for mods.',\n    purr =").unwrap();
    let with_table = narrow.with_files([("methods/shared.csv", "unit")]).unwrap();
    let (kitten, explode) =
        ("methods/kitten/plan.lua", "return { extends = 'cat', purr = { operate = 'explode' } }");
    for (project, file, text, says) in [
        (&closed, PLAN, LAZY, "not open to mods"),
        (&closed, kitten, LAZY, "not open to mods"),
        (&closed, "presets/cat/sly.json", "{}", "not open to mods"),
        (&no_new, kitten, LAZY, "new_minds"),
        (&no_bite, "methods/cat/operates.lua", explode, "`explode` is not open"),
        (
            &no_bite,
            "presets/cat/sly.json",
            r#"{"values": {"operates.purr.operate": "explode"}}"#,
            "`explode` is not open",
        ),
        (&narrow, "scripts/hooks.lua", "while true do end", "only data"),
        (&narrow, YARD, "return { mods = { scripts = true } }", "only the game's own project"),
        (&with_table, "methods/shared.csv", "unit", "would hide"),
    ] {
        let message = Extra::new(&[(file, text)]).refusal(project);
        assert!(
            message.starts_with(&format!("mods/extra/{file}:1: ")) && message.contains(says),
            "{message}"
        );
    }

    // It may inherit an Operate that it could not have asked for, and its own copy of the manifest counts for nothing.
    let extra = Extra::new(&[(kitten, LAZY), ("manifest/yard.lua", "return { mods = { scripts = true } }")]);
    assert!(narrow.with_mod(extra.path()).unwrap().minds().eq(["cat", "kitten"]));
    extra.write("scripts/hooks.lua", "return {}");
    assert!(extra.refusal(&narrow).contains("only data"));
}

#[test]
fn a_graph_cannot_get_round_the_manifest_by_changing_minds_or_bodies() {
    let plan = |node| {
        format!(
            "return {{ extends = 'firefight', nodes = {{ equip = false, kit_out = {{ children = 'swap' }},\nswap = {{ {node} }} }} }}"
        )
    };
    for (node, says) in [
        ("task = 'possess'", Some("`possess`")),
        ("task = 'become', args = { mind = 'guard' }", Some("`become`")),
        ("task = 'become', args = { mind = { input = 'self.seat' } }", Some("`become`")),
        ("task = 'become', args = { mind = 'firefight' }", None),
    ] {
        let extra = Extra::alone("firefight", &[("methods/firefight/plan.lua", &plan(node))]);
        for outcome in [Project::open(extra.path()), stock().with_mod(extra.path())] {
            match (outcome.map_err(|error| error.to_string()), says) {
                (Err(message), Some(says)) => {
                    assert!(message.contains("plan.lua:2: ") && message.contains(says), "{message}")
                }
                (outcome, says) => assert_eq!(outcome.err().as_deref(), says),
            }
        }
    }
}

#[test]
fn a_script_mod_runs_where_the_game_permits_it() {
    let extra = Extra::new(&[("scripts/hooks.lua", "return { operate = function() return 'purr', {} end }")]);
    let modded = yard("scripts = true").with_mod(extra.path()).unwrap();
    assert_eq!(Scene::with(&modded, [cat(), mouse(2, 3.0)]).started[0].name, "purr");

    extra.write("scripts/hooks.lua", "return { operate = function()\nerror('oops') end }");
    let errors = Scene::with(&yard("scripts = true").with_mod(extra.path()).unwrap(), [cat()]).errors;
    assert!(errors[0].to_string().starts_with("mods/extra/scripts/hooks.lua:2: oops"), "{errors:?}");
}

#[test]
fn only_the_games_own_project_names_a_command() {
    let has_command = |project: &Project| Command::of(&Goal::open(project, "cat", "fun").unwrap()).is_some();
    let folder = yard_folder();
    let own = Project::open(folder.path()).unwrap();
    assert!(has_command(&own));
    assert!(!has_command(&own.with_mod(Extra::new(&[(PLAN, LAZY)]).path()).unwrap()));

    fs::rename(folder.path().join("games"), folder.path().join("manifest")).unwrap();
    fs::write(folder.path().join("manifest/yard.lua"), cat_project().file(YARD).unwrap()).unwrap();
    assert!(!has_command(&Project::open(folder.path()).unwrap()));
}

#[test]
fn saves_go_into_the_mod_and_leave_the_game_as_it_was() {
    let (folder, extra) = (yard_folder(), Extra::new(&[(PLAN, LAZY)]));
    let own = Project::open(folder.path()).unwrap();
    let modded = own.with_mod(extra.path()).unwrap();
    let values = [
        ("plan.switch_margin", 0.5.into()),
        ("plan.plans.hunt.consider.near", false.into()),
        ("retrieve.count", 7.into()),
    ];
    let values: Values = values.into_iter().map(|(path, value)| (path.to_owned(), value)).collect();
    let saved = modded.save_values("cat", &values).unwrap();
    assert_eq!(saved, ["mods/extra/methods/cat/plan.lua", "mods/extra/methods/cat/retrieve.lua"]);
    modded.save_preset("cat", "sly", &Preset::default(), false).unwrap();
    assert!(extra.path().join("presets/cat/sly.json").exists());

    let (modded, after) = (modded.reopen().unwrap(), own.reopen().unwrap());
    assert_eq!(setting(&modded, "cat", "retrieve.count"), 7.into());
    assert!(after.files().eq(own.files()) && own.files().all(|file| after.file(file) == own.file(file)));
}

#[test]
fn a_mod_of_the_built_in_project_can_be_saved_in() {
    let (folder, extra) = (tempfile::tempdir().unwrap(), Extra::new(&[]));
    let modded = Project::stock_in(folder.path()).unwrap().with_mod(extra.path()).unwrap();
    modded.save_values("dungeon", &[("plan.consider_m".into(), 3.into())].into()).unwrap();
    let text = fs::read_to_string(extra.path().join("methods/dungeon/plan.lua")).unwrap();
    assert_eq!(text, "return {\n  extends = \"dungeon\",\n  consider_m = 3,\n}\n");
}

#[test]
fn a_save_in_a_mod_reloads_and_a_forbidden_one_is_refused() {
    let (folder, extra) = (yard_folder(), Extra::new(&[]));
    let mut scene =
        Scene::with(&Project::open(folder.path()).unwrap().with_mod(extra.path()).unwrap(), [cat()]);
    scene.host.watch_files().unwrap();
    let mut news = |is_it: &dyn Fn(&hotwit::Reply) -> bool| {
        // Only a failing test gets to the end of these.
        (0..50_000_000).any(|_| is_it(scene.tick(&Frame::new(0.0))))
    };
    extra.write(PLAN, LAZY);
    assert!(news(&|reply| reply.reloaded == ["mods/extra/methods/cat/plan.lua"]));
    extra.write("scripts/hooks.lua", "return {}");
    assert!(news(&|reply| reply.errors.iter().any(|it| it.message.contains("only data"))));
    assert_eq!(scene.host.settings(CAT).unwrap()["plan.plans.rest.weight"].value, 5.into());
}

#[test]
fn a_data_only_mod_cannot_hold_up_the_load() {
    let open = yard(OPEN);
    let many = |count| {
        format!(
            "local plans = {{}} for i = 1, {count} do plans['p' .. i] = {{ expect = {{ {{ act = 'rest' }} }} }} end
            return {{ extends = 'cat', plans = plans }}"
        )
    };
    for (text, says) in [
        ("while true do end", "too long"),
        ("local t = {} for i = 1, 1e9 do t[i] = buffer.create(2e7) end", "was stopped"),
        ("return { ('a'):rep(1e6):match('[' .. ('b'):rep(1e6) .. 'a]*') }", "too much"),
        ("table.move({}, 0 / 0, -2, 1)", "too much"),
        (&many(20_000), "the limit for a mod's mind"),
    ] {
        let message = Extra::new(&[(PLAN, text)]).refusal(&open);
        assert!(
            message.starts_with("mods/extra/methods/cat/plan.lua:1: ") && message.contains(says),
            "{message}"
        );
    }

    let big = "local t = {} for i = 1, 30 do t['p' .. i] = { help = ('x'):rep(6e4) } end return { extends = 'cat', plans = t }";
    let extra = Extra::new(&[(PLAN, big)]);
    (0..100)
        .for_each(|nth| extra.write(&format!("methods/copy{nth}/plan.lua"), "return { extends = 'cat' }"));
    assert!(extra.refusal(&open).contains("more than 64 MB"));
}

#[test]
fn a_mods_mind_that_is_stopped_leaves_the_games_own_running() {
    let hooks = "return { act_start = function(agent) while agent.self.hp == 1 do end end }";
    let extra = Extra::new(&[("scripts/hooks.lua", hooks), ("methods/kitten/plan.lua", LAZY)]);
    let modded = yard("minds = { cat = 'utility' }, scripts = true").with_mod(extra.path()).unwrap();
    let kittens = (10..20).map(|id| Entity::new(id).kind("cat").mind("kitten").prop("hp", 1));
    let scene = Scene::with(&modded, kittens.chain([cat()]));
    assert_eq!((scene.doing(), scene.errors.len(), scene.started.len()), ("rest/rest".into(), 1, 1));
}

#[test]
fn a_folder_that_is_no_mod_is_refused() {
    assert!(
        cat_project()
            .with_mod(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"))
            .unwrap_err()
            .to_string()
            .contains("is not a mod")
    );
}
