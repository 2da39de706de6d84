//! Approvals that the person gave for longer than one action.

use policy::risk::Risk;
use serde::{Deserialize, Serialize};
use wire::Result;

use super::stored::{Record, Stored};
use super::{Concern, Engine, Session};

const RECORD: Record = Record { key: "grants", version: 1 };

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Span {
    Once,
    Session,
    Always,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub origin: String,
    pub risk: Risk,
}

#[derive(Default)]
pub struct SessionGrants(pub Vec<Grant>);

#[derive(Serialize, Deserialize)]
struct Lasting {
    grants: Vec<Grant>,
}

impl Engine {
    /// A record that cannot be read grants nothing.
    pub(super) async fn lasting_grants(&self) -> Result<Vec<Grant>> {
        Ok(match RECORD.read(&self.browser).await? {
            Stored::Read(Lasting { grants }) => grants,
            Stored::Absent | Stored::Unreadable(_) => Vec::new(),
        })
    }

    async fn store_grants(&self, grants: Vec<Grant>) -> Result<()> {
        RECORD.write(&self.browser, &Lasting { grants }).await
    }

    pub(super) async fn without_granted(
        &self,
        session: &Session,
        origin: &str,
        mut concerns: Vec<Concern>,
    ) -> Result<Vec<Concern>> {
        let mut grants = self.lasting_grants().await?;
        grants.extend(session.slots.get::<SessionGrants>().borrow().0.clone());
        concerns.retain(|concern| !grants.iter().any(|it| it.origin == origin && it.risk == concern.risk));
        Ok(concerns)
    }

    pub(super) async fn grant(
        &self,
        session: &Session,
        origin: &str,
        concerns: &[Concern],
        span: Span,
    ) -> Result<()> {
        let add_to = |grants: &mut Vec<Grant>| {
            for concern in concerns {
                let grant = Grant { origin: origin.to_owned(), risk: concern.risk };
                grants.retain(|other| *other != grant);
                grants.push(grant);
            }
        };
        match span {
            Span::Once => {}
            Span::Session => add_to(&mut session.slots.get::<SessionGrants>().borrow_mut().0),
            Span::Always => {
                let mut grants = self.lasting_grants().await?;
                add_to(&mut grants);
                self.store_grants(grants).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn revoke(&self, grant: &Grant) -> Result<()> {
        for session in self.sessions() {
            session.slots.get::<SessionGrants>().borrow_mut().0.retain(|other| other != grant);
        }
        let mut grants = self.lasting_grants().await?;
        let was_lasting = grants.extract_if(.., |other| other == grant).count() > 0;
        if was_lasting { self.store_grants(grants).await } else { Ok(()) }
    }
}
