//! `HotwitOperate`: one request to the game, for as long as it runs.

use godot::prelude::*;

use crate::host::HotwitHost;
use crate::living;

#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct HotwitOperate {
    #[var(no_set)]
    pub op: i64,
    #[var(no_set)]
    pub agent: i64,
    #[var(no_set)]
    pub name: StringName,
    #[var(no_set)]
    pub args: VarDictionary,
    /// It had begun before the snapshot that has been restored.
    #[var(no_set)]
    pub resumed: bool,
    /// It is neither done nor cancelled.
    #[var(no_set)]
    pub running: bool,
    pub host: Gd<HotwitHost>,
    pub base: Base<RefCounted>,
}

#[godot_api]
impl HotwitOperate {
    #[signal]
    fn cancelled();

    /// The body of the entity in `args.target`, while there is one.
    #[func]
    fn get_target(&self) -> Option<Gd<Node>> {
        living(&self.host)?.bind().get_body(self.args.get("target")?.try_to_relaxed().ok()?)
    }

    /// Says that it has finished. After it has ended, this does nothing.
    #[func(gd_self)]
    pub fn done(this: Gd<Self>, #[opt(default = true)] ok: bool) {
        Self::done_with(this, ok, Variant::nil());
    }

    /// Likewise, with a result for the scripts and the trace.
    #[func(gd_self)]
    fn done_with(mut this: Gd<Self>, ok: bool, result: Variant) {
        let was_running = std::mem::take(&mut this.bind_mut().running);
        let (host, op) = (living(&this.bind().host), this.bind().op);
        if let Some(host) = host.filter(|_| was_running) {
            HotwitHost::finish(&host, op.cast_unsigned(), ok, &result);
        }
    }
}
