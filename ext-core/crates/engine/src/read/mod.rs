//! What operations read beyond the page model.

pub mod accessibility;
pub mod bodies;
pub mod conditions;
pub mod cookies;
pub mod covers;
pub mod documents;
pub mod editors;
pub mod labels;
pub mod picture;
pub mod records;
pub mod source_maps;
