//! The elements that the running operation has found, for a flow that may be made of it.

use page::recognition::Portrait;
use wire::{Locator, NodeId};

#[derive(Clone)]
pub struct Sighting {
    pub given: Locator,
    pub portrait: Portrait,
    /// Only a control has a fingerprint that can be trusted.
    pub is_control: bool,
    pub is_secret: bool,
    /// Of a box or a switch.
    pub is_checked: Option<bool>,
    pub(crate) node: NodeId,
    /// The count of inputs when it was found.
    pub(crate) writes: u32,
}

#[derive(Clone, Default)]
pub struct Sightings {
    pub elements: Vec<Sighting>,
    /// The locator that each key of a form stood for.
    pub fields: Vec<(String, Locator)>,
    /// The fingerprints that led to an element that has changed.
    pub healed: Vec<Locator>,
}

impl Sightings {
    pub fn of(&self, given: &Locator) -> Option<&Sighting> {
        self.elements.iter().find(|it| it.given == *given)
    }
}
