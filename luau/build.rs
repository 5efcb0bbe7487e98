//! Builds Luau as mlua would, but with no fused arithmetic, and with `portable_maths.h` in front of every file.
//!
//! Flags in `.cargo/config.toml` would not reach a game that depends on hotwit, and these do.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=portable_maths.h");
    println!("cargo::rerun-if-env-changed=CXXSTDLIB");
    // Clippy links nothing, and has a build folder of its own.
    if cfg!(clippy) {
        return;
    }
    let flags = match env::var("CARGO_CFG_TARGET_ENV").as_deref() {
        Ok("msvc") => "/fp:strict /FIportable_maths.h",
        _ => "-ffp-contract=off -include portable_maths.h",
    };
    let flags = format!("{} {flags}", env::var("LUAU_CXXFLAGS").unwrap_or_default());
    // SAFETY: this program has only one thread.
    unsafe {
        env::set_var("LUAU_CXXFLAGS", flags);
        env::set_var("LUAU_INCLUDE_DIRS", env::var("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    }
    let built = luau0_src::Build::new()
        .enable_codegen(env::var_os("CARGO_FEATURE_JIT").is_some())
        .set_max_cstack_size(1_000_000)
        .build();
    // Whole, because nothing tells the linker that mlua must come before them.
    for library in built.libs() {
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
    println!("cargo::rustc-link-search=native={}", built.lib_dir().display());
    let target = env::var("TARGET").expect("cargo sets it");
    let usual = match target.as_str() {
        it if it.contains("msvc") => return,
        // Windows has no such DLL of its own.
        it if it.contains("windows") => "static:-bundle=stdc++",
        it if it.contains("android") => "c++_shared",
        it if ["apple", "freebsd", "openbsd"].iter().any(|system| it.contains(system)) => "c++",
        _ => "stdc++",
    };
    let chosen =
        env::var(format!("CXXSTDLIB_{}", target.replace('-', "_"))).or_else(|_| env::var("CXXSTDLIB"));
    println!("cargo::rustc-link-lib={}", chosen.as_deref().unwrap_or(usual));
}
