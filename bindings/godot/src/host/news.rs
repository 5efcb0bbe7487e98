//! What scripts tell the host between ticks. It all goes into the next frame.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use hotwit::{Frame, Result, Value};

use super::{HotwitHost, complaint};
use crate::convert::{table, to_value};
use crate::path_of;

/// A part of a frame.
pub struct News {
    /// The node and the call, for an error.
    pub from: String,
    /// As a snapshot keeps it.
    pub keys: Value,
    pub frame: Frame,
}

impl News {
    pub fn new(from: &str, keys: Value) -> Result<Self> {
        Ok(Self { from: from.into(), frame: Frame::part(&keys)?, keys })
    }
}

#[godot_api(secondary)]
impl HotwitHost {
    /// Any of a frame's keys, for what has no node or no method here.
    #[func(gd_self)]
    fn send(this: Gd<Self>, keys: AnyDictionary) -> bool {
        Self::post(&this, &format!("{}: send", path_of(&this)), &keys)
    }

    /// `details` may have `target`, `source`, `pos` and any other keys.
    #[func(gd_self)]
    fn send_event(this: Gd<Self>, name: GString, details: AnyDictionary) -> bool {
        let mut event = vdict! { "name" => &name };
        details.iter_shared().for_each(|(key, value)| event.set(&key, &value));
        Self::post_key(&this, &format!("send_event `{name}`"), "events", &varray![&event].to_variant())
    }

    #[func(gd_self)]
    fn set_global(this: Gd<Self>, name: GString, value: Variant) -> bool {
        Self::post_key(&this, "set_global", "globals", &vdict! { &name => &value }.to_variant())
    }

    #[func(gd_self)]
    fn set_walls(this: Gd<Self>, walls: AnyArray) -> bool {
        Self::post_key(&this, "set_walls", "walls", &walls.to_variant())
    }

    #[func(gd_self)]
    fn set_zones(this: Gd<Self>, zones: AnyArray) -> bool {
        Self::post_key(&this, "set_zones", "zones", &zones.to_variant())
    }

    /// `changes` may have `members` and `order`.
    #[func(gd_self)]
    fn set_squad(this: Gd<Self>, name: GString, changes: AnyDictionary) -> bool {
        let mut squad = vdict! { "name" => &name };
        changes.iter_shared().for_each(|(key, value)| squad.set(&key, &value));
        Self::post_key(&this, &format!("set_squad `{name}`"), "squads", &varray![&squad].to_variant())
    }
}

impl HotwitHost {
    fn post_key(this: &Gd<Self>, call: &str, key: &str, value: &Variant) -> bool {
        let keys: VarDictionary = vdict! { key => value };
        Self::post(this, &format!("{}: {call}", path_of(this)), &keys)
    }

    pub fn post(this: &Gd<Self>, from: &str, keys: &AnyDictionary) -> bool {
        let news = this.bind().read(&keys.to_variant()).and_then(|keys| News::new(from, keys));
        let posted = news.map(|news| this.clone().bind_mut().news.push(news));
        posted.map_err(|error| Self::complain(this, &complaint(from, error))).is_ok()
    }

    /// A result that cannot be sent is reported and left out, so that the agent is not kept waiting.
    pub fn finish(this: &Gd<Self>, op: u64, ok: bool, result: &Variant) {
        let Some(from) = this.clone().bind_mut().end_operate(op) else { return };
        let result = this.bind().read(result);
        let kept = result.as_ref().map_or(Value::Nil, Value::clone);
        let done = table([("op", op.into()), ("ok", ok.into()), ("result", kept)]);
        let news = News::new(&from, table([("done", vec![done].into())]));
        if let Err(error) = news.map(|news| this.clone().bind_mut().news.push(news)).and(result) {
            Self::complain(this, &complaint(&from, error));
        }
    }

    pub(super) fn read(&self, variant: &Variant) -> Result<Value> {
        to_value(variant, self.pixels_per_metre)
    }
}
