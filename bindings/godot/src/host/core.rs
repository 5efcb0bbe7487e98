//! The library's host inside the node: starting it, reloading it and lending it out.

use godot::prelude::*;
use hotwit::{Error, Host, Project, Protocol, Result};

use super::HotwitHost;
use crate::{living, source};

pub struct Core {
    pub host: Host,
    pub protocol: Protocol,
    /// Having a hook slows every agent a little, so the host gets none until a script adds one.
    pub is_hooked: bool,
}

#[derive(Default)]
pub enum State {
    #[default]
    Stopped,
    Idle(Box<Core>),
    /// The core is at work, and may be calling hooks.
    Lent,
}

#[godot_api(secondary)]
impl HotwitHost {
    /// Reads `project` and `mods` again. Agents carry on, and a host that could not start tries once more.
    #[func(gd_self)]
    pub fn reload(this: Gd<Self>) -> bool {
        let (path, is_running) = (this.bind().path(), this.bind().is_running());
        let project = this.bind().open();
        let outcome = project.and_then(|project| match is_running {
            true => Self::with_core(&this, |core| core.host.reload(&project)),
            false => Self::start(this.clone(), &project),
        });
        let has_loaded = Self::check(&this, &format!("project `{path}`"), outcome).is_some();
        #[cfg(feature = "editor")]
        if has_loaded && this.is_instance_valid() {
            Self::open_to_designers(&this);
        }
        has_loaded
    }
}

impl HotwitHost {
    fn open(&self) -> Result<Project> {
        let mut mods = self.mods.as_slice().iter().map(|folder| source::on_disk(&folder.to_string()));
        mods.try_fold(source::open(&self.path())?, |project, folder| project.with_mod(folder))
    }

    fn start(mut this: Gd<Self>, project: &Project) -> Result<()> {
        let host = Host::new(project, this.bind().seed.cast_unsigned())?;
        this.bind_mut().state =
            State::Idle(Box::new(Core { host, protocol: <_>::default(), is_hooked: false }));
        project.warnings().iter().for_each(|warning| Self::warn(&this, &warning.to_string()));
        Self::tell_of(&this, project.warnings());
        Ok(())
    }

    #[cfg(feature = "editor")]
    fn open_to_designers(this: &Gd<Self>) {
        let (watches, port) = (this.bind().watch_files, this.bind().editor_port);
        // Whoever has the editor's address can change the game, so a release export never serves it.
        let serves = this.bind().serve_editor && godot::classes::Os::singleton().is_debug_build();
        let is_served = !this.bind().editor_address.is_empty();
        let address = Self::with_core(this, |Core { host, .. }| {
            if (watches || is_served) && host.project().root().is_some() {
                host.watch_files()?;
            }
            (serves && !is_served).then(|| host.serve_editor(port)).transpose()
        });
        let Some(address) = Self::check(this, "watching and editing", address).flatten() else { return };
        godot_print!("hotwit: the editor is at {address}");
        this.clone().bind_mut().editor_address = (&address).into();

        // These signals go on while the tree is paused, and `_process` does not.
        let node = this.clone();
        let try_again = this.linked_callable("try_again", move |_| Self::try_again(&node));
        let node = this.clone();
        let attend = this.linked_callable("attend_editor", move |_| {
            let _stopped_or_lent = Self::with_core(&node, |core| {
                core.host.attend_editor();
                Ok(())
            });
        });
        if let Some(mut tree) = godot::classes::Engine::singleton().get_main_loop() {
            tree.connect("process_frame", &attend);
            tree.connect("physics_frame", &try_again);
        }
    }

    pub fn idle_host(&self) -> Option<&Host> {
        if let State::Idle(core) = &self.state { Some(&core.host) } else { None }
    }

    /// Takes the core out of the node for the length of the work, so that hooks can still use the node.
    pub(super) fn with_core<T>(this: &Gd<Self>, work: impl FnOnce(&mut Core) -> Result<T>) -> Result<T> {
        let mut node = living(this).ok_or_else(|| Error::refused("the host has been freed"))?;
        let state = std::mem::replace(&mut node.bind_mut().state, State::Lent);
        let (state, outcome) = match state {
            State::Idle(mut core) => {
                let outcome = work(&mut core);
                (State::Idle(core), outcome)
            }
            State::Lent => (state, Err(Error::refused("a hook cannot do this; use `call_deferred`"))),
            State::Stopped => {
                (state, Err(Error::refused("the host has not started, or its project was refused")))
            }
        };
        if node.is_instance_valid() {
            node.bind_mut().state = state;
        }
        outcome
    }
}
