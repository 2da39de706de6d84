//! The saves that input sets off: requests, chains of them, and the timers of autosaves.

pub mod ledger;
pub mod outcomes;
pub mod purpose;
pub mod routine;
