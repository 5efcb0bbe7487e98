//! A snapshot's bytes.

#![no_main]

use hotwit_fuzz::{check, host, promise, samples, seed};

hotwit_fuzz::mutates_json!();
libfuzzer_sys::fuzz_target!(init: seed(|| samples::snapshots(&mut host())), |input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) {
    promise::snapshot(&mut host(), input);
}
