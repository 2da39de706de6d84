//! The core of tabwright. It runs as WebAssembly in the extension's worker; the host links it natively
//! for the protocol and the tool declarations.
//!
//! Imports run one way: `bridge → tools → shell → engine → {search → view, policy} → page → protocol`.

pub mod bridge;
pub mod browser;
pub mod engine;
#[cfg(target_arch = "wasm32")]
pub mod exports;
pub mod notation;
pub mod page;
pub mod policy;
pub mod protocol;
pub mod search;
pub mod shell;
pub mod tools;
pub mod view;
