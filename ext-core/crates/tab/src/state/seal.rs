//! Where a tab's page has loaded from, and whether it has had the agent's text or script.

use std::collections::BTreeSet;

use policy::origin_of;
use serde::{Deserialize, Serialize};

pub const MAX_ORIGINS: usize = 300;

#[derive(Default)]
pub struct Egress {
    pub page: Seal,
    /// Sealed ones, the latest last.
    pub earlier: Vec<Seal>,
    /// Of the top document, if it came while the debugger was attached.
    pub loader: Option<String>,
    /// The CDP sessions of the last page's frames and workers.
    pub leaving: Vec<String>,
    pub refused: BTreeSet<String>,
    pub windows_held_until: Option<f64>,
}

/// The top document with its frames and workers, which can all pass text to each other.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seal {
    pub is_sealed: bool,
    /// Its own origin first, once it is sealed.
    pub own: Vec<String>,
    pub loaded: BTreeSet<String>,
}

impl Seal {
    pub fn add(&mut self, url: &str) {
        let origin = web_origin(url);
        if !self.is_sealed && origin.starts_with("http") && self.loaded.len() < MAX_ORIGINS {
            self.loaded.insert(origin);
        }
    }
}

/// A WebSocket counts as a request to its site.
pub fn web_origin(url: &str) -> String {
    let origin = origin_of(url);
    origin.strip_prefix("ws").map_or_else(|| origin.clone(), |rest| format!("http{rest}"))
}
