//! Which profile each session lives in, so that none ever moves to another.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::bridge::Greeting;
use crate::{home, util};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    version: u32,
    pub profile_id: String,
    pub managed: bool,
}

/// A named session outlives this process, so its binding is a file, which lapses when the session does.
pub struct Bindings {
    own_session: String,
    own: Mutex<Option<Binding>>,
    folder: PathBuf,
    lifetime: Duration,
}

impl Bindings {
    pub fn new(settings: &Settings, own_session: String) -> Self {
        let lifetime = Duration::from_millis(settings.idle.session_ms);
        Self { own_session, own: Mutex::default(), folder: settings.home.join("sessions"), lifetime }
    }

    pub fn of(&self, session: &str) -> Option<Binding> {
        if session == self.own_session {
            return util::lock(&self.own).clone();
        }
        let path = Some(self.path(session)).filter(|path| !home::is_stale(path, self.lifetime))?;
        serde_json::from_slice(&fs::read(path).ok()?).ok().filter(|binding: &Binding| binding.version == 1)
    }

    pub fn bind(&self, session: &str, to: &Greeting) {
        let binding = Binding { version: 1, profile_id: to.profile.profile_id.clone(), managed: to.managed };
        if session == self.own_session {
            *util::lock(&self.own) = Some(binding);
            return;
        }
        let path = self.path(session);
        if !path.exists() {
            // Other processes may have longer idle limits.
            let lapsed = self.lifetime.max(Duration::from_secs(24 * 3600));
            let old = home::entries(&self.folder).filter(|path| home::is_stale(path, lapsed));
            old.for_each(|path| drop(fs::remove_file(path)));
        }
        let written = serde_json::to_vec(&binding).map_err(Into::into);
        if let Err(error) = written.and_then(|bytes| home::write_atomically(&path, &bytes)) {
            util::warn(format_args!(
                "Cannot note the session's profile in {}: {error}",
                self.folder.display()
            ));
        }
    }

    pub fn release(&self, session: &str) {
        if session == self.own_session {
            *util::lock(&self.own) = None;
        } else {
            let _ = fs::remove_file(self.path(session));
        }
    }

    pub fn release_all(&self) {
        home::entries(&self.folder).for_each(|path| drop(fs::remove_file(path)));
    }

    fn path(&self, session: &str) -> PathBuf {
        self.folder.join(util::hashed_name(session))
    }
}
