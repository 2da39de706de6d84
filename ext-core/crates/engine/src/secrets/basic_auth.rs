//! Answers a site's challenge for basic auth.

use chrome::api;
use policy::origin_of;
use tab::prompts::Challenge;
use tab::state::dialog::Destination;
use wire::choices::WaitUntil;
use wire::text::quote;
use wire::{Code, Result};

use super::source::Secret;
use crate::act::navigation;
use crate::call::gate::Call;

/// Goes to a page, and signs in if it asks and `secret`, or the one secret for it that has a user, can answer.
pub async fn go(call: &Call, url: &str, wait_until: WaitUntil, secret: Option<&str>) -> Result<()> {
    if let Some(name) = secret {
        Secret::named(call, name).await?;
    }
    call.chosen_tab().into_iter().for_each(|tab| drop(tab.slots.get::<Challenge>().take()));
    let outcome = navigation::go(call, Destination::Url(url.to_owned()), wait_until).await;
    let Some(origin) = challenger(call) else { return outcome };
    let own = Vec::from_iter(call.stored_secrets.iter().filter(|it| it.user.is_some() && it.is_for(&origin)));
    match (secret, &own[..]) {
        (Some(name), _) => answer(call, name, None).await,
        (None, [only]) => answer(call, &only.name, None).await,
        _ => outcome,
    }
}

/// The origin of the tab's page, if that was refused for want of basic auth.
pub(crate) fn challenger(call: &crate::call::exchange::Exchange) -> Option<String> {
    let tab = call.bound_tab()?;
    let asked = tab.slots.get::<Challenge>().borrow().0.clone()?;
    (tab.url().split('#').next() == asked.split('#').next()).then(|| origin_of(&asked))
}

/// Loads the page again. The user is the given one, the stored one, or what stands before a colon in the value.
pub async fn answer(call: &Call, name: &str, user: Option<&str>) -> Result<()> {
    let (tab, secret) = (call.tab().await?, Secret::named(call, name).await?);
    let refuse = |cause: String| {
        Code::SecretRefused.error(format!("The secret {} was not sent: {cause}.", quote(name, 64)))
    };
    let origin = challenger(call)
        .ok_or_else(|| refuse("this page has not asked for basic auth. For a field, give a target".into()))?;
    if !secret.info.is_for(&origin) || secret.info.is_code {
        return Err(refuse(format!(
            "{origin} asks, and it is a secret for the sign-in of {}",
            secret.info.sites.join(" and ")
        )));
    }
    secret.allow(call, &origin).await?;
    let (url, value) = (tab.url(), secret.reveal(call, &origin).await?);
    let credentials =
        user.or(secret.info.user.as_deref()).map(|user| (user, value.as_str())).or(value.split_once(':'));
    let (user, password) =
        credentials.ok_or_else(|| refuse("basic auth needs a user name too. Give it as value".into()))?;
    call.engine.surroundings.vault.remember_stored(password, &call.session.id, tab.id);
    call.browser().call(api::offer_credentials(tab.id, Some((&origin, user, password)))).await?;
    tab.slots.get::<Challenge>().take();
    tab.notices.take();
    let outcome = navigation::go(
        call,
        Destination::Url(url.split('#').next().unwrap_or(&url).to_owned()),
        WaitUntil::default(),
    )
    .await;
    call.browser().fire(api::offer_credentials(tab.id, None));
    match challenger(call) {
        Some(_) => Err(Code::ValueMismatch
            .error(format!("{origin} did not accept the secret {}. Tell the person.", quote(name, 64)))),
        None => outcome,
    }
}
