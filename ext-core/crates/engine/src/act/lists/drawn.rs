//! A list that the page draws itself: choose as a person would, then see that the page holds it.

use std::rc::Rc;

use chrome::probe::{self, Field, ListParts, Marking};
use tab::Tab;
use wire::text::quote;
use wire::{Code, Error, NodeId};

use crate::act::lists::choices::{self, Offer};
use crate::act::lists::native;
use crate::act::lists::popup::Popup;
use crate::act::lists::shown_choice::{Known, ShownTexts};
use crate::act::successor::{self, Whereabouts};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::miss::{Attempt, Miss, Obstacle};

struct DrawnList<'c> {
    call: &'c Call,
    tab: Rc<Tab>,
    popup: Popup<'c>,
    /// The hidden `<select>` that the page keeps in step, which has the last word.
    backing: Option<NodeId>,
    takes_many: bool,
    shown_at_first: ShownTexts,
}

struct Chosen {
    /// As the option was before it was clicked.
    offer: Offer,
    /// How to find it again.
    wanted: String,
    /// Its value in the backing list.
    native_value: Option<String>,
}

pub async fn choose(call: &Call, tab: Rc<Tab>, field: Field, parts: ListParts, wanted: &str) -> Attempt<()> {
    let backing = parts.backing.map(|local| NodeId { local, ..field.node });
    Whereabouts::remember(&tab, field.node).await?;
    let popup = Popup::new(call, tab.clone(), field).await;
    let shown_at_first = popup.shown();
    let mut list = DrawnList { call, tab, popup, backing, takes_many: parts.takes_many, shown_at_first };
    let outcome = list.choose_all(wanted).await;
    let is_left_open = |miss: &Miss| {
        matches!(miss.obstacle(), Some(Obstacle::NoOption | Obstacle::Ambiguous | Obstacle::Disabled))
    };
    if outcome.as_ref().is_err_and(is_left_open) {
        list.popup.close().await?;
    }
    outcome.map_err(|error| match list.popup.clicked() {
        _ if error.is_uncertain() => error,
        [] => error,
        labels => {
            let clicked = quote(&labels.join(", "), 120);
            error
                .map(|error| Error {
                    message: format!("{} Before that, {clicked} was clicked.", error.message),
                    ..error
                })
                .uncertain()
        }
    })
}

impl DrawnList<'_> {
    async fn choose_all(&mut self, wanted: &str) -> Attempt<()> {
        let natives = self.natives().await?;
        if !self.takes_many {
            choices::choosable(&self.popup.words, &natives, wanted)?;
        }
        self.popup.open(wanted).await?;
        let offers = self.popup.offers().await?;
        self.takes_many |= self.backing.is_none() && offers.iter().any(|it| it.facts.takes_many);
        let all = if natives.is_empty() { &offers } else { &natives };
        let choices = if self.takes_many { choices::several(all, wanted)? } else { vec![wanted] };
        // A doubt about the last of them is raised before the first is chosen.
        for choice in &choices {
            choices::choosable(&self.popup.words, all, choice)?;
        }
        let mut chosen = Vec::new();
        for choice in choices {
            chosen.extend(self.choose_one(choice, &natives).await?);
            if self.popup.is_gone() {
                self.call.note("The page moved on before the choice could be read back.");
                return Ok(());
            }
        }
        self.popup.close().await?;
        for choice in &chosen {
            self.confirm(choice).await?;
        }
        Ok(())
    }

    async fn natives(&self) -> Attempt<Vec<Offer>> {
        match self.backing {
            Some(backing) => native::native_offers(&self.tab, backing).await,
            None => Ok(Vec::new()),
        }
    }

    /// `None` if the list held it already, and a click would take it out.
    async fn choose_one(&mut self, choice: &str, natives: &[Offer]) -> Attempt<Option<Chosen>> {
        let native = choices::pick(natives, choice).one();
        let is_held = match native {
            Some(native) => native.facts.mark == Marking::Checked,
            None => {
                self.takes_many
                    && !self.popup.is_static
                    && self.popup.shown().has_chip(choice, self.popup.labels())
            }
        };
        if is_held && native.is_some() {
            return Ok(None);
        }
        if !self.follow().await? {
            return Err(successor::lost(&self.popup.words).into());
        }
        self.popup.open_again(choice).await?;
        let wanted = match native {
            Some(native) => self.drawn_for(native, natives).await?,
            None => choice.to_owned(),
        };
        let offer = match self.popup.find(&wanted).await {
            // Many lists no longer offer what is chosen.
            Err(error) if is_held && error.is(Obstacle::NoOption) && !self.popup.labels().is_empty() => {
                return self.popup.clear_filter().await.map(|()| None);
            }
            outcome => outcome?,
        };
        let is_unmarked = offer.facts.mark == Marking::None && !self.popup.has_roles();
        if (native.is_none() && self.is_marked(&offer)) || (is_held && is_unmarked) {
            self.popup.clear_filter().await?;
        } else {
            self.popup.click(&offer).await?;
        }
        Ok(Some(Chosen { offer, wanted, native_value: native.and_then(|it| it.facts.value.clone()) }))
    }

    /// What finds the drawing of a native option.
    async fn drawn_for(&mut self, native: &Offer, natives: &[Offer]) -> Attempt<String> {
        if natives.iter().filter(|it| it.label == native.label).count() == 1 {
            return Ok(native.label.clone());
        }
        let offers = self.popup.offers().await?;
        let drawn = offers.iter().find(|it| it.label == native.label && it.facts.value == native.facts.value);
        Ok(drawn
            .map_or_else(|| choices::by_index(natives, native), |drawn| choices::by_index(&offers, drawn)))
    }

    fn is_marked(&self, offer: &Offer) -> bool {
        let means_chosen = self.popup.is_static || self.takes_many;
        offer.facts.mark == Marking::Checked || (offer.facts.mark == Marking::Selected && means_chosen)
    }

    /// Goes on with the list's successor, if it was rendered again. False if there is none.
    async fn follow(&mut self) -> Attempt<bool> {
        let Some(now) = Whereabouts::of(&self.tab, self.popup.first_node).await?.node() else {
            return Ok(false);
        };
        if now != self.popup.field.node {
            self.popup.field.node = now;
            self.backing =
                self.tab.peek(probe::list_parts(now)).await?.backing.map(|local| NodeId { local, ..now });
        }
        Ok(true)
    }

    async fn confirm(&mut self, chosen: &Chosen) -> Attempt<()> {
        let call = self.call;
        match attempt::until(call, None, async || Ok(self.holds(chosen).await?.filter(|holds| *holds))).await
        {
            Ok(None) | Err(_) if self.popup.is_gone() => return Ok(()),
            Ok(None) => {}
            outcome => return outcome.map(drop),
        }
        match Whereabouts::of(&self.tab, self.popup.first_node).await? {
            Whereabouts::Here(_) => {}
            Whereabouts::Removed => {
                call.note(successor::removed(&self.popup.words));
                return Ok(());
            }
            Whereabouts::Lost => return Err(successor::lost(&self.popup.words).into()),
        }
        if self.holds(chosen).await?.is_none() && self.is_marked_inside(chosen).await? {
            return Ok(());
        }
        let (label, words) = (quote(&chosen.offer.label, 80), &self.popup.words);
        let message =
            format!("{label} was clicked, but {words} does not show it as chosen. Look at the page.");
        Err(Miss::failed(Code::ValueMismatch, message).uncertain())
    }

    /// `None` if the closed list does not tell.
    async fn holds(&mut self, Chosen { offer, wanted, native_value }: &Chosen) -> Attempt<Option<bool>> {
        self.popup.look().await?;
        self.follow().await?;
        let natives = self.natives().await?;
        let is_it = |it: &&Offer| {
            if native_value.is_some() { it.facts.value == *native_value } else { it.label == offer.label }
        };
        if natives.iter().any(|it| is_it(&it)) {
            return Ok(Some(natives.iter().filter(is_it).any(|it| it.facts.mark == Marking::Checked)));
        }
        if self.popup.is_static {
            let offers = self.popup.offers().await?;
            let now = offers
                .iter()
                .find(|it| it.node == offer.node)
                .or_else(|| choices::pick(&offers, wanted).one());
            if now.is_some_and(|it| self.is_marked(it))
                || offers.iter().any(|it| it.facts.mark != Marking::None)
            {
                return Ok(Some(now.is_some_and(|it| self.is_marked(it))));
            }
        }
        let known =
            Known { labels: self.popup.labels(), takes_many: self.takes_many, typed: self.popup.typed() };
        Ok(self.popup.shown().proves(&self.shown_at_first, offer, &known).then_some(true))
    }

    /// A box that says only `2 selected`, or nothing, is opened once more.
    async fn is_marked_inside(&mut self, chosen: &Chosen) -> Attempt<bool> {
        if self.popup.is_static {
            return Ok(false);
        }
        if self.popup.is_open().await? {
            // It did not heed Escape, and may show its choice only once it is shut.
            self.popup.toggle().await?;
            if self.holds(chosen).await? == Some(true) {
                return Ok(true);
            }
        }
        let box_has_changed = !self.popup.shown().has_same_box(&self.shown_at_first);
        self.popup.open(&chosen.wanted).await?;
        let now = self.popup.find(&chosen.wanted).await;
        self.popup.clear_filter().await?;
        self.popup.close().await?;
        // A mark that was there before the click, with no change in the box, may be a highlight.
        let is_telling = box_has_changed || chosen.offer.facts.mark != Marking::Selected;
        Ok(now.is_ok_and(|it| self.is_marked(&it) || (it.facts.mark == Marking::Selected && is_telling)))
    }
}
