//! A whole project in one file, for a game to ship.

use serde::{Deserialize, Serialize};

use super::Project;
use super::scripts::Copy;
use crate::files::{self, Stored};
use crate::sources::{Changes, Sources, stock};
use crate::{Problem, Result};

const NAME: &str = "the pack";

#[derive(Serialize, Deserialize)]
struct Pack {
    files: Sources,
}

impl Stored for Pack {
    const FORMAT: &'static str = "hotwit pack";
    const VERSION: u32 = 2;
}

impl Project {
    /// The project's own scripts, games, Methods, rule tables and presets, with those of its mods, as bytes that carry
    /// their own checksum. The same files always give the same bytes.
    pub fn pack(&self) -> Vec<u8> {
        let sources = &self.library.sources;
        // A later release could not tell what these were copied from.
        let bases = sources.layered("scripts/", ".lua").filter_map(|(file, ..)| {
            let copy = Copy::of(sources, file).filter(Copy::needs_a_record)?;
            Some((format!("{file}{}", stock::BASE), Some(copy.base.into())))
        });
        let mut files = sources.without_stock_scripts();
        files.apply(&bases.collect::<Changes>());
        files::gzip(&Pack { files }.to_json())
    }

    /// Writes its [pack](Project::pack) to a file, whole or not at all. Gives its size.
    pub fn save_pack(&self, file: impl AsRef<std::path::Path>) -> Result<usize> {
        let bytes = self.pack();
        files::write(file.as_ref(), &bytes).map(|()| bytes.len())
    }

    /// Reads and checks what [`Project::pack`] or `hotwit pack` has made. It touches no file, and has no folder.
    ///
    /// ```
    /// use hotwit::{Host, Project};
    ///
    /// let shipped: Vec<u8> = Project::stock()?.pack();
    /// let host = Host::new(&Project::unpack(&shipped)?, 1)?;
    /// # Ok::<(), hotwit::Error>(())
    /// ```
    pub fn unpack(bytes: &[u8]) -> Result<Self> {
        Self::load(None, &read(bytes)?.with_stock_scripts())
    }
}

pub fn read(bytes: &[u8]) -> Result<Sources> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Err(Problem::new("this is not a pack; `hotwit pack` makes one").into());
    }
    let Pack { files } = Pack::from_json(NAME, &files::gunzip(NAME, bytes)?)?;
    files.check_sizes()?;
    Ok(files)
}
