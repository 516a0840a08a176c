//! Links the targets that generate their programs with `coverage.ld`, and sets `cfg(sanitized)`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=coverage.ld");
    println!("cargo::rustc-check-cfg=cfg(sanitized)");
    if env::var_os("CARGO_CFG_SANITIZE").is_some() {
        println!("cargo::rustc-cfg=sanitized");
    }
    let is = |key: &str, value: &str| env::var(key).is_ok_and(|it| it == value);
    if env::var_os("CARGO_CFG_FUZZING").is_some() && is("CARGO_CFG_TARGET_OS", "linux") {
        let folder = env::var("CARGO_MANIFEST_DIR").expect("cargo sets it");
        for target in ["tiers", "oracle"] {
            println!("cargo::rustc-link-arg-bin={target}=-T{folder}/coverage.ld");
        }
    }
}
