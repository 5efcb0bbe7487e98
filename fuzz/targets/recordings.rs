//! A run with its recording, which is replayed.

#![no_main]

use hotwit::record::{Replay, Run};
use hotwit_fuzz::{STOCK, host, promise, samples, seed};

hotwit_fuzz::mutates_json!();

libfuzzer_sys::fuzz_target!(init: seed(|| samples::runs(&mut host())), |bytes: &[u8]| {
    let Ok(run) = serde_json::from_slice::<Run>(bytes) else { return };
    promise::measures(&run);
    let Some(recording) = &run.recording else { return };
    let Ok(mut replay) = Replay::new(recording, &STOCK) else { return };
    promise::replay(&mut replay, recording.frames());
    hotwit::fuzzing::recycle(replay, &STOCK);
});
