//! `HotwitEntity`: it makes its parent, the body, known to the host. With a mind, it is an agent.

use godot::builtin::AnyDictionary;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use hotwit::{Error, Result};

use crate::host::HotwitHost;
use crate::picker::Choices;
use crate::{is_in_godots_editor, living, path_of, source};

pub const GROUP: &str = "_hotwit_entities";

#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct HotwitEntity {
    #[export]
    pub kind: GString,
    #[export]
    #[var(set)]
    pub mind: GString,
    #[export]
    pub presets: PackedStringArray,
    /// Method values of its own, by PATH.
    #[export]
    pub values: VarDictionary,
    /// The body's properties that minds may know. `name=variable` sends one under another name.
    #[export]
    pub props: PackedStringArray,
    /// The id that it takes as it enters the tree, or 0 for any.
    #[export(range = (0.0, 999_999.0))]
    pub fixed_id: u32,
    /// The host that it joins as it enters the tree, or none for the first that there is.
    #[export]
    host: Option<Gd<HotwitHost>>,
    /// 0 until it has joined a host.
    #[var(no_set)]
    pub id: i64,
    joined: Option<Gd<HotwitHost>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HotwitEntity {
    #[func(gd_self)]
    fn enter_tree(mut this: Gd<Self>) {
        if !is_in_godots_editor() {
            this.add_to_group(GROUP);
            Self::join(this);
        }
    }

    fn ready(&mut self) {
        if !is_in_godots_editor() && self.joined.is_none() {
            godot_warn!("{}: there is no HotwitHost in the tree yet", path_of(&self.to_gd()));
        }
    }

    fn exit_tree(&mut self) {
        if let Some(mut host) = self.get_joined_host() {
            host.bind_mut().roster.leave(self.id.cast_unsigned(), &self.to_gd());
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let hint = match &*property.property_name.to_string() {
            "mind" => self.choices().map(|choices| choices.minds()),
            "presets" => self.choices().and_then(|choices| choices.presets(&self.mind.to_string())),
            _ => None,
        };
        if let Some(hint) = hint {
            property.hint_info = hint;
        }
    }
}

#[godot_api]
impl HotwitEntity {
    #[signal]
    fn operate_started(operate: Gd<crate::operate::HotwitOperate>);
    #[signal]
    fn operate_cancelled(operate: Gd<crate::operate::HotwitOperate>);
    #[signal]
    fn signal_raised(name: StringName, args: VarDictionary);

    #[func]
    fn set_mind(&mut self, mind: GString) {
        self.mind = mind;
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn get_joined_host(&self) -> Option<Gd<HotwitHost>> {
        self.joined.as_ref().and_then(living)
    }

    /// Its `plan`, `act` and `target`. It is empty until the agent's first tick, and cheap enough for every frame.
    #[func]
    fn get_activity(&self) -> VarDictionary {
        self.get_joined_host().map(|host| host.bind().get_activity(self.id)).unwrap_or_default()
    }

    /// Puts other keys of an entity into the next frame, such as `home`, `alive` or `sees`.
    #[func(gd_self)]
    fn send(this: Gd<Self>, keys: AnyDictionary) -> bool {
        let (host, id) = (this.bind().get_joined_host(), this.bind().id);
        let Some(host) = host else {
            godot_error!("{}: send: it has not joined a HotwitHost", path_of(&this));
            return false;
        };
        let mut entity = vdict! { "id" => id };
        keys.iter_shared().for_each(|(key, value)| entity.set(&key, &value));
        let frame: VarDictionary = vdict! { "set" => &varray![&entity] };
        HotwitHost::post(&host, &format!("{}: send", path_of(&this)), &frame)
    }
}

impl HotwitEntity {
    /// Takes its place in a host, if there is one by now.
    pub fn join(mut this: Gd<Self>) {
        let Some(mut host) = this.bind().wanted_host() else { return };
        let (before, id, fixed_id) = (this.bind().get_joined_host(), this.bind().id, this.bind().fixed_id);
        if let Some(mut before) = before.clone() {
            before.bind_mut().roster.leave(id.cast_unsigned(), &this);
        }
        let kept = (before.as_ref() == Some(&host)).then_some(id.cast_unsigned());
        let id = host.bind_mut().roster.enter((fixed_id > 0).then_some(fixed_id.into()).or(kept), &this);
        let mut entity = this.bind_mut();
        (entity.id, entity.joined) = (id.cast_signed(), Some(host));
    }

    pub fn lacks_a_host(&self) -> bool {
        self.get_joined_host().is_none_or(|host| !host.is_inside_tree())
    }

    /// The id of an entity, or of the one whose body this is.
    pub fn id_of(node: &Gd<Node>) -> Result<u64> {
        let children = node.get_children();
        let mut near = std::iter::once(node.clone()).chain(children.iter_shared());
        let id = near.find_map(|node| node.try_cast::<Self>().ok()).map(|entity| entity.bind().id);
        let none = || Error::refused(format!("{} has no HotwitEntity that has joined a host", path_of(node)));
        id.filter(|&id| id > 0).map(i64::cast_unsigned).ok_or_else(none)
    }

    fn wanted_host(&self) -> Option<Gd<HotwitHost>> {
        let first =
            || self.base().get_tree_or_null()?.get_first_node_in_group(crate::host::GROUP)?.try_cast().ok();
        self.host.as_ref().and_then(living).or_else(first)
    }

    fn choices(&self) -> Option<Choices> {
        if is_in_godots_editor() {
            let path = self.wanted_host().map_or_else(source::usual_path, |host| host.bind().path());
            return Some(Choices::at(&path));
        }
        self.get_joined_host()?.bind().idle_host().map(|host| Choices::of(host.project()))
    }
}
