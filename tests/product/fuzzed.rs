//! Nearly valid input is refused whole or can be gone on with. `fuzz/` looks much harder for the same thing.

mod mutate;
mod promise;
mod samples;

use std::cell::{Cell, RefCell};

use hotwit::record::Replay;
use hotwit::{Host, Project};
use mutate::Mutator;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value as Json;

fn stock_host() -> Host {
    promise::traced(&Project::stock().unwrap())
}

/// `check` mutates a sample and gives whether that was accepted. Some must be and some not, or it has tested little.
fn for_mutants<T>(cases: u32, samples: &[T], check: impl FnMut(&T, Mutator) -> bool) {
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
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
    for_json_mutants(10, &samples::runs(&mut host), |run| {
        let Some(run) = promise::run(run.to_string().as_bytes()) else { return false };
        let Some(recording) = &run.recording else { return false };
        let Ok(mut replay) = Replay::new(recording, host.project()) else { return false };
        promise::replay(&mut replay, recording.frames()) & promise::what_if(&run, host.project())
    });
}

#[test]
fn any_rule_table_is_refused_with_a_place_or_can_be_played() {
    let project = Project::stock().unwrap();
    for_mutants(10, &samples::tables(&project), |table, mut mutator| {
        promise::loaded(project.with_files([("methods/guard/rules.csv", mutator.text(table))]), "guard")
    });
}

/// `check` is given the stock project, a game, the path of one of its files and a mutant of that file.
fn for_file_mutants(cases: u32, check: fn(&Project, &str, &str, &str) -> bool) {
    let project = Project::stock().unwrap();
    let of_game = |game| samples::files(&project, game).into_iter().map(move |file| (game, file));
    for_mutants(cases, &Vec::from_iter(promise::games().flat_map(of_game)), |(game, file), mut mutator| {
        check(&project, game, file, &mutator.text(project.file(file).unwrap()))
    });
}

#[test]
fn any_file_is_refused_with_a_place_or_can_be_played() {
    for_file_mutants(10, |project, game, file, text| {
        promise::loaded(project.with_files([(file, text)]), game)
    });
}

#[test]
fn any_mod_is_refused_with_a_place_or_can_be_played() {
    for_file_mutants(6, promise::modded);
}
