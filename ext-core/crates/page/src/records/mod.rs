//! The rows, cards and items of a page: what they are, which of them some words mean, and how they are paged.

mod cells;
mod likeness;
pub mod paging;
#[cfg(test)]
mod tests;
mod within;

pub use cells::{Column, cell_in, is_cell};
pub use likeness::{Likeness, is_row_like};
pub use within::{Anchors, record_of};
