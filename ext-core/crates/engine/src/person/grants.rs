//! Approvals that the person gave for longer than one action.

use chrome::storage::{Record, Stored};
use serde::{Deserialize, Serialize};
use wire::Result;

use crate::state::engine::Engine;
use crate::state::question::{Concern, Grant, GrantSpan};
use crate::state::session::Session;

const RECORD: Record = Record::lasting("grants", 1);

#[derive(Serialize, Deserialize)]
struct Lasting {
    grants: Vec<Grant>,
}

/// A record that cannot be read grants nothing.
pub async fn lasting_grants(engine: &Engine) -> Result<Vec<Grant>> {
    Ok(match RECORD.read(engine.browser()).await? {
        Stored::Read(Lasting { grants }) => grants,
        Stored::Absent | Stored::Unreadable(_) => Vec::new(),
    })
}

async fn store_grants(engine: &Engine, grants: Vec<Grant>) -> Result<()> {
    RECORD.write(engine.browser(), &Lasting { grants }).await
}

pub async fn without_granted(
    engine: &Engine,
    session: &Session,
    origin: &str,
    mut concerns: Vec<Concern>,
) -> Result<Vec<Concern>> {
    let mut grants = lasting_grants(engine).await?;
    grants.extend(session.grants.borrow().clone());
    concerns.retain(|concern| !grants.iter().any(|it| it.origin == origin && it.risk == concern.risk));
    Ok(concerns)
}

pub async fn grant(
    engine: &Engine,
    session: &Session,
    origin: &str,
    concerns: &[Concern],
    span: GrantSpan,
) -> Result<()> {
    let add_to = |grants: &mut Vec<Grant>| {
        for concern in concerns {
            let grant = Grant { origin: origin.to_owned(), risk: concern.risk };
            grants.retain(|other| *other != grant);
            grants.push(grant);
        }
    };
    match span {
        GrantSpan::Once => {}
        GrantSpan::Session => add_to(&mut session.grants.borrow_mut()),
        GrantSpan::Always => {
            let mut grants = lasting_grants(engine).await?;
            add_to(&mut grants);
            store_grants(engine, grants).await?;
        }
    }
    Ok(())
}

pub async fn revoke(engine: &Engine, grant: &Grant) -> Result<()> {
    for session in engine.sessions() {
        session.grants.borrow_mut().retain(|other| other != grant);
    }
    let mut grants = lasting_grants(engine).await?;
    let was_lasting = grants.extract_if(.., |other| other == grant).count() > 0;
    if was_lasting { store_grants(engine, grants).await } else { Ok(()) }
}
