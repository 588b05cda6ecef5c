//! The models are built into the binary, so it is rebuilt when one is added, changed or removed.

fn main() {
    println!("cargo::rerun-if-changed=models");
}
