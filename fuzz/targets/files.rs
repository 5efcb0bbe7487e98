//! A Method's, a game's or a preset's file. The first line is its path.

#![no_main]

use std::sync::LazyLock;

use hotwit::{Project, fuzzing};
use hotwit_fuzz::{STOCK, host, mutate_text, promise, samples, seed};

static PROJECTS: LazyLock<Vec<(&str, Project)>> =
    LazyLock::new(|| promise::games().map(|game| (game, fuzzing::only(&STOCK, game).unwrap())).collect());

fn inputs() -> Vec<String> {
    let files = promise::games().flat_map(|game| samples::files(&STOCK, game));
    files.map(|file| format!("{file}\n{}", STOCK.file(file).unwrap())).collect()
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_text(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(init: seed(inputs), |bytes: &[u8]| {
    let Some((file, text)) = str::from_utf8(bytes).ok().and_then(|input| input.split_once('\n')) else { return };
    let owner = PROJECTS.iter().find(|(game, project)| samples::files(project, game).contains(&file));
    let mut host = host();
    if let Some((game, _)) = owner.filter(|(_, project)| fuzzing::load(&mut host, project, file, text)) {
        promise::play(&mut host, game, 100);
        promise::goes_on(&mut host);
    }
});
