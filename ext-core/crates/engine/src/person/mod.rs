//! The person's part: where they look, what they click and type, and what is theirs.

pub mod attention;
pub mod consent;
pub mod control;
pub mod given;
pub mod hand_over;
pub mod held;
pub mod leaving;
pub mod permissions;
pub mod presence;
pub mod showing;
pub mod sites;
pub mod stepping_in;
