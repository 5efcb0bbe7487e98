//! What a script cannot reach or alter, whatever it tries.

use hotwit::{Entity, Event, Frame, Host, Project, Snapshot, Squad};

use crate::fixture::*;

pub const HOOKS: &str = "scripts/hooks.lua";

/// A project that runs this code at the start of every turn, with `agent`, `methods` and the host's modules in scope.
pub fn with_code(project: &Project, code: &str) -> Project {
    let stock = |file| project.file(file).unwrap();
    let turn = "function loop.turn(agent, methods)\n";
    let modules = "local aggro, board, world = require('aggro'), require('board'), observer.world\n";
    let with_code = stock("scripts/loop.lua").replace(turn, &format!("{modules}{turn}do {code} end\n"));
    let observer = stock("scripts/observer.lua")
        .replace("\nreturn observer", "\nobserver.world = world\nreturn observer");
    project.with_files([("scripts/loop.lua", with_code), ("scripts/observer.lua", observer)]).unwrap()
}

/// What the scripts have said with `host.warn`.
pub fn said(scene: &Scene) -> Vec<&str> {
    assert_eq!(scene.errors, []);
    scene.warnings.iter().filter_map(|it| Some(it.message.rsplit_once(" (agent")?.0)).collect()
}

/// An agent of each planner kind, in a squad, with something to see and a wall.
fn one_of_each_kind() -> Frame {
    let agents =
        [("fishing", "angler"), ("dungeon", "enemy"), ("guard", "monster"), ("firefight", "soldier")];
    let mut frame = Frame::new(DT);
    for (id, (mind, kind)) in (1..).zip(agents) {
        frame.set.push(Entity::new(id).kind(kind).mind(mind).prop("monster", 1).prop("hp", 9));
    }
    for (id, kind) in (10..).zip(["fish", "player", "soldier"]) {
        frame.set.push(Entity::new(id).kind(kind).pos([2.0, 0.0, 0.0]).prop("hp", 9));
    }
    frame.squads.push(Squad::new("all").members(1..5));
    frame.walls = serde_json::from_str(r#"[{"from": [5, 0, -9], "to": [5, 0, 9]}]"#).unwrap();
    frame
}

#[test]
fn no_method_module_or_library_can_be_altered() {
    let code = r#"
        local seen, count = {}, 0
        local function check(subject, path)
          if type(subject) ~= "table" or seen[subject] then return end
          seen[subject], count = true, count + 1
          assert(table.isfrozen(subject), path)
          check(getmetatable(subject), path .. " behind")
          for key, part in next, subject do check(part, path .. "." .. tostring(key)) end
        end
        check(methods, "methods")
        check(methods.plan.units_of and methods.plan.units_of(1), "units")
        for _, shared in ipairs({ host, aggro, board, world, string, table, math, bit32, utf8, buffer, vector }) do
          check(shared, "library")
        end
        check(getmetatable(""), "text")
        for _, name in ipairs({ "planners", "fields", "inputs", "curves", "hooks", "rules", "graph" }) do
          check(require(name), name)
        end
        for _, change in ipairs({ table.clear, table.sort, table.remove, setmetatable }) do
          assert(not pcall(change, methods.acts, nil))
        end
        host.warn(methods.plan.kind .. " " .. tostring(count > 500))"#;
    let stock =
        Project::stock().unwrap().with_files([(HOOKS, "return setmetatable({}, { __index = {} })")]).unwrap();
    let mut scene = Scene::new(&with_code(&stock, code));
    scene.tick(&one_of_each_kind());
    assert_eq!(said(&scene), ["utility true", "aggro true", "rules true", "graph true"]);
}

#[test]
fn the_names_that_lead_out_are_not_there() {
    let names = "io os debug package coroutine load loadstring loadfile dofile getfenv setfenv rawset _G collectgarbage gcinfo newproxy";
    let tries =
        names.split(' ').map(|name| format!("assert(not pcall(function() return {name} end), '{name}')\n"));
    let code = r#"
        for _, name in ipairs({ "/etc/passwd", "../games/yard", "./hooks", "@self/hooks", "games.yard", "types.host", "world" }) do
          assert(not pcall(require, name), name)
        end
        host.warn(tostring(string.dump))"#;
    let scene = Scene::with(&with_code(&cat_project(), &(tries.collect::<String>() + code)), [cat()]);
    assert_eq!(said(&scene), ["nil"]);
}

#[test]
fn bytecode_is_not_run() {
    for file in [HOOKS, PLAN] {
        for start in [&b"\x06\x03\x00\x00\x01\x01\x00"[..], b"\x1bLuaQ\x00\x01\x04"] {
            let message = cat_project().with_files([(file, start)]).unwrap_err().to_string();
            assert!(message.starts_with(&format!("{file}:1: Expected")), "{message}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_not_leave_the_project_or_the_mod() {
    use std::fs;
    use std::os::unix::fs::symlink;

    use crate::mods::{Extra, OPEN, yard};

    let (folder, outside) = (cat_folder(), cat_folder());
    for (link, to) in
        [("scripts", "games"), ("methods/dog", "methods/cat"), ("games/far.lua", "games/yard.lua")]
    {
        symlink(outside.path().join(to), folder.path().join(link)).unwrap();
        let message = Project::open(folder.path()).unwrap_err().to_string();
        assert_eq!(message, format!("{link}:1: this is a link to something outside the project"));
        fs::remove_file(folder.path().join(link)).unwrap();
    }
    symlink("cat", folder.path().join("methods/dog")).unwrap();
    assert!(Project::open(folder.path()).unwrap().minds().eq(["cat", "dog"]));

    let extra = Extra::new(&[]);
    symlink(outside.path().join("methods/cat"), extra.path().join("methods/cat")).unwrap();
    assert!(extra.refusal(&yard(OPEN)).starts_with("mods/extra/methods/cat:1: this is a link"));
}

#[test]
fn a_turn_finds_nothing_of_the_agent_before_it() {
    // A table that poses as a memory can be aimed at any cell of the exchange.
    let code = r#"
        if agent.id == 1 then
          agent.data.secret = 4242
          for nth = 1, 20 do host.remember("event", "e" .. nth, 4242, 4242) end
          table.insert(agent.lists.beside, host.new_row("beside"))
          agent.lists.beside[1].lane = 4242
        else
          local found = agent.data.secret or #agent.memory + #agent.lists.beside + #host.older_than(-1)
          for at = 0, 600000, 8 do
            local memory = { _at = at }
            found = memory.age_s == 4242 and "a cell" or found
          end
          host.warn(tostring(found))
        end
        return true"#;
    let scene =
        Scene::with(&with_code(&cat_project(), code), [cat(), Entity::new(5).kind("cat").mind("cat")]);
    assert_eq!((said(&scene), scene.cat().memory.len()), (vec!["0"], 20));
}

#[test]
fn a_script_that_blanks_its_agent_does_not_blank_the_next() {
    let code = "if agent.id == 1 then agent.memory, agent.act, agent.now_s = nil, nil, nil end";
    let scene =
        Scene::with(&with_code(&cat_project(), code), [cat(), Entity::new(5).kind("cat").mind("cat")]);
    assert_eq!((scene.errors.len(), scene.started.len(), scene.started[0].agent), (1, 1, 5));
}

#[test]
fn no_address_is_shown() {
    let code = r#"host.warn(tostring({}) .. tostring(print) .. ("%*"):format({}) .. `{buffer.create(1)}` .. ("%d%%"):format(5))"#;
    assert_eq!(said(&Scene::with(&with_code(&cat_project(), code), [cat()])), ["tablefunctiontablebuffer5%"]);
}

/// Plays on, and asks everything of the host that reads what the scripts left.
fn survives(code: &str, ticks: usize) {
    let project = with_code(&Project::stock().unwrap(), code);
    let mut scene = Scene::new(&project);
    scene.tick(&one_of_each_kind());
    let mut other = Host::new(&project, 7).unwrap();
    for _ in 0..ticks {
        let mut frame = Frame::new(1.0);
        frame.events.extend((1..5).map(|id| Event::new("hit").source(11).target(id).with("amount", 1)));
        serde_json::to_string(scene.tick(&frame)).unwrap();
        (1..5)
            .filter_map(|id| scene.host.inspect(id).ok())
            .for_each(|it| drop(serde_json::to_string(&it).unwrap()));
        other.restore(&Snapshot::from_bytes(&scene.host.snapshot().to_bytes()).unwrap()).unwrap();
    }
    assert!(!scene.errors.iter().any(|it| it.message.contains("was stopped")), "{:?}", scene.errors);
    assert!(scene.warnings.iter().any(|it| it.message.starts_with("tried")), "{:?}", scene.errors);
}

#[test]
fn garbage_given_to_the_hosts_functions_harms_nothing() {
    let code = r#"
        if agent.now_s < 1 then return observer.observe(agent, methods.observe) end
        local nan, huge, loop = 0 / 0, math.huge, {}
        loop[1] = loop
        local junk = { nan, huge, -huge, -1, 0, 0.5, 3, 511, 512, 2 ^ 31, 2 ^ 53, 1e300, true, false, "", "plan", "event",
          "\255", ("x"):rep(2000), print, {}, loop, agent, agent.memory[1] or 1, vector.create(nan, 0, huge),
          vector.create(3e38, 0, -3e38), vector.one, table.create(300, "x") }
        local function any() return junk[math.random(#junk + 1)] end
        local function odd()
          return math.random() < 0.6 and any() or { _index = any(), _place = any(), _at = any(), index = any(), lane = any(),
            range_m = any(), angle_deg = any(), attention = any(), x = any(), y = any(), z = any(),
            box = math.random() < 0.3 and { ahead_m = any(), left_m = any() } }
        end
        for _, module in ipairs({ host, world, aggro, board }) do
          for name, call in pairs(module) do
            for _ = 1, name == "possess" and 0 or 3 do pcall(call, odd(), odd(), odd(), odd()) end
          end
        end
        host.turn_to(nil)
        host.warn("tried")
        host.doze(agent.now_s + 0.5)
        return true"#;
    survives(code, 100);
}

#[test]
fn garbage_written_over_an_agents_cells_harms_nothing() {
    let code = r#"
        if agent.now_s % 3 < 1 then observer.observe(agent, methods.observe) end
        if agent.now_s % 3 < 2 then
          for _ = 1, 30 do
            local memory = math.random() < 0.5 and agent.memory[1] or { _at = 0 }
            local memory = { _at = rawget(memory, "_at") + 8 * math.random(-2, 40) }
            local code = ({ 0, 1, 3, 9, 514, 515, 600, 2 ^ 29, 2 ^ 30 + 5, 2 ^ 32 - 1 })[math.random(12)]
            pcall(function() memory.age_s = code and string.unpack("<d", string.pack("<II", code, 0x7ff80000)) or 1e300 end)
          end
          local lengths = 0
          agent.lists.beside = setmetatable({ host.new_row("beside") }, { __len = function()
            lengths = lengths + 1
            return lengths == 3 and math.random() < 0.2 and 1e9 or 1
          end })
          host.warn("tried")
          return true
        end"#;
    survives(code, 60);
}
