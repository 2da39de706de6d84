//! Which acts need approval: judged by the control that they reach, and by the request that they cause.

mod controls;
mod kind;
mod requests;
#[cfg(test)]
mod tests;
mod wording;

pub use controls::{
    Control, Finding, is_assent, is_dismissal, is_wide, of_activation, of_delete_key, of_dialog, of_drop,
    of_enter, of_entry, of_option, of_page_tool, only_shows,
};
pub use kind::Risk;
pub use requests::{Request, of_request, only_looks_up};
