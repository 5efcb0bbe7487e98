//! Small changes that leave an input well formed, so that it gets past the syntax to the checks behind it.
//! The fuzz targets use this file too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value as Json, json};

/// At or just past the edges of the host's types and limits.
const NUMBERS: &str = "0 1 2 3 -1 -0.0 0.5 1e-9 1e-45 5e-324 31 32 33 64 65 255 256 257 511 512 513 1025 65536 65537 \
    1000000 1e9 -1e9 1000000100 3155760000 2147483648 4294967295 4294967296 9007199254740993 3155760000000000000 \
    9223372036854775806 9223372036854775808 18446744073709551615 3e38 1e39 -1e39 1.7e308 -1.7e308";
const TEXTS: &[&str] = &[
    "",
    " ",
    ".",
    "a.b",
    "1",
    "\0",
    "\n",
    "\"",
    "\\",
    "]]",
    "--",
    "%s",
    "é",
    "１",
    "\u{feff}",
    "end",
    "__index",
    "$vector",
    "review",
    "event",
    "count",
    "anything",
    "fishing",
    "dungeon",
    "guard",
    "firefight",
];
const LUA: &[&str] = &["{}", "{{}}", "nil", "true", "0/0", "1/0", "\"\"", "(\"x\"):rep(2000)", "print"];

/// Every field, input, node type and verb that the reference names.
static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let quoted = include_str!("../../../docs/reference.md").split('`').skip(1).step_by(2);
    let mut words: Vec<_> = quoted.filter(|word| word.chars().all(is_in_word)).collect();
    words.sort_unstable();
    words.dedup();
    words
});

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.-".contains(letter)
}

/// JSON pointers, grouped by what they point at, so that a long list gets no more attention than one field.
type Places = BTreeMap<String, Vec<String>>;

fn places(json: &Json) -> Places {
    fn walk(json: &Json, pointer: String, sort: String, places: &mut Places) {
        for (index, item) in json.as_array().into_iter().flatten().enumerate() {
            walk(item, format!("{pointer}/{index}"), sort.clone() + "[]", places);
        }
        for (key, item) in json.as_object().into_iter().flatten() {
            walk(
                item,
                format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")),
                key.clone(),
                places,
            );
        }
        places.entry(sort).or_default().push(pointer);
    }
    let mut places = Places::new();
    walk(json, String::new(), String::new(), &mut places);
    places.remove("");
    places
}

pub struct Mutator(Pcg32);

impl Mutator {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end.max(1))
    }

    fn pick<T: Clone>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        items.into_iter().collect::<Vec<_>>().choose(&mut self.0).cloned()
    }

    fn number(&mut self) -> &'static str {
        self.pick(NUMBERS.split_whitespace()).unwrap_or_default()
    }

    fn word(&mut self) -> String {
        match self.below(20) {
            0 => "é".repeat([30, 128, 512, 513][self.below(4)]),
            1..6 => TEXTS[self.below(TEXTS.len())].into(),
            _ => WORDS[self.below(WORDS.len())].into(),
        }
    }

    fn any_json(&mut self) -> Json {
        match self.below(10) {
            0..3 => self.number().parse().unwrap_or_default(),
            3..5 => self.word().into(),
            5 => json!([null, true, false, [], {}, { "endless": -1 }])[self.below(6)].take(),
            6 => json!({ "memory": ([0, 1, 40, 511][self.below(4)]) }),
            7 => json!([self.any_json()]),
            8 => json!({ self.word(): self.any_json() }),
            _ => (0..[8, 31, 33, 110][self.below(4)]).fold(json!(1), |inner, _| json!([inner])),
        }
    }

    /// Changes a place or two. What it copies comes from `donor`, which may be the same document.
    pub fn json(&mut self, json: &mut Json, donor: &Json) {
        let (own, lent) = (places(json), places(donor));
        for _ in 0..[1, 1, 2, 3][self.below(4)] {
            let Some((sort, pointers)) = self.pick(&own) else { return };
            let pointer = &pointers[self.below(pointers.len())];
            let stranger = self.pick(lent.values());
            let [alike, other] = [lent.get(sort), stranger]
                .map(|pointers| donor.pointer(pointers?.choose(&mut self.0)?).cloned());
            let Some(place) = json.pointer_mut(pointer) else { continue };
            let name = self.pick(own.keys()).map_or("", |sort| sort.trim_end_matches("[]"));
            self.change(place, name, alike.unwrap_or_default(), other.unwrap_or_default());
        }
    }

    /// `name` is some key of the document. `alike` stood under the same key as `place`, and `other` anywhere.
    fn change(&mut self, place: &mut Json, name: &str, alike: Json, other: Json) {
        match (self.below(12), place) {
            (0, place) => *place = self.any_json(),
            (1, place) => *place = other,
            (2 | 3, place) => *place = alike,
            (4, place @ Json::Number(_)) => *place = self.below(20).into(),
            (_, place @ Json::Number(_)) => *place = self.number().parse().unwrap_or_default(),
            (_, Json::Bool(flag)) => *flag = !*flag,
            (4..8, Json::String(text)) => *text = name.into(),
            (_, Json::String(text)) => *text = self.word(),
            (roll, Json::Array(items)) if !items.is_empty() => {
                let at = self.below(items.len());
                match roll {
                    4 | 5 => drop(items.remove(at)),
                    6 => items.truncate(at),
                    7 => items.swap(0, at),
                    8 => items.extend(vec![items[at].clone(); [32, 64, 256][self.below(3)]]),
                    _ => items
                        .insert(at, self.pick(alike.as_array().unwrap_or(items)).unwrap_or(&other).clone()),
                }
            }
            (roll, Json::Object(table)) => {
                let held = self.pick(table.keys()).cloned().unwrap_or_default();
                let lent = self.pick(alike.as_object().into_iter().flatten());
                let (key, item) = match (roll, lent) {
                    (4 | 5, _) => return drop(table.remove(&held)),
                    (6, _) => (self.word(), table.get(&held).cloned().unwrap_or(other)),
                    (7, _) => (name.into(), self.any_json()),
                    (8, _) | (_, None) => (self.word(), self.any_json()),
                    (_, Some((key, item))) => (key.clone(), item.clone()),
                };
                table.insert(key, item);
            }
            (_, place) => *place = self.any_json(),
        }
    }

    /// Changes a word or a line of a Lua file or a rule table.
    pub fn text(&mut self, text: &str) -> String {
        let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
        let (at, from) = (self.below(lines.len()), self.below(lines.len()));
        let line = lines[at].clone();
        let word = self.pick(line.split(|it| !is_in_word(it)).filter(|it| !it.is_empty())).unwrap_or(&line);
        let own = self.pick(text.split(|it| !is_in_word(it)).filter(|it| !it.is_empty())).unwrap_or_default();
        let start = word.as_ptr().addr() - line.as_ptr().addr();
        let (span, is_number) = (start..start + word.len(), word.parse::<f64>().is_ok());
        match self.below(12) {
            0 => drop(lines.remove(at)),
            1 => lines.swap(at, from),
            2 => lines.insert(at, lines[from].clone()),
            3 => lines[at].replace_range(span, LUA[self.below(LUA.len())]),
            4 => lines[at].replace_range(span, &self.word()),
            5..7 if is_number => lines[at].replace_range(span, &self.below(24).to_string()),
            _ if is_number => lines[at].replace_range(span, self.number()),
            5..10 => lines[at].replace_range(span, own),
            _ => lines[at].replace_range(span, &self.word()),
        }
        lines.join("\n")
    }
}
