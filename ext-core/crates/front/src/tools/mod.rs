//! The tools that a client sees.

pub(crate) mod browser_tools;
pub(crate) mod chain;
pub(crate) mod legacy_tools;
pub(crate) mod observe;
pub(crate) mod planned;
pub(crate) mod registry;
pub(crate) mod rows;
pub(crate) mod run;
pub(crate) mod run_arguments;
pub(crate) mod run_reply;
pub(crate) mod saving;
pub(crate) mod script;
pub(crate) mod session;
pub(crate) mod shell_tools;
pub(crate) mod step;
pub(crate) mod tool;
pub(crate) mod watch;

pub use registry::{INSTRUCTIONS, check, definitions, failure, max_chars};
pub use shell_tools::is_usable;
pub use tool::{Definition, Toolset};
