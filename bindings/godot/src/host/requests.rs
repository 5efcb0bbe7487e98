//! The pipe's requests as methods: reading and editing agents, presets, runs and scores.
//!
//! One that fails reports why, and gives `false` or something empty.

use godot::builtin::AnyDictionary;
use godot::prelude::*;
use hotwit::Value;

use super::HotwitHost;
use crate::convert::{Space, table, to_dictionary, to_names};

#[godot_api(secondary)]
impl HotwitHost {
    /// How many agents the last tick left held back, because a turn failed, was stopped, or has had to wait.
    #[func]
    fn get_held(&self) -> i64 {
        self.idle_host().map_or(0, |host| host.reply().held as i64)
    }

    #[func]
    pub fn get_activity(&self, agent: i64) -> VarDictionary {
        let Some(it) = self.idle_host().and_then(|host| host.activity(agent.cast_unsigned())) else {
            return VarDictionary::new();
        };
        let activity =
            table([("plan", it.plan.into()), ("act", it.act.into()), ("target", it.target.into())]);
        to_dictionary(&activity, Space::None)
    }

    #[func(gd_self)]
    fn inspect(this: Gd<Self>, agent: i64) -> VarDictionary {
        Self::show(&this, agent.cast_unsigned(), &Self::request(&this, "inspect", &agent.to_variant()))
    }

    /// Each of an agent's Method values by PATH, with the layer that it came from.
    #[func(gd_self)]
    fn get_settings(this: Gd<Self>, agent: i64) -> VarDictionary {
        to_dictionary(&Self::request(&this, "settings", &agent.to_variant())["values"], Space::None)
    }

    #[func(gd_self)]
    fn edit(this: Gd<Self>, edit: AnyDictionary) -> bool {
        !Self::request(&this, "edit", &edit.to_variant()).is_nil()
    }

    /// Turns the `traced` signal on or off for one agent or, with none named, for all.
    #[func(gd_self)]
    fn trace(this: Gd<Self>, on: bool, #[opt(default = -1)] agent: i64) -> bool {
        let agent = if agent < 0 { Variant::nil() } else { agent.to_variant() };
        !Self::request(&this, "trace", &vdict! { "on" => on, "agent" => &agent }.to_variant()).is_nil()
    }

    #[func(gd_self)]
    fn get_checksum(this: Gd<Self>) -> GString {
        Self::request(&this, "checksum", &Variant::nil())["checksum"].as_text().unwrap_or_default().into()
    }

    #[func(gd_self)]
    fn get_minds(this: Gd<Self>) -> PackedStringArray {
        let minds = Self::with_core(&this, |core| Ok(to_names(core.host.project().minds())));
        Self::check(&this, "get_minds", minds).unwrap_or_default()
    }

    /// What each of a mind's presets is about, by name.
    #[func(gd_self)]
    fn get_presets(this: Gd<Self>, mind: GString) -> VarDictionary {
        let answer = Self::request(&this, "presets", &mind.to_variant());
        let presets = answer["presets"].items().iter();
        let abouts =
            presets.filter_map(|it| Some((it["name"].as_text()?, it["about"].as_text().unwrap_or_default())));
        to_dictionary(&abouts.collect(), Space::None)
    }

    #[func(gd_self)]
    fn begin_run(this: Gd<Self>, run: AnyDictionary) -> VarDictionary {
        Self::answer(&this, "begin_run", &run)
    }

    #[func(gd_self)]
    fn end_run(this: Gd<Self>, metrics: AnyDictionary) -> VarDictionary {
        let end: VarDictionary = vdict! { "metrics" => &metrics.to_variant() };
        Self::answer(&this, "end_run", &end)
    }

    #[func(gd_self)]
    fn rate(this: Gd<Self>, remark: AnyDictionary) -> VarDictionary {
        Self::answer(&this, "rate", &remark)
    }

    #[func(gd_self)]
    fn recommend(this: Gd<Self>, subject: AnyDictionary) -> VarDictionary {
        Self::answer(&this, "recommend", &subject)
    }

    #[func(gd_self)]
    fn save_preset(this: Gd<Self>, preset: AnyDictionary) -> VarDictionary {
        Self::answer(&this, "save_preset", &preset)
    }
}

impl HotwitHost {
    fn answer(this: &Gd<Self>, name: &str, argument: &AnyDictionary) -> VarDictionary {
        to_dictionary(&Self::request(this, name, &argument.to_variant()), Space::None)
    }

    /// The answer or, after a failure, nothing.
    pub(super) fn request(this: &Gd<Self>, name: &str, argument: &Variant) -> Value {
        let argument = this.bind().read(argument);
        let answer = Self::with_core(this, |core| core.protocol.request(&mut core.host, name, &argument?));
        Self::check(this, name, answer).unwrap_or_default()
    }
}
