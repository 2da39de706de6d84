//! The OpenCode plugin, which this binary carries.

/// One ES module that imports only Node's built-ins. It runs the program at `../bin/tabwright`.
pub const SOURCE: &str = include_str!(concat!(env!("OUT_DIR"), "/opencode.js"));
