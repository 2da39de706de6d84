//! The connected profiles, as a caller is told of them.

use serde_json::{Value, json};
use wire::Error;

use super::settings::Settings;
use crate::bridge::{self, Connection, Greeting};

/// The profiles that this server may use.
pub async fn connected(settings: &Settings) -> Value {
    let mut found = bridge::discover(&settings.home).await;
    found.retain(|it| settings.profile.as_deref().is_none_or(|name| answers_to(&it.greeting, name)));
    described(&found)
}

pub fn listing(error: Error, connections: &[Connection]) -> Error {
    error.with("profiles", described(connections))
}

pub fn described(connections: &[Connection]) -> Value {
    let describe = |Connection { greeting: Greeting { profile, managed, .. }, .. }: &Connection| {
        json!({
            "profileId": profile.profile_id, "profileLabel": profile.profile_label,
            "browserName": profile.browser_name, "managed": managed,
        })
    };
    connections.iter().map(describe).collect()
}

pub fn answers_to(greeting: &Greeting, name: &str) -> bool {
    let plain = |text: &str| text.trim().to_lowercase();
    let profile = &greeting.profile;
    [&profile.profile_id].into_iter().chain(&profile.profile_label).any(|known| plain(known) == plain(name))
}
