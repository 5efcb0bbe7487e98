//! What scripts call during a turn, and the compiler of Methods.

mod codegen;
#[allow(unsafe_code)]
mod engine;
mod native;
mod vm;

pub use vm::Vm;
