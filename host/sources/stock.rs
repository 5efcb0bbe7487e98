//! The stock scripts of this release, and of the one that copied them into every project.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::files;
use crate::sources::Sources;

/// After a copy's name, the file beside it that holds the stock script as it was when that was ejected.
pub const BASE: &str = ".base";

pub fn today(path: &str) -> Option<&'static str> {
    Sources::stock().get(path).filter(|_| path.starts_with("scripts/"))
}

/// One of the scripts, declarations or editor settings that `hotwit new` wrote in format version 1. A copy with no
/// [`BASE`] beside it was made from this.
pub fn of_version_1(path: &str) -> Option<&'static str> {
    static FILES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
        let json = files::gunzip("version 1", include_bytes!("version_1.json.gz")).expect("it is built in");
        serde_json::from_slice(&json).expect("it is built in")
    });
    FILES.get(path).map(String::as_str)
}

/// Whether two texts differ only in their line endings, or other spacing.
pub fn reads_the_same(one: &str, other: &str) -> bool {
    one == other || one.split_whitespace().eq(other.split_whitespace())
}

/// The same for every build that has these scripts, whatever line endings they were checked out with.
pub fn digest() -> u64 {
    static DIGEST: LazyLock<u64> = LazyLock::new(|| {
        let lines = Sources::stock().under("scripts/", ".lua").flat_map(|(.., text)| text.lines());
        lines.fold(0, |digest, line| xxhash_rust::xxh3::xxh3_64_with_seed(line.as_bytes(), digest))
    });
    *DIGEST
}
