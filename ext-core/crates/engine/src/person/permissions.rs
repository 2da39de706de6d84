//! The person's settings and lasting grants, as they are stored.

use chrome::storage::{Record, Stored};
use policy::risk::Risk;
use policy::sites::{self, Grant, Grants, Settings, site_of};
use serde::Deserialize;
use wire::Result;

use crate::state::engine::Engine;

const SETTINGS: Record = Record::lasting("settings", 1);
const GRANTS: Record = Record::lasting("grants", 2);
const FIRST_GRANTS: Record = Record::lasting("grants", 1);

#[derive(Deserialize)]
struct FirstGrants {
    grants: Vec<FirstGrant>,
}

#[derive(Deserialize)]
struct FirstGrant {
    origin: String,
    risk: String,
}

/// A record that cannot be read grants nothing, and has the person asked.
pub async fn load(engine: &Engine) -> Result<()> {
    let (browser, _turn) = (engine.browser(), engine.storing.lock().await);
    let (settings, grants, first) =
        futures::try_join!(SETTINGS.read(browser), GRANTS.read(browser), FIRST_GRANTS.read(browser))?;
    let migrated = first.ok().map(migrate);
    migrated.iter().for_each(|grants| browser.fire(GRANTS.overwrite(grants)));
    let lasting = &mut *engine.lasting.borrow_mut();
    lasting.granted = grants.ok().or(migrated).unwrap_or_default();
    lasting.settings = match settings {
        Stored::Unreadable(_) => Settings { always_ask: true, ..Settings::default() },
        stored => stored.ok().unwrap_or_default(),
    };
    Ok(())
}

fn migrate(first: FirstGrants) -> Grants {
    use Risk::*;
    let mut granted = Grants::default();
    for FirstGrant { origin, risk } in first.grants {
        let (allows_site, risks): (bool, &[Risk]) = match risk.as_str() {
            "form-submission" | "secret-field" | "upload" | "accept-dialog" => (true, &[]),
            // It was worded as "Press buttons such as Delete, Send and Pay".
            "consequential-control" => (true, &[Delete, Send, Pay, Access, Unknown]),
            "script" => (true, &[Script]),
            "clipboard" => (false, &[Clipboard]),
            "close-persons-tab" => (false, &[ClosePersonsTab]),
            "network-bodies" => (false, &[NetworkBodies]),
            _ => (false, &[]),
        };
        granted
            .sites
            .extend(site_of(&origin).filter(|_| allows_site).map(|site| (site, sites::Access::Full)));
        risks.iter().for_each(|risk| granted.add(Grant { origin: origin.clone(), risk: *risk }));
    }
    granted
}

pub async fn change_grants(engine: &Engine, change: impl FnOnce(&mut Grants)) -> Result<()> {
    let _turn = engine.storing.lock().await;
    let mut granted = engine.lasting.borrow().granted.clone();
    change(&mut granted);
    GRANTS.write(engine.browser(), &granted).await?;
    engine.lasting.borrow_mut().granted = granted;
    Ok(())
}

pub async fn change_settings(engine: &Engine, change: impl FnOnce(&mut Settings)) -> Result<()> {
    let _turn = engine.storing.lock().await;
    let mut settings = engine.settings();
    change(&mut settings);
    SETTINGS.write(engine.browser(), &settings).await?;
    engine.lasting.borrow_mut().settings = settings;
    Ok(())
}

/// From each session too.
pub async fn revoke(engine: &Engine, remove: impl Fn(&mut Grants)) -> Result<()> {
    engine.sessions().iter().for_each(|session| remove(&mut session.sites.visits.borrow_mut().granted));
    engine.save();
    let mut granted = engine.lasting.borrow().granted.clone();
    remove(&mut granted);
    if granted == engine.lasting.borrow().granted { Ok(()) } else { change_grants(engine, remove).await }
}
