//! The Rust half of a planner kind: what its Methods need beyond their declared fields. Most kinds have none.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::Library;
use super::conform::conform;
use super::field::{Compiled, Field};
use super::game::Game;
use super::link::Linker;
use super::node::{Layer, Node, Origin};
use crate::{Problem, Value};

/// A key of a planner kind's script, and what makes a half from its value.
pub type HalfKind = (&'static str, fn(&Value) -> Result<Arc<dyn Half>, String>);

pub type Completed = Result<Option<Arc<dyn Attachment>>, Vec<Problem>>;

pub trait Half: Debug + Send + Sync {
    /// What the host needs to know of its PlanMethod, if that is not the usual.
    fn terms(&self) -> Option<Terms> {
        None
    }

    /// What it was declared with, if the editor can build by that.
    #[cfg_attr(not(feature = "editor"), expect(dead_code))]
    fn declared(&self) -> Value {
        Value::Nil
    }

    /// Called before a PATH is set in any mind, since it may name something that only `complete` would put there.
    fn make_room(&self, _mind: &mut Node, _path: &str, _origin: &Origin) {}

    /// Fills in what one PlanMethod leaves unsaid, once every layer is on it.
    fn complete(&self, site: Site<'_>) -> Completed;

    /// Checks a mind whose names have been linked.
    fn check(&self, _linker: &mut Linker<'_>) {}

    /// Checks a file of a mod's, where `plan` is as much of the PlanMethod as the mod has.
    fn check_file(&self, _library: &Library, _file: &str, _plan: &Node, _game: &Game) -> Vec<Problem> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// The PATH of what can be forced, in place of `plan.plans`.
    pub choices: Option<&'static str>,
    /// The PATHs of what it takes from the minds that its `include` names.
    pub included: &'static [&'static str],
    /// The event by which an agent is told to set a parameter.
    pub param_event: Option<&'static str>,
    /// Whether its PlanMethod holds those of other kinds, under a field named for each.
    pub has_guests: bool,
}

/// One PlanMethod, in the mind that is being resolved.
pub struct Site<'a> {
    pub library: &'a Library,
    pub game: &'a Game,
    pub name: &'a str,
    pub mind: &'a mut Node,
    /// The fields of the whole mind.
    pub field: &'a Field,
    /// The PATH of the PlanMethod.
    pub plan: &'a str,
    /// Told of each PATH that turns out to name nothing, with the cause.
    pub lost: &'a mut dyn FnMut(&Origin, &str, String),
}

impl Site<'_> {
    /// Gives a map of the mind an entry that it lacks, on behalf of what is written at `origin`.
    pub fn supply(&mut self, map: &str, name: &str, entry: &Value, origin: &Origin) {
        let origin = Origin { layer: Layer::Default, ..origin.clone() };
        let declared = map.split('.').try_fold(self.field, Field::child).and_then(Field::entry);
        let entry = declared.and_then(|field| conform(Node::new(entry, &origin), field, "", &mut Vec::new()));
        if let Some((table, entry)) = self.mind.at_mut(map).and_then(Node::table_mut).zip(entry) {
            table.entry(name.into()).or_insert(entry);
        }
    }

    /// Gives the mind the Act `do_OPERATE`, which asks for one of the game's Operates with the planner's arguments.
    pub fn supply_act(&mut self, operate: &str, origin: &Origin) {
        if self.game.operates.contains_key(operate) {
            let name = format!("do_{operate}");
            self.supply("acts", &name, &Value::from_iter([("operates", name.as_str())]), origin);
            let entry = Value::from_iter([("operate", Value::from(operate)), ("planned_args", true.into())]);
            self.supply("operates", &name, &entry, origin);
        }
    }
}

/// Conditions or arguments that an attachment has. `{ given = NAME }` stands for a value that scripts pass in, and
/// `args = true` for all of those, so that many uses can share one.
#[derive(Debug)]
pub struct Formula {
    /// Scripts find its function under this, in the PlanMethod's `formulas`.
    pub key: String,
    pub compile: Compiled,
    pub node: Node,
    /// Its inputs are named by the scripts, and not by a designer.
    pub is_declared: bool,
}

/// Data that belongs to a PlanMethod, and is too large to be in the mind's tree.
pub trait Attachment: Any + Debug + Send + Sync {
    fn warnings(&self) -> &[Problem];

    fn formulas(&self) -> &[Formula];

    /// Checks its names and values against the mind.
    fn check(&self, linker: &mut Linker<'_>);

    /// The names of the Plans that it can lead to.
    fn plans(&self) -> Vec<&str>;

    /// The name of the function in the PlanMethod by which scripts [look up](Self::look_up) a part of it.
    fn function(&self) -> &'static str;

    /// The part for a key, and whether there is anything in that.
    fn look_up(&self, key: &Value) -> (Value, bool);

    /// The scripts' heap that it needs if all of it is looked up.
    fn heap_bytes(&self) -> usize;

    /// Its changes since an earlier revision that the PlanMethod at this PATH hides.
    fn hidden_edits(&self, earlier: &dyn Attachment, mind: &Node, plan: &str) -> Vec<Problem>;
}

/// Each with the PATH of its PlanMethod.
pub type Attachments = Vec<(String, Arc<dyn Attachment>)>;
