//! The front ends: the tools, the shell and the replies. Each turns a call into operations.

mod bridge;
pub mod catalog;
mod conforming;
pub mod flows;
mod legacy;
mod reply;
pub mod schema;
pub mod shell;
pub mod tools;

pub use bridge::Bridge;
pub use reply::lines::happening_lines;
pub use reply::sending::DEFAULT_MAX_CHARS;
