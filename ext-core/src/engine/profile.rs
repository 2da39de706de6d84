//! This browser profile's id and label, and the extension's own files.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wire::frames::{FromExtension, PROTOCOL_VERSION, Profile};
use wire::{Code, Result};

use super::Engine;
use super::stored::{Record, Stored};

const RECORD: Record = Record { key: "profile", version: 1 };
const MAX_LABEL_CHARS: usize = 160;

#[derive(Default)]
pub struct Installation {
    pub extension_id: String,
    /// The source of the script that runs in each page's own world.
    pub hooks: String,
    pub is_mac: bool,
    version: String,
    browser_name: String,
    profile_id: String,
}

#[derive(Serialize, Deserialize)]
struct Identity {
    id: String,
    label: Option<String>,
}

fn is_id(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

impl Engine {
    pub(super) async fn load_profile(&self) -> Result<()> {
        let (about, hooks, stored) = futures::try_join!(
            self.browser.api("worker.about", json!([])),
            self.browser.api("worker.readFile", json!(["hooks.js"])),
            RECORD.read::<Identity>(&self.browser),
        )?;
        let (id, label) = match &stored {
            Stored::Read(Identity { id, label }) => (Some(id.clone()), label.clone()),
            // Named sessions are bound to the id, so it is kept if it can be found.
            Stored::Unreadable(record) => {
                (record["id"].as_str().filter(|id| is_id(id)).map(str::to_owned), None)
            }
            Stored::Absent => (None, None),
        };
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let brands = about["brands"].as_array().into_iter().flatten().map(text);
        // Each browser lists Chromium, a decoy with "Brand" in it, and perhaps itself.
        let own_brand = brands.filter(|brand| !brand.contains("Brand")).find(|brand| brand != "Chromium");
        self.installation.replace(
            Installation {
                extension_id: text(&about["id"]),
                hooks: text(&hooks),
                is_mac: text(&about["platform"]).starts_with("Mac"),
                version: text(&about["version"]),
                browser_name: own_brand.unwrap_or_else(|| "Chromium".to_owned()),
                profile_id: id.unwrap_or_else(|| self.browser.random_id(12)),
            }
            .into(),
        );
        self.label.replace(label);
        if let Stored::Absent = stored { self.set_label("").await } else { Ok(()) }
    }

    pub fn profile(&self) -> Profile {
        let installation = self.installation.borrow();
        Profile {
            protocol: PROTOCOL_VERSION,
            extension_version: installation.version.clone(),
            profile_id: installation.profile_id.clone(),
            profile_label: self.label.borrow().clone(),
            browser_name: installation.browser_name.clone(),
        }
    }

    /// An empty label removes it.
    pub async fn set_label(&self, label: &str) -> Result<()> {
        if label.chars().count() > MAX_LABEL_CHARS {
            return Err(
                Code::InvalidRequest.error(format!("A label takes at most {MAX_LABEL_CHARS} characters."))
            );
        }
        let label = Some(label.trim().to_owned()).filter(|label| !label.is_empty());
        RECORD
            .write(&self.browser, &Identity { id: self.profile().profile_id, label: label.clone() })
            .await?;
        self.label.replace(label);
        self.broadcast(&FromExtension::Hello(self.profile()));
        Ok(())
    }
}
