//! Takes down an agent's mindset, and the world around it.

use super::{Asked, Claim, Heard, Mindset, Threat};
use crate::agent::exchange::{entity_of, read_pos};
use crate::agent::{Message, column, seconds};
use crate::api::Rare;
use crate::runtime::Sim;
use crate::runtime::makeups::in_full;
use crate::runtime::roster::Seat;
use crate::world::{Body, Cell, Props, Symbol};
use crate::{Entity, Fields, Frame, Result, Squad, Value, Values};

pub fn capture(sim: &mut Sim, id: u64) -> Result<(Frame, Mindset)> {
    let index = sim.roster.find(id)?;
    while let Some(op) = sim.roster.seats[index].agent.doing.overdue(sim.clock.now) {
        sim.cancel(index, op, crate::world::Symbol::TIMEOUT);
    }
    let seat = &mut sim.roster.seats[index];
    seat.catch_up(&sim.makeups[seat.makeup].resolved);
    let seat = &sim.roster.seats[index];
    Ok((world_around(sim, id, seat), mindset(sim, id, seat)))
}

/// The agent comes first, and then everything else by its distance. No other entity has a mind.
fn world_around(sim: &Sim, id: u64, seat: &Seat) -> Frame {
    let world = &sim.world;
    let board = &sim.world.board;
    let own = sim.world.body(id).expect("every agent has a body");
    let present = world.herds().iter().flat_map(|herd| herd.bodies.iter().map(|body| (herd.kind, body)));
    let removed =
        world.deaths.after(seat.agent.deaths_known).filter(|(_, it)| world.place(it.body.id).is_none());
    let mut bodies: Vec<_> = present.chain(removed.map(|(_, death)| (death.kind, &death.body))).collect();
    bodies.sort_by_key(|(_, body)| (body.id != id, own.distance_m(body.pos).to_bits(), body.id));

    let mut set: Vec<_> = bodies.into_iter().map(|(kind, body)| entity(kind, body)).collect();
    let recipe = in_full(&sim.makeups[seat.makeup].recipe, &sim.makeups.minds);
    let values = recipe.layers().into_iter().flat_map(|(_, values)| values.clone()).collect();
    set[0] = set[0].clone().mind(recipe.mind).presets(recipe.presets).values(values).home(seat.agent.home);

    let mut walls = world.walls.as_slice().to_vec();
    walls.sort_by_key(|wall| own.distance_m(wall.from).to_bits());
    let squad = |(name, team): (&String, &crate::world::Team)| Squad {
        order: team.order.clone(),
        ..Squad::new(name).members(team.members.clone())
    };
    Frame {
        dt: 0.0,
        set,
        remove: Vec::new(),
        globals: fields(&world.globals),
        walls: Some(walls),
        zones: Some(board.zones.iter().map(|(zone, _)| zone.clone()).collect()),
        routes: board.routes.iter().map(|(name, route)| (name.clone(), Some(route.points.clone()))).collect(),
        orders: board.orders.clone().into(),
        squads: board.squads.iter().map(squad).collect(),
        events: Vec::new(),
        done: Vec::new(),
    }
}

fn mindset(sim: &Sim, id: u64, seat: &Seat) -> Mindset {
    let Seat { agent, layout, .. } = seat;
    let board = &sim.world.board;
    let now = sim.clock.now;
    let name = |name: Symbol| name.as_str().to_owned();
    let ago_s = |then| seconds(now.saturating_sub(then));
    let lists = agent.lists.iter().map(|(list, cells)| {
        let (list, fields) = &layout.lists[list];
        (name(*list), cells.chunks_exact(fields.len()).map(|row| changed(seat, fields, row)).collect())
    });
    let running = agent.doing.operates.iter().map(|it| (it.name, it.ticket, it.lane, None, Value::Nil));
    let ended = agent.inbox.iter().filter_map(|message| match message {
        Message::OperateEnded { ticket, name, outcome, result } => {
            Some((*name, *ticket, 0, Some(*outcome), result.clone()))
        }
        _ => None,
    });
    let asked = |(operate, ticket, lane, outcome, result): (_, _, _, Option<_>, _)| Asked {
        name: name(operate),
        ticket,
        lane,
        outcome: outcome.map(name),
        result,
    };
    let heard = agent.inbox.iter().filter_map(|message| match message {
        Message::Event { event, at } => Some(Heard { event: (**event).clone(), ago_s: ago_s(*at) }),
        _ => None,
    });
    let mut mindset = Mindset {
        plan: agent.doing.plan.map(name),
        target: None,
        act: agent.doing.act.map(name),
        memory: layout.memories(&agent.cells).map(|it| memory(seat, it, ago_s(agent.last_turn))).collect(),
        threats: agent.threats.iter().map(|(id, amount)| Threat { id, amount }).collect(),
        state: changed(seat, &layout.state, &agent.cells),
        lists: lists.collect(),
        operates: running.chain(ended).map(asked).collect(),
        heard: heard.collect(),
        deaths: sim.world.deaths.after(agent.deaths_known).map(|(_, death)| death.body.id).collect(),
        learned: agent.lessons.iter().map(|&(path, lesson)| (name(path), lesson)).collect(),
        styles: sim.makeups[seat.makeup].recipe.styles.clone(),
        shared: board.values.clone(),
        claims: board
            .claims
            .iter()
            .map(|(key, &(holder, since_s))| (key.clone(), Claim { holder, since_s }))
            .collect(),
        ordered_at_s: board.squad_of(id).map_or(0.0, |(_, team)| team.ordered_at_s),
        data: agent.data.as_deref().cloned().unwrap_or_default(),
        since_s: ago_s(agent.last_think),
        dozed: agent.doze.skipped,
        luck: serde_json::json!(agent.random)["state"].as_u64(),
    };
    mindset.target = mindset.state.get("plan.target").and_then(|target| target["entity"].as_id());
    for (field, implied) in mindset.implied() {
        if *mindset.state.entry(field.clone()).or_insert(false.into()) == implied {
            mindset.state.remove(&field);
        }
    }
    mindset
}

fn fields(props: &Props) -> Fields {
    props.iter().map(|(name, cell)| (name.as_str().to_owned(), cell.value())).collect::<Values>().into()
}

fn entity(kind: Symbol, body: &Body) -> Entity {
    let reach = body.reach.as_deref();
    let rare = Rare {
        kind: Some(kind.as_str().into()),
        alive: (!body.alive).then_some(false),
        sees: reach.and_then(|reach| reach.sees.clone()).map(Some),
        path_m: reach.map(|reach| reach.path_m.clone()),
        ..Rare::default()
    };
    Entity {
        id: body.id,
        pos: Some(body.pos),
        facing: Some(body.facing),
        props: fields(&body.props),
        rare: Some(rare.into()),
    }
}

/// The cells that are not as their fields start.
fn changed(seat: &Seat, fields: &[(Symbol, Cell)], cells: &[Cell]) -> Values {
    let value = |cell: Cell| match (cell.as_memory(), cell.value()) {
        (Some(index), _) => {
            let id = seat.layout.memories(&seat.agent.cells).nth(index).and_then(entity_of);
            id.map_or(false.into(), |id| Value::from_iter([("entity", id)]))
        }
        (_, Value::Number(number)) if number.is_infinite() => {
            Value::from_iter([("endless", number.signum())])
        }
        (_, value) => value,
    };
    let changed = fields.iter().zip(cells).filter(|((_, start), cell)| start != *cell);
    changed.map(|((name, _), &cell)| (name.as_str().into(), value(cell))).collect()
}

/// `since_s` is the time since its age was last brought up to date.
fn memory(seat: &Seat, cells: &[Cell], since_s: f64) -> Values {
    let mut cells = cells.to_vec();
    cells[column::AGE] = Cell::number(cells[column::AGE].float() + since_s);
    let mut memory = changed(seat, &seat.layout.columns[column::KIND..], &cells[column::KIND..]);
    // Each think works these out again.
    memory.retain(|name, _| !["distance_m", "salience", "pos.x", "pos.y", "pos.z"].contains(&name.as_str()));
    match entity_of(&cells) {
        Some(id) => {
            memory.extend([("id".into(), id.into()), ("pos".into(), read_pos(&cells, column::POS).into())])
        }
        None => memory.extend([("name".into(), cells[column::ID].value())]),
    }
    memory
}
