//! What the core knows of the person's stored secrets: all but their values, until one is typed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SecretInfo {
    pub name: String,
    /// The origins that may have it.
    pub sites: Vec<String>,
    /// It gives one-time codes.
    pub is_code: bool,
    /// For basic auth.
    pub user: Option<String>,
}

/// Only over https or loopback does a value stay between the browser and the site.
pub fn is_secure(origin: &str) -> bool {
    let is_loopback = |address: &str| {
        let host = address
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(address, |(host, _)| host);
        host == "[::1]"
            || host.rsplit('.').next() == Some("localhost")
            || host.parse::<std::net::Ipv4Addr>().is_ok_and(|it| it.is_loopback())
    };
    origin.starts_with("https://") || origin.strip_prefix("http://").is_some_and(is_loopback)
}

impl SecretInfo {
    pub fn is_for(&self, origin: &str) -> bool {
        is_secure(origin) && self.sites.iter().any(|site| site == origin)
    }
}
