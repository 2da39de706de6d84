//! Knowing a control again on a page that has changed, and knowing when that cannot be done.

mod choosing;
mod marks;
mod meaning;
pub mod messages;
mod printing;

pub use choosing::{Sought, Verdict};
pub use marks::name_of;
pub use meaning::{Relation, Wording};
pub use printing::{Portrait, portrait};
