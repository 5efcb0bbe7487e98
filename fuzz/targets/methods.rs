//! A Method as a table, swapped in during a match.

#![no_main]

use hotwit_fuzz::{STOCK, host, promise, samples, seed};

hotwit_fuzz::mutates_json!();

libfuzzer_sys::fuzz_target!(init: seed(|| samples::methods(&STOCK)), |bytes: &[u8]| {
    if let Ok(edit) = serde_json::from_slice(bytes) {
        promise::method(&mut host(), &edit);
    }
});
