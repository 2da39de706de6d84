//! This browser profile's id and label.

use chrome::api;
use chrome::storage::{Record, Stored};
use serde::{Deserialize, Serialize};
use tab::surroundings::Installation;
use wire::frames::{Company, FromExtension, PROTOCOL_VERSION, Profile};
use wire::{Code, Result};

use crate::state::engine::Engine;

const RECORD: Record = Record::lasting("profile", 1);
const MAX_LABEL_CHARS: usize = 160;

#[derive(Serialize, Deserialize)]
struct Identity {
    id: String,
    label: Option<String>,
}

fn is_id(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub async fn load(engine: &Engine) -> Result<()> {
    let (about, hooks, stored) = futures::try_join!(
        engine.browser().call(api::about()),
        engine.browser().call(api::hooks_source()),
        RECORD.read::<Identity>(engine.browser()),
    )?;
    let (id, label) = match &stored {
        Stored::Read(Identity { id, label }) => (Some(id.clone()), label.clone()),
        // Named sessions are bound to the id, so it is kept if it can be found.
        Stored::Unreadable(record) => (record["id"].as_str().filter(|id| is_id(id)).map(str::to_owned), None),
        Stored::Absent => (None, None),
    };
    // Each browser lists Chromium, a decoy with "Brand" in it, and perhaps itself.
    let own_brand =
        about.brands.into_iter().filter(|brand| !brand.contains("Brand")).find(|brand| brand != "Chromium");
    engine.surroundings.installation.replace(Installation {
        extension_id: about.id.clone(),
        hooks,
        is_mac: about.platform.starts_with("Mac"),
        has_window: about.has_window,
    });
    engine.profile.replace(Profile {
        protocol: PROTOCOL_VERSION,
        extension_version: about.version,
        profile_id: id.unwrap_or_else(|| engine.random_id(12)),
        profile_label: label,
        browser_name: own_brand.unwrap_or_else(|| "Chromium".to_owned()),
        company: Some(Box::new(Company { id: about.id, others: about.lookalikes })),
    });
    if let Stored::Absent = stored { set_label(engine, "").await } else { Ok(()) }
}

/// An empty label removes it.
pub(crate) async fn set_label(engine: &Engine, label: &str) -> Result<()> {
    if label.chars().count() > MAX_LABEL_CHARS {
        return Err(
            Code::InvalidRequest.error(format!("A label takes at most {MAX_LABEL_CHARS} characters."))
        );
    }
    let label = Some(label.trim().to_owned()).filter(|label| !label.is_empty());
    RECORD
        .write(engine.browser(), &Identity { id: engine.profile().profile_id, label: label.clone() })
        .await?;
    engine.profile.borrow_mut().profile_label = label;
    engine.broadcast(&FromExtension::Hello(engine.greeting()));
    Ok(())
}
