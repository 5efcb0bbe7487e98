//! A script as its words and its top-level statements, so that parts of it can be compared and moved.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::ast::{Field, FunctionBody, Prefix, Stmt, TableConstructor, Var};
use full_moon::tokenizer::{Lexer, LexerResult, TokenType};
use full_moon::visitors::Visitor;

use crate::methods::lines::{keys_of, literal, text};
use crate::sandbox::span;

pub struct Outline<'a> {
    pub source: &'a str,
    /// Everything but spacing and comments.
    pub words: Vec<Word<'a>>,
    comments: Vec<&'a str>,
    /// Without the last `return`.
    pub statements: Vec<Statement>,
    /// Where that is.
    pub last: Range<usize>,
    pub tables: Vec<Table>,
    /// What is between the parameters and the `end` of each function.
    pub bodies: Vec<Range<usize>>,
    /// Each use of a variable, with where it is.
    reads: Vec<(usize, String)>,
}

pub struct Word<'a> {
    pub start: usize,
    pub text: &'a str,
}

pub struct Statement {
    pub span: Range<usize>,
    /// The locals that it declares.
    pub declares: Vec<String>,
    /// What it first assigns to, such as `a`, `b` for `a.b = 1` or `function a.b()`.
    pub sets: Vec<String>,
}

/// A table constructor.
pub struct Table {
    pub start: usize,
    /// Those that have a name, each with its comma.
    pub entries: Vec<(String, Range<usize>)>,
}

impl<'a> Outline<'a> {
    pub fn read(source: &'a str) -> Option<Self> {
        let ast = full_moon::parse_fallible(source, LuaVersion::luau()).into_result().ok()?;
        let LexerResult::Ok(tokens) = Lexer::new(source, LuaVersion::luau()).collect() else { return None };
        let mut outline = Self {
            source,
            words: Vec::new(),
            comments: Vec::new(),
            statements: ast.nodes().stmts().map(statement).collect(),
            last: ast.nodes().last_stmt().map_or(source.len()..source.len(), span),
            tables: Vec::new(),
            bodies: Vec::new(),
            reads: Vec::new(),
        };
        for token in tokens {
            let start = token.start_position().bytes();
            let text = source.get(start..token.end_position().bytes())?;
            match token.token_type() {
                TokenType::Whitespace { .. } | TokenType::Eof => {}
                trivia if trivia.is_trivia() => outline.comments.push(text.trim()),
                _ => outline.words.push(Word { start, text }),
            }
        }
        outline.visit_ast(&ast);
        Some(outline)
    }

    pub fn words_in(&self, span: &Range<usize>) -> &[Word<'a>] {
        let place = |at: usize| self.words.partition_point(|word| word.start < at);
        &self.words[place(span.start)..place(span.end)]
    }

    /// The words of a part, without the commas and semicolons that change nothing.
    pub fn code(&self, span: &Range<usize>) -> Vec<&'a str> {
        let words = self.words_in(span);
        let is_idle = |place: usize| {
            let is_last = words.get(place + 1).is_none_or(|next| next.text == "}");
            words[place].text == ";" || (words[place].text == "," && is_last)
        };
        (0..words.len()).filter(|&place| !is_idle(place)).map(|place| words[place].text).collect()
    }

    fn all_code(&self) -> impl Iterator<Item = String> {
        // A long string has the file's line endings in it.
        self.code(&(0..self.source.len())).into_iter().map(|word| word.replace('\r', ""))
    }

    pub fn has_code(&self, code: &[&str]) -> bool {
        self.code(&(0..self.source.len())).windows(code.len().max(1)).any(|window| window == code)
    }

    pub fn has_the_code_of(&self, other: &Outline<'_>) -> bool {
        self.all_code().eq(other.all_code())
    }

    /// Whether it has another's code, and no comment of its own.
    pub fn adds_nothing_to(&self, other: &Outline<'_>) -> bool {
        self.has_the_code_of(other) && self.comments_beyond(other).is_empty()
    }

    pub fn comments_beyond(&self, other: &Outline<'_>) -> Vec<&'a str> {
        let known: HashSet<_> = other.comments.iter().collect();
        self.comments.iter().copied().filter(|comment| !known.contains(comment)).collect()
    }

    pub fn reads(&self, span: &Range<usize>) -> BTreeSet<&str> {
        self.reads.iter().filter(|(at, _)| span.contains(at)).map(|(_, name)| name.as_str()).collect()
    }

    /// The local that it returns.
    pub fn returned(&self) -> Option<&'a str> {
        match self.code(&self.last)[..] {
            ["return", name] => Some(name),
            _ => None,
        }
    }

    /// A part with the comments and blank lines above it, and the comment at the end of its line.
    pub fn with_its_lines(&self, span: &Range<usize>) -> Range<usize> {
        let before = self.words_in(&(0..span.start)).last().map(|word| word.start + word.text.len());
        let mut later = self.words_in(&(span.end..self.source.len())).iter().peekable();
        let end = later.next_if(|word| word.text == ";").map_or(span.end, |word| word.start + 1);
        let next = later.next().map_or(self.source.len(), |word| word.start);
        let past_a_line = |gap: Range<usize>| {
            // A long comment may start on this line and end on another.
            let first = self.source[gap.clone()].split_inclusive('\n').next()?;
            (first.ends_with('\n') && !first.contains("--[")).then_some(gap.start + first.len())
        };
        let start = before.map_or(0, |before| past_a_line(before..span.start).unwrap_or(span.start));
        start..past_a_line(end..next).unwrap_or(end)
    }

    /// As [`with_its_lines`](Self::with_its_lines), without what a blank line sets apart from it, such as a heading.
    pub fn with_its_comment(&self, span: &Range<usize>) -> Range<usize> {
        let whole = self.with_its_lines(span);
        let (mut start, mut at) = (whole.start, whole.start);
        for line in self.source[whole.start..span.start].split_inclusive('\n') {
            if line.trim().is_empty() && line.ends_with('\n') {
                start = at;
            }
            at += line.len();
        }
        if self.source[whole.start..span.start].contains("--[") { whole } else { start..whole.end }
    }

    /// Its text with these parts, which are in order, replaced.
    pub fn replacing(&self, parts: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
        let (mut text, mut at) = (String::new(), 0);
        for (span, new) in parts {
            if span.start >= at {
                text += &self.source[at..span.start];
                text += &new;
                at = span.end;
            }
        }
        text + &self.source[at..]
    }
}

fn statement(statement: &Stmt) -> Statement {
    let (declares, sets) = match statement {
        Stmt::LocalAssignment(local) => (local.names().iter().map(text).collect(), Vec::new()),
        Stmt::LocalFunction(function) => (vec![text(function.name())], Vec::new()),
        Stmt::FunctionDeclaration(function) => {
            let name = function.name();
            (Vec::new(), name.names().iter().chain(name.method_name()).map(text).collect())
        }
        Stmt::Assignment(set) => {
            (Vec::new(), set.variables().iter().next().and_then(keys_of).unwrap_or_default())
        }
        _ => <_>::default(),
    };
    Statement { span: span(statement), declares, sets }
}

impl Visitor for Outline<'_> {
    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(name) = variable {
            self.reads.push((span(name).start, text(name)));
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.reads.push((span(name).start, text(name)));
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.bodies.push(span(body.parameters_parentheses()).end..span(body.end_token()).start);
    }

    fn visit_table_constructor(&mut self, table: &TableConstructor) {
        let entries = table.fields().pairs().filter_map(|pair| {
            let name = match pair.value() {
                Field::NameKey { key, .. } => text(key),
                Field::ExpressionKey { key, .. } => literal(key)?,
                _ => return None,
            };
            let own = span(pair.value());
            Some((name, own.start..pair.punctuation().map_or(own.end, |comma| span(comma).end)))
        });
        self.tables.push(Table { start: span(table.braces()).start, entries: entries.collect() });
    }
}
