//! Checks each link from this program to a tab, and from each client to this program.

mod browsers;
mod clients;
mod connection;
mod files;
mod handshake;
mod program;
pub mod task;

use std::fmt;

use serde::Serialize;

pub use self::connection::await_profiles;
use crate::{
    bridge,
    client::Settings,
    home::Home,
    install::{ledger::Ledger, machine::Machine, registration::Choice},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warning,
    Broken,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Check {
    /// The link.
    pub name: &'static str,
    pub ok: bool,
    pub status: Status,
    /// The diagnosis, as docs/troubleshooting.md lists it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<&'static str>,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

impl Check {
    fn fine(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, ok: true, status: Status::Ok, code: None, detail: detail.into(), fix: None }
    }

    fn broken(
        name: &'static str,
        code: &'static str,
        detail: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        let (detail, fix) = (detail.into(), Some(fix.into()));
        Self { name, ok: false, status: Status::Broken, code: Some(code), detail, fix }
    }

    fn warning(
        name: &'static str,
        code: &'static str,
        detail: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self::broken(name, code, detail, fix).softened_if(true)
    }

    pub fn awaiting_bridge(home: &Home) -> Self {
        let fix = format!(
            "Load the extension from {} (for a Snap or Flatpak browser, from a copy that it can read). While the \
             server or its client runs, type the `connect` line in the extension's side panel.",
            home.extension().display()
        );
        Self::broken("connection", "bridge-silent", "No browser has dialled the bridge.", fix)
    }

    /// Makes a break a warning, where something else does that link's work.
    fn softened_if(self, is_harmless: bool) -> Self {
        if is_harmless && !self.ok { Self { ok: true, status: Status::Warning, ..self } } else { self }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mark = match self.status {
            Status::Ok => "ok",
            Status::Warning => "warning",
            Status::Broken => "BROKEN",
        };
        write!(out, "{mark:<8}{:<11}{}", self.name, self.detail)?;
        self.code.iter().try_for_each(|code| write!(out, " [{code}]"))?;
        self.fix.iter().try_for_each(|fix| write!(out, "\n{:<8}{:<11}{fix}", "", "fix:"))
    }
}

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
        is_bridged: found.iter().any(|it| it.greeting.websocket.is_some()),
    };
    drop(found);
    checks.extend(survey.hosts().await?);
    let is_host_sound = checks.iter().all(|check| check.ok);
    checks.extend(clients::check(home, &machine, &ledger).await);

    let profiles = connection::await_profiles(home, is_host_sound && survey.running().next().is_some()).await;
    checks.extend(survey.extensions(!profiles.is_empty())?);
    if profiles.is_empty() && checks.iter().all(|check| check.ok || check.name == "client") {
        checks.push(survey.silence());
    }
    for profile in profiles {
        checks.extend(connection::check(&profile, settings_for(Some(&profile.profile.profile_id))?).await);
    }
    Ok(checks)
}
