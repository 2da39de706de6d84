//! The kinds of field. Each file knows how to set one kind, read it back, and tell whether it holds the value.

pub mod document;
pub mod edit;
pub mod field;
pub mod focus;
mod lesson;
pub mod line;
mod markdown;
pub mod parts;
pub mod passage;
pub mod picked;
pub mod rich;
pub mod slider;
pub mod typed;
