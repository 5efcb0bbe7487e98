//! Godot's values as the host's plain data, and back.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use hotwit::{Error, Result, Value};

use crate::entity::HotwitEntity;

/// A Dictionary can contain itself.
const DEEPEST: usize = 32;
/// The keys whose numbers are `int`s. All others are `float`s, so that dividing one never rounds.
const WHOLE: [&str; 8] = ["agent", "id", "op", "source", "target", "tick", "scores", "depth"];

/// What a list of three numbers becomes in Godot.
#[derive(Clone, Copy)]
pub enum Space {
    /// It stays a list.
    None,
    /// A `Vector2`, at so many pixels to the metre.
    Flat(f32),
    /// A `Vector3`.
    Solid,
}

/// The 2D plane is the host's ground.
pub fn on_the_ground(point: Vector2) -> [f32; 3] {
    [point.x, 0.0, point.y]
}

pub fn table<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries.into_iter().collect()
}

/// A vector becomes a position in metres, and a node becomes its entity's id.
pub fn to_value(variant: &Variant, pixels_per_metre: f32) -> Result<Value> {
    read(variant, pixels_per_metre, DEEPEST)
}

fn read(variant: &Variant, pixels_per_metre: f32, room: usize) -> Result<Value> {
    use VariantType as Type;

    let too_deep = || Error::refused(format!("a value is nested more than {DEEPEST} deep"));
    let within = |item: &Variant| read(item, pixels_per_metre, room.checked_sub(1).ok_or_else(too_deep)?);
    let unfit = || {
        Error::refused(format!("{variant} is not a number, bool, text, vector, entity, Array or Dictionary"))
    };
    Ok(match variant.get_type() {
        Type::NIL => Value::Nil,
        Type::BOOL => variant.to::<bool>().into(),
        Type::INT => {
            let whole = variant.to::<i64>();
            u64::try_from(whole).map_or(Value::Number(whole as f64), Value::from)
        }
        Type::FLOAT => match variant.to::<f64>() {
            number if number.is_finite() => number.into(),
            number => return Err(Error::refused(format!("{number} is not a finite number"))),
        },
        Type::STRING | Type::STRING_NAME => variant.to_string().into(),
        Type::VECTOR2 => on_the_ground(variant.to::<Vector2>() / pixels_per_metre).into(),
        Type::VECTOR2I => on_the_ground(variant.to::<Vector2i>().to_vector2() / pixels_per_metre).into(),
        Type::VECTOR3 => variant.to::<Vector3>().to_array().into(),
        Type::VECTOR3I => variant.to::<Vector3i>().to_vector3().to_array().into(),
        // A reference to a node that has been freed is as good as none.
        Type::OBJECT if !variant.booleanize() => Value::Nil,
        Type::OBJECT => HotwitEntity::id_of(&variant.try_to().map_err(|_| unfit())?)?.into(),
        Type::DICTIONARY => {
            let dictionary = variant.to::<AnyDictionary>();
            let entries = dictionary.iter_shared().map(|(key, item)| match key.get_type() {
                Type::OBJECT => Ok((within(&key)?.to_string(), within(&item)?)),
                _ => Ok((key.to_string(), within(&item)?)),
            });
            entries.collect::<Result<_>>()?
        }
        _ => {
            let items = items_of(variant).ok_or_else(unfit)?;
            Value::List(items.iter_shared().map(|item| within(&item)).collect::<Result<_>>()?)
        }
    })
}

/// Of an Array, typed or packed.
fn items_of(variant: &Variant) -> Option<AnyArray> {
    variant
        .try_to()
        .ok()
        .or_else(|| variant.try_to_relaxed::<VarArray>().ok().map(VarArray::upcast_any_array))
}

pub fn to_variant(value: &Value, space: Space) -> Variant {
    match (value, value.as_pos(), space) {
        (_, Some([x, _, z]), Space::Flat(pixels_per_metre)) => {
            (Vector2::new(x, z) * pixels_per_metre).to_variant()
        }
        (_, Some(pos), Space::Solid) => Vector3::from_array(pos).to_variant(),
        (Value::Bool(truth), ..) => truth.to_variant(),
        (Value::Number(number), ..) => number.to_variant(),
        (Value::LargeId(id), ..) => id.cast_signed().to_variant(),
        (Value::Text(text), ..) => text.to_variant(),
        (Value::List(items), ..) => {
            items.iter().map(|item| to_variant(item, space)).collect::<VarArray>().to_variant()
        }
        (Value::Table(_), ..) => to_dictionary(value, space).to_variant(),
        _ => Variant::nil(),
    }
}

pub fn to_dictionary(table: &Value, space: Space) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, value) in table.entries() {
        let whole = value.as_id().filter(|_| WHOLE.contains(&key));
        dictionary
            .set(key, &whole.map_or_else(|| to_variant(value, space), |id| id.cast_signed().to_variant()));
    }
    dictionary
}

pub fn to_names<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> PackedStringArray {
    names.into_iter().map(|name| GString::from(name.as_ref())).collect()
}
