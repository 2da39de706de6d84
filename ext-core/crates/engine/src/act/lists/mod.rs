//! Choosing in a list, whether the browser or the page draws it.

pub mod choices;
pub mod choosing;
pub mod drawn;
pub mod native;
pub mod options;
pub mod popup;
pub mod shown_choice;
