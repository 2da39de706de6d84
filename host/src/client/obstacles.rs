//! Why the person's browser cannot serve, where trying again would not help.

use wire::{Code, Error};

use crate::bridge::Greeting;
use crate::home::Home;
use crate::install::hindrances::Stops;
use crate::install::ledger::Ledger;
use crate::install::machine::Machine;

/// Each copy would ask its own questions and keep its own settings.
pub fn second_copy<'g>(connected: impl Iterator<Item = &'g Greeting>) -> Option<Error> {
    let copies =
        Vec::from_iter(connected.filter(|it| !it.managed).filter_map(|it| it.profile.company.as_ref()));
    let (one, other) =
        copies.iter().find_map(|one| Some((one, copies.iter().find(|it| one.others.contains(&it.id))?)))?;
    Some(Code::BrowserRestricted.error(format!(
        "One browser profile has two copies of the extension, {} and {}. The person must remove one at \
         chrome://extensions.",
        one.id, other.id
    )))
}

/// For when none is connected, and each registered browser has a cause.
pub fn of_registered_browsers(home: &Home) -> Option<Error> {
    let (machine, ledger) = (Machine::this().ok()?, Ledger::load(home).ok()?);
    let causes = ledger.registrations.iter().map(|browser| {
        let mut hindrances = browser.hindrances(&machine).into_iter();
        let first = hindrances.find(|it| !matches!(it.stops, Stops::ManagedBrowser | Stops::SomeWork))?;
        Some(format!("tabwright cannot work in {browser}. {} {}", first.cause, first.fix))
    });
    causes.collect::<Option<Vec<_>>>()?.into_iter().next().map(|cause| Code::BrowserRestricted.error(cause))
}
