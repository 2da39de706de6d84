//! What a value means, how a field spells it, and whether the text in a field still means it.

mod basics;
mod code;
mod learning;
pub mod moment;
pub mod number;
mod of_field;
pub mod pattern;
#[cfg(test)]
mod tests;
mod wanted;

pub use self::of_field::Notation;

pub use self::basics::{Misfit, digits};

pub use self::wanted::{Meaning, Wanted};
pub use wire::Hints;
