//! A snapshot's bytes.

#![no_main]

use hotwit_fuzz::{host, promise, samples, seed};

hotwit_fuzz::mutates_json!();

libfuzzer_sys::fuzz_target!(init: seed(|| samples::snapshots(&mut host())), |bytes: &[u8]| {
    promise::snapshot(&mut host(), bytes);
});
