//! Reading a tab's page.

pub mod announcing;
pub mod capture;
pub mod gaps;
pub mod geometry;
pub mod hidden_facts;
pub mod selection;
pub mod sight;
mod tree;
