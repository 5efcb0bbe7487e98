//! Every declared table, once each, in the order in which a reader meets them.

use crate::methods::declarations::Declarations;
use crate::methods::field::{Field, Type};

/// The file in which a table is first met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place<'a> {
    Method(&'a str),
    /// `plan.lua`, with this planner kind.
    Planner(&'a str),
    Game,
    Scenario,
}

pub struct Class<'a> {
    pub name: String,
    pub field: &'a Field,
    /// Without those that a planner kind has from `PlanMethod`.
    pub fields: Vec<(&'a str, &'a Field)>,
    pub place: Place<'a>,
    /// It is what the file returns.
    pub is_root: bool,
    /// Some map holds it, so scripts see its `name` and `index`.
    pub is_entry: bool,
}

pub struct Catalog<'a> {
    pub classes: Vec<Class<'a>>,
}

impl<'a> Catalog<'a> {
    pub fn new(declarations: &'a Declarations) -> Self {
        let mut catalog = Self { classes: Vec::new() };
        for (method, field) in declarations.mind.in_order() {
            catalog.add(field, field.in_order(), Place::Method(method), true);
            if method != "plan" {
                continue;
            }
            for (kind, planner) in &declarations.planners {
                let plan = &planner.mind.fields[method];
                let mut own = plan.in_order();
                own.retain(|(key, it)| field.fields.get(*key).is_none_or(|shared| shared.order != it.order));
                catalog.add(plan, own, Place::Planner(kind), true);
            }
        }
        catalog.add(&declarations.game, declarations.game.in_order(), Place::Game, true);
        catalog.add(&declarations.scenario, declarations.scenario.in_order(), Place::Scenario, true);
        catalog
    }

    /// The name of a record's class.
    pub fn name_of<'b>(&'b self, record: &'b Field) -> &'b str {
        if record.refers {
            return &record.class;
        }
        self.find(record).map_or("table", |index| &self.classes[index].name)
    }

    fn find(&self, record: &Field) -> Option<usize> {
        let same = |held: &Field| held.class == record.class && held.fields.keys().eq(record.fields.keys());
        self.classes.iter().position(|class| same(class.field))
    }

    fn add(&mut self, field: &'a Field, fields: Vec<(&'a str, &'a Field)>, place: Place<'a>, is_root: bool) {
        // Planner kinds are written apart, so two may each have a `Plan` of their own.
        let stem = if field.class.is_empty() { "Record" } else { &field.class };
        let namesakes = self.classes.iter().filter(|class| class.field.class == field.class).count();
        let name = if namesakes == 0 { stem.into() } else { format!("{stem}{}", namesakes + 1) };
        self.classes.push(Class { name, field, fields: fields.clone(), place, is_root, is_entry: false });
        if field.of.is_some() {
            self.visit(field, place, false);
        }
        for (_, part) in fields {
            self.visit(part, place, false);
        }
    }

    fn visit(&mut self, field: &'a Field, place: Place<'a>, is_entry: bool) {
        if let Some(of) = &field.of {
            self.visit(of, place, field.holds == Type::Map);
        } else if field.takes_fields() && !field.refers {
            let index = self.find(field).unwrap_or(self.classes.len());
            if index == self.classes.len() {
                self.add(field, field.in_order(), place, false);
            }
            self.classes[index].is_entry |= is_entry;
        }
    }
}
