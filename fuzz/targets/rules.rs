//! A rule table as a .csv file. Some of those that are accepted are played, which takes far longer than reading.

#![no_main]

use std::sync::LazyLock;

use hotwit::{Project, Values, fuzzing};
use hotwit_fuzz::{STOCK, host, mutate_text, promise, samples, seed};

static GUARD: LazyLock<Project> = LazyLock::new(|| fuzzing::only(&STOCK, "guard").unwrap());

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_text(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(init: seed(|| samples::tables(&STOCK).into()), |bytes: &[u8]| {
    let is_played = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>().is_multiple_of(8);
    if fuzzing::reads_table(&GUARD, "guard", bytes) && is_played {
        let mut host = host();
        if fuzzing::load(&mut host, &GUARD, "methods/guard/rules.csv", &String::from_utf8_lossy(bytes)) {
            host.project().rules("guard", &[], &Values::new()).unwrap();
            promise::play(&mut host, "guard", 200);
            promise::goes_on(&mut host);
        }
    }
});
