//! Sessions, the gate, and what operations share. An operation gets a [`Call`] from the gate, and acts only through that.

#![deny(clippy::disallowed_types, clippy::disallowed_macros)]

pub mod act;
pub mod call;
pub mod collect;
mod events;
pub mod flows;
pub mod locate;
pub mod miss;
mod perform;
mod person;
pub mod read;
pub mod secrets;
mod session;
mod start;
mod state;

pub use call::exchange::{Exchange, Paused, Request};
pub use call::gate::Call;
pub use call::memory::SearchMethod;
pub use call::op::{AnyOp, AnyOutput, Op, Output};
pub use call::page_view::PageView;
pub use call::spec::{Effect, Sequel, ShellForm, Spec, Word};
pub use chrome::{LinkId, Task};
pub use events::on_event;
pub use perform::{
    Manner, admit, await_saves, leave_last_field, look_again, perform, perform_any, preapprove,
};
pub use person::control;
pub use person::hand_over::ask_to_do;
pub use person::sites::request as request_sites;
pub use session::links;
pub use session::listing::ListedTab;
pub use session::ownership::end_session;
pub use start::start;
pub use state::client::{Client, Responder};
pub use state::engine::Engine;
pub use state::log::{Event, Logged};
pub use state::question::{Concern, Topic};
pub use state::session::Session;
