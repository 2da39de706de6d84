//! What the person has allowed and forbidden.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::risk::Risk;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Access {
    ReadOnly,
    /// Ordinary work. Consequential acts still ask.
    Full,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Grant {
    pub origin: String,
    pub risk: Risk,
}

/// It ends if the secret is bound to other sites.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SecretGrant {
    pub name: String,
    pub client: String,
    pub sites: Vec<String>,
}

/// For one session, or for good.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Grants {
    pub sites: BTreeMap<String, Access>,
    pub grants: Vec<Grant>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<SecretGrant>>", optional)]
    pub secrets: Vec<SecretGrant>,
}

impl Grants {
    pub fn add(&mut self, grant: Grant) {
        if !self.grants.contains(&grant) {
            self.grants.push(grant);
        }
    }
}

/// They bind every client. A site here stands for its subdomains too.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub blocked: BTreeSet<String>,
    /// The person is asked before every change there.
    pub every_change: BTreeSet<String>,
    /// The person is asked in the browser, whatever a client's flags say.
    pub always_ask: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct Lasting {
    pub settings: Settings,
    pub granted: Grants,
}
