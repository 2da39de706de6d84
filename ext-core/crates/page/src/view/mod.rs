//! What a caller reads of a page, and the budget that every reply keeps to.

pub mod budget;
mod changes;
mod code;
pub mod data;
mod describe;
pub mod entries;
pub mod entry;
mod inspect;
pub mod line;
mod links;
mod markdown;
mod numbering;
pub mod outline;
mod prune;
#[cfg(test)]
pub mod sample;
pub mod situation;
mod table;
#[cfg(test)]
mod tests;
pub mod value;
mod walk;
pub mod wording;

pub use changes::changes;
pub use describe::{context, describe};
pub use inspect::{Inspection, Summary, inspect, summary};
pub use links::{Link, address, links};
pub use markdown::{article, inline_markdown, inline_text, markdown, prose};
pub use table::{Table, as_cell};
pub use walk::section;
