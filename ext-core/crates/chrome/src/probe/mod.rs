//! The probe, which runs in the extension's world of each frame. `extension/src/generated/` has these types for it.

mod acting;
mod collecting;
mod fields;
mod function;
mod functions;
pub mod objects;

pub use acting::*;
pub use collecting::*;
pub use fields::*;
pub use function::{Function, Returned, World, document_gone};
pub use functions::*;
