//! An operation: its arguments, its output, its spec and its handler.

use std::any::Any;

use chrome::Task;
use page::view::data::Data;
use policy::Tier;
use serde::Serialize;
use wire::frames::Profile;
use wire::times::steps::DEFAULT_TIMEOUT_MS;
use wire::{Error, FreeForm, Result};

use crate::call::gate::Call;
use crate::call::spec::Spec;
use crate::session::listing::ListedTab;
use crate::state::question::Concern;

/// A type's fields are the operation's arguments.
pub trait Op: Serialize + 'static {
    const SPEC: &'static Spec;
    type Output: Output;

    /// Refuses arguments that cannot work, before any step of a chain runs.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Where its arguments make it need more than the spec says.
    fn tier(&self) -> Tier {
        Self::SPEC.tier
    }

    fn timeout_ms(&self) -> f64 {
        DEFAULT_TIMEOUT_MS
    }

    /// What about it needs approval, whatever the page holds.
    fn concern(&self) -> Option<Concern> {
        None
    }

    /// The address that it goes to.
    fn destination(&self) -> Option<String> {
        None
    }

    /// Puts a failure in its own words, also one that the gate made.
    fn explain(&self, error: Error) -> Error {
        error
    }

    fn run(&self, call: &Call) -> impl Future<Output = Result<Self::Output>>;
}

pub trait Output: Serialize + Sized + 'static {
    /// The fields that hold text or rows, and are paged if they are long. `a/b` names one within another.
    const PAGED: &'static [&'static str] = &[];

    fn into_data(self) -> Data {
        Data::of(&self, Self::PAGED)
    }
}

impl Output for () {}
impl Output for FreeForm {}
impl Output for Profile {}
impl Output for ListedTab {}

/// An operation of any type.
pub trait AnyOp {
    fn spec(&self) -> &'static Spec;
    fn check(&self) -> Result<()>;
    fn needs(&self) -> Needs;
    /// Null, unless a flow can hold it.
    fn arguments(&self) -> FreeForm;
    fn explain(&self, error: Error) -> Error;
    fn run<'c>(&'c self, call: &'c Call) -> Task<'c, Result<Box<dyn AnyOutput>>>;
}

/// What the gate must know of one with its arguments.
pub struct Needs {
    pub tier: Tier,
    pub timeout_ms: f64,
    pub concern: Option<Concern>,

    pub destination: Option<String>,
}

pub trait AnyOutput: Any {
    fn data(self: Box<Self>) -> Data;
}

impl<O: Op> AnyOp for O {
    fn spec(&self) -> &'static Spec {
        O::SPEC
    }

    fn check(&self) -> Result<()> {
        Op::check(self)
    }

    fn explain(&self, error: Error) -> Error {
        Op::explain(self, error)
    }

    fn arguments(&self) -> FreeForm {
        if const { O::SPEC.is_replayable() } {
            serde_json::to_value(self).unwrap_or_default()
        } else {
            FreeForm::Null
        }
    }

    fn needs(&self) -> Needs {
        Needs {
            tier: self.tier(),
            timeout_ms: self.timeout_ms(),
            concern: self.concern(),

            destination: self.destination(),
        }
    }

    fn run<'c>(&'c self, call: &'c Call) -> Task<'c, Result<Box<dyn AnyOutput>>> {
        Box::pin(async { Ok(Box::new(Op::run(self, call).await?) as Box<dyn AnyOutput>) })
    }
}

impl<T: Output> AnyOutput for T {
    fn data(self: Box<Self>) -> Data {
        self.into_data()
    }
}
