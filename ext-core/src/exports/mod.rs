//! Parts of the core on their own, so that tests can reach them from JavaScript.

mod page_model;
mod page_views;

pub use page_views::PageViews;
