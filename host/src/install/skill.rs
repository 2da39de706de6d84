//! The skill, which this binary carries.

use std::path::Path;

use super::changes;
use super::clients::Client;
use super::installer::Installer;
use super::names::SERVER_NAME;

const FILES: [(&str, &[u8]); 2] = [
    ("SKILL.md", include_bytes!("../../../pkg/skill/SKILL.md")),
    ("agents/openai.yaml", include_bytes!("../../../pkg/skill/agents/openai.yaml")),
];

pub(super) fn add_skill(installer: &mut Installer, skills: &Path) -> anyhow::Result<()> {
    for (name, content) in FILES {
        let path = skills.join(SERVER_NAME).join(name);
        let old = changes::read(&path)?;
        if old.as_deref() != Some(content) {
            installer.changes.rewrite(&path, old.as_deref(), content)?;
        }
    }
    installer.ledger.configs.entry(skills.into()).or_default().clients.insert(Client::Skills);
    Ok(())
}

/// A file that the person has changed is kept as a backup.
pub(super) fn remove_skill(installer: &mut Installer, skills: &Path) -> anyhow::Result<()> {
    for (name, content) in FILES {
        let path = skills.join(SERVER_NAME).join(name);
        if let Some(changed) = changes::read(&path)?.filter(|present| present != content) {
            installer.changes.rewrite(&path, Some(&changed), content)?;
        }
        installer.changes.remove_own(&path)?;
    }
    installer.ledger.configs.remove(skills);
    Ok(())
}
