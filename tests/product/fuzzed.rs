//! Nearly valid input is refused whole or can be gone on with. `fuzz/` looks much harder for the same thing.

mod found;
mod mutate;
mod promise;
mod samples;

use std::cell::{Cell, RefCell};

use hotwit::record::{Replay, Run};
use hotwit::{Host, Project};
use mutate::Mutator;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde::Deserialize;
use serde_json::Value as Json;

fn stock_host() -> Host {
    let mut host = Host::new(&Project::stock().unwrap(), 1).unwrap();
    host.trace_all(true);
    host
}

/// `check` mutates a sample and gives whether that was accepted. Some must be and some not, or it has tested little.
fn for_mutants<T>(cases: u32, samples: &[T], check: impl FnMut(&T, Mutator) -> bool) {
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let (check, accepted) = (RefCell::new(check), Cell::new(0));
    let outcome = TestRunner::new(Config { max_shrink_iters: 0, ..config }).run(
        &(0..samples.len(), 0..u64::MAX),
        |(sample, seed)| {
            let is_accepted = check.borrow_mut()(&samples[sample], Mutator::new(seed));
            accepted.set(accepted.get() + u32::from(is_accepted));
            Ok(())
        },
    );
    outcome.unwrap();
    assert!((1..cases).contains(&accepted.get()), "{} of {cases} were accepted", accepted.get());
}

fn for_json_mutants(cases: u32, samples: &[Json], mut check: impl FnMut(&Json) -> bool) {
    for_mutants(cases, samples, |sample, mut mutator| {
        let mut mutant = sample.clone();
        mutator.json(&mut mutant, sample);
        check(&mutant)
    });
}

#[test]
fn any_frame_or_edit_is_refused_whole_or_can_be_gone_on_with() {
    let mut host = stock_host();
    for_json_mutants(60, &samples::frames(&mut host), |lines| promise::frames(&mut host, lines));
}

#[test]
fn any_snapshot_is_refused_whole_or_can_be_gone_on_with() {
    let mut host = stock_host();
    for_json_mutants(120, &samples::snapshots(&mut host), |snapshot| {
        promise::snapshot(&mut host, snapshot.to_string().as_bytes())
    });
}

#[test]
fn any_method_is_refused_whole_or_can_be_played() {
    let mut host = stock_host();
    for_json_mutants(100, &samples::methods(host.project()), |edit| promise::method(&mut host, edit));
}

#[test]
fn any_recording_is_refused_or_can_be_replayed() {
    let mut host = stock_host();
    for_json_mutants(24, &samples::runs(&mut host), |run| {
        let Ok(run) = Run::deserialize(run) else { return false };
        promise::measures(&run);
        run.recording.is_some_and(|recording| {
            Replay::new(&recording, host.project())
                .is_ok_and(|mut replay| promise::replay(&mut replay, recording.frames()))
        })
    });
}

/// Loads the project with one file changed, and plays the game that the file is for.
fn loads_and_plays(project: &Project, game: &str, file: &str, text: &str) -> bool {
    match project.with_files([(file, text)]) {
        Ok(project) => {
            let mut host = Host::new(&project, 1).unwrap();
            promise::play(&mut host, game, 100);
            promise::goes_on(&mut host);
            true
        }
        Err(error) => {
            let problems = error.into_problems();
            assert!(!problems.is_empty() && problems.iter().all(|it| it.line.is_some()), "{problems:?}");
            false
        }
    }
}

#[test]
fn any_rule_table_is_refused_with_a_place_or_can_be_played() {
    let project = Project::stock().unwrap();
    for_mutants(10, &samples::tables(&project), |table, mut mutator| {
        loads_and_plays(&project, "guard", "methods/guard/rules.csv", &mutator.text(table))
    });
}

#[test]
fn any_file_is_refused_with_a_place_or_can_be_played() {
    let project = Project::stock().unwrap();
    let of_game = |game| samples::files(&project, game).into_iter().map(move |file| (game, file));
    for_mutants(10, &Vec::from_iter(promise::games().flat_map(of_game)), |(game, file), mut mutator| {
        loads_and_plays(&project, game, file, &mutator.text(project.file(file).unwrap()))
    });
}
