//! A project adds to the stock scripts in files of its own, and ejects those that it wants to change.

use std::fs;

use hotwit::{Problem, Project, Stage};

use crate::fixture::*;

const INPUTS: &str = "scripts/add/inputs.lua";
const RETRIEVER: &str = "scripts/retriever.lua";

fn refusal(files: &[(&str, &str)]) -> Problem {
    let mut problems = cat_project().with_files(files.iter().copied()).unwrap_err().into_problems();
    assert_eq!(problems.len(), 1, "{problems:?}");
    problems.remove(0)
}

#[test]
fn a_field_an_input_and_a_curve_reach_a_living_agent() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let fields = "local field = require('fields.declare')
        return { PlanMethod = { sloth = field.number({ default = 0, max = 1 }) } }";
    let inputs =
        "return { sloth = { type = 'number', read = function(agent) return agent.methods.plan.sloth end } }";
    let curves = "local curves = require('curves') return { sudden = { bend = curves.step.bend } }";
    let files =
        [("scripts/add/fields.lua", fields), (INPUTS, inputs), ("scripts/add/curves/mine.lua", curves)];
    let project = cat_project().with_files(files).unwrap();
    let lazy = "rest = { weight = 5, consider = { lazy = { input = 'sloth', curve = 'sudden' } },";
    let project = edited(&project, PLAN, "rest = { weight = 0.2,", lazy).unwrap();

    for (sloth, doing) in [(0.4, "hunt/chase"), (0.6, "rest/rest")] {
        scene
            .host
            .reload(&edited(&project, PLAN, "plans =", &format!("sloth = {sloth}, plans =")).unwrap())
            .unwrap();
        scene.wait(2);
        assert_eq!((scene.doing().as_str(), &scene.errors), (doing, &vec![]));
    }
    assert!(edited(&project, PLAN, "plans =", "sloth = 2, plans =").is_err());
}

#[test]
fn every_files_hooks_are_asked_in_turn() {
    let swaps = "return { state = { vars = { swaps = 0 } }, operate = function(agent, name)
        if name == 'go' then agent.vars.swaps = agent.vars.swaps + 1 return 'purr', {} end end }";
    let project = cat_project().with_files([("scripts/add/hooks/a.lua", swaps)]).unwrap();
    let scene = Scene::with(&project, [cat(), mouse(2, 3.0)]);
    assert_eq!((&*scene.started[0].name, &scene.cat().vars["swaps"]), ("purr", &1.into()));

    let refuses = "return { operate = function(_, name) if name == 'purr' then return false end end }";
    let project = project.with_files([("scripts/add/hooks/b.lua", refuses)]).unwrap();
    let scene = Scene::with(&project, [cat(), mouse(2, 3.0)]);
    let refused = scene.trace.iter().find(|it| it.stage == Stage::Operate && it.event == "refuse").unwrap();
    assert_eq!(
        (&scene.started, refused.fields["why"]["reason"].as_text()),
        (&vec![], Some("scripts/add/hooks/b.lua"))
    );
}

#[test]
fn a_clash_names_both_files() {
    let field = |class, name| {
        format!("return {{ {class} = {{\n{name} = require('fields.declare').number({{ default = 0 }}) }} }}")
    };
    let (count, noise) = (field("RetrieveMethod", "count"), field("PlanMethod", "noise"));
    for (file, text, other) in [
        (INPUTS, "return {\nrandom = { type = 'number' } }", "scripts/inputs.lua"),
        (INPUTS, "return {\n[\"return.pos\"] = { type = 'number' } }", "scripts/planners/aggro.lua"),
        ("scripts/add/curves.lua", "return {\nbell = {} }", "scripts/curves.lua"),
        (
            "scripts/add/rules/actions.lua",
            "return {\nshout = { id = 2, says = '' } }",
            "scripts/rules/actions.lua",
        ),
        ("scripts/add/graph/tasks/mine.lua", "return {\npause = {} }", "scripts/graph/tasks.lua"),
        ("scripts/add/fields.lua", &count, "scripts/fields/retrieve.lua"),
        ("scripts/add/fields.lua", &noise, "scripts/planners/utility.lua"),
    ] {
        let problem = refusal(&[(file, text)]);
        assert!(
            problem.to_string().starts_with(&format!("{file}:2: ")) && problem.message.contains(other),
            "{problem}"
        );
    }
    let hooks = "return { state = { vars = { mood = 0 } } }";
    for (to, text) in [
        ("inputs", "return { mood = { type = 'number' } }"),
        ("fields", &field("Sense", "mood")),
        ("hooks", hooks),
    ] {
        let [first, second] = ["a", "b"].map(|name| format!("scripts/add/{to}/{name}.lua"));
        let problem = refusal(&[(&first, text), (&second, text)]);
        assert!(problem.file == Some(second) && problem.message.contains(&first), "{problem}");
    }
}

#[test]
fn a_mistake_is_reported_in_the_file_that_has_it() {
    for (file, text, says) in [
        (INPUTS, "return {\nmood = { type = 'numbr' } }", "scripts/add/inputs.lua:2: bad declaration"),
        (
            "scripts/add/rules/conditions.lua",
            "return {\nlost = { params = {} } }",
            "conditions.lua:2: bad declaration",
        ),
        (
            "scripts/add/graph/tests.lua",
            "return {\nhigh = { params = { m = 1 } } }",
            "tests.lua:2: bad declaration",
        ),
        ("scripts/add/input.lua", "return {}", "did you mean `inputs`?"),
        ("scripts/add/tasks/mine.lua", "return {}", "did you mean scripts/add/graph/tasks.lua?"),
        (
            "scripts/add/fields.lua",
            "return {\nRetreiveMethod = {} }",
            "fields.lua:2: unknown table of fields",
        ),
        (INPUTS, "local inputs = {}", "scripts/add/inputs.lua:1: a script must return a table"),
    ] {
        let problem = refusal(&[(file, text)]);
        assert!(problem.file.as_deref() == Some(file) && problem.to_string().contains(says), "{problem}");
    }
    let idle = [
        ("scripts/add/hooks.lua", "return { act_strat = print }"),
        (INPUTS, "return { ['self.hunger'] = { type = 'number' } }"),
    ];
    let warnings =
        cat_project().with_files(idle).unwrap().warnings().iter().map(Problem::to_string).collect::<String>();
    assert!(
        warnings.contains("did you mean `act_start`?") && warnings.contains("games/yard.lua also has"),
        "{warnings}"
    );
}

#[test]
fn mods_add_beside_the_game_and_one_another() {
    let game = edited(&cat_project(), "games/yard.lua", "metrics =", "mods = { scripts = true }, metrics =")
        .unwrap();
    let input = |name| format!("return {{ {name} = {{ type = 'number', read = function() return 1 end }} }}");
    let (game, folder) = (game.with_files([(INPUTS, input("own"))]).unwrap(), tempfile::tempdir().unwrap());
    let with_mod = |project: &Project, name: &str, entry| {
        fs::create_dir_all(folder.path().join(name).join("scripts/add")).unwrap();
        fs::write(folder.path().join(name).join(INPUTS), input(entry)).unwrap();
        project.with_mod(folder.path().join(name))
    };
    let modded = with_mod(&with_mod(&game, "one", "first").unwrap(), "two", "second").unwrap();
    assert!(["`own`", "`first`", "`second`"].iter().all(|name| modded.reference().contains(name)));
    let clash = with_mod(&modded, "three", "first").unwrap_err().to_string();
    assert!(
        clash.starts_with("mods/three/scripts/add/inputs.lua:1") && clash.contains("mods/one/scripts/add"),
        "{clash}"
    );
    assert!(with_mod(&cat_project(), "four", "fourth").unwrap_err().to_string().contains("only data"));
}

#[test]
fn an_ejected_script_plays_and_is_never_written_over() {
    let folder = cat_folder();
    let (status, answer) = hotwit_json(folder.path(), &["eject", "retriever.lua"]);
    assert_eq!((status, answer["files"][0].as_str()), (0, Some(RETRIEVER)));
    let stock = fs::read_to_string(folder.path().join(RETRIEVER)).unwrap();
    assert_eq!(Some(stock.as_str()), cat_project().file(RETRIEVER));
    let forgetful =
        stock.replace("return retriever", "function retriever.retrieve() return {} end\nreturn retriever");
    fs::write(folder.path().join(RETRIEVER), &forgetful).unwrap();
    let project = Project::open(&folder).unwrap();
    assert_eq!(
        (Scene::with(&project, [cat(), mouse(2, 3.0)]).doing().as_str(), project.check_scripts()),
        ("rest/rest", vec![])
    );

    for (script, says) in
        [("scripts/retriever", "own already"), ("retreiver.lua", "did you mean"), ("params.lua", "could be")]
    {
        assert!(project.eject(script).unwrap_err().to_string().contains(says), "{script}");
    }
    assert_eq!(fs::read_to_string(folder.path().join(RETRIEVER)).unwrap(), forgetful);
}

#[test]
fn check_says_when_the_stock_has_changed_and_upgrade_merges_that_in() {
    let (folder, stock) = (cat_folder(), cat_project().file(RETRIEVER).unwrap().to_owned());
    let earlier = stock.replace("local retriever = {}", "local retriever = { release = 0 }");
    let edit = |text: &str| text.replace("return retriever", "retriever.ours = true\nreturn retriever");
    fs::create_dir(folder.path().join("scripts")).unwrap();
    fs::write(folder.path().join(RETRIEVER), edit(&earlier)).unwrap();
    fs::write(folder.path().join("scripts/retriever.lua.base"), earlier).unwrap();

    let (status, answer) = hotwit_json(folder.path(), &["check"]);
    assert!(
        status == 0 && answer["warnings"][0]["message"].as_str().unwrap().contains("has changed since"),
        "{answer}"
    );
    assert_eq!(Project::upgrade(&folder, &[]).unwrap().merged, [RETRIEVER]);
    assert_eq!(fs::read_to_string(folder.path().join(RETRIEVER)).unwrap(), edit(&stock));
    assert_eq!(Project::open(&folder).unwrap().check_scripts(), []);
}

#[test]
fn an_empty_project_takes_a_mind_of_its_own_and_has_no_other() {
    let folder = tempfile::tempdir().unwrap();
    for args in
        [&["new", ".", "--empty"][..], &["check"], &["new-mind", "wolf", "--kind", "aggro"], &["test"]]
    {
        assert_eq!(hotwit_json(folder.path(), args).0, 0, "{args:?}");
    }
    let project = Project::open(&folder).unwrap();
    let own: Vec<_> = project.files().filter(|file| !file.starts_with("scripts/")).collect();
    assert!(own.len() == 8 && own.iter().all(|file| file.contains("wolf")), "{own:?}");
}
