//! Reads an entity node and its body, for one frame.

use godot::builtin::VariantOperator;
use godot::prelude::*;
use hotwit::{Entity, Error, Frame, Result, Value};

use super::roster::Told;
use crate::convert::{on_the_ground, table, to_value};
use crate::entity::HotwitEntity;
use crate::{living, path_of};

/// The two parts are apart so that an agent that is given a wrong preset still moves.
pub struct Reading {
    pub id: u64,
    pub node: Gd<HotwitEntity>,
    pub body: Entity,
    /// Its mind, presets and values, if they have changed.
    pub casting: Option<Frame>,
    /// What the host will know, once it has accepted both.
    pub told: Told,
    before: Told,
}

impl Reading {
    pub fn new(id: u64, node: &Gd<HotwitEntity>, before: Told, pixels_per_metre: f32) -> Result<Self> {
        let node = node.clone();
        let text = |text: &GString| Value::from((!text.is_empty()).then(|| text.to_string()));
        let (told, props) = {
            let entity = node.bind();
            let values = to_value(&entity.values.to_variant(), pixels_per_metre);
            let casting = table([
                ("id", id.into()),
                ("mind", text(&entity.mind)),
                // The inspector adds an empty item, and then the designer picks.
                (
                    "preset",
                    entity
                        .presets
                        .as_slice()
                        .iter()
                        .map(text)
                        .filter(|it| !it.is_nil())
                        .collect::<Vec<_>>()
                        .into(),
                ),
                ("values", values.map_err(|error| Error::refused(format!("values: {error}")))?),
            ]);
            (Told { node: Some(node.instance_id()), kind: text(&entity.kind), casting }, entity.props.clone())
        };
        let parent = node.get_parent().ok_or_else(|| Error::refused("it has no parent"))?;
        let mut body = placed(Entity::new(id), &parent, pixels_per_metre);
        if let Some(kind) = told.kind.as_text().filter(|_| told.kind != before.kind) {
            body = body.kind(kind.to_owned());
        }
        for entry in props.as_slice().iter().filter(|entry| !entry.is_empty()).map(GString::to_string) {
            let (name, member) = entry.split_once('=').unwrap_or((&entry, &entry));
            let (name, member) = (name.trim(), member.trim().into());
            let value = prop(&parent, &member).and_then(|value| to_value(&value, pixels_per_metre));
            body = body.prop(
                name.to_string(),
                value.map_err(|error| Error::refused(format!("prop `{name}`: {error}")))?,
            );
        }
        let casting =
            (told.casting != before.casting).then(|| table([("set", vec![told.casting.clone()].into())]));
        Ok(Self { id, node, body, casting: casting.as_ref().map(Frame::part).transpose()?, told, before })
    }

    pub fn withhold_casting(&mut self) {
        self.casting = None;
        self.told.casting.clone_from(&self.before.casting);
    }
}

/// Forward is +x in 2D and -z in 3D, as `look_at` has it. Any other parent is nowhere in particular.
fn placed(entity: Entity, body: &Gd<Node>, pixels_per_metre: f32) -> Entity {
    if let Ok(body) = body.clone().try_cast::<Node2D>() {
        let transform = body.get_global_transform();
        entity.pos(on_the_ground(transform.origin / pixels_per_metre)).facing(on_the_ground(transform.a))
    } else if let Ok(body) = body.clone().try_cast::<Node3D>() {
        let transform = body.get_global_transform();
        entity.pos(transform.origin.to_array()).facing((-transform.basis.col_c()).to_array())
    } else {
        entity
    }
}

fn prop(body: &Gd<Node>, name: &GString) -> Result<Variant> {
    let body = living(body).ok_or_else(|| Error::refused("the body has been freed"))?;
    let value = body.get(&StringName::from(name));
    let exists = || {
        name.to_variant().evaluate(&body.to_variant(), VariantOperator::IN).is_some_and(|it| it.booleanize())
    };
    if value.is_nil() && body.is_instance_valid() && !exists() {
        return Err(Error::refused(format!("{} has no such property", path_of(&body))));
    }
    if [VariantType::SIGNAL, VariantType::CALLABLE].contains(&value.get_type()) {
        let cure = format!("to send another variable under that name, list `{name}=my_variable`");
        return Err(Error::refused(format!("that is a signal or a method of {}; {cure}", path_of(&body))));
    }
    Ok(value)
}
