//! The person's part: where they look, what they click and type, and what is theirs.

pub mod consent;
pub mod control;
pub mod grants;
pub mod leaving;
pub mod presence;
pub mod showing;
pub mod stepping_in;
