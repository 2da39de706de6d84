//! What a tab may load and send.

pub mod downloads;
pub mod egress;
pub mod fence;
pub mod header_rules;
pub mod interception;
pub mod openness;
pub mod screening;
