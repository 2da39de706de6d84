//! The core of tabwright. It runs as WebAssembly in the extension's worker; the host links it natively
//! for the protocol and the tool declarations.
//!
//! Imports run one way: `bridge → tools → shell → engine`.

pub mod bridge;
pub mod browser;
pub mod engine;
#[cfg(target_arch = "wasm32")]
pub mod exports;
pub mod shell;
pub mod tools;
