//! What the widgets share: a field, its focus, and one edit of it.

pub mod edit;
pub mod entering;
pub mod field;
pub mod focus;
pub mod lesson;
pub mod markdown;
pub mod passage;
pub mod wish;
