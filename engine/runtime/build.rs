//! Sets `cfg(address_sanitizer)`, since stable Rust cannot ask for `cfg(sanitize = "address")`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(address_sanitizer)");
    if std::env::var("CARGO_CFG_SANITIZE")
        .is_ok_and(|sanitizers| sanitizers.split(',').any(|it| it == "address"))
    {
        println!("cargo::rustc-cfg=address_sanitizer");
    }
}
