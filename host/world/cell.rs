//! One value in eight bytes: the unit of the world mirror, of agent state, and of what scripts are shown.

use serde::{Deserialize, Serialize};

use super::{Symbol, Texts};
use crate::{Value, limits};

/// A number is its own bits. Anything else is a NaN whose low half is a code, which `bridge.lua` reads too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
#[repr(transparent)]
pub struct Cell(u64);

const BOXED: u64 = 0x7ff8 << 48;
const FIRST_MEMORY: u32 = 3;
const FIRST_SYMBOL: u32 = FIRST_MEMORY + limits::MEMORIES as u32;
/// Set in the code of a list, which is kept as the symbol of its JSON.
const LIST: u32 = 1 << 30;

impl Cell {
    pub const NIL: Self = Self::coded(0);
    pub const FALSE: Self = Self::coded(1);
    pub const TRUE: Self = Self::coded(2);

    pub const fn coded(code: u32) -> Self {
        Self(BOXED | code as u64)
    }

    pub const fn number(number: f64) -> Self {
        Self(number.to_bits())
    }

    pub const fn boolean(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    pub const fn symbol(symbol: Symbol) -> Self {
        Self::coded(FIRST_SYMBOL + symbol.index())
    }

    /// A name, or false for none.
    pub fn name(symbol: Option<Symbol>) -> Self {
        symbol.map_or(Self::FALSE, Self::symbol)
    }

    /// A reference to the agent's memory at this index.
    pub const fn memory(index: usize) -> Self {
        Self::coded(FIRST_MEMORY + index as u32)
    }

    /// An entity id uses all 64 bits, so only its place says that a cell holds one.
    pub const fn from_id(id: u64) -> Self {
        Self(id)
    }

    pub const fn id(self) -> u64 {
        self.0
    }

    /// The number, or NaN for anything else.
    pub const fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    pub fn code(self) -> Option<u32> {
        self.float().is_nan().then_some(self.0 as u32)
    }

    pub fn as_symbol(self) -> Option<Symbol> {
        let code = self.code().filter(|code| (FIRST_SYMBOL..LIST).contains(code))?;
        Some(Symbol::from_index(code - FIRST_SYMBOL))
    }

    pub fn as_memory(self) -> Option<usize> {
        let code = self.code().filter(|code| (FIRST_MEMORY..FIRST_SYMBOL).contains(code))?;
        Some((code - FIRST_MEMORY) as usize)
    }

    /// The text or the list that it holds.
    #[inline]
    pub fn text(self) -> Option<Symbol> {
        match self.code()? {
            code if code & LIST != 0 => Some(Symbol::from_index(code & !LIST)),
            _ => self.as_symbol(),
        }
    }

    /// For a value of the project's, whose text stays for good.
    pub fn new(value: &Value) -> Result<Self, String> {
        Self::with(value, Symbol::new)
    }

    /// For a passing value.
    #[inline]
    pub fn kept(value: &Value, texts: &Texts) -> Result<Self, String> {
        Self::with(value, |text| texts.keep(text))
    }

    /// An id as scripts see it.
    pub fn of_id(id: u64, texts: &Texts) -> Self {
        Self::kept(&id.into(), texts).unwrap_or(Self::NIL)
    }

    #[inline]
    fn with(value: &Value, symbol_of: impl FnOnce(&str) -> Result<Symbol, String>) -> Result<Self, String> {
        match value {
            Value::Nil => Ok(Self::NIL),
            Value::Bool(value) => Ok(Self::boolean(*value)),
            Value::Text(text) => symbol_of(&Value::spell_text(text)).map(Self::symbol),
            Value::LargeId(id) => symbol_of(&Value::spell_large_id(*id)).map(Self::symbol),
            _ if !value.is_sound(limits::NESTING) => Err("expected finite numbers, not deeply nested".into()),
            Value::Number(number) => Ok(Self::number(*number)),
            Value::List(_) | Value::Table(_) => {
                symbol_of(&value.to_string()).map(|json| Self::coded(LIST | json.index()))
            }
        }
    }

    /// A reference to a memory gives nil: only its agent can say what it means.
    pub fn value(self) -> Value {
        match self.code() {
            None => Value::Number(self.float()),
            Some(1) => false.into(),
            Some(2) => true.into(),
            Some(code) if code & LIST != 0 => Symbol::from_index(code & !LIST)
                .with_text(|json| serde_json::from_str(json).unwrap_or_default()),
            Some(_) => self.as_symbol().map(|symbol| symbol.with_text(Value::of_script_text)).into(),
        }
    }
}

/// How a cell is written in a snapshot: as itself where JSON can say it, and tagged where it cannot.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Saved {
    Number(f64),
    Memory { memory: usize },
    Endless { endless: f64 },
    List { list: Value },
    LargeId { id: u64 },
    Plain(Value),
}

impl From<Cell> for Saved {
    fn from(cell: Cell) -> Self {
        match (cell.as_memory(), cell.value()) {
            (Some(memory), _) => Self::Memory { memory },
            (_, Value::Number(number)) if number.is_infinite() => Self::Endless { endless: number.signum() },
            (_, Value::Number(number)) => Self::Number(number),
            (_, list @ (Value::List(_) | Value::Table(_))) => Self::List { list },
            (_, Value::LargeId(id)) => Self::LargeId { id },
            (_, plain) => Self::Plain(plain),
        }
    }
}

impl TryFrom<Saved> for Cell {
    type Error = String;

    fn try_from(saved: Saved) -> Result<Self, String> {
        match saved {
            Saved::Number(number) => Ok(Self::number(number)),
            Saved::Memory { memory } if memory < limits::MEMORIES => Ok(Self::memory(memory)),
            Saved::Memory { memory } => Err(format!("there is no memory {memory}")),
            Saved::Endless { endless } => Ok(Self::number(f64::INFINITY.copysign(endless))),
            Saved::LargeId { id } => Texts::being_read(|texts| Self::kept(&id.into(), texts)),
            Saved::List { list: value } | Saved::Plain(value) => {
                Texts::being_read(|texts| Self::kept(&value, texts))
            }
        }
    }
}
