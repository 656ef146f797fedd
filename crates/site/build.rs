//! Gives the WebAssembly a large stack in memory. The browser's own stack runs out sooner.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-examples=-zstack-size=16777216");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
