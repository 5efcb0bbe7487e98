//! Plain data, as it passes between a game, the host and the scripts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A short name. One written in the source code costs no allocation.
pub type Name = Cow<'static, str>;

/// Method values by PATH, such as `plan.switch_margin`.
pub type Values = BTreeMap<String, Value>;

/// The largest whole number below which an `f64` holds every whole number.
pub(crate) const EXACT: u64 = 1 << 53;

/// A property, an argument, a Method value or any other plain data. It reads and writes as JSON.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "serde_json::Value")]
#[non_exhaustive]
pub enum Value {
    /// Nothing: `nil` in Lua and `null` in JSON.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// An entity id too large for [`Value::Number`] to hold exactly. [`Value::as_id`] reads both.
    LargeId(u64),
    /// Text.
    Text(String),
    /// Items in order. A position is a list of three numbers.
    List(Vec<Value>),
    /// Items by name.
    Table(BTreeMap<String, Value>),
}

impl Value {
    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::LargeId(id) => Some(id as f64),
            _ => None,
        }
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The text, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The entity id, if this is a whole number that is not negative.
    pub fn as_id(&self) -> Option<u64> {
        match *self {
            Self::LargeId(id) => Some(id),
            Self::Number(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as u64),
            _ => None,
        }
    }

    /// The position, if this is a list of three numbers.
    pub fn as_pos(&self) -> Option<[f32; 3]> {
        match self.items() {
            [x, y, z] => Some([x.as_number()? as f32, y.as_number()? as f32, z.as_number()? as f32]),
            _ => None,
        }
    }

    /// A list's items. Anything else has none.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// A table's entries, sorted by name. Anything else has none.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        let table = if let Self::Table(table) = self { Some(table) } else { None };
        table.into_iter().flatten().map(|(name, value)| (name.as_str(), value))
    }

    /// Whether this is [`Value::Nil`].
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// Lua's numbers cannot hold a large id, so scripts have it as text: its digits, after a `+`.
    pub(crate) fn spell_large_id(id: u64) -> String {
        format!("+{id}")
    }

    /// Text that would be taken for a large id gets one more `+` in scripts, so that it comes back as text.
    pub(crate) fn spell_text(text: &str) -> Cow<'_, str> {
        if large_id_in(text).is_some() { format!("+{text}").into() } else { text.into() }
    }

    /// What a script's text spells.
    pub(crate) fn of_script_text(text: &str) -> Self {
        match large_id_in(text) {
            Some(_) if text.starts_with("++") => text[1..].into(),
            Some(id) => Self::LargeId(id),
            None => text.into(),
        }
    }

    /// Whether it holds no NaN or infinity, and nests at most `depth` deep.
    pub(crate) fn is_sound(&self, depth: usize) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::List(items) => depth > 0 && items.iter().all(|item| item.is_sound(depth - 1)),
            Self::Table(table) => depth > 0 && table.values().all(|item| item.is_sound(depth - 1)),
            _ => true,
        }
    }

    /// About how much memory it takes. It must be [sound](Self::is_sound).
    pub(crate) fn bytes(&self) -> usize {
        let within = match self {
            Self::Text(text) => text.len(),
            Self::List(items) => items.iter().map(Self::bytes).sum(),
            Self::Table(table) => {
                table.iter().map(|(key, item)| size_of::<String>() + key.len() + item.bytes()).sum()
            }
            _ => 0,
        };
        size_of::<Self>() + within
    }

    /// Reads this as any type that could be read from the same JSON.
    pub(crate) fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, String> {
        let json = serde_json::to_value(self).map_err(|error| error.to_string())?;
        serde_path_to_error::deserialize(json).map_err(|error| error.to_string())
    }
}

/// The large id that follows one `+` or more.
fn large_id_in(text: &str) -> Option<u64> {
    let digits = text.strip_prefix('+')?.trim_start_matches('+');
    digits.parse().ok().filter(|&id| id > EXACT && !digits.starts_with('0'))
}

/// A table's entry, or [`Value::Nil`] when there is none.
impl std::ops::Index<&str> for Value {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        if let Self::Table(table) = self { table.get(name).unwrap_or(&Value::Nil) } else { &Value::Nil }
    }
}

// NaN is refused wherever a value becomes a key.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Nil => {}
            Self::Bool(value) => value.hash(state),
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::LargeId(id) => id.hash(state),
            Self::Text(text) => text.hash(state),
            Self::List(items) => items.hash(state),
            Self::Table(table) => table.hash(state),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Nil => serializer.serialize_unit(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT as f64 => {
                (*number as i64).serialize(serializer)
            }
            Self::Number(number) => number.serialize(serializer),
            Self::LargeId(id) => id.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Table(table) => table.serialize(serializer),
        }
    }
}

/// As JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if !number.is_finite() => number.fmt(f),
            _ => f.pad(&serde_json::to_string(self).map_err(|_| fmt::Error)?),
        }
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Nil,
            Json::Bool(value) => value.into(),
            Json::Number(number) => number.as_u64().map_or_else(|| number.as_f64().into(), Self::from),
            Json::String(text) => text.into(),
            Json::Array(items) => items.into(),
            Json::Object(table) => table.into_iter().collect(),
        }
    }
}

macro_rules! value_from {
    ($($from:ty => |$it:ident| $value:expr,)*) => {$(
        impl From<$from> for Value {
            fn from($it: $from) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    bool => |it| Self::Bool(it),
    f64 => |it| Self::Number(it),
    f32 => |it| Self::Number(it.into()),
    i32 => |it| Self::Number(it.into()),
    u32 => |it| Self::Number(it.into()),
    u64 => |it| if it <= EXACT { Self::Number(it as f64) } else { Self::LargeId(it) },
    &str => |it| Self::Text(it.into()),
    String => |it| Self::Text(it),
    &crate::Problem => |it| serde_json::json!(it).into(),
    [f32; 3] => |it| Vec::from(it).into(),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<K: Into<String>, T: Into<Value>> FromIterator<(K, T)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(entries: I) -> Self {
        Self::Table(entries.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

/// A few named values, such as an Operate's arguments. Indexing by a name that is absent gives [`Value::Nil`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Vec<(Name, Value)>);

impl Fields {
    /// Adds a value, or replaces the one of that name.
    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<Value>) {
        let name = name.into();
        match self.0.binary_search_by(|(held, _)| held.cmp(&name)) {
            Ok(place) => self.0[place].1 = value.into(),
            Err(place) => self.0.insert(place, (name, value.into())),
        }
    }

    pub(crate) fn merge(&mut self, later: Self) {
        for (name, value) in later.0 {
            self.set(name, value);
        }
    }

    /// As [`Fields::set`], for chaining.
    #[must_use]
    pub fn with(mut self, name: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// The values, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl std::ops::Index<&str> for Fields {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        self.0.iter().find(|(held, _)| held == name).map_or(&Value::Nil, |(_, value)| value)
    }
}

impl From<BTreeMap<String, Value>> for Fields {
    fn from(table: BTreeMap<String, Value>) -> Self {
        Self(table.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl From<&Fields> for Value {
    fn from(fields: &Fields) -> Self {
        fields.iter().map(|(name, value)| (name, value.clone())).collect()
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(Self::from)
    }
}
