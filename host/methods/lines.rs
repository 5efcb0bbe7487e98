//! Finds the line on which each key of a data file is written. Running the file gives values but no places.

use std::collections::BTreeMap;

use full_moon::ast::{Expression, Field, Index, LastStmt, Prefix, Stmt, Suffix, Var};
use full_moon::tokenizer::{TokenReference, TokenType};

/// The place of a value and of everything in it. List items are under "1", "2" and so on.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub line: u32,
    /// Shared, because a local that is used twice at every level would otherwise double at every level.
    children: std::rc::Rc<BTreeMap<String, Lines>>,
}

/// A key that one table has twice: its name, and the lines of both.
pub type Repeat = (String, u32, u32);

impl Lines {
    /// A key that was computed, and so is written nowhere, gets the line of its table.
    pub fn child(&self, key: &str) -> Lines {
        self.children.get(key).cloned().unwrap_or(Lines { line: self.line, ..Lines::default() })
    }

    pub fn read(source: &str) -> (Lines, Vec<Repeat>) {
        let ast = full_moon::parse_fallible(source, full_moon::LuaVersion::luau()).into_ast();
        let mut reader = Reader::default();
        for statement in ast.nodes().stmts() {
            reader.statement(statement);
        }
        let returned = match ast.nodes().last_stmt() {
            Some(LastStmt::Return(statement)) => statement.returns().iter().next(),
            _ => None,
        };
        let lines = returned.map(|value| reader.value(value, line_of(value))).unwrap_or_default();
        (lines, reader.repeats)
    }
}

#[derive(Default)]
struct Reader {
    locals: Lines,
    repeats: Vec<Repeat>,
}

impl Reader {
    fn statement(&mut self, statement: &Stmt) {
        let assigned: Vec<(Option<Vec<String>>, &Expression)> = match statement {
            Stmt::LocalAssignment(local) => {
                local.names().iter().map(|name| Some(vec![text(name)])).zip(local.expressions()).collect()
            }
            Stmt::Assignment(set) => set.variables().iter().map(keys_of).zip(set.expressions()).collect(),
            _ => Vec::new(),
        };
        for (keys, value) in assigned {
            let Some(keys) = keys else { continue };
            let lines = self.value(value, line_of(value));
            let mut place = &mut self.locals;
            for key in keys {
                let line = place.line;
                let children = std::rc::Rc::make_mut(&mut place.children);
                place = children.entry(key).or_insert(Lines { line, ..Lines::default() });
            }
            *place = lines;
        }
    }

    fn value(&mut self, value: &Expression, line: u32) -> Lines {
        let table = match value {
            Expression::TableConstructor(table) => table,
            Expression::Parentheses { expression, .. } => return self.value(expression, line),
            Expression::Var(variable) => {
                let keys = keys_of(variable).unwrap_or_default();
                let local = keys.iter().fold(self.locals.clone(), |lines, key| lines.child(key));
                return Lines {
                    line,
                    children: if keys.is_empty() { <_>::default() } else { local.children },
                };
            }
            _ => return Lines { line, ..Lines::default() },
        };
        let (mut children, mut position) = (BTreeMap::new(), 0);
        for field in table.fields() {
            let (key, value) = match field {
                Field::NameKey { key, value, .. } => (Some(text(key)), &**value),
                Field::ExpressionKey { key, value, .. } => (literal(key), &**value),
                Field::NoKey(value) => {
                    position += 1;
                    (Some(position.to_string()), value)
                }
                _ => continue,
            };
            let Some(key) = key else { continue };
            let lines = self.value(value, line_of(field));
            if let Some(first) = children.insert(key.clone(), lines) {
                self.repeats.push((key, first.line, line_of(field)));
            }
        }
        Lines { line, children: children.into() }
    }
}

fn line_of(node: &impl full_moon::node::Node) -> u32 {
    node.start_position().map_or(1, |position| position.line() as u32)
}

pub fn text(token: &TokenReference) -> String {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => literal.to_string(),
        _ => token.token().to_string(),
    }
}

pub fn literal(expression: &Expression) -> Option<String> {
    match expression {
        Expression::String(token) | Expression::Number(token) => Some(text(token)),
        _ => None,
    }
}

/// `a.b["c"]` as a, b, c.
pub fn keys_of(variable: &Var) -> Option<Vec<String>> {
    match variable {
        Var::Name(name) => Some(vec![text(name)]),
        Var::Expression(chain) => {
            let Prefix::Name(first) = chain.prefix() else { return None };
            let rest = chain.suffixes().map(|suffix| match suffix {
                Suffix::Index(Index::Dot { name, .. }) => Some(text(name)),
                Suffix::Index(Index::Brackets { expression, .. }) => literal(expression),
                _ => None,
            });
            std::iter::once(Some(text(first))).chain(rest).collect()
        }
        _ => None,
    }
}
