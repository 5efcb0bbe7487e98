//! A mod of one file, on its own and laid over its game. The first line is the file's path.

#![no_main]

use hotwit_fuzz::{check, named_file, named_files, promise, seed};

hotwit_fuzz::mutates_text!();
libfuzzer_sys::fuzz_target!(init: seed(named_files), |input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) {
    if let Some((game, project, file, text)) = named_file(input) {
        promise::modded(project, game, file, text);
    }
}
