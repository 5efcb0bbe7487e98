//! While a breakpoint in hotwit's editor holds a tick, the scene is paused and the window lives.

use godot::prelude::*;

use super::HotwitHost;
use crate::{emit, living};

/// A tick that is being held.
pub struct Stand {
    #[cfg_attr(not(feature = "editor"), allow(dead_code))]
    dt: f64,
    /// The tree, if it is this node that has paused it.
    paused: Option<Gd<SceneTree>>,
}

#[godot_api(secondary)]
impl HotwitHost {
    #[func]
    fn is_at_breakpoint(&self) -> bool {
        self.stand.is_some()
    }
}

impl HotwitHost {
    pub(super) fn stand(this: &Gd<Self>, dt: f64) {
        let Some(mut node) = living(this) else { return };
        let before = node.bind_mut().stand.take();
        let is_new = before.is_none();
        let running = node.get_tree_or_null().filter(|tree| !tree.is_paused());
        let paused = running.clone().or(before.and_then(|before| before.paused));
        node.bind_mut().stand = Some(Stand { dt, paused });
        if let Some(mut tree) = running {
            tree.set_pause(true);
        }
        if is_new {
            emit(this, "breakpoint_changed", vslice![true]);
        }
    }

    pub(super) fn go_on(this: &Gd<Self>) {
        let Some(stand) = living(this).and_then(|mut node| node.bind_mut().stand.take()) else { return };
        if let Some(mut tree) = stand.paused.as_ref().and_then(living) {
            tree.set_pause(false);
        }
        emit(this, "breakpoint_changed", vslice![false]);
    }

    /// Offers the tick that is being held again.
    #[cfg(feature = "editor")]
    pub(super) fn try_again(this: &Gd<Self>) {
        if let Some(dt) = living(this).and_then(|node| node.bind().stand.as_ref().map(|stand| stand.dt)) {
            Self::tick(this.clone(), dt);
        }
    }
}
