//! What JavaScript can reach: the core, and parts of it on their own for tests.

mod core;
mod page_model;
mod page_views;

pub use page_views::PageViews;
