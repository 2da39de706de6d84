//! Steps with parameters, and flows: how they are written down, and what is expected of them. Nothing here runs a step.

pub mod expectation;
pub(crate) mod parameters;
pub mod recorder;
pub(crate) mod template;
pub(crate) mod writing;
