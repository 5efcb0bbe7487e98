//! Keeps a mod from holding the game up as it loads: each mind that extends a large one is a copy of it, and so is
//! each of its presets.

use std::collections::BTreeMap;

use super::library::PresetFile;
use super::node::Node;
use crate::sources::{Sources, mind_of};
use crate::{Problem, limits};

pub struct Allowance {
    /// For each mind that a mod has a file in: that file, and the size of the mind once it is known.
    minds: BTreeMap<String, (String, usize)>,
    taken: usize,
}

impl Allowance {
    pub fn new(sources: &Sources) -> Self {
        let is_mods = sources.mods_own();
        let files = sources.iter().map(|(file, _)| file).filter(|file| is_mods(file));
        Self { minds: files.filter_map(|it| Some((mind_of(it)?.into(), (it.into(), 0)))).collect(), taken: 0 }
    }

    pub fn take(&mut self, mind: &str, tree: &Node) -> Result<(), Problem> {
        self.minds.get_mut(mind).into_iter().for_each(|(_, bytes)| *bytes = tree.value().bytes());
        self.take_again(mind, &[])
    }

    /// For the mind under a preset and its ancestors.
    pub fn take_again(&mut self, mind: &str, presets: &[&PresetFile]) -> Result<(), Problem> {
        let Some((file, bytes)) = self.minds.get(mind) else { return Ok(()) };
        let values = presets.iter().flat_map(|it| &it.preset.values);
        let bytes = bytes + values.map(|(path, value)| path.len() + value.bytes()).sum::<usize>();
        self.taken += bytes;
        let message = if bytes > limits::MODDED_MIND_BYTES {
            let (kb, limit) = (bytes >> 10, limits::MODDED_MIND_BYTES >> 10);
            format!("`{mind}` comes to {kb} KB of values; the limit for a mod's mind is {limit} KB")
        } else if self.taken > limits::MODDED_BYTES {
            let limit = limits::MODDED_BYTES >> 20;
            format!(
                "the mods' minds, with a copy for each preset, come to more than {limit} MB, which is the limit"
            )
        } else {
            return Ok(());
        };
        Err(Problem::at(presets.last().map_or(file, |it| &it.file), 1, message))
    }
}
