//! A mind with its numbers taken out: the part that is compiled, and that agents with different values share.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexMap;

use super::field::{Field, Names, Type};
use super::half::{Attachments, Terms};
use super::inputs::{Inputs, Scope, Source};
use super::language::texts_in;
use super::layout::Layout;
use super::node::{Data, Node, join};
use crate::world::Symbol;
use crate::{Value, limits};

/// A number that a PATH can name.
#[derive(Clone, Debug)]
pub struct Number {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
    at_least: Option<String>,
    differs_from: Option<String>,
}

impl Number {
    pub fn admits(&self, value: f64) -> bool {
        value.is_finite() && (self.min..=self.max).contains(&value) && (!self.whole || value.fract() == 0.0)
    }
}

/// By PATH. A number's index here is its index in every block of values.
pub type Numbers = IndexMap<String, Number>;

/// Lists a tree's numbers, and gives their values in the same order.
pub fn numbers(mind: &Node, field: &Field) -> (Numbers, Vec<f64>) {
    fn walk(node: &Node, field: &Field, path: &str, found: &mut (Numbers, Vec<f64>)) {
        for (key, item) in node.entries() {
            let Some(declared) = field.child(key) else { continue };
            if let Value::Number(value) = item.leaf() {
                let sibling = |name: &Option<String>| name.as_ref().map(|name| join(path, name));
                let number = Number {
                    min: declared.min.unwrap_or(f64::NEG_INFINITY),
                    max: declared.max.unwrap_or(f64::INFINITY),
                    whole: declared.holds == Type::Integer,
                    at_least: sibling(&declared.at_least),
                    differs_from: sibling(&declared.differs_from),
                };
                found.0.insert(join(path, key), number);
                found.1.push(*value);
            } else {
                walk(item, declared, &join(path, key), found);
            }
        }
    }
    let mut found = <_>::default();
    walk(mind, field, "", &mut found);
    found
}

/// The range of one entry of `evaluate.tunable`.
pub fn tunable_range(entry: &Node, number: &Number) -> (f64, f64) {
    (entry.number_at("min").unwrap_or(number.min), entry.number_at("max").unwrap_or(number.max))
}

#[derive(Clone, Debug)]
pub struct Tunable {
    pub path: Symbol,
    pub index: usize,
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Tunable {
    /// A value with a lesson on top. One that a designer put outside the range may stay there, but go no farther.
    pub fn with_lesson(&self, set: f64, lesson: f64) -> f64 {
        let value = (set + lesson).max(self.min.min(set)).min(self.max.max(set));
        if self.whole { value.round() } else { value }
    }
}

/// A kind that the mind notices, and the memory column of each property that it keeps.
#[derive(Clone, Debug)]
pub struct Noticed {
    /// What its memories call it.
    pub kind: Symbol,
    /// What the game does. The two differ for each kind that `usable` stands for.
    pub of: Symbol,
    pub columns: Vec<(Symbol, usize)>,
    /// One is noticed only while conditions hold.
    pub is_veiled: bool,
}

/// Something outside Memory that a Method reads, and that is copied in before each turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Own(Symbol),
    Global(Symbol),
}

/// An event that the mind notices.
#[derive(Clone, Debug)]
pub struct Heard {
    pub event: Symbol,
    /// The index of its `hearing_m`.
    pub hearing_m: Option<usize>,
    pub by_source: bool,
}

#[derive(Debug)]
pub struct Mould {
    /// Equal for two moulds that can share compiled code.
    pub key: u64,
    pub mind: Symbol,
    pub tree: Node,
    pub field: Arc<Field>,
    pub numbers: Numbers,
    pub tunables: Vec<Tunable>,
    pub layout: Arc<Layout>,
    /// Those that it could read, and the names of those that it does.
    pub inputs: Inputs,
    pub reads: BTreeSet<String>,
    pub facts: Vec<Fact>,
    pub faculties: Vec<String>,
    pub noticed: Vec<Noticed>,
    pub has_veils: bool,
    /// For each sense, in the order of their names, the indices into `noticed` that it picks up.
    pub senses: Vec<Vec<usize>>,
    pub every_kind: Vec<usize>,
    pub heard: Vec<Heard>,
    pub notices_deaths: bool,
    pub attachments: Attachments,
    pub terms: Terms,
    pub life: Option<Symbol>,
    pub think_interval: Option<usize>,
    /// Pairs of numbers, and whether the first must be at least the second rather than just different.
    relations: Vec<(usize, usize, bool)>,
}

impl Mould {
    /// From a mind that has passed every check. It can still be too large.
    pub fn new<'a>(
        name: &str,
        scope: Scope<'a>,
        numbers: Numbers,
        inputs: Inputs,
        attachments: Attachments,
    ) -> Result<Self, String> {
        let tree = scope.mind;
        let kinds = scope.names(Names::Noticed, None);
        let properties = kinds.iter().flat_map(|kind| scope.remembered(kind)).map(|(name, _)| name.as_str());
        let layout = Layout::new(&scope.state(), properties)?;
        let faculties = scope.faculties();
        let named_or_stood_for = |&kind: &&'a str| {
            let own = scope.game.kinds_named(Some(kind)).map(|(of, _)| of.as_str());
            let own = own.filter(|of| *of == kind || !kinds.contains(of));
            own.map(|of| (kind, of)).collect::<Vec<_>>()
        };
        let pairs: Vec<_> = kinds.iter().flat_map(named_or_stood_for).collect();
        let noticed = pairs.iter().map(|&(kind, of)| {
            let columns = scope.remembered(kind).into_iter().filter_map(|(name, _)| {
                let name = Symbol::find(name)?;
                Some((name, layout.column(name)?))
            });
            let has_conditions = tree.entries_at(&format!("observe.kinds.{kind}.when")).next().is_some();
            let is_veiled = has_conditions && faculties.contains("knowledge");
            Ok(Noticed {
                kind: Symbol::new(kind)?,
                of: Symbol::new(of)?,
                columns: columns.collect(),
                is_veiled,
            })
        });
        let noticed = noticed.collect::<Result<Vec<_>, String>>()?;
        let senses = tree.entries_at("observe.senses").map(|(_, sense)| {
            let only = sense.names_at("kinds");
            (0..pairs.len())
                .filter(|&nth| only.as_ref().is_none_or(|only| only.contains(&pairs[nth].0)))
                .collect()
        });
        let heard = tree.entries_at("observe.events").map(|(event, heard)| {
            let hearing_m = numbers.get_index_of(&format!("observe.events.{event}.hearing_m"));
            Ok(Heard { event: Symbol::new(event)?, hearing_m, by_source: heard.is_true_at("by_source") })
        });
        let formulas = attachments.iter().flat_map(|(_, it)| it.formulas());
        let named = texts_in(tree).chain(formulas.clone().flat_map(|it| texts_in(&it.node)));
        let reads: BTreeSet<_> = named.filter(|text| inputs.contains_key(*text)).map(String::from).collect();
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        name.hash(&mut hasher);
        hash_without_numbers(tree, &mut hasher);
        for formula in formulas {
            formula.key.hash(&mut hasher);
        }

        Ok(Self {
            key: hasher.finish(),
            mind: Symbol::new(name)?,
            tree: tree.clone(),
            field: scope.planner.mind.clone(),
            tunables: tunables(tree, &numbers)?,
            facts: facts(&reads, &inputs)?,
            faculties: faculties.into_iter().map(String::from).collect(),
            has_veils: noticed.iter().any(|it| it.is_veiled),
            noticed,
            senses: senses.collect(),
            every_kind: (0..pairs.len()).collect(),
            heard: heard.collect::<Result<_, String>>()?,
            notices_deaths: tree.is_true_at("observe.notices_deaths"),
            reads,
            attachments,
            terms: scope.planner.terms,
            life: tree.text_at("observe.life").map(Symbol::new).transpose()?,
            think_interval: numbers.get_index_of("plan.think_interval_s"),
            relations: relations(&numbers),
            layout: Arc::new(layout),
            inputs,
            numbers,
        })
    }

    /// The first two of these values that contradict each other, and whether that is by their order.
    pub fn contradiction(&self, values: &[f64]) -> Option<(usize, usize, bool)> {
        let holds = |&(a, b, ordered): &(usize, usize, bool)| {
            if ordered { values[a] >= values[b] } else { values[a] != values[b] }
        };
        self.relations.iter().copied().find(|rule| !holds(rule))
    }

    /// The index into `noticed` of what it takes an entity of this kind for.
    #[inline]
    pub fn noticing(&self, kind: Symbol) -> Option<usize> {
        let named = |kind| self.noticed.iter().position(|noticed| noticed.of == kind);
        named(kind).or_else(|| named(Symbol::ANYTHING))
    }

    /// Likewise, for the kind that a memory has.
    pub fn remembering(&self, kind: Symbol) -> Option<usize> {
        self.noticed.iter().position(|noticed| noticed.kind == kind).or_else(|| self.noticing(kind))
    }

    pub fn hearing(&self, event: Symbol) -> Option<&Heard> {
        self.heard.iter().find(|heard| heard.event == event)
    }

    pub fn tunable(&self, path: Symbol) -> Option<&Tunable> {
        self.tunables.iter().find(|tunable| tunable.path == path)
    }
}

fn hash_without_numbers(node: &Node, hasher: &mut impl Hasher) {
    match &node.data {
        Data::Leaf(Value::Number(_)) => hasher.write_u8(b'#'),
        Data::Table(table) => {
            table.len().hash(hasher);
            for (key, item) in table {
                key.hash(hasher);
                hash_without_numbers(item, hasher);
            }
        }
        _ => node.value().to_string().hash(hasher),
    }
}

fn tunables(tree: &Node, numbers: &Numbers) -> Result<Vec<Tunable>, String> {
    let entries = tree.at("evaluate.tunable").into_iter().flat_map(Node::items);
    let known = entries.filter_map(|entry| Some((entry, numbers.get_full(entry.text_at("path")?)?)));
    known
        .map(|(entry, (index, path, number))| {
            let (min, max) = tunable_range(entry, number);
            Ok(Tunable { path: Symbol::new(path)?, index, min, max, whole: number.whole })
        })
        .collect()
}

fn relations(numbers: &Numbers) -> Vec<(usize, usize, bool)> {
    let pairs = numbers.values().enumerate().flat_map(|(index, number)| {
        [(&number.at_least, true), (&number.differs_from, false)]
            .map(|(other, ordered)| Some((index, numbers.get_index_of(other.as_ref()?)?, ordered)))
    });
    pairs.flatten().collect()
}

fn facts(reads: &BTreeSet<String>, inputs: &Inputs) -> Result<Vec<Fact>, String> {
    let mut facts = Vec::new();
    for source in reads.iter().map(|name| &inputs[name].source) {
        let fact = match source {
            Source::Own(name) => Fact::Own(Symbol::new(name)?),
            Source::Global(name) => Fact::Global(Symbol::new(name)?),
            _ => continue,
        };
        facts.push(fact);
    }
    if facts.len() > limits::FACTS {
        return Err(format!(
            "it reads {} properties and globals; the limit is {}",
            facts.len(),
            limits::FACTS
        ));
    }
    Ok(facts)
}
