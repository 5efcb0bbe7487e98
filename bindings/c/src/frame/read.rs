//! Turns the game's structs into a frame.

use hotwit::spatial::Wall;
use hotwit::{Done, Entity, Event, Frame, Value};

use super::*;
use crate::HotwitStatus::HotwitRefused;
use crate::names::Names;
use crate::raw::{array, given, optional};
use crate::status::Fallible;
use crate::value::read_fields;

const IN_EXTRA: u32 =
    HOTWIT_HAS_PRESETS | HOTWIT_HAS_VALUES | HOTWIT_HAS_HOME | HOTWIT_HAS_SEES | HOTWIT_HAS_PATHS;
const RARE: u32 = IN_EXTRA | HOTWIT_ALIVE | HOTWIT_DEAD | HOTWIT_NO_MIND | HOTWIT_SEES_BY_WALLS | HOTWIT_NEW;

/// A flag that means nothing here is most likely memory that was never zeroed.
#[inline]
fn check_flags(flags: u32, known: u32) -> Fallible {
    match flags & !known {
        0 => Ok(()),
        unknown => {
            Err(HotwitRefused.because(format_args!("`flags` has {unknown}, which means nothing here")))
        }
    }
}

/// Reads an array onto the end of a list. A failure names its place.
#[inline]
fn read_each<From, To>(
    from: &[From],
    what: &str,
    to: &mut Vec<To>,
    read: impl Fn(&From) -> Fallible<To>,
) -> Fallible {
    for (index, item) in from.iter().enumerate() {
        to.push(read(item).map_err(|failure| failure.within(format_args!("{what}[{index}]")))?);
    }
    Ok(())
}

impl HotwitFrame {
    pub(crate) unsafe fn read_into(&self, frame: &mut Frame) -> Fallible {
        let names = &*Names::all();
        check_flags(self.flags, HOTWIT_HAS_WALLS)?;
        frame.clear();
        frame.dt = self.dt;
        unsafe {
            read_each(array(self.set, self.set_count, "set")?, "set", &mut frame.set, |it| it.read(names))?;
            let events = array(self.events, self.event_count, "events")?;
            read_each(events, "events", &mut frame.events, |it| it.read(names))?;
            read_each(array(self.done, self.done_count, "done")?, "done", &mut frame.done, |it| {
                it.read(names)
            })?;
            frame.remove.extend(array(self.remove, self.remove_count, "remove")?);
            frame.globals = read_fields(self.globals, self.global_count, "globals", names)?;
            if self.flags & HOTWIT_HAS_WALLS != 0 || self.wall_count > 0 {
                frame.walls =
                    Some(array(self.walls, self.wall_count, "walls")?.iter().map(HotwitWall::read).collect());
            }
            for direction in array(self.directions, self.direction_count, "directions")? {
                let (name, value) = direction.entry(names).map_err(|failure| failure.within("directions"))?;
                frame.merge(Frame::part(&Value::from_iter([(name, value)]))?);
            }
        }
        Ok(())
    }
}

impl HotwitEntity {
    #[inline]
    unsafe fn read(&self, names: &Names) -> Fallible<Entity> {
        let mut entity = Entity::new(self.id);
        if self.flags & HOTWIT_HAS_POS != 0 {
            entity = entity.pos(self.pos);
        }
        if self.flags & HOTWIT_HAS_FACING != 0 {
            entity = entity.facing(self.facing);
        }
        for prop in unsafe { array(self.props, self.prop_count as usize, "props") }? {
            let (name, value) = unsafe { prop.entry(names) }.map_err(|failure| failure.within("props"))?;
            entity = entity.prop(name, value);
        }
        if self.flags & !(HOTWIT_HAS_POS | HOTWIT_HAS_FACING) | self.kind | self.mind == 0 {
            return Ok(entity);
        }
        unsafe { self.read_rare(entity, names) }
    }

    #[inline(never)]
    unsafe fn read_rare(&self, mut entity: Entity, names: &Names) -> Fallible<Entity> {
        check_flags(self.flags, HOTWIT_HAS_POS | HOTWIT_HAS_FACING | RARE)?;
        let has = |flags| self.flags & flags == flags;
        if has(HOTWIT_ALIVE | HOTWIT_DEAD)
            || has(HOTWIT_HAS_SEES | HOTWIT_SEES_BY_WALLS)
            || (has(HOTWIT_NO_MIND) && self.mind != 0)
        {
            return Err(HotwitRefused.because("its `flags` contradict each other, or its `mind`"));
        }
        if has(HOTWIT_NEW) {
            entity = entity.anew();
        }
        if self.kind != 0 {
            entity = entity.kind(names.text(self.kind, "kind")?);
        }
        if self.mind != 0 {
            entity = entity.mind(names.text(self.mind, "mind")?);
        }
        if has(HOTWIT_NO_MIND) {
            entity = entity.no_mind();
        }
        if has(HOTWIT_ALIVE) || has(HOTWIT_DEAD) {
            entity = entity.alive(has(HOTWIT_ALIVE));
        }
        if has(HOTWIT_SEES_BY_WALLS) {
            entity = entity.sees(None);
        }
        if self.flags & IN_EXTRA == 0 {
            return Ok(entity);
        }
        unsafe {
            let extra = given(optional(self.extra, "extra")?, "extra")?;
            if has(HOTWIT_HAS_PRESETS) {
                let presets = array(extra.presets, extra.preset_count as usize, "presets")?.iter();
                entity = entity
                    .presets(presets.map(|&name| names.text(name, "presets")).collect::<Fallible<Vec<_>>>()?);
            }
            if has(HOTWIT_HAS_VALUES) {
                let values = read_fields(extra.values, extra.value_count as usize, "values", names)?;
                entity =
                    entity.values(values.iter().map(|(path, value)| (path.into(), value.clone())).collect());
            }
            if has(HOTWIT_HAS_HOME) {
                entity = entity.home(extra.home);
            }
            if has(HOTWIT_HAS_SEES) {
                entity = entity.sees(Some(array(extra.sees, extra.see_count as usize, "sees")?.to_vec()));
            }
            if has(HOTWIT_HAS_PATHS) {
                let paths = array(extra.paths, extra.path_count as usize, "paths")?;
                entity = entity.path_m(paths.iter().map(|path| (path.to, path.metres)));
            }
        }
        Ok(entity)
    }
}

impl HotwitEvent {
    unsafe fn read(&self, names: &Names) -> Fallible<Event> {
        check_flags(self.flags, HOTWIT_HAS_POS | HOTWIT_HAS_TARGET | HOTWIT_HAS_SOURCE)?;
        let mut event = Event::new(names.text(self.name, "name")?);
        event.target = (self.flags & HOTWIT_HAS_TARGET != 0).then_some(self.target);
        event.source = (self.flags & HOTWIT_HAS_SOURCE != 0).then_some(self.source);
        event.pos = (self.flags & HOTWIT_HAS_POS != 0).then_some(self.pos);
        event.data = unsafe { read_fields(self.data, self.data_count as usize, "data", names) }?;
        Ok(event)
    }
}

impl HotwitDone {
    unsafe fn read(&self, names: &Names) -> Fallible<Done> {
        let mut done = Done::new(self.op, self.failed == 0);
        if let Some(result) = unsafe { optional(self.result, "result") }? {
            done.result = unsafe { result.read(names) }.map_err(|failure| failure.within("result"))?;
        }
        Ok(done)
    }
}

impl HotwitWall {
    fn read(&self) -> Wall {
        Wall { from: self.from, to: self.to, height_m: (self.height_m != 0.0).then_some(self.height_m) }
    }
}
