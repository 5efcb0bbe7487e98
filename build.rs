//! The stock project is embedded in the library, so a file added to it must cause a rebuild.

fn main() {
    for folder in ["scripts", "games", "methods", "presets", "scenarios", "benches/think", "host/editor/page"]
    {
        println!("cargo::rerun-if-changed={folder}");
    }
}
