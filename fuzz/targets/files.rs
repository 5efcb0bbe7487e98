//! A Method's, a game's or a preset's file. The first line is its path.

#![no_main]

use hotwit_fuzz::{check, host, named_file, named_files, promise, seed};

hotwit_fuzz::mutates_text!();
libfuzzer_sys::fuzz_target!(init: seed(named_files), |input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) {
    let Some((game, project, file, text)) = named_file(input) else { return };
    let mut host = host();
    if hotwit::fuzzing::load(&mut host, project, file, text) {
        promise::play(&mut host, game, 100);
        promise::goes_on(&mut host);
    }
}
