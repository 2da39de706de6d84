//! The probe, which runs in the extension's world of each frame. `extension/src/generated/` has these types for it.

mod acting;
mod fields;
mod function;
mod functions;
pub mod objects;

pub use acting::*;
pub use fields::*;
pub use function::{Function, Returned, World, document_gone};
pub use functions::*;
