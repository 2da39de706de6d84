//! What JavaScript can reach: the core, and parts of it on their own for tests.

mod core;
mod heap;
mod origins;
mod page_model;
mod page_views;

pub use origins::origin_refusal;
pub use page_views::PageViews;
