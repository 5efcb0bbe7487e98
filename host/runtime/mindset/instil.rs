//! Gives a newborn agent a mindset.

use std::sync::Arc;

use super::{Asked, BESIDE, Mindset};
use crate::agent::exchange::{entity_of, write_pos};
use crate::agent::{Beside, Message, Nanos, Running, blank_memory, column, nanos, sight};
use crate::methods::mould::Mould;
use crate::runtime::{Sim, lives};
use crate::world::{Body, Cell, Death, Symbol, World, is_on_the_map};
use crate::{Error, Result, Value, Values, limits};

pub fn instil(sim: &mut Sim, id: u64, mindset: &Mindset) -> Result<()> {
    lives::rewrite(sim, id, |recipe| recipe.styles.clone_from(&mindset.styles))?;
    let index = sim.roster.find(id)?;
    let now = sim.clock.now;
    instil_shared(sim, index, id, mindset)?;
    let seat = &mut sim.roster.seats[index];
    let (agent, mould) = (&mut seat.agent, &*sim.makeups[seat.makeup].resolved.mould);
    let own = sim.world.body(id).expect("every agent has a body");

    let mut cells = Cells { world: &sim.world, own, mould, memories: Vec::new() };
    for (nth, memory) in (1..).zip(&mindset.memory) {
        cells.remember(memory).map_err(within(format!("memory.{nth}")))?;
    }
    let state = mindset.implied().into_iter().chain(mindset.state.clone()).collect();
    agent.cells = cells.row(&mould.layout.state, &state).map_err(within("state"))?;
    for (name, rows) in &mindset.lists {
        let (list, rows) = cells.list(name, rows).map_err(within(format!("lists.{name}")))?;
        agent.lists.set(list, &rows);
    }
    for threat in &mindset.threats {
        agent.threats.add(threat.id, threat.amount);
    }
    agent.cells.append(&mut cells.memories);

    let doing = &mut agent.doing;
    doing.plan = mindset.plan.as_deref().map(symbol).transpose()?;
    doing.act = mindset.act.as_deref().map(symbol).transpose()?;
    doing.act_target = state.get("act.target").and_then(|target| target["entity"].as_id());
    for row in mindset.lists.get(BESIDE).into_iter().flatten() {
        let row = Value::Table(row.clone());
        let lane = row["lane"].as_id().unwrap_or(0) as u32;
        let target = row["target"]["entity"].as_id();
        let name = row["name"].as_text().filter(|_| lane > 0).map(symbol).transpose()?;
        doing.beside.extend(name.map(|name| Beside { lane, name, target }));
    }
    for Asked { name, ticket, lane, outcome, result } in mindset.operates.iter().cloned() {
        let op = sim.clock.next_op;
        let name = symbol(&name)?;
        sim.clock.next_op = op + 1;
        doing.tickets = doing.tickets.max(ticket);
        let running = Running { op, ticket, name, deadline: Nanos::MAX, lane };
        match outcome {
            Some(outcome) => {
                agent.inbox.push(Message::OperateEnded { ticket, name, outcome: symbol(&outcome)?, result })
            }
            None => doing.operates.push(running),
        }
    }
    sim.owners.extend(
        doing.operates.iter().map(|running| (running.op, crate::runtime::Asked { agent: id, args: None })),
    );
    // A frame's events come before its `done`s.
    let heard = mindset.heard.iter().map(|heard| Message::Event {
        event: Arc::new(heard.event.clone()),
        at: now.saturating_sub(nanos(heard.ago_s)),
    });
    agent.inbox.splice(..0, heard);

    for (path, &lesson) in &mindset.learned {
        let tunable = mould.tunables.iter().map(|tunable| tunable.path);
        let unknown = || Error::unknown("tunable value", path, tunable.clone().map(Symbol::as_str));
        let path =
            tunable.clone().find(|it| it.as_str() == path).ok_or_else(unknown).map_err(within("learned"))?;
        agent.lessons.push((path, lesson));
    }
    if let Some(state) = mindset.luck {
        let mut random = serde_json::json!(agent.random);
        random["state"] = state.into();
        agent.random = serde_json::from_value(random).map_err(|cause| Error::refused(cause.to_string()))?;
    }
    agent.data =
        matches!(mindset.data, Value::Table(_) | Value::List(_)).then(|| mindset.data.clone().into());
    agent.last_think = now.saturating_sub(nanos(mindset.since_s));
    agent.next_think = now;
    agent.doze.skipped = mindset.dozed;
    sim.roster.rouse(index);
    Ok(())
}

/// The parts of it that are kept in the world.
fn instil_shared(sim: &mut Sim, index: usize, id: u64, mindset: &Mindset) -> Result<()> {
    let at_s = sim.time();
    let seat = &mut sim.roster.seats[index];
    let world = &mut sim.world;
    let life = sim.makeups[seat.makeup].resolved.mould.life;
    for &dead in &mindset.deaths {
        let place = world.place(dead).ok_or_else(|| absent(dead)).map_err(within("deaths"))?;
        world.deaths.add(Death { at_s, kind: world.kind_at(place), life, body: world.at(place).clone() });
    }
    world.board.values.clone_from(&mindset.shared);
    for (key, claim) in &mindset.claims {
        world.board.claims.insert(key.clone(), (claim.holder, claim.since_s));
        seat.agent.claims.extend((claim.holder == id).then(|| key.clone()));
    }
    for team in world.board.squads.values_mut() {
        team.ordered_at_s = mindset.ordered_at_s;
    }
    Ok(())
}

fn symbol(name: &str) -> Result<Symbol> {
    Symbol::new(name).map_err(Error::refused)
}

fn absent(id: u64) -> Error {
    Error::refused(format!("there is no entity {id}"))
}

/// Puts a place in the mindset before each message.
fn within(place: impl std::fmt::Display) -> impl FnOnce(Error) -> Error {
    move |error| error.map_problems(|it| it.within(format_args!("mindset.{place}")))
}

/// Turns values by name into cells, and makes the memories that they refer to.
struct Cells<'a> {
    world: &'a World,
    own: &'a Body,
    mould: &'a Mould,
    memories: Vec<Cell>,
}

impl Cells<'_> {
    /// An entity's memory with no `kind` starts out true. Gives its index.
    fn remember(&mut self, given: &Values) -> Result<usize> {
        let layout = &self.mould.layout;
        let mut given = given.clone();
        let (mut cells, index): (Vec<_>, _) =
            (blank_memory(layout).collect(), self.memories.len() / layout.columns.len());
        let [id, name, kind, pos] =
            ["id", "name", "kind", "pos"].map(|key| given.remove(key).unwrap_or_default());
        let kind = kind.as_text().map(symbol).transpose()?;
        let noticed = |kind: Symbol| {
            let known = self.mould.noticed.iter().map(|noticed| noticed.kind.as_str());
            let index = self
                .mould
                .remembering(kind)
                .ok_or_else(|| Error::unknown("noticed kind", kind.as_str(), known));
            index.map(|index| &self.mould.noticed[index])
        };
        match (id.as_id(), name.as_text(), kind) {
            _ if index >= limits::MEMORIES => {
                return Err(Error::refused(format!("an agent may have {index} memories")));
            }
            (Some(id), ..) if self.find(id).is_some() => {
                return Err(Error::refused(format!("entity {id} is remembered twice")));
            }
            (Some(id), None, None) => {
                let place = self.world.place(id).ok_or_else(|| absent(id))?;
                sight(
                    &mut cells,
                    self.own,
                    self.world.at(place),
                    noticed(self.world.kind_at(place))?,
                    self.mould.life,
                );
            }
            (Some(id), None, Some(kind)) => {
                cells[column::ID] = Cell::from_id(id);
                cells[column::KIND] = Cell::symbol(noticed(kind)?.kind);
            }
            (None, Some(name), Some(kind)) if !kind.is_thing() => {
                cells[column::ID] = Cell::symbol(symbol(name)?);
                cells[column::KIND] = Cell::symbol(kind);
                write_pos(&mut cells, column::POS, self.own.pos);
            }
            _ => {
                return Err(Error::refused(
                    "expected an entity's `id`, or a `name` and the `kind` review, event or count",
                ));
            }
        }
        if !pos.is_nil() {
            let pos = pos.as_pos().filter(|&pos| is_on_the_map(pos));
            write_pos(
                &mut cells,
                column::POS,
                pos.ok_or_else(|| Error::refused("`pos` must be three numbers"))?,
            );
        }
        for (name, value) in &given {
            let place = place_of(&layout.columns, name)?;
            cells[place] = plain_cell(layout.columns[place].1, name, value)?;
        }
        self.memories.append(&mut cells);
        Ok(index)
    }

    fn find(&self, id: u64) -> Option<usize> {
        self.memories
            .chunks_exact(self.mould.layout.columns.len())
            .position(|memory| entity_of(memory) == Some(id))
    }

    fn row(&mut self, fields: &[(Symbol, Cell)], given: &Values) -> Result<Vec<Cell>> {
        let mut cells: Vec<_> = fields.iter().map(|&(_, start)| start).collect();
        for (name, value) in given {
            let place = place_of(fields, name)?;
            cells[place] = match value["entity"].as_id().filter(|_| cells[place].code().is_some()) {
                Some(id) => Cell::memory(
                    self.find(id).map_or_else(|| self.remember(&[("id".into(), id.into())].into()), Ok)?,
                ),
                None => plain_cell(cells[place], name, value)?,
            };
        }
        Ok(cells)
    }

    /// Gives the list's index, and the cells of all its rows.
    fn list(&mut self, name: &str, rows: &[Values]) -> Result<(usize, Vec<Cell>)> {
        let lists = &self.mould.layout.lists;
        let list = place_of(lists, name)?;
        if rows.len() * lists[list].1.len() > limits::LIST_CELLS {
            return Err(Error::refused(format!("a list may hold {} values", limits::LIST_CELLS)));
        }
        Ok((list, rows.iter().map(|row| self.row(&lists[list].1, row)).collect::<Result<Vec<_>>>()?.concat()))
    }
}

fn place_of<T>(fields: &[(Symbol, T)], name: &str) -> Result<usize> {
    let names = fields.iter().map(|(name, _)| name.as_str());
    names.clone().position(|known| known == name).ok_or_else(|| Error::unknown("field", name, names))
}

/// A field that starts as a number can hold nothing else.
fn plain_cell(start: Cell, name: &str, value: &Value) -> Result<Cell> {
    let cell = match value["endless"].as_number() {
        Some(sign) => Cell::number(f64::INFINITY.copysign(sign)),
        None => Cell::new(value).map_err(|cause| Error::refused(format!("`{name}`: {cause}")))?,
    };
    if start.code().is_none() && cell.code().is_some() {
        return Err(Error::refused(format!("`{name}` is {value:.60}; expected a number")));
    }
    Ok(cell)
}
