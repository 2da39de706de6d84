//! What most operations need.

pub use engine::{Call, Concern, Effect, Op, Output, Sequel, ShellForm, Spec, Word};
pub use policy::Tier;
pub use policy::risk::Risk;
pub use schemars::JsonSchema;
pub use serde::{Deserialize, Serialize};
pub use serde_with::skip_serializing_none;
pub use tab::Tab;
pub use tab::state::model::Depth;
pub use wire::locator::Loosely;
pub use wire::text::{clip, quote};
pub use wire::{Code, Error, FreeForm, Locator, NodeId, Result, TabId};

/// Refuses the arguments, unless that holds of them.
pub fn require(holds: bool, refusal: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Code::InvalidRequest.error(refusal)) }
}

pub fn says_nothing<T: Default + PartialEq>(field: &T) -> bool {
    *field == T::default()
}
