//! A JSON list of frames and edits.

#![no_main]

use hotwit_fuzz::{host, promise, samples, seed};

hotwit_fuzz::mutates_json!();

libfuzzer_sys::fuzz_target!(init: seed(|| samples::frames(&mut host())), |bytes: &[u8]| {
    if let Ok(lines) = serde_json::from_slice(bytes) {
        promise::frames(&mut host(), &lines);
    }
});
