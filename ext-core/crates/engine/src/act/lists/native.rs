//! A `<select>`, whose options are chosen by script.

use std::rc::Rc;

use chrome::probe::{self, Field, Marking, NativeOption, Reach};
use page::{Role, States};
use tab::Tab;
use wire::text::{one_line, quote};
use wire::{Code, NodeId};

use crate::act::lists::choices::{self, Offer};
use crate::act::successor::{self, Whereabouts};
use crate::act::{aim, settle, vetting};
use crate::call::gate::Call;
use crate::locate::element::Located;
use crate::locate::judging::Act;
use crate::miss::{self, Attempt, Miss};

/// The list of an `<option>` that has no box to click.
pub fn list_of_option(tab: &Tab, node: NodeId) -> Option<NodeId> {
    tab.read(|tree| {
        let option = tree.get(node).filter(|node| node.tag == "option")?;
        tree.ancestors(option).find(|it| it.tag == "select" && it.role == Role::Combobox).map(|it| it.id)
    })
}

pub async fn native_offers(tab: &Tab, list: NodeId) -> Attempt<Vec<Offer>> {
    let options: Vec<NativeOption> = tab.peek(probe::native_options(list)).await?;
    let offer = |NativeOption { local, label, facts }| Offer {
        node: NodeId { local, ..list },
        label: one_line(&label),
        facts,
    };
    Ok(options.into_iter().map(offer).collect())
}

pub async fn choose_option(call: &Call, tab: &Rc<Tab>, list: NodeId, option: NodeId) -> Attempt<()> {
    let offers = native_offers(tab, list).await?;
    match offers.iter().find(|it| it.node == option) {
        Some(offer) if offer.facts.disabled => Err(choices::disabled(offer)),
        Some(offer) => set(call, tab, list, &[offer]).await,
        None => Err(miss::left_page(tab, option)),
    }
}

pub async fn choose(call: &Call, tab: &Rc<Tab>, field: &Field, wanted: &str) -> Attempt<()> {
    let (offers, words) = (native_offers(tab, field.node).await?, tab.words_for(field.node));
    let takes_many = offers.iter().any(|it| it.facts.takes_many);
    let choices = if takes_many { choices::several(&offers, wanted)? } else { vec![wanted] };
    let labels = || offers.iter().map(|it| it.label.clone()).collect();
    let chosen = choices.into_iter().map(|choice| {
        choices::choosable(&words, &offers, choice)?
            .ok_or_else(|| choices::no_option(&words, choice, labels()))
    });
    set(call, tab, field.node, &chosen.collect::<Attempt<Vec<_>>>()?).await
}

async fn set(call: &Call, tab: &Rc<Tab>, list: NodeId, chosen: &[&Offer]) -> Attempt<()> {
    futures::try_join!(aim::aim(tab, Located { node: list, point: None }, Reach::TYPE), async {
        Ok(Whereabouts::remember(tab, list).await?)
    })?;
    let labels = Vec::from_iter(chosen.iter().map(|it| it.label.as_str())).join(", ");
    let shown = if tab.has_state(list, States::SECRET) { wire::redact::REDACTED } else { &labels };
    vetting::vet(call, tab, list, Act::Choosing(shown)).await?;
    let (words, is_secret) = (tab.words_for(list), tab.has_state(list, States::SECRET));
    let (mark, write) = (settle::mark(call, tab, Some(list.document)), call.begin_write());
    let locals: Vec<u32> = chosen.iter().map(|it| it.node.local).collect();
    match tab.probe(probe::choose_options(list, &locals)).await {
        Ok(true) => drop(write),
        Ok(false) => {
            write.withheld();
            return Err(miss::left_page(tab, list));
        }
        // The page's handler for the change opened it.
        Err(error) if error.code == Code::DialogOpen => return Ok(()),
        Err(error) => return Err(error.into()),
    }
    settle::settle(call, &mark).await?;
    if mark.is_superseded() {
        call.note("The page moved on before the choice could be read back.");
        return Ok(());
    }
    let now = match Whereabouts::of(tab, list).await? {
        Whereabouts::Here(now) => now,
        Whereabouts::Removed => {
            call.note(successor::removed(&words));
            return Ok(());
        }
        Whereabouts::Lost => return Err(successor::lost(&words).into()),
    };
    let mut held = native_offers(tab, now).await?;
    held.retain(|it| it.facts.mark == Marking::Checked);
    // A label may gain a count or a tick once it is chosen. A value may be only a position.
    let is_same = |one: &Offer, other: &Offer| {
        let [left, right] =
            [one, other].map(|it| choices::loosely(it.label.split('(').next().unwrap_or_default()));
        one.facts.value == other.facts.value && (left.starts_with(&right) || right.starts_with(&left))
    };
    if chosen.iter().all(|it| held.iter().any(|other| is_same(it, other)))
        && held.iter().all(|it| chosen.iter().any(|other| is_same(it, other)))
    {
        return Ok(());
    }
    let labels: Vec<&str> = held.iter().map(|it| it.label.as_str()).collect();
    let held = if is_secret { "another option".to_owned() } else { quote(&labels.join(", "), 120) };
    let words = if now == list { words } else { tab.words_for(now) };
    Err(Miss::failed(
        Code::ValueMismatch,
        format!("{words} holds {held}: the page refused or changed the choice."),
    ))
}
