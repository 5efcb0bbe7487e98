//! A stored run's JSON, which is packed, read and replayed.

#![no_main]

use hotwit::record::Replay;
use hotwit_fuzz::{STOCK, check, host, is_picked, promise, samples, seed};

hotwit_fuzz::mutates_json!();
libfuzzer_sys::fuzz_target!(init: seed(|| samples::runs(&mut host())), |input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) {
    let Some(run) = promise::run(input) else { return };
    let Some(recording) = &run.recording else { return };
    let Ok(mut replay) = Replay::new(recording, &STOCK) else { return };
    promise::replay(&mut replay, recording.frames());
    hotwit::fuzzing::recycle(replay, &STOCK);
    // It makes up to four VMs.
    if is_picked(input, 32) {
        promise::what_if(&run, &STOCK);
    }
}
