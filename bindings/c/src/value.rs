//! Plain data, read from the game's structs and written into an arena for it.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::null;

use bumpalo::Bump;
use hotwit::{Fields, Name, Value};

use crate::HotwitName;
use crate::HotwitStatus::{self, HotwitRefused};
use crate::names::Names;
use crate::raw::{self, give, given};
use crate::status::{Fallible, c_string, guarded};

/// A value's type: nothing. As a property, it makes that one unknown.
pub const HOTWIT_NIL: u32 = 0;
/// `number` is 0 for false.
pub const HOTWIT_BOOL: u32 = 1;
/// In `number`. Coming out, a whole one that is not negative is in `id` too, and that is how to read an entity.
pub const HOTWIT_NUMBER: u32 = 2;
/// An entity, in `id`. Coming out, only one too large for `number` to hold exactly has this type.
pub const HOTWIT_ID: u32 = 3;
/// In `text`. Coming out, `count` is its bytes.
pub const HOTWIT_TEXT: u32 = 4;
/// A position, in `pos`. Going in only: one comes out as a list of three numbers, with `pos` filled as well.
pub const HOTWIT_POS: u32 = 5;
/// `count` values in `items`.
pub const HOTWIT_LIST: u32 = 6;
/// `count` values in `items`, each with a name or a key.
pub const HOTWIT_TABLE: u32 = 7;
/// Any of the above, as JSON in `text`. Going in only.
pub const HOTWIT_JSON: u32 = 8;

/// A property, an argument or any other plain data.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitValue {
    /// What it is called, where it needs a name. Coming out, only the arguments of Operates and signals have this.
    pub name: HotwitName,
    /// One of HOTWIT_NIL to HOTWIT_JSON.
    pub r#type: u32,
    /// A number, or a boolean.
    pub number: f64,
    /// An entity.
    pub id: u64,
    /// A position.
    pub pos: [f32; 3],
    /// The length of `items`.
    pub count: u32,
    /// Text, or JSON.
    pub text: *const c_char,
    /// What is in a list or a table.
    pub items: *const HotwitValue,
    /// What it is called, as text. Going in, it is read if `name` is 0, which is slower.
    pub key: *const c_char,
}

/// Arrays may share their items, or contain themselves, so the work needs a bound of its own.
const DEEPEST: usize = 32;
const MOST_ITEMS: usize = 1 << 22;

impl HotwitValue {
    #[inline]
    pub(crate) unsafe fn read(&self, names: &Names) -> Fallible<Value> {
        match self.r#type {
            HOTWIT_NUMBER => Ok(Value::Number(self.number)),
            _ => unsafe { self.read_within(names, DEEPEST, &mut { MOST_ITEMS }) },
        }
    }

    /// Its name and its value.
    #[inline]
    pub(crate) unsafe fn entry(&self, names: &Names) -> Fallible<(Name, Value)> {
        let name = unsafe { self.called(names) }?;
        match unsafe { self.read(names) } {
            Ok(value) => Ok((name, value)),
            Err(failure) => Err(failure.within(name)),
        }
    }

    #[inline]
    unsafe fn called(&self, names: &Names) -> Fallible<Name> {
        match self.name {
            0 if self.key.is_null() => Err(HotwitRefused.because("a value has neither `name` nor `key`")),
            0 => Ok(unsafe { raw::text(self.key, "key") }?.to_owned().into()),
            name => Ok(names.text(name, "name")?.into()),
        }
    }

    unsafe fn read_within(&self, names: &Names, depth: usize, items_left: &mut usize) -> Fallible<Value> {
        Ok(match self.r#type {
            HOTWIT_NIL => Value::Nil,
            HOTWIT_BOOL => Value::Bool(self.number != 0.0),
            HOTWIT_NUMBER => self.number.into(),
            HOTWIT_ID => self.id.into(),
            HOTWIT_POS => self.pos.into(),
            HOTWIT_TEXT => unsafe { raw::text(self.text, "text") }?.into(),
            HOTWIT_JSON => serde_json::from_str(unsafe { raw::text(self.text, "text") }?)
                .map_err(|error| HotwitRefused.because(format_args!("`text` is not JSON: {error}")))?,
            HOTWIT_LIST | HOTWIT_TABLE => {
                let left = depth.checked_sub(1).zip(items_left.checked_sub(self.count as usize));
                let too_large =
                    format_args!("a value is past the limit of {MOST_ITEMS} items, {DEEPEST} deep");
                let (depth, left) = left.ok_or_else(|| HotwitRefused.because(too_large))?;
                *items_left = left;
                let items = unsafe { raw::array(self.items, self.count as usize, "items") }?.iter();
                let mut read = |item: &Self| unsafe { item.read_within(names, depth, items_left) };
                if self.r#type == HOTWIT_LIST {
                    Value::List(items.map(read).collect::<Fallible<_>>()?)
                } else {
                    items
                        .map(|item| Ok((unsafe { item.called(names) }?, read(item)?)))
                        .collect::<Fallible<_>>()?
                }
            }
            other => {
                return Err(
                    HotwitRefused.because(format_args!("`type` is {other}; expected 0 to {HOTWIT_JSON}"))
                );
            }
        })
    }

    pub(crate) fn write(value: &Value, arena: &Bump) -> Self {
        let many = |r#type, items: &[Self]| Self {
            r#type,
            items: items.as_ptr(),
            count: items.len() as u32,
            ..Self::default()
        };
        let (number, id) = (value.as_number().unwrap_or(0.0), value.as_id().unwrap_or(0));
        match value {
            Value::Bool(value) => Self { r#type: HOTWIT_BOOL, number: f64::from(*value), ..Self::default() },
            Value::Number(_) => Self { r#type: HOTWIT_NUMBER, number, id, ..Self::default() },
            Value::LargeId(_) => Self { r#type: HOTWIT_ID, number, id, ..Self::default() },
            Value::Text(text) => Self {
                r#type: HOTWIT_TEXT,
                text: write_text(text, arena),
                count: text.len() as u32,
                ..Self::default()
            },
            Value::List(items) => {
                let items = arena.alloc_slice_fill_iter(items.iter().map(|item| Self::write(item, arena)));
                Self { pos: value.as_pos().unwrap_or_default(), ..many(HOTWIT_LIST, items) }
            }
            Value::Table(table) => {
                let entries = table.iter().map(|(key, item)| Self::write_entry(key, item, arena));
                many(HOTWIT_TABLE, arena.alloc_slice_fill_iter(entries))
            }
            _ => Self::default(),
        }
    }

    fn write_entry(key: &str, value: &Value, arena: &Bump) -> Self {
        Self { key: write_text(key, arena), ..Self::write(value, arena) }
    }

    /// The game's file declares the names of arguments, so there are few enough to give each a number.
    pub(crate) fn write_args<'a>(args: &Fields, arena: &'a Bump) -> &'a [Self] {
        let named = |(key, value)| Self { name: Names::of(key), ..Self::write_entry(key, value, arena) };
        arena.alloc_slice_fill_iter(args.iter().map(named))
    }
}

pub(crate) unsafe fn read_fields(
    first: *const HotwitValue,
    count: usize,
    what: &str,
    names: &Names,
) -> Fallible<Fields> {
    let mut fields = Fields::default();
    for value in unsafe { raw::array(first, count, what) }? {
        let (name, value) = unsafe { value.entry(names) }.map_err(|failure| failure.within(what))?;
        fields.set(name, value);
    }
    Ok(fields)
}

pub(crate) fn write_text(text: &str, arena: &Bump) -> *const c_char {
    let bytes = arena.alloc_slice_fill_copy(text.len() + 1, 0u8);
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    bytes.as_ptr().cast()
}

pub(crate) fn write_optional_text(text: Option<&str>, arena: &Bump) -> *const c_char {
    text.map_or(null(), |text| write_text(text, arena))
}

/// Spells a value as JSON, for a log. The text lasts until this thread spells another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_value_json(
    value: Option<&HotwitValue>,
    json: Option<&mut MaybeUninit<*const c_char>>,
) -> HotwitStatus {
    thread_local! {
        static SPELLED: RefCell<CString> = RefCell::default();
    }
    guarded(|| {
        give(json, "json", || {
            SPELLED.set(c_string(&unsafe { given(value, "value")?.read(&Names::all()) }?.to_string()));
            Ok(SPELLED.with_borrow(|text| text.as_ptr()))
        })
    })
}
