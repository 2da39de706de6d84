//! The operations, one to a file. Each is its arguments, its output, its spec and its handler.
//! A doc comment on an argument of a step or a mode becomes the description that a model reads.

// `json!` is out of reach here, as the crate does not depend on serde_json.
#![deny(clippy::disallowed_types)]

pub mod acting;
pub mod diagnostics;
pub mod files;
mod list;
pub mod navigation;
mod prelude;
pub mod reading;
pub mod scripts;
pub mod sessions;
pub mod shown;
pub mod tabs;

pub use list::List;

pub fn list(list: &mut impl List) {
    navigation::list(list);
    acting::list(list);
    reading::list(list);
    files::list(list);
    scripts::list(list);
    diagnostics::list(list);
    tabs::list(list);
    sessions::list(list);
}
