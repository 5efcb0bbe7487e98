//! What the targets share. The checks, the mutations and the samples are those of the property tests.

#[path = "../tests/product/fuzzed/mutate.rs"]
pub mod mutate;
#[path = "../tests/product/fuzzed/promise.rs"]
pub mod promise;
#[path = "../tests/product/fuzzed/samples.rs"]
pub mod samples;

use std::sync::{LazyLock, Mutex, MutexGuard};

use hotwit::{Host, Project};
use libfuzzer_sys::fuzzer_mutate;
use mutate::Mutator;
use serde_json::Value as Json;

pub static STOCK: LazyLock<Project> = LazyLock::new(|| Project::stock().unwrap());

/// The one host that a process has.
pub fn host() -> MutexGuard<'static, Host> {
    static HOST: LazyLock<Mutex<Host>> = LazyLock::new(|| {
        let mut host = Host::new(&STOCK, 1).unwrap();
        host.trace_all(true);
        Mutex::new(host)
    });
    HOST.lock().unwrap()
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
    let (mut json, donor): (Json, Json) = (serde_json::from_slice(input).ok()?, serde_json::from_slice(donor).ok()?);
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
