//! The skill, which this binary carries.

use std::path::Path;

use super::{Installer, SERVER_NAME, changes, clients::Client};

const FILES: [(&str, &[u8]); 2] = [
    ("SKILL.md", include_bytes!("../../../pkg/skill/SKILL.md")),
    ("agents/openai.yaml", include_bytes!("../../../pkg/skill/agents/openai.yaml")),
];

impl Installer {
    pub(super) fn add_skill(&mut self, skills: &Path) -> anyhow::Result<()> {
        for (name, content) in FILES {
            let path = skills.join(SERVER_NAME).join(name);
            let old = changes::read(&path)?;
            if old.as_deref() != Some(content) {
                self.changes.rewrite(&path, old.as_deref(), content)?;
            }
        }
        self.ledger.configs.entry(skills.into()).or_default().clients.insert(Client::Skills);
        Ok(())
    }

    /// A file that the person has changed is kept as a backup.
    pub(super) fn remove_skill(&mut self, skills: &Path) -> anyhow::Result<()> {
        for (name, content) in FILES {
            let path = skills.join(SERVER_NAME).join(name);
            if let Some(changed) = changes::read(&path)?.filter(|present| present != content) {
                self.changes.rewrite(&path, Some(&changed), content)?;
            }
            self.changes.remove_own(&path)?;
        }
        self.ledger.configs.remove(skills);
        Ok(())
    }
}
