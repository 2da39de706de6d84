//! The core of tabwright as the extension's worker loads it. All else is in `crates/`.

#![cfg(target_arch = "wasm32")]

mod core;
mod heap;
#[cfg(test)]
mod tests;
mod worker;
