//! Puts a secret into a field that may have it, and into no other.

use std::rc::Rc;

use chrome::input::keys::Chord;
use chrome::probe::{self, Caret, Gesture, SecretEntry, SecretPlace};
use page::States;
use policy::origin_of;
use tab::Tab;
use tab::network::egress::{self, Gift};
use tab::state::model::Depth;
use wire::redact::REDACTED;
use wire::secrets::is_secure;
use wire::text::quote;
use wire::{Code, Locator, NodeId};

use super::source::{self, Secret};
use crate::act::editing::wish::Entry;
use crate::act::editing::{field, focus};
use crate::act::{delivery, fill, settle, vetting};
use crate::call::attempt;
use crate::call::custody;
use crate::call::gate::Call;
use crate::locate::element::Located;
use crate::locate::judging::Act;
use crate::miss::{self, Attempt, Miss};

/// The name under which `ask` keeps what goes straight into its target.
const UNNAMED: &str = "typed by the person";

struct Found {
    tab: Rc<Tab>,
    located: Located,
    field: probe::Field,
    place: SecretPlace,
}

async fn find(call: &Call, target: &Locator) -> Attempt<Found> {
    let (tab, located, field) = field::locate(call, target).await?;
    let place =
        tab.peek(probe::secret_place(field.node)).await?.ok_or_else(|| miss::left_page(&tab, field.node))?;
    Ok(Found { tab, located, field, place })
}

fn refusal(Secret { info, is_typed }: &Secret, place: &SecretPlace) -> Option<String> {
    let SecretPlace { origin, is_password, takes_code, sends_to } = place;
    let foreign = sends_to.iter().find(|it| !info.is_for(it));
    Some(match foreign {
        _ if !is_secure(origin) => format!("is on {origin}, which is neither https nor this computer"),
        _ if !info.is_for(origin) => format!(
            "is in a page or frame of {origin}, and the secret is only for {}",
            info.sites.join(" and ")
        ),
        _ if info.is_code && !takes_code => "is no field for a one-time code".to_owned(),
        _ if !(*is_password || (*takes_code && (info.is_code || *is_typed))) => {
            "is no password field".to_owned()
        }
        Some(other) => format!("is in a form that can be sent to {other}, which the secret is not for"),
        None => return None,
    })
}

async fn judge(call: &Call, target: &Locator, secret: &Secret) -> Attempt<Found> {
    let found = find(call, target).await?;
    if let Some(cause) = refusal(secret, &found.place) {
        let (name, words) = (quote(&secret.info.name, 64), found.tab.words_for(found.field.node));
        return Err(Miss::failed(
            Code::SecretRefused,
            format!("The secret {name} was not typed: {words} {cause}."),
        ));
    }
    custody::refuse_if_scripted(call, &found.tab, found.field.node.document).await?;
    vetting::vet(call, &found.tab, found.field.node, Act::Typing).await?;
    Ok(found)
}

/// Returns the field.
pub async fn fill_secret(call: &Call, target: &Locator, name: &str, entry: Entry) -> Attempt<NodeId> {
    let secret = Secret::named(call, name).await?;
    vetting::will_enter(call, REDACTED);
    let origin = attempt::retry(call, async || judge(call, target, &secret).await).await?.place.origin;
    secret.allow(call, &origin).await?;
    let value = secret.reveal(call, &origin).await?;
    // Both may have taken a while.
    let focusing = async || {
        let found = judge(call, target, &secret).await?;
        found.tab.probe(probe::will_hold_secret(found.field.node)).await?;
        if found.place.is_password && found.field.parts.is_empty() {
            let focused =
                focus::give_focus(call, &found.tab, found.located, &found.field, Caret::Kept).await?;
            field::refuse_if_readonly(&found.tab, &focused)?;
        }
        Ok(found)
    };
    let Found { tab, field, place, .. } = attempt::retry(call, focusing).await?;
    if !place.is_password || !field.parts.is_empty() {
        // Boxes for a code want real keys. The ref ends with this document.
        let own = tab.locator_of(field.node).ok_or_else(|| miss::left_page(&tab, field.node))?;
        return fill::fill(call, &own, &value, entry).await;
    }
    egress::brace_for(&tab, Gift::Content).await?;
    let (mark, words) = (settle::mark(call, &tab, Some(field.node.document)), tab.words_for(field.node));
    call.will_write();
    focus::note_input(call, &tab, &field);
    let problem = match tab.probe(probe::enter_secret(field.node, &place, &value)).await? {
        SecretEntry::Held => None,
        SecretEntry::Withheld => {
            Some((Code::SecretRefused, "changed or lost the focus, so the secret was not typed. Look again"))
        }
        SecretEntry::Changed => Some((
            Code::ValueMismatch,
            "did not keep the secret as it is, and is empty. It may be too short for it",
        )),
    };
    if let Some((code, problem)) = problem {
        return Err(Miss::failed(code, format!("{words} {problem}.")));
    }
    if !mark.is_superseded() {
        // Some forms enable their button only after a key.
        let _ =
            delivery::deliver(call, &tab, field.node, Gesture::Keys, Chord::parse("End", false)?.events())
                .await;
    }
    settle::settle(call, &mark).await?;
    if !mark.is_superseded()
        && field::read(&tab, field.node).await?.is_some_and(|it| it.value.is_empty())
        && !mark.caused_requests()
    {
        return Err(Miss::failed(
            Code::ValueMismatch,
            format!("{words} took the secret, and then the page emptied it."),
        ));
    }
    Ok(field.node)
}

/// With a target it is filled at once. Otherwise it waits under its name for the site of the sign-in form.
pub async fn ask_and_fill(
    call: &Call,
    target: Option<&Locator>,
    name: Option<&str>,
    wish: &str,
) -> Attempt<()> {
    let tab = call.page(Depth::Quick).await?;
    let first_field = || {
        tab.locator_of(
            tab.read(|tree| tree.iter().find(|it| it.states.contains(States::SECRET)).map(|it| it.id))?,
        )
    };
    let place = match target.cloned().or_else(first_field) {
        Some(field) => attempt::retry(call, async || find(call, &field).await).await?.place,
        None => SecretPlace {
            origin: origin_of(&tab.url()),
            is_password: true,
            takes_code: false,
            sends_to: Vec::new(),
        },
    };
    let info = wire::secrets::SecretInfo { sites: vec![place.origin.clone()], ..Default::default() };
    if let Some(cause) = refusal(&Secret { info, is_typed: true }, &place) {
        return Err(Miss::failed(
            Code::SecretRefused,
            format!("The person was not asked: the field {cause}."),
        ));
    }
    let name = name.unwrap_or(UNNAMED);
    source::ask_for(call, name, &place.origin, wish).await?;
    match target {
        Some(target) => fill_secret(call, target, name, Entry::plain(call)).await.map(drop),
        None => Ok(()),
    }
}
