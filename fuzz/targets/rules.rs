//! A rule table as a .csv file. Some of those that are accepted are played, which takes far longer than reading.

#![no_main]

use hotwit::{Values, fuzzing};
use hotwit_fuzz::{GAMES, STOCK, check, host, is_picked, promise, samples, seed};

hotwit_fuzz::mutates_text!();
libfuzzer_sys::fuzz_target!(init: seed(|| samples::tables(&STOCK).into()), |input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) {
    let (game, project) = GAMES.iter().find(|(game, _)| *game == "guard").unwrap();
    if fuzzing::reads_table(project, game, input) && is_picked(input, 8) {
        let mut host = host();
        if fuzzing::load(&mut host, project, "methods/guard/rules.csv", &String::from_utf8_lossy(input)) {
            host.project().rules(game, &[], &Values::new()).unwrap();
            promise::play(&mut host, game, 200);
            promise::goes_on(&mut host);
        }
    }
}
