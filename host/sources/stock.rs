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

/// Whether it is a script of an earlier build that wrote format version 1 too, with nothing changed.
pub fn is_of_an_earlier_build(text: &str) -> bool {
    const DIGESTS: [u64; 14] = [
        0xfd9a00d76a4a5b6c,
        0x9572ce6a01bb122a,
        0xfe6fad42c618e79d,
        0xa86bc16fe6b50d59,
        0x18ba5e3f5355eb04,
        0x08d79b16d5c62109,
        0xd3fcd90b6b29acd4,
        0xc7d07d3a0ed3d757,
        0xab0a8b8711fdae8e,
        0x75a7d5381576ad6b,
        0x3debbf34254206f6,
        0x7fc60b4d77a9eaf5,
        0xcd31af1c68dc2b0b,
        0x8718c17659c330c0,
    ];
    DIGESTS.contains(&digest_of(text.lines()))
}

fn digest_of<'a>(lines: impl Iterator<Item = &'a str>) -> u64 {
    lines.fold(0, |digest, line| xxhash_rust::xxh3::xxh3_64_with_seed(line.as_bytes(), digest))
}

/// Whether two texts differ only in their line endings.
pub fn is_a_copy(one: &str, other: &str) -> bool {
    one == other || one.lines().eq(other.lines())
}

/// Whether two texts differ only in their line endings, or other spacing.
pub fn reads_the_same(one: &str, other: &str) -> bool {
    one == other || one.split_whitespace().eq(other.split_whitespace())
}

/// The same for every build that has these scripts, whatever line endings they were checked out with.
pub fn digest() -> u64 {
    static DIGEST: LazyLock<u64> = LazyLock::new(|| {
        digest_of(Sources::stock().under("scripts/", ".lua").flat_map(|(.., text)| text.lines()))
    });
    *DIGEST
}
