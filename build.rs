//! Tells the library whether Luau has its native code generator, and when the stock project in it is out of date.

fn main() {
    for folder in [
        "scripts",
        "games",
        "methods",
        "presets",
        "scenarios",
        "benches/think",
        "benches/query",
        "host/editor/page",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    let is_forbidden = std::env::var_os("CARGO_CFG_HOTWIT_NO_JIT").is_some();
    if !is_forbidden && ["windows", "linux", "macos", "android"].contains(&system.as_str()) {
        println!("cargo::rustc-cfg=jit");
    }
}
