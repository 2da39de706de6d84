//! A tool call and its operations: the gate, approval and the record.

pub mod approval;
pub(crate) mod asking;
pub mod attempt;
pub mod clock;
pub(crate) mod custody;
pub mod exchange;
pub mod files;
pub mod flow_names;
pub mod gate;
pub mod host;
pub mod memory;
pub mod op;
pub(crate) mod oversight;
pub mod page_view;
pub mod report;
pub(crate) mod row_consent;
mod secret_names;
pub mod sightings;
pub mod spec;
