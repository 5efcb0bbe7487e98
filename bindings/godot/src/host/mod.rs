//! `HotwitHost`: its properties, its signals and its life in the tree.

mod body;
mod breakpoints;
mod core;
mod dispatch;
mod hooks;
mod news;
mod requests;
mod roster;
mod snapshots;
mod tick;

use godot::prelude::*;
use hotwit::{Error, Problem, Result};

use self::core::State;
use crate::convert::{Space, to_dictionary};
use crate::entity::{self, HotwitEntity};
use crate::operate::HotwitOperate;
use crate::{emit, is_in_godots_editor, path_of, source};

/// Words for the log, and the problems that they tell of.
pub type Complaint = (String, Vec<Problem>);

fn complaint(place: &str, error: Error) -> Complaint {
    (format!("{place}: {error}"), error.into_problems())
}

pub const GROUP: &str = "_hotwit_hosts";

#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct HotwitHost {
    /// A folder or a pack, in place of the project setting's.
    #[export]
    project: GString,
    /// Folders to lay over the project. Later ones win.
    #[export]
    mods: PackedStringArray,
    #[export]
    #[init(val = 1)]
    seed: i64,
    /// Whether it ticks in each physics step.
    #[export]
    #[init(val = true)]
    auto_tick: bool,
    #[export(range = (1.0, 256.0, or_greater))]
    #[init(val = 32.0)]
    pixels_per_metre: f32,
    #[export]
    #[init(val = true)]
    watch_files: bool,
    #[export]
    serve_editor: bool,
    /// 0 is any that is free.
    #[export]
    editor_port: u16,
    /// Empty unless the editor is being served.
    #[var(no_set)]
    editor_address: GString,

    state: State,
    is_ticking: bool,
    stand: Option<breakpoints::Stand>,
    pub roster: roster::Roster,
    news: Vec<news::News>,
    operates: dispatch::Operates,
    hooks: Vec<(hooks::Point, Callable)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HotwitHost {
    #[func(gd_self)]
    fn enter_tree(mut this: Gd<Self>) {
        this.add_to_group(GROUP);
        if is_in_godots_editor() {
            return;
        }
        for node in this.get_tree().get_nodes_in_group(entity::GROUP).iter_shared() {
            let entity = node.try_cast::<HotwitEntity>().ok();
            entity.filter(|entity| entity.bind().lacks_a_host()).into_iter().for_each(HotwitEntity::join);
        }
        if !this.bind().is_running() {
            Self::reload(this);
        }
    }

    #[func(gd_self)]
    fn exit_tree(this: Gd<Self>) {
        Self::go_on(&this);
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        if this.bind().auto_tick && this.bind().is_running() {
            Self::tick(this, delta);
        }
    }
}

#[godot_api]
impl HotwitHost {
    #[signal]
    fn operate_started(operate: Gd<HotwitOperate>);
    #[signal]
    fn operate_cancelled(operate: Gd<HotwitOperate>);
    #[signal]
    fn signal_raised(agent: i64, name: StringName, args: VarDictionary);
    #[signal]
    fn order_changed(squad: GString, order: GString);
    #[signal]
    fn traced(record: VarDictionary);
    #[signal]
    fn reloaded(files: PackedStringArray);
    #[signal]
    fn error_reported(message: GString);
    #[signal]
    fn warning_reported(message: GString);
    #[signal]
    fn problem_reported(problem: VarDictionary);
    #[signal]
    fn ticked(tick: i64);
    #[signal]
    fn breakpoint_changed(is_held: bool);
    #[signal]
    fn restarted();

    /// Writes the sample minds and presets into a folder, as `hotwit new` does.
    #[func]
    fn create_project(folder: GString) -> bool {
        let created = source::create(&folder.to_string());
        created.inspect_err(|error| godot_error!("hotwit: create_project `{folder}`: {error}")).is_ok()
    }

    /// Whether it has a project, with nothing wrong in it.
    #[func]
    fn is_running(&self) -> bool {
        !matches!(self.state, State::Stopped)
    }

    #[func]
    fn get_entity(&self, id: i64) -> Option<Gd<HotwitEntity>> {
        self.roster.entity(id.cast_unsigned())
    }

    /// The entity's parent.
    #[func]
    pub fn get_body(&self, id: i64) -> Option<Gd<Node>> {
        self.get_entity(id)?.get_parent()
    }
}

impl HotwitHost {
    pub fn path(&self) -> String {
        if self.project.is_empty() { source::usual_path() } else { self.project.to_string() }
    }

    /// An agent is told of positions in the terms of its own body.
    fn space_of(&self, agent: u64) -> Space {
        let is_flat =
            self.get_body(agent.cast_signed()).is_some_and(|body| body.try_cast::<Node2D>().is_ok());
        if is_flat { Space::Flat(self.pixels_per_metre) } else { Space::Solid }
    }

    fn report(this: &Gd<Self>, message: &str) {
        godot_error!("{message}");
        emit(this, "error_reported", vslice![message]);
    }

    fn warn(this: &Gd<Self>, message: &str) {
        godot_warn!("{message}");
        emit(this, "warning_reported", vslice![message]);
    }

    fn complain(this: &Gd<Self>, (message, problems): &Complaint) {
        Self::report(this, message);
        Self::tell_of(this, problems);
    }

    fn tell_of(this: &Gd<Self>, problems: &[Problem]) {
        for problem in problems {
            emit(this, "problem_reported", vslice![to_dictionary(&problem.into(), Space::None)]);
        }
    }

    /// Reports a failure of the named call.
    fn check<T>(this: &Gd<Self>, call: &str, outcome: Result<T>) -> Option<T> {
        outcome
            .map_err(|error| Self::complain(this, &complaint(&format!("{}: {call}", path_of(this)), error)))
            .ok()
    }
}
