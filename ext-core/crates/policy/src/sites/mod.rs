//! Which sites a session may enter, as the person decides.

mod book;
mod names;
mod permissions;

pub use book::{Exposure, Openness, Oversight, Sites, Standing, Visits};
pub use names::{is_private_address, is_within, site_named, site_of};
pub use permissions::{Access, Grant, Grants, Lasting, SecretGrant, Settings};
