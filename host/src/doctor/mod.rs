//! Checks each link from this program to a tab, and from each client to this program.

mod browsers;
mod check;
mod clients;
mod connection;
mod files;
mod handshake;
mod program;
pub mod task;

use crate::bridge;
use crate::client::{Settings, obstacles};
use crate::install::ledger::Ledger;
use crate::install::machine::Machine;
use crate::install::registering::Choice;

pub use self::connection::await_profiles;

pub use self::check::{Check, Status};

/// The first break is the one to mend first. `settings_for` makes the settings of a client of one profile.
pub async fn examine(
    settings_for: &dyn Fn(Option<&str>) -> anyhow::Result<Settings>,
    choice: &Choice,
) -> anyhow::Result<Vec<Check>> {
    let (settings, machine) = (settings_for(None)?, Machine::this()?);
    let home = &settings.home;
    let mut checks = files::check(&settings);
    let ledger = Ledger::load(home).unwrap_or_else(|error| {
        let fix = format!("Delete {}, then run: tabwright install", home.ledger().display());
        checks.push(Check::broken("files", "record-unusable", format!("{error:#}"), fix));
        Ledger::default()
    });
    let found = bridge::discover(home).await;
    let survey = browsers::Survey {
        home,
        machine: &machine,
        ledger: &ledger,
        registrations: choice.registrations(&machine, &ledger),
        was_named: choice.is_given(),
        is_connected: found.iter().any(|it| !it.greeting.managed),
        is_bridged: found.iter().any(|it| it.greeting.websocket.is_some()),
    };
    drop(found);
    checks.extend(survey.hosts().await?);
    checks.extend(survey.hindrances());
    let is_host_sound = checks.iter().all(|check| check.ok);
    checks.extend(clients::check(home, &machine, &ledger).await);

    let profiles = connection::await_profiles(home, is_host_sound && survey.running().next().is_some()).await;
    checks.extend(survey.extensions(!profiles.is_empty())?);
    if profiles.is_empty() && checks.iter().all(|check| check.ok || check.name == "client") {
        checks.push(survey.silence());
    }
    if let Some(error) = obstacles::second_copy(profiles.iter()) {
        checks.push(Check::broken(
            "extension",
            "second-copy",
            error.message,
            "Keep the one that you have settings in.",
        ));
        return Ok(checks);
    }
    for profile in profiles {
        checks.extend(connection::check(&profile, || settings_for(Some(&profile.profile.profile_id))).await?);
    }
    Ok(checks)
}
