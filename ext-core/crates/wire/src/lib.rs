//! What crosses a process boundary: frames, errors, and the values that they carry.

pub mod choices;
pub mod chunks;
mod content;
pub mod diagnostics;
pub mod error;
pub mod files;
pub mod fingerprint;
pub mod flows;
pub mod frames;
mod geometry;
pub mod happenings;
mod hints;
mod ids;
pub mod locator;
pub mod policy;
pub mod ranking;
pub mod redact;

pub mod secrets;
pub mod text;
pub mod times;

pub use content::Content;
pub use error::{Code, Error, Result};
pub use geometry::{PixelBox, Point, Rect};
pub use hints::Hints;
pub use ids::{NodeId, TabId};
pub use locator::Locator;

/// JSON whose shape is for a page, a caller or the host to choose. All other data has a type.
pub type FreeForm = serde_json::Value;
pub type FreeFields = serde_json::Map<String, FreeForm>;
