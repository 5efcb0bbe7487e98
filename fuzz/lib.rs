//! What the targets share. The checks, the mutations and the samples are those of the property tests.

#[path = "../tests/product/fuzzed/mutate.rs"]
pub mod mutate;
#[path = "../tests/product/fuzzed/promise.rs"]
pub mod promise;
#[path = "../tests/product/fuzzed/samples.rs"]
pub mod samples;

use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex, MutexGuard, Once};

use hotwit::{Host, Project};
use libfuzzer_sys::fuzzer_mutate;
use mutate::Mutator;
use serde_json::Value as Json;

pub static STOCK: LazyLock<Project> = LazyLock::new(|| Project::stock().unwrap());

/// Each sample game's part of the stock project, which loads faster than the whole.
pub static GAMES: LazyLock<Vec<(&str, Project)>> = LazyLock::new(|| {
    promise::games().map(|game| (game, hotwit::fuzzing::only(&STOCK, game).unwrap())).collect()
});

/// The one host that a process has. A panic may leave it in any state, so it is then replaced.
pub fn host() -> MutexGuard<'static, Host> {
    static HOST: LazyLock<Mutex<Host>> = LazyLock::new(|| Mutex::new(promise::traced(&STOCK)));
    HOST.lock().unwrap_or_else(|poisoned| {
        let mut host = poisoned.into_inner();
        *host = promise::traced(&STOCK);
        HOST.clear_poison();
        host
    })
}

/// With `FINDINGS` set to a folder, the first input to panic at each place is kept there and fuzzing goes on.
/// libFuzzer would stop, and a shallow finding would hide the rest until the next slow build.
pub fn check(input: &[u8], check: impl FnOnce()) {
    static FOLDER: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("FINDINGS").ok());
    static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    static HOOK: Once = Once::new();
    let Some(folder) = &*FOLDER else { return check() };
    HOOK.call_once(|| {
        std::panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(|it| it.to_string().replace(['/', '\\', ':'], "-"));
            let file = format!("{folder}/panic{}", place.unwrap_or_default());
            if let Ok(mut kept) = File::create_new(&file) {
                kept.write_all(&INPUT.lock().unwrap()).unwrap();
                eprintln!("FINDING {file}\n{panic}");
            }
        }));
    });
    input.clone_into(&mut INPUT.lock().unwrap());
    drop(catch_unwind(AssertUnwindSafe(check)));
}

/// Picks one input in `every` for a slow check. It is always the same ones, so that a finding repeats.
pub fn is_picked(input: &[u8], every: usize) -> bool {
    input.iter().map(|&byte| usize::from(byte)).sum::<usize>().is_multiple_of(every)
}

/// Every data file of the sample games, with its path as a first line.
pub fn named_files() -> Vec<String> {
    let files = promise::games().flat_map(|game| samples::files(&STOCK, game));
    files.map(|file| format!("{file}\n{}", STOCK.file(file).unwrap())).collect()
}

/// The game, its project, the path and the text of one of [`named_files`].
pub fn named_file(input: &[u8]) -> Option<(&'static str, &'static Project, &str, &str)> {
    let (file, text) = str::from_utf8(input).ok()?.split_once('\n')?;
    let (game, project) =
        GAMES.iter().find(|(game, project)| samples::files(project, game).contains(&file))?;
    Some((game, project, file, text))
}

/// Writes a target's first inputs into the folder that `SEED_CORPUS` names, if it is set.
pub fn seed<T: ToString>(inputs: impl FnOnce() -> Vec<T>) {
    let Ok(folder) = std::env::var("SEED_CORPUS") else { return };
    std::fs::create_dir_all(&folder).unwrap();
    for (index, input) in inputs().iter().enumerate() {
        std::fs::write(format!("{folder}/sample-{index}"), input.to_string()).unwrap();
    }
}

fn put(text: &str, into: &mut [u8]) -> Option<usize> {
    into.get_mut(..text.len()).map(|start| start.copy_from_slice(text.as_bytes())).map(|()| text.len())
}

/// Changes `input` with parts of `donor`, and gives how many bytes of `into` that makes.
pub fn cross_json(input: &[u8], donor: &[u8], into: &mut [u8], seed: u32) -> Option<usize> {
    let (mut json, donor): (Json, Json) =
        (serde_json::from_slice(input).ok()?, serde_json::from_slice(donor).ok()?);
    Mutator::new(seed.into()).json(&mut json, &donor);
    put(&json.to_string(), into)
}

/// One time in eight it is left to libFuzzer, which breaks the syntax too.
pub fn mutate_json(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let input = data[..size].to_vec();
    let mutated = (!seed.is_multiple_of(8)).then(|| cross_json(&input, &input, &mut data[..most], seed));
    mutated.flatten().unwrap_or_else(|| fuzzer_mutate(data, size, most))
}

/// Half the time it is left to libFuzzer.
pub fn mutate_text(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let text = str::from_utf8(&data[..size]).ok().filter(|_| seed.is_multiple_of(2));
    let mutated = text.map(|text| Mutator::new(seed.into()).text(text));
    mutated.and_then(|text| put(&text, &mut data[..most])).unwrap_or_else(|| fuzzer_mutate(data, size, most))
}

/// Gives a target the mutations for JSON.
#[macro_export]
macro_rules! mutates_json {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate_json(data, size, most, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|input: &[u8], donor: &[u8], into: &mut [u8], seed: u32| {
            $crate::cross_json(input, donor, into, seed).unwrap_or(0)
        });
    };
}

/// Gives a target the mutations for Lua and rule tables.
#[macro_export]
macro_rules! mutates_text {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate_text(data, size, most, seed)
        });
    };
}
