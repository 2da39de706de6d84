//! One finding, and how to mend it.

use std::fmt;

use serde::Serialize;

use crate::home::Home;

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
    pub fn fine(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, ok: true, status: Status::Ok, code: None, detail: detail.into(), fix: None }
    }

    pub fn broken(
        name: &'static str,
        code: &'static str,
        detail: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        let (detail, fix) = (detail.into(), Some(fix.into()));
        Self { name, ok: false, status: Status::Broken, code: Some(code), detail, fix }
    }

    pub fn warning(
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
    pub fn softened_if(self, is_harmless: bool) -> Self {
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
