//! A VM with one revision's scripts in it. It keeps nothing of any agent between turns.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mlua::{Function, Lua, ObjectLike, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codegen::fields::with_direct_fields;
use super::codegen::{self, Program};
use super::engine::{Context, Engine, Pinned};
use super::native;
use crate::agent::exchange::{self, flag};
use crate::agent::{ASKING, Turn, column, points};
use crate::methods::Library;
use crate::methods::mould::Mould;
use crate::sandbox::compile::{compile_own, compile_script};
use crate::sandbox::sampler::{Sample, Samples, Stack, sampled};
use crate::sandbox::{
    FIELDS, Modules, Sandbox, Script, Scripts, WANTS_NATIVE_CODE, compile_natively, internal, use_native_code,
};
use crate::world::{Cell, Texts};
use crate::{Problem, ProblemKind, limits};

/// The processor time that a turn may take, whatever its steps. A stock turn takes a few microseconds.
const TURN_BUDGET: Duration = Duration::from_secs(1);
/// Making native code of the stock scripts is most of a load. A debug build, which loads often and plays briefly, puts
/// that off until a VM has taken this many turns. Decisions are the same either way.
const TURNS_INTERPRETED: u32 = if cfg!(debug_assertions) { 5000 } else { 0 };
const LOOP: &str = "scripts/loop.lua";

pub struct Vm {
    pub modules: Modules,
    engine: Engine,
    bridge: Table,
    programs: FxHashMap<u64, (Pinned, Program)>,
    /// While it is being profiled: how long the scripts have run, and where they were found.
    sampled: Option<(Duration, Vec<Stack>)>,
    /// The moulds that would not compile. To try again on every turn would hold the game up.
    failed: FxHashMap<u64, Problem>,
    /// The addresses of the attachments that the heap has been given room for.
    attachments: FxHashSet<usize>,
    /// Whether any script's steps are counted.
    is_metered: bool,
    /// What keeps the texts whose codes the bridge has learned.
    texts: Texts,
    /// The chunks that are to become native code, and the turns until they do.
    interpreted: Vec<Function>,
    turns_to_go: u32,
}

/// The constants that the bridge's Lua shares with Rust, on one line so that its line numbers stay true.
fn constants() -> String {
    let cells = exchange::NAMED.iter().map(|&(name, index)| (name, index * 8));
    let columns =
        [("ID", column::ID), ("KIND", column::KIND), ("AGE", column::AGE), ("DISTANCE", column::DISTANCE)];
    let columns = columns.into_iter().chain([("IMPORTANCE", column::IMPORTANCE), ("AT", column::POS)]);
    let flags = [
        ("THINK_DUE", flag::THINK_DUE),
        ("ALIVE", flag::ALIVE),
        ("WATCHED", flag::WATCHED),
        ("NOTED", flag::NOTED),
        ("HOOKED", flag::HOOKED),
        ("HAS_NEWS", flag::HAS_NEWS),
        ("HAS_VEILS", flag::HAS_VEILS),
    ];
    let flags =
        flags.into_iter().chain([("HAS_MESSAGES", flag::HAS_MESSAGES), ("HAS_LEARNED", flag::HAS_LEARNED)]);
    let others =
        [("FIRST_MEMORY", Cell::memory(0).id() as u32 as usize), ("BOXED", (Cell::NIL.id() >> 32) as usize)];
    let all = cells.chain(columns.map(|(name, index)| (name, index * 8)));
    let all = all.chain(flags.map(|(name, bit)| (name, bit as usize))).chain(others);
    let all = all.chain([("SELF", native::SELF), ("ASKING", ASKING as usize), ("SINGLE", points::SINGLE)]);
    let all = all
        .chain([("SINGLE_COLUMN", points::column_at(points::SINGLE) * 8), ("MOST_POINTS", limits::POINTS)]);
    all.map(|(name, value)| format!("local {name} = {value}; ")).collect()
}

/// The names of the additions to each module, in order.
fn additions(lua: &Lua, scripts: &Scripts) -> mlua::Result<Table> {
    let mut by_module = FxHashMap::<_, Vec<_>>::default();
    for script in scripts.iter() {
        if let Some(module) = script.adds_to.as_deref() {
            by_module.entry(module).or_default().push(script.module.as_str());
        }
    }
    lua.create_table_from(by_module)
}

/// A function that gives a module's file, and the line of an entry in it.
fn place_finder(lua: &Lua, scripts: &Scripts) -> mlua::Result<Function> {
    let scripts = scripts.clone();
    lua.create_function(move |_, (module, name): (String, Option<String>)| {
        let script = scripts.iter().find(|script| script.module == module);
        Ok(script.map(|script| (script.file.clone(), name.map_or(1, |name| script.line_of(&name)))).unzip())
    })
}

fn with_any_cure(scripts: &Scripts, problem: Problem) -> Problem {
    if !scripts.iter().any(|script| script.may_be_old && problem.file.as_ref() == Some(&script.file)) {
        return problem;
    }
    let cure = "if this copy of a stock script is from another release, `hotwit upgrade` cannot mend it: merge it by \
                hand, or delete it";
    Problem { message: format!("{}; {cure}", problem.message), ..problem }
}

impl Vm {
    /// Compiles and runs every script. All syntax errors are reported together.
    pub fn new(scripts: &Scripts) -> Result<Self, Vec<Problem>> {
        let sandbox = Sandbox::new().map_err(|problem| vec![problem])?;
        let mut chunks = Vec::new();
        let mut problems = Vec::new();
        for script @ Script { module, .. } in scripts.iter() {
            match compile_script(&sandbox.lua, script, with_direct_fields) {
                Ok(chunk) => chunks.push((module.as_str(), chunk)),
                Err(problem) => problems.push(problem),
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        Self::connect(sandbox, scripts, chunks).map_err(|problem| vec![with_any_cure(scripts, problem)])
    }

    fn connect(sandbox: Sandbox, scripts: &Scripts, chunks: Vec<(&str, Function)>) -> Result<Self, Problem> {
        let lua = &sandbox.lua;
        let bridge = compile_own(lua, "=bridge", &(constants() + include_str!("bridge/bridge.lua")))?;
        let api = compile_own(lua, "=api", &(constants() + include_str!("bridge/api.lua")))?;
        let language = compile_own(lua, "=language", &(constants() + include_str!("bridge/language.lua")))?;
        let veils = compile_own(lua, "=veils", include_str!("bridge/veils.lua"))?;
        let points = compile_own(lua, "=points", &(constants() + include_str!("bridge/points.lua")))?;
        let aggro = compile_own(lua, "=aggro", include_str!("bridge/aggro.lua"))?;
        let board = compile_own(lua, "=board", include_str!("bridge/board.lua"))?;
        let require = compile_own(lua, "=require", include_str!("bridge/require.lua"))?;
        let join_hooks = compile_own(lua, "=hooks", include_str!("bridge/hooks.lua"))?;
        let mut interpreted = vec![
            bridge.clone(),
            api.clone(),
            language.clone(),
            veils.clone(),
            points.clone(),
            aggro.clone(),
            board.clone(),
            require.clone(),
            join_hooks.clone(),
        ];
        for (script, (module, chunk)) in scripts.iter().zip(&chunks) {
            // Declarations run once, and native code for them would only make every save slower.
            if module.starts_with("fields.") || module.starts_with("starters.") {
                continue;
            }
            if script.is_stock {
                interpreted.push(chunk.clone());
            } else {
                compile_natively(lua, chunk).map_err(internal)?;
            }
        }
        let wire = || {
            let engine = Engine::new(lua)?;
            let native = native::functions(lua)?;
            let bridge: Table =
                bridge.call((&native, &engine.exchange, &sandbox.rawset, &sandbox.table_move))?;
            bridge.set("meter", &sandbox.meter.left)?;
            bridge.set("stop", &sandbox.meter.stop)?;
            bridge.set("language", language.call::<Table>((&native, &bridge))?)?;
            bridge.set("veils", veils.call::<Table>((&native, &bridge))?)?;
            let (offered, link): (Table, Function) = api.call((&native, &bridge))?;
            offered.set("aggro", aggro.call::<Table>((&native, &bridge))?)?;
            offered.set("queries.points", points.call::<Table>((&native, &bridge))?)?;
            offered.set("board", board.call::<Table>((&native, &bridge))?)?;
            let chunks = lua.create_table_from(chunks)?;
            let (require, hook_files): (Function, Function) = require.call((
                chunks,
                offered,
                &bridge,
                additions(lua, scripts)?,
                place_finder(lua, scripts)?,
            ))?;
            let link = link.bind((&require, hook_files, join_hooks.call::<Function>(())?))?;
            sandbox.wiring.set("require", &require)?;
            sandbox.wiring.set("random", native.get::<Function>("random")?)?;
            Ok((engine, bridge, require, link))
        };
        let (engine, bridge, require, link) = wire().map_err(internal)?;
        sandbox.call(&link, (), LOOP)?;
        // So that a clash is found at once, even in a table that nothing has asked for yet.
        for script in scripts.iter() {
            if let Some(module) = script.adds_to.as_deref().filter(|module| *module != FIELDS) {
                sandbox.call(&require, module, &script.file)?;
            }
        }
        use_native_code(lua, true);
        let mut vm = Self {
            modules: Modules { sandbox, require, scripts: scripts.clone() },
            engine,
            bridge,
            programs: <_>::default(),
            sampled: None,
            failed: <_>::default(),
            attachments: <_>::default(),
            is_metered: scripts.iter().any(|script| !script.is_stock),
            texts: Texts::default(),
            interpreted,
            turns_to_go: if *WANTS_NATIVE_CODE == Some(true) { 0 } else { TURNS_INTERPRETED },
        };
        vm.warm_up().map(|()| vm)
    }

    fn warm_up(&mut self) -> Result<(), Problem> {
        if self.turns_to_go > 0 {
            self.turns_to_go -= 1;
            return Ok(());
        }
        let lua = &self.modules.sandbox.lua;
        self.interpreted.drain(..).try_for_each(|chunk| compile_natively(lua, &chunk)).map_err(internal)
    }

    /// Compiles a mould now, if that has not been done, so that its first turn does not have to.
    pub fn prepare(&mut self, library: &Library, mould: &Mould) -> Result<(), Problem> {
        if let Some(problem) = self.failed.get(&mould.key) {
            return Err(problem.clone());
        }
        if let Entry::Vacant(vacant) = self.programs.entry(mould.key) {
            // Compiled minds come on top of the scripts' heap. The collector wants as much again to work in.
            let lua = &self.modules.sandbox.lua;
            let limit = lua.set_memory_limit(0).map_err(internal)?;
            let used = lua.used_memory();
            let built = codegen::build(lua, &self.bridge, library, mould);
            let built =
                built.and_then(|(turn, program)| Ok((self.engine.pin(&turn).map_err(internal)?, program)));
            let mut room = 2 * lua.used_memory().saturating_sub(used);
            for (_, attachment) in &mould.attachments {
                if self.attachments.insert(Arc::as_ptr(attachment).addr()) {
                    room += attachment.heap_bytes();
                }
            }
            lua.set_memory_limit((limit + room).min(16 * limits::LUA_HEAP_BYTES)).map_err(internal)?;
            vacant.insert(built.inspect_err(|it| drop(self.failed.insert(mould.key, it.clone())))?);
        }
        Ok(())
    }

    /// How many moulds it has compiled. It never lets one go.
    pub fn moulds(&self) -> usize {
        self.programs.len()
    }

    pub fn set_sampling(&mut self, on: bool) {
        if on != self.sampled.is_some() {
            self.sampled = on.then(<_>::default);
            self.modules.sandbox.watchdog.set_sampling(on);
        }
    }

    /// Those of the last turn, which was of this mould.
    pub fn take_samples(&mut self, mould: &Mould) -> Samples {
        let (time, stacks) = self.sampled.as_mut().map(std::mem::take).unwrap_or_default();
        let parts = self.programs.get(&mould.key).map_or(&[][..], |(_, program)| &program.parts);
        Samples { time, taken: stacks.into_iter().map(|stack| Sample::new(stack, parts)).collect() }
    }

    /// Runs one turn, and commits it to the agent if it comes to its end within the steps. Those are left at what it
    /// has not used.
    pub fn run(&mut self, library: &Library, turn: &mut Turn<'_>, steps: &mut f64) -> Result<(), Problem> {
        if !self.interpreted.is_empty() {
            self.warm_up().map_err(|it| it.of_kind(ProblemKind::ScriptFailed))?;
        }
        let resolved = turn.resolved;
        let Some((function, Program { block, .. })) = self.programs.get_mut(&resolved.mould.key) else {
            self.prepare(library, &resolved.mould).map_err(|it| it.of_kind(ProblemKind::ScriptFailed))?;
            return self.run(library, turn, steps);
        };
        if self.is_metered {
            self.modules.sandbox.meter.allow(*steps);
        }
        let failed = |error: mlua::Error| self.modules.sandbox.fault(mlua::Value::Error(error.into()), LOOP);
        if !self.texts.is(&turn.world.texts) {
            self.bridge.call_function::<()>("forget_texts", ()).map_err(failed)?;
            self.texts = turn.world.texts.clone();
        }
        block.hold(resolved, &turn.agent.lessons).map_err(failed)?;
        turn.load(self.engine.cells());
        let mut run = || {
            self.modules
                .sandbox
                .watchdog
                .guard(|| self.engine.run(*function, Context { turn, block }, TURN_BUDGET))
        };
        let thought = match &mut self.sampled {
            None => run(),
            Some((time, stacks)) => {
                let started = Instant::now();
                let (thought, taken) = sampled(run);
                *time = started.elapsed();
                *stacks = taken;
                thought
            }
        };
        if self.is_metered {
            *steps = self.modules.sandbox.meter.steps_left();
        }
        let cells = self.engine.cells();
        let outcome = match thought.filter(|_| *steps >= 0.0) {
            None => {
                let error = self.modules.sandbox.lua.named_registry_value(Engine::ERROR).unwrap_or_default();
                Err(self.modules.sandbox.fault(error, LOOP))
            }
            Some(thought) => match turn.check_size(cells) {
                Ok(()) => {
                    turn.commit(cells, thought);
                    Ok(())
                }
                Err(cause) => Err(Problem::at(LOOP, 1, cause).of_kind(ProblemKind::ScriptFailed)),
            },
        };
        turn.wipe(cells);
        outcome
    }
}
