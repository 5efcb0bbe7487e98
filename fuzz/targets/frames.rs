//! A JSON list of frames and edits.

#![no_main]

use hotwit_fuzz::{check, host, promise, samples, seed};

hotwit_fuzz::mutates_json!();
libfuzzer_sys::fuzz_target!(init: seed(|| samples::frames(&mut host())), |input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) {
    if let Ok(lines) = serde_json::from_slice(input) {
        promise::frames(&mut host(), &lines);
    }
}
