//! Where each value of a data file is written, in bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use full_moon::ast::{Expression, Field, LastStmt, Prefix, Stmt, TableConstructor, UnOp, Var};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::changes::Key;
use crate::methods::lines::{keys_of, literal, text};
use crate::sandbox::span;

pub struct Written {
    pub span: Range<usize>,
    pub form: Form,
}

pub enum Form {
    Literal,
    Table(Vec<Entry>),
    /// A local, and any keys after it.
    Reference(Vec<String>),
    Computed,
}

pub struct Entry {
    /// A key that is computed is not known.
    pub key: Option<Key>,
    pub start: usize,
    pub value: Written,
    /// Just past its comma or semicolon.
    pub separator_end: Option<usize>,
}

impl Entry {
    pub fn end(&self) -> usize {
        self.separator_end.unwrap_or(self.value.span.end)
    }
}

pub struct Outline {
    pub returned: Written,
    /// The assignments at the top level, in order.
    assigned: Vec<(Vec<String>, Written)>,
    reads: Reads,
}

/// How often each name is read.
#[derive(Default)]
struct Reads(BTreeMap<String, i32>);

impl Reads {
    fn add(&mut self, name: String, times: i32) {
        *self.0.entry(name).or_default() += times;
    }
}

impl Visitor for Reads {
    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(name) = variable {
            self.add(text(name), 1);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.add(text(name), 1);
        }
    }
}

impl Outline {
    pub fn read(source: &str) -> Option<Self> {
        let ast = full_moon::parse_fallible(source, full_moon::LuaVersion::luau()).into_result().ok()?;
        let (mut reads, mut assigned) = (Reads::default(), Vec::new());
        reads.visit_ast(&ast);
        for statement in ast.nodes().stmts() {
            match statement {
                Stmt::LocalAssignment(local) => {
                    let names = local.names().iter().map(|name| vec![text(name)]);
                    assigned.extend(names.zip(local.expressions().iter().map(written)));
                }
                Stmt::Assignment(set) => {
                    for (variable, value) in set.variables().iter().zip(set.expressions()) {
                        let Some(keys) = keys_of(variable) else { continue };
                        reads.add(keys[0].clone(), -1);
                        assigned.push((keys, written(value)));
                    }
                }
                _ => {}
            }
        }
        let LastStmt::Return(last) = ast.nodes().last_stmt()? else { return None };
        Some(Self { returned: written(last.returns().iter().next()?), assigned, reads })
    }

    pub fn is_shared(&self, local: &str) -> bool {
        self.reads.0.get(local).is_some_and(|reads| *reads > 1)
    }

    /// What `a.b.c` stands for at a place in the file.
    pub fn find(&self, keys: &[String], before: usize) -> Option<&Written> {
        let mut earlier = self.assigned.iter().rev().filter(|(_, value)| value.span.end <= before);
        let (name, value) = earlier.find(|(name, _)| keys.starts_with(name))?;
        keys[name.len()..].iter().try_fold(value, |table, key| {
            let Form::Table(entries) = &table.form else { return None };
            entries.iter().find(|entry| entry.key == Some(Key::Name(key.clone()))).map(|entry| &entry.value)
        })
    }
}

fn written(expression: &Expression) -> Written {
    let is_word = |token: &TokenReference| ["true", "false", "nil"].contains(&text(token).as_str());
    let form = match expression {
        Expression::Number(_) | Expression::String(_) => Form::Literal,
        Expression::Symbol(token) if is_word(token) => Form::Literal,
        Expression::UnaryOperator { unop: UnOp::Minus(_), expression }
            if matches!(**expression, Expression::Number(_)) =>
        {
            Form::Literal
        }
        Expression::TableConstructor(table) => Form::Table(entries(table)),
        Expression::Var(variable) => keys_of(variable).map_or(Form::Computed, Form::Reference),
        _ => Form::Computed,
    };
    Written { span: span(expression), form }
}

fn entries(table: &TableConstructor) -> Vec<Entry> {
    let mut positions = 0..;
    let entries = table.fields().pairs().filter_map(|pair| {
        let (key, value) = match pair.value() {
            Field::NameKey { key, value, .. } => (Some(Key::Name(text(key))), &**value),
            Field::ExpressionKey { key, value, .. } => (literal(key).map(Key::Name), &**value),
            Field::NoKey(value) => (positions.next().map(Key::Position), value),
            _ => return None,
        };
        let separator_end = pair.punctuation().map(|separator| span(separator).end);
        Some(Entry { key, start: span(pair.value()).start, value: written(value), separator_end })
    });
    entries.collect()
}
