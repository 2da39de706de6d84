//! The steps. Each is declared once, with its help, its tier and its handler.

mod checks;
mod choices;
pub(super) mod clipboard;
mod drag;
mod drawn_list;
mod dropped;
mod fill;
mod find;
mod form;
mod keyboard;
mod navigation;
mod options;
mod passages;
mod pending;
mod perform;
mod pointer;
mod popup;
mod routed;
pub mod screenshot;
mod scroll;
mod select;
mod shown_choice;
mod successor;
mod tabs;
mod toggle;
mod toggled;
mod typing;
mod upload;

use policy::Tier;
use wire::step::{Arg, Step, Target};
use wire::{Code, Result};

use super::reply::Output;
use super::{Concern, Cx};
use crate::browser::Task;

pub use navigation::web_url;
pub use perform::Performed;

pub const ALL: &[Operation] = &[
    navigation::NAVIGATE,
    navigation::RELOAD,
    navigation::BACK,
    navigation::FORWARD,
    find::FIND,
    pointer::CLICK,
    pointer::DOUBLE_CLICK,
    pointer::HOVER,
    keyboard::FOCUS,
    fill::FILL,
    passages::REPLACE_TEXT,
    passages::SELECT_TEXT,
    form::FILL_FORM,
    typing::TYPE,
    keyboard::PRESS,
    select::SELECT,
    scroll::SCROLL,
    drag::DRAG,
    checks::ASSERT,
    upload::UPLOAD,
    clipboard::READ,
    clipboard::WRITE,
    tabs::HANDLE_DIALOG,
    screenshot::SCREENSHOT,
    tabs::SHOW,
    tabs::CLOSE,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It can be repeated.
    None,
    /// The chain stops if the page goes to another document.
    Stays,
    MayNavigate,
}

#[derive(Clone, Copy)]
pub struct Operation {
    pub name: &'static str,
    /// Its fields and what they mean, in a few words. Empty where the name says it all.
    pub help: &'static str,
    /// A step of browser_run with any other is refused.
    pub takes: &'static [Arg],
    pub tier: Tier,
    pub effect: Effect,
    /// Refuses a malformed step before anything runs, and says what about it needs approval.
    pub prepare: fn(&Step) -> Result<Option<Concern>>,
    pub run: for<'c> fn(&'c Cx, &'c Step) -> Task<'c, Result<Output>>,
}

pub fn named(action: &str) -> Result<&'static Operation> {
    let unknown = || Code::InvalidRequest.error(format!("There is no action {action:.40}."));
    ALL.iter().find(|operation| operation.name == action).ok_or_else(unknown)
}

/// A field without which the step cannot run.
pub fn required<'s, T>(step: &Step, field: &'s Option<T>, name: &str) -> Result<&'s T> {
    field.as_ref().ok_or_else(|| Code::InvalidRequest.error(format!("{} needs {name}.", step.action)))
}

fn target(step: &Step) -> Result<&Target> {
    required(step, &step.target, "target")
}

fn value(step: &Step) -> Result<&str> {
    required(step, &step.value, "value").map(String::as_str)
}

fn needs_nothing(_: &Step) -> Result<Option<Concern>> {
    Ok(None)
}

fn needs_target(step: &Step) -> Result<Option<Concern>> {
    target(step).map(|_| None)
}

fn needs_target_and_value(step: &Step) -> Result<Option<Concern>> {
    target(step).and(value(step)).map(|_| None)
}
