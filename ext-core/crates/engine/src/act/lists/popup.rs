//! Works a list that the page draws itself: opens, filters, scrolls and closes it.

use std::rc::Rc;

use chrome::input::keys::{self, Chord};
use chrome::probe::{self, Field, FieldKind, Gesture, Reach};
use page::{Node, Role, States, Tree};
use rustc_hash::{FxHashMap, FxHashSet};
use tab::Tab;
use tab::state::model::Depth;
use wire::text::one_line;
use wire::times::steps::SUGGESTIONS_MS;
use wire::{Locator, NodeId};

use crate::act::editing::field;
use crate::act::lists::choices::{self, Offer};
use crate::act::lists::options::{self, Labelled};
use crate::act::lists::shown_choice::ShownTexts;
use crate::act::{aim, delivery, keyboard, pointer, settle};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::element::Located;
use crate::miss::{self, Attempt};

const MAX_SCROLLS: usize = 500;
const FAR: f64 = 1e6;

pub struct Popup<'c> {
    call: &'c Call,

    tab: Rc<Tab>,
    pub field: Field,
    /// The field's element when the step began, and what it was called.
    pub first_node: NodeId,
    pub words: String,
    /// Its options are always there, as those of a radio group are.
    pub is_static: bool,
    /// What was on the page before the list opened.
    older: FxHashSet<NodeId>,
    seen: Seen,
    /// The field that still holds what was typed.
    filter: Option<NodeId>,
    typed: Option<String>,
    clicked: Vec<String>,
}

/// The options that the list has offered so far.
#[derive(Default)]
struct Seen {
    /// Twins stand twice.
    labels: Vec<String>,
    counts: FxHashMap<String, usize>,
    nodes: FxHashSet<NodeId>,
    has_roles: bool,
}

impl<'c> Popup<'c> {
    pub async fn new(call: &'c Call, tab: Rc<Tab>, field: Field) -> Self {
        let (is_group, first) = tab.read(|tree| {
            let list = tree
                .get(field.node)
                .filter(|it| it.role != Role::Combobox && it.attribute("aria-expanded").is_none());
            let first = list.and_then(|list| tree.subtree(list).skip(1).find(|it| options::is_option(it)));
            (
                list.is_some_and(|it| it.role == Role::RadioGroup || it.tag == "fieldset"),
                first.map(|it| it.id),
            )
        });
        // A closed list may only be squeezed flat, with its options still in the page.
        let is_static = match first.filter(|_| !is_group) {
            Some(node) => aim::aim(&tab, Located { node, point: None }, Reach::HOVER).await.is_ok(),
            None => is_group,
        };
        let (first_node, words) = (field.node, tab.words_for(field.node));
        let (older, seen, filter, typed, clicked) = Default::default();
        Self { call, tab, field, first_node, words, is_static, older, seen, filter, typed, clicked }
    }

    pub fn is_gone(&self) -> bool {
        self.tab.obstruction().is_some() || self.tab.world(self.field.node.document).is_err()
    }

    pub fn labels(&self) -> &[String] {
        &self.seen.labels
    }

    pub fn has_roles(&self) -> bool {
        self.seen.has_roles
    }

    /// What was last typed into the list's own field.
    pub fn typed(&self) -> Option<&str> {
        self.typed.as_deref()
    }

    pub async fn look(&self) -> Attempt<()> {
        Ok(self.call.page(Depth::Quick).await.map(drop)?)
    }

    pub fn shown(&self) -> ShownTexts {
        self.tab.read(|tree| ShownTexts::read(tree, self.field.node, &self.seen.nodes))
    }

    async fn is_expanded(&self) -> Attempt<Option<bool>> {
        Ok(self.tab.peek(probe::is_expanded(self.field.node)).await?)
    }

    pub async fn is_open(&self) -> Attempt<bool> {
        let shows_options = || self.tab.read(|tree| self.seen.nodes.iter().any(|it| tree.get(*it).is_some()));
        Ok(self.is_expanded().await?.unwrap_or_else(shows_options))
    }

    fn filters(&self) -> bool {
        self.field.kind == FieldKind::Text && !self.field.readonly
    }

    /// Clicks the box, which opens or shuts the list.
    pub async fn toggle(&self) -> Attempt<()> {
        self.click_node(self.field.node).await
    }

    async fn click_node(&self, node: NodeId) -> Attempt<()> {
        if self.tab.read(|tree| tree.get(node).is_none()) {
            return Err(miss::hidden(&self.tab, &self.words));
        }
        Box::pin(pointer::click_node(self.call, &self.tab, node, &Locator::default())).await
    }

    pub async fn click(&mut self, offer: &Offer) -> Attempt<()> {
        self.filter = None;
        self.click_node(offer.node).await?;
        self.clicked.push(offer.label.clone());
        Ok(())
    }

    pub fn clicked(&self) -> &[String] {
        &self.clicked
    }

    pub async fn open(&mut self, wanted: &str) -> Attempt<()> {
        if self.is_static {
            return Ok(());
        }
        if self.is_expanded().await? == Some(true) {
            // A list that was opened while it was still closing may say that it is open, and show nothing.
            if self.filters() || !self.labelled().is_empty() {
                return Ok(());
            }
            self.close().await?;
        }
        if self.is_expanded().await?.is_none() && self.adopt_open_menu().await? {
            return Ok(());
        }
        self.click_to_open().await?;
        // The click closed a list that does not say when it is open.
        let shrank = self.tab.read(|tree| tree.node_count() < self.older.len());
        if shrank && self.labelled().is_empty() && self.is_expanded().await?.is_none() {
            self.click_to_open().await?;
        }
        if !self.filters() && self.search_box().is_none() {
            // At first it may say only that it is loading.
            self.wait_for(None, |it, offers| {
                (it.has_roles() && !offers.is_empty())
                    || offers.len() > 1
                    || !choices::pick(offers, wanted).is_nothing()
            })
            .await?;
        }
        Ok(())
    }

    /// A list with no roles may be open already, and is then known by the values of its items.
    async fn adopt_open_menu(&mut self) -> Attempt<bool> {
        let texts = self.tab.read(|tree| options::texts_in_box(tree, self.field.node));
        let mut items = options::with_facts(&self.tab, texts).await?;
        items.retain(|it| it.facts.value.is_some());
        if items.len() > 1 {
            self.older = self.tab.read(|tree| {
                let inner = items.iter().filter_map(|it| tree.get(it.node)).flat_map(|it| tree.subtree(it));
                let inner: FxHashSet<NodeId> = inner.map(|it| it.id).collect();
                tree.iter().map(|it| it.id).filter(|id| !inner.contains(id)).collect()
            });
        }
        Ok(items.len() > 1)
    }

    async fn click_to_open(&mut self) -> Attempt<()> {
        self.older = self.tab.read(|tree| tree.iter().map(|it| it.id).collect());
        self.toggle().await
    }

    /// Some lists of several choices close after each.
    pub async fn open_again(&mut self, wanted: &str) -> Attempt<()> {
        let is_shut = !self.seen.nodes.is_empty() && !self.is_open().await?;
        if is_shut { self.open(wanted).await } else { Ok(()) }
    }

    pub async fn close(&self) -> Attempt<()> {
        if self.is_static || self.is_gone() || !self.is_open().await? {
            return Ok(());
        }
        let is_in_dialog = |tree: &Tree| {
            tree.get(self.field.node).is_none_or(|list| tree.ancestors(list).any(|it| it.role.is_dialog()))
        };
        // Escape would close the dialog around a list that only seems to be open.
        if self.is_expanded().await?.is_none() && self.tab.read(|tree| is_in_dialog(tree)) {
            return Ok(());
        }
        // A click on an option may have left the focus nowhere.
        let has_focus = self
            .tab
            .read(|tree| tree.iter().any(|it| it.states.contains(States::FOCUSED) && !field::is_page(it)));
        let list = (!has_focus).then(|| self.tab.locator_of(self.field.node).unwrap_or_default());
        match keyboard::press_key(self.call, "Escape", list.as_ref()).await {
            Err(error) if list.is_some() && !error.is_uncertain() => {
                keyboard::press_key(self.call, "Escape", None).await
            }
            outcome => outcome,
        }
    }

    async fn wait_for(
        &mut self,
        usual_ms: Option<f64>,
        holds: impl Fn(&Self, &[Offer]) -> bool,
    ) -> Attempt<()> {
        let call = self.call;
        let look = async || {
            self.look().await?;
            let offers = self.offers().await?;
            Ok(holds(self, &offers).then_some(()))
        };
        attempt::until(call, usual_ms, look).await.map(drop)
    }

    fn labelled(&self) -> Labelled {
        let older = (!self.is_static).then_some(&self.older);
        self.tab.read(|tree| options::options(tree, self.field.node, older))
    }

    pub async fn offers(&mut self) -> Attempt<Vec<Offer>> {
        let offers = options::with_facts(&self.tab, self.labelled()).await?;
        let has_role = |it: &Offer| self.tab.read(|tree| tree.get(it.node).is_some_and(options::is_option));
        self.seen.has_roles |= offers.first().is_some_and(has_role);
        self.seen.add(&offers);
        Ok(offers)
    }

    async fn offered(&mut self, wanted: &str) -> Attempt<Option<Offer>> {
        let offers = self.offers().await?;
        Ok(choices::choosable(&self.words, &offers, wanted)?.cloned())
    }

    pub async fn find(&mut self, wanted: &str) -> Attempt<Offer> {
        let label = choices::label_in(wanted);
        let mut found = self.offered(wanted).await?;
        let search_box = self.search_box();
        // What is not drawn may hold a twin, or the very label of which this is only a likeness.
        let is_sure = match &found {
            Some(offer) if offer.facts.value.as_deref() == Some(wanted) => true,
            Some(offer) if offer.label == label && search_box.is_none() => true,
            Some(_) => !self.draws_only_part().await?,
            None => false,
        };
        if let Some(search_box) = search_box.filter(|_| !is_sure) {
            self.type_into(search_box, label).await?;
            self.wait_for(Some(SUGGESTIONS_MS), |_, offers| !choices::pick(offers, wanted).is_nothing())
                .await?;
            found = self.offered(wanted).await?;
        } else if let Some(likeness) = found.take_if(|_| !is_sure) {
            found = self.scroll_through(wanted, |it| it.label == label).await?;
            if found.is_none() {
                found = self.scroll_through(&likeness.label, |_| true).await?;
            }
        }
        if found.is_none() {
            found = self.scroll_through(wanted, |_| true).await?;
        }
        found.ok_or_else(|| choices::no_option(&self.words, wanted, self.seen.labels.clone()))
    }

    async fn draws_only_part(&self) -> Attempt<bool> {
        let labelled = self.labelled();
        let Some(((first, _), (last, _))) = labelled.first().zip(labelled.last()) else { return Ok(false) };
        Ok(self.tab.peek(probe::draws_only_part(*first, last.local)).await?)
    }

    /// The field itself, or one that came with its pop-up or took the focus from it.
    fn search_box(&self) -> Option<NodeId> {
        let is_new_field = |it: &&Node| {
            it.states.contains(States::EDITABLE)
                && !it.states.contains(States::READONLY)
                && !self.older.is_empty()
                && !self.older.contains(&it.id)
                && (it.states.contains(States::FOCUSED) || it.role == Role::Searchbox)
        };
        let in_popup = self.tab.read(|tree| tree.iter().find(is_new_field).map(|it| it.id));
        in_popup.or(self.filters().then_some(self.field.node))
    }

    async fn type_into(&mut self, field: NodeId, text: &str) -> Attempt<()> {
        let (call, tab) = (self.call, &self.tab);
        let had_text: bool = tab.probe(probe::enter_filter(field)).await?;
        let events = match one_line(text).as_str() {
            // In an empty field, Backspace would remove the last chip.
            "" if !had_text => return Ok(()),
            "" => Chord::parse("Backspace", tab.is_mac())?.events(),
            // Some lists filter only when a key comes up.
            line => {
                let (start, last) = line.split_at(line.char_indices().next_back().map_or(0, |(at, _)| at));
                let start = if start.is_empty() { Vec::new() } else { keys::pasting(start) };
                start.into_iter().chain(last.chars().flat_map(keys::typing)).collect()
            }
        };
        let mark = settle::mark(call, tab, Some(field.document));
        delivery::deliver(call, tab, field, Gesture::Keys, events).await?;
        settle::settle(call, &mark).await?;
        self.filter = Some(field).filter(|_| !text.is_empty());
        if field == self.field.node && !text.is_empty() {
            self.typed = Some(text.to_owned());
        }
        Ok(())
    }

    /// Takes back what was typed, where no choice has done so.
    pub async fn clear_filter(&mut self) -> Attempt<()> {
        match self.filter.take() {
            Some(field) => self.type_into(field, "").await,
            None => Ok(()),
        }
    }

    /// A long list may draw only the options in view. Its two ends show whether it does.
    async fn scroll_through(
        &mut self,
        wanted: &str,
        suits: impl Fn(&Offer) -> bool,
    ) -> Attempt<Option<Offer>> {
        let (call, tab) = (self.call, self.tab.clone());
        let mut at_first = None;
        for turn in 0..MAX_SCROLLS {
            let (found, labelled) = (self.offered(wanted).await?.filter(&suits), self.labelled());
            let is_unchanged = *at_first.get_or_insert_with(|| labelled.clone()) == labelled;
            let is_whole = turn == 2 && is_unchanged && !self.draws_only_part().await?;
            let middle = labelled.get(labelled.len() / 2).map(|(node, _)| *node);
            let Some(option) = middle.filter(|_| found.is_none() && !is_whole && call.time_left() > 1000.0)
            else {
                return Ok(found);
            };
            let pages = [-FAR, FAR, -FAR].get(turn).copied().unwrap_or(0.95);
            let mark = settle::mark(call, &tab, Some(option.document));
            let moved: bool = tab.probe(probe::scroll_list(option, pages)).await?;
            self.look().await?;
            // At its end, a list may fetch more.
            if turn == 1 || (turn > 2 && !moved) {
                let count = self.seen.labels.len();
                settle::settle(call, &mark).await?;
                self.offers().await?;
                if turn > 2 && self.seen.labels.len() == count {
                    break;
                }
            }
        }
        Ok(self.offered(wanted).await?.filter(&suits))
    }
}

impl Seen {
    fn add(&mut self, offers: &[Offer]) {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for offer in offers {
            self.nodes.insert(offer.node);
            let now = counts.entry(&offer.label).or_default();
            *now += 1;
            let most = self.counts.entry(offer.label.clone()).or_default();
            if *now > *most {
                *most = *now;
                self.labels.push(offer.label.clone());
            }
        }
    }
}
