//! One mould, made ready to run: its Methods as read-only tables, with functions in place of their arithmetic.

mod attachment;
mod block;
mod conditions;
mod consider;
pub mod fields;
mod lists;
mod methods;
mod points;
mod reads;

use mlua::{Function, IntoLua, Lua, Table};

pub use self::block::Block;
use self::lists::ListCode;
use self::methods::{Compiler, entries, quoted};
use crate::methods::Library;
use crate::methods::field::{Bulk, Compiled, Field, Type};
use crate::methods::mould::Mould;
use crate::methods::node::{Data, Node, join};
use crate::methods::own_texts::is_blank;
use crate::sandbox::compile::compile;
use crate::sandbox::internal;
use crate::{Problem, Value};

pub struct Program {
    pub block: Block,
    /// The first line of each part of its source, with the PATH of what that was compiled from.
    pub parts: Vec<(u32, Option<String>)>,
}

/// `bridge` is the table that `bridge.lua` returns. Gives the function that runs one turn.
pub fn build(
    lua: &Lua,
    bridge: &Table,
    library: &Library,
    mould: &Mould,
) -> Result<(Function, Program), Problem> {
    let bends: Vec<_> = library
        .declarations
        .curves
        .iter()
        .filter(|(_, curve)| curve.bend)
        .map(|(name, _)| name.clone())
        .collect();
    let mut builder = Builder {
        lua,
        compiler: Compiler { mould, bends: &bends, columns: None },
        block: Block::new(lua, mould.numbers.len()).map_err(internal)?,
        holes: Vec::new(),
        tables: Vec::new(),
        within: String::new(),
    };
    let methods = builder.value(&mould.tree, &mould.field, Some("")).map_err(internal)?;
    let formulas = builder.formulas().map_err(internal)?;
    let source = source(&builder, library);
    let chunk = compile(lua, "=methods", &source)?;
    let starts = (1..).zip(source.lines()).filter(|(_, line)| line.starts_with(PART)).map(|(start, _)| start);
    let parts = starts.zip(builder.holes.iter().map(|hole| Some(hole.path.clone())).chain([None])).collect();
    let finish = || {
        let methods: Table = lua.unpack(methods)?;
        let data = lua.create_sequence_from(builder.holes.iter().map(|hole| &hole.data))?;
        let (turn, functions): (Function, Vec<Function>) =
            chunk.call((bridge, &builder.block.buffer, &methods, data))?;
        for (hole, function) in builder.holes.iter().zip(functions) {
            hole.table.raw_set(hole.key.as_str(), function)?;
        }
        for ((path, attached), formulas) in mould.attachments.iter().zip(&formulas) {
            let plan = path.split('.').try_fold(methods.clone(), |table, key| table.raw_get::<Table>(key))?;
            plan.raw_set(attached.function(), attachment::look_up(lua, bridge, attached)?)?;
            plan.raw_set("formulas", formulas)?;
        }
        let reads = lua.create_sequence_from(mould.reads.iter().map(String::as_str))?;
        reads.set_readonly(true);
        methods.raw_set("reads", reads)?;
        methods.raw_set("faculties", faculties(lua, bridge, mould)?)?;
        for table in builder.tables.iter() {
            table.set_readonly(true);
        }
        Ok(turn)
    };
    Ok((finish().map_err(internal)?, Program { block: builder.block, parts }))
}

/// A mind's faculties, both in order and by name.
fn faculties(lua: &Lua, bridge: &Table, mould: &Mould) -> mlua::Result<Table> {
    let (all, own) = (bridge.raw_get::<Table>("faculties")?, lua.create_table_with_capacity(1, 0)?);
    for name in &mould.faculties {
        let faculty: Table = all.raw_get(name.as_str())?;
        own.raw_push(&faculty)?;
        own.raw_set(name.as_str(), faculty)?;
    }
    own.set_readonly(true);
    Ok(own)
}

/// The line before each compiled function, and after the last.
const PART: &str = "-- part";

fn source(builder: &Builder<'_>, library: &Library) -> String {
    let mould = builder.compiler.mould;
    let [unpack, pack, release, reset] =
        builder.compiler.state(|name| declaration_place(library, mould, name));
    let ListCode { setup, enter, leave, release: release_rows } = ListCode::new(&mould.layout);
    let functions: String = (1..)
        .zip(&builder.holes)
        .map(|(n, hole): (u32, _)| {
            format!("{PART}\ndo local data = all_data[{n}]\nfunctions[{n}] = {} end\n", hole.source)
        })
        .collect();
    let listed = |fields: &[(crate::world::Symbol, _)]| {
        fields.iter().map(|(name, _)| quoted(name.as_str())).collect::<Vec<_>>().join(", ")
    };
    format!(
        "local bridge, numbers: buffer, methods, all_data = ...
        local cells: buffer = bridge.cells
        local agent, inputs, curves, run = bridge.agent, bridge.inputs, bridge.curves, bridge.run
        local read_cell, read_name, write_name = bridge.read_cell, bridge.read_name, bridge.write_name
        local truth, misfit, language, read_pos = bridge.truth, bridge.misfit, bridge.language, bridge.read_pos
        local ask, known, all_known, as_number = language.ask, language.known, language.all_known, language.as_number
        local asked, follow, scatter, scaled = language.asked, language.follow, language.scatter, language.scaled
        local id_of, wake_at, name_entity = language.id_of, language.wake_at, language.name_entity
        local note_errand, fill_column, read_point = language.note_errand, language.fill_column, language.read_point
        local enter, leave, things = bridge.enter, bridge.leave, bridge.things
        local program = bridge.program({{ {} }}, {{ {} }})
        program.methods = methods
        local plan, act, vars = program.plan, program.act, program.vars
        local load_list, keep_list, new_row = bridge.load_list, bridge.keep_list, bridge.new_row\n{setup}
        function program.release(memory)\n{release}{release_rows} end
        function program.reset()\n{reset} end
        local functions = {{}}\n{functions}{PART}
        return function()
            local cells: buffer, things, plan, act, vars = cells, things, plan, act, vars
            enter(program)\n{unpack}{enter}
            local thought = run(agent, methods)
            local x\n{pack}{leave}
            leave()
            return thought
        end, functions",
        listed(&mould.layout.state),
        listed(&mould.layout.columns),
    )
}

/// `file:line` of a state field's declaration. It gets the blame when a turn ends with the wrong thing in it.
fn declaration_place(library: &Library, mould: &Mould, name: &str) -> String {
    let planner = mould.tree.text_at("plan.kind").and_then(|kind| library.declarations.planners.get(kind));
    let field = planner
        .and_then(|planner| planner.state.iter().find(|field| join(&field.group, &field.name) == name));
    field.map_or(String::new(), |field| {
        let file = library.sources.topmost(&field.file);
        let source = library.sources.get(&file).unwrap_or("");
        let line = source.lines().position(|line| line.contains(&format!("{} =", field.name)));
        format!("{file}:{}", line.unwrap_or(0) + 1)
    })
}

/// A key of a Method table whose value will be a compiled function.
struct Hole {
    table: Table,
    key: String,
    /// For a profile. Within a list, it is the list's.
    path: String,
    source: String,
    /// What the function calls `data`.
    data: mlua::Value,
}

struct Builder<'a> {
    lua: &'a Lua,
    compiler: Compiler<'a>,
    block: Block,
    holes: Vec<Hole>,
    tables: Vec<Table>,
    /// The last PATH that was entered.
    within: String,
}

impl<'a> Builder<'a> {
    /// A table for each attachment, which will hold its compiled formulas.
    fn formulas(&mut self) -> mlua::Result<Vec<Table>> {
        let mut tables = Vec::new();
        for (path, attachment) in &self.compiler.mould.attachments {
            let table = self.lua.create_table()?;
            self.holes.extend(attachment.formulas().iter().map(|formula| Hole {
                table: table.clone(),
                key: formula.key.clone(),
                path: join(path, "table"),
                source: self.compiler.function(formula.compile, &formula.node, None),
                data: mlua::Value::Nil,
            }));
            self.tables.push(table.clone());
            tables.push(table);
        }
        Ok(tables)
    }

    fn note_any_blank(&mut self, node: &Node, table: &Table, key: impl IntoLua) -> mlua::Result<()> {
        if let Some(blank) = node.leaf().as_text().filter(|text| is_blank(text)) {
            self.block.blanks.push((table.clone(), key.into_lua(self.lua)?, blank.into()));
        }
        Ok(())
    }

    /// `path` is absent within a list.
    fn value(&mut self, node: &'a Node, field: &Field, path: Option<&str>) -> mlua::Result<mlua::Value> {
        if let Data::Leaf(value) = &node.data {
            return value.into_lua(self.lua);
        }
        // With room for one item, so that Luau is quick to see when there is none.
        let table = self.lua.create_table_with_capacity(1, 0)?;
        for item in node.items() {
            table.raw_push(self.value(item, field.of.as_deref().unwrap_or(field), None)?)?;
            self.note_any_blank(item, &table, table.raw_len())?;
        }
        let own_key = path.and_then(|path| path.rsplit('.').next());
        for (key, item) in node.entries() {
            let declared = field.child(key).unwrap_or(field);
            let path = path.map(|path| join(path, key));
            self.within = path.clone().unwrap_or_else(|| self.within.clone());
            let within = self.within.clone();
            let value = self.value(item, declared, path.as_deref())?;
            if let Some(index) = path.as_ref().and_then(|path| self.compiler.mould.numbers.get_index_of(path))
            {
                self.block.places[index] = Some((table.clone(), self.lua.create_string(key)?));
            }
            self.note_any_blank(item, &table, key)?;
            if field.holds == Type::Map {
                table.raw_push(&value)?;
                self.note_any_blank(item, &table, table.raw_len())?;
                if let (mlua::Value::Table(entry), Data::Table(_)) = (&value, &item.data) {
                    entry.raw_set("name", key)?;
                    entry.raw_set("index", table.raw_len())?;
                }
            }
            if let Some(bulk) = declared.bulk {
                let for_many = |kind| self.compiler.for_many(&entries(item, path.as_deref()), bulk, kind);
                let (key, source) = match bulk {
                    Bulk::BestTarget => ("best_target", for_many(node.text_at("target"))),
                    Bulk::Weigh => ("weigh", for_many(own_key)),
                    Bulk::SiftPoints => {
                        ("sift_points", self.compiler.sift_points(&entries(item, path.as_deref())))
                    }
                    Bulk::ScorePoints => {
                        ("score_points", self.compiler.score_points(&entries(item, path.as_deref())))
                    }
                    Bulk::StillSuits => ("still_suits", self.compiler.still_suits(item, path.as_deref())),
                };
                self.holes.push(Hole {
                    table: table.clone(),
                    key: key.into(),
                    path: within.clone(),
                    source,
                    data: value.clone(),
                });
            }
            let source = match (declared.compile, item.leaf()) {
                // A group is compiled with the conditions that it is among.
                _ if declared.nests => {
                    table.raw_set(key, value)?;
                    continue;
                }
                (Some(Compiled::Conditions | Compiled::Tests | Compiled::Considerations), _)
                    if item.entries().next().is_none() =>
                {
                    // False, not nil: reading a key that is there is quicker than finding that it is not.
                    table.raw_set(key, false)?;
                    continue;
                }
                (Some(compiled), _) => self.compiler.function(compiled, item, path.as_deref()),
                // The function for a whole condition or consideration reads its input itself.
                (None, Value::Text(input))
                    if declared.holds == Type::Input && (key != "input" || declared.expects.is_some()) =>
                {
                    self.compiler.reader(input)
                }
                _ => {
                    table.raw_set(key, value)?;
                    continue;
                }
            };
            self.holes.push(Hole {
                table: table.clone(),
                key: key.into(),
                path: within,
                source,
                data: value,
            });
        }
        self.tables.push(table.clone());
        Ok(mlua::Value::Table(table))
    }
}
