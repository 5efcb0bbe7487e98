//! A Method as a table, swapped in during a match.

#![no_main]

use hotwit_fuzz::{STOCK, check, host, promise, samples, seed};

hotwit_fuzz::mutates_json!();
libfuzzer_sys::fuzz_target!(init: seed(|| samples::methods(&STOCK)), |input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) {
    if let Ok(edit) = serde_json::from_slice(input) {
        promise::method(&mut host(), &edit);
    }
}
