//! select in a list that the page draws itself, as a person would: open it, find the option, click it.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde_json::json;

use super::field::{Field, Kind};
use super::fill::fill;
use super::keyboard::press_key;
use super::options::{Choice, has_words, is_option, matching, options};
use super::pointer::click_on;
use super::select::no_option;
use crate::engine::attempt::Reach;
use crate::engine::tab::Look;
use crate::engine::target::Located;
use crate::engine::{Cx, Tab};
use crate::page::{Node, NodeId, Role, States, Tree};
use crate::protocol::step::{Step, Target};
use crate::protocol::{Code, Error, Result};
use crate::view::text::quote;

const MAX_SCROLLS: usize = 500;
/// Suggestions come after a debounce and a request.
const SUGGESTIONS_MS: u32 = 2500;
const MAX_NODES_AROUND: usize = 80;
const FAR: f64 = 1e6;

pub struct DrawnList<'c> {
    cx: &'c Cx,
    step: &'c Step,
    tab: Rc<Tab>,
    field: Field,
    target: Target,
    /// Its options are always there, as those of a radio group are.
    is_static: bool,
    /// What was on the page before the list opened.
    older: FxHashSet<NodeId>,
    /// What it showed then.
    shown_before: String,
}

pub async fn choose(
    cx: &Cx,
    step: &Step,
    tab: Rc<Tab>,
    field: Field,
    given: &Target,
    wanted: &str,
) -> Result<()> {
    let (is_group, first) = tab.read(|tree, _| {
        let list = tree.get(field.node).filter(|it| it.role != Role::Combobox);
        let first = list.and_then(|list| tree.subtree(list).skip(1).find(|it| is_option(it)));
        (list.is_some_and(|it| it.role == Role::RadioGroup || it.tag == "fieldset"), first.map(|it| it.id))
    });
    // A closed list may only be squeezed flat, with its options still in the page.
    let is_static = match first.filter(|_| !is_group) {
        Some(node) => tab.aim(Located { node, point: None }, Reach::HOVER).await.is_ok(),
        None => is_group,
    };
    let target = tab.target_for(field.node, given);
    let (older, shown_before) = Default::default();
    let mut list = DrawnList { cx, step, tab, field, target, is_static, older, shown_before };
    list.shown_before = list.shown(None);
    let outcome = list.choose_all(wanted).await;
    if outcome.as_ref().is_err_and(|error| error.code == Code::OptionNotFound) {
        list.close().await?;
    }
    outcome
}

impl DrawnList<'_> {
    async fn choose_all(&mut self, wanted: &str) -> Result<()> {
        self.open(wanted).await?;
        // A list that was opened while it was still closing may say that it is open, and show nothing.
        if !self.filters() && self.options().is_empty() && self.is_expanded().await? == Some(true) {
            self.close().await?;
            self.open(wanted).await?;
        }
        let options = self.options();
        let is_several = options.iter().any(|it| it.is_one_of_many) && matching(&options, wanted).is_none();
        let labels = wanted.split(|it| is_several && ",;\n".contains(it));
        let mut chosen = Vec::new();
        for label in labels.filter(|label| !is_several || !label.trim().is_empty()) {
            if !chosen.is_empty() && self.options().is_empty() {
                self.open(wanted).await?;
            }
            let (choice, was_typed) = self.find(label).await?;
            if !self.is_marked(&choice) {
                click_on(self.cx, self.step, &self.tab.target_for(choice.node, &self.target), 1).await?;
            }
            if self.is_gone() {
                return Ok(());
            }
            // What was typed to filter the list proves nothing while the list stays open.
            let only_echoes = was_typed && !choice.is_one_of_many && !self.is_marked(&choice);
            if only_echoes && self.is_expanded().await? == Some(true) && self.is_offered(&choice) {
                return Err(self.not_taken(&choice));
            }
            chosen.push((self.is_marked(&choice), choice));
        }
        self.close().await?;
        for (_, choice) in chosen.iter().filter(|(is_marked, _)| !is_marked) {
            self.confirm(choice).await?;
        }
        Ok(())
    }

    fn is_gone(&self) -> bool {
        self.tab.obstruction().is_some() || self.tab.world(self.field.node.document).is_err()
    }

    async fn is_expanded(&self) -> Result<Option<bool>> {
        self.tab.probe(self.field.node.document, "isExpanded", json!([self.field.node.local])).await
    }

    fn filters(&self) -> bool {
        self.field.kind == Kind::Text && !self.field.readonly
    }

    async fn open(&mut self, wanted: &str) -> Result<()> {
        if self.is_static || self.is_expanded().await? == Some(true) {
            return Ok(());
        }
        self.older = self.tab.read(|tree, _| tree.iter().map(|it| it.id).collect());
        click_on(self.cx, self.step, &self.target, 1).await?;
        // The click closed a list that does not say when it is open.
        let shrank = self.tab.read(|tree, _| tree.node_count() < self.older.len());
        if shrank && self.options().is_empty() && self.is_expanded().await?.is_none() {
            self.older = self.tab.read(|tree, _| tree.iter().map(|it| it.id).collect());
            click_on(self.cx, self.step, &self.target, 1).await?;
        }
        if !self.filters() {
            // At first it may say only that it is loading.
            let has_options = || {
                self.options()
                    .iter()
                    .any(|it| it.role != Role::Text || matching(std::slice::from_ref(it), wanted).is_some())
            };
            self.wait_for(self.step, has_options).await?;
        }
        Ok(())
    }

    /// Escape would close the dialog around a list that is already shut.
    async fn close(&self) -> Result<()> {
        if self.is_static || self.is_gone() {
            return Ok(());
        }
        let is_in_dialog = |tree: &Tree| {
            tree.get(self.field.node).is_none_or(|list| tree.ancestors(list).any(|it| it.role.is_dialog()))
        };
        let seems_open = || {
            self.options().iter().any(|it| it.role != Role::Text)
                && !self.tab.read(|tree, _| is_in_dialog(tree))
        };
        match self.is_expanded().await?.unwrap_or_else(seems_open) {
            true => press_key(self.cx, self.step, "Escape", None).await,
            false => Ok(()),
        }
    }

    async fn wait_for(&self, patience: &Step, holds: impl Fn() -> bool) -> Result<bool> {
        let attempt = async || {
            self.cx.page(Look::Quick).await?;
            holds().then_some(()).ok_or_else(|| Code::AssertionFailed.error(""))
        };
        match self.cx.patiently(patience, attempt).await {
            Err(error) if error.code == Code::AssertionFailed => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    fn options(&self) -> Vec<Choice> {
        let older = (!self.is_static).then_some(&self.older);
        self.tab.read(|tree, _| options(tree, self.field.node, older))
    }

    async fn offered(&self, wanted: &str) -> Result<Option<Choice>> {
        let options = self.options();
        let Some(first) = options.first() else { return Ok(None) };
        if let Some(found) = matching(&options, wanted) {
            return Ok(Some(found));
        }
        let locals: Vec<u32> = options.iter().map(|it| it.node.local).collect();
        let values: Vec<Option<String>> =
            self.tab.probe(first.node.document, "optionValues", json!([locals])).await?;
        Ok(options.into_iter().zip(values).find(|(_, value)| value.as_deref() == Some(wanted)).map(|it| it.0))
    }

    /// Also says whether the label was typed to find it.
    async fn find(&self, wanted: &str) -> Result<(Choice, bool)> {
        let mut seen = Seen::default();
        seen.add(self.options());
        if let Some(found) = self.offered(wanted).await? {
            return Ok((found, false));
        }
        let search_box = self.search_box();
        if let Some(search_box) = search_box {
            Box::pin(fill(self.cx, self.step, &self.tab.target_for(search_box, &self.target), wanted))
                .await?;
            let patience = Step { timeout_ms: Some(SUGGESTIONS_MS), ..Step::default() };
            let patience = if self.step.timeout_ms.is_some() { self.step } else { &patience };
            self.wait_for(patience, || matching(&self.options(), wanted).is_some()).await?;
        }
        let found = self.scroll_through(wanted, &mut seen).await?;
        let found = found.ok_or_else(|| no_option(&self.tab, self.field.node, wanted, seen.labels))?;
        Ok((found, search_box == Some(self.field.node)))
    }

    /// The field itself, or one that came with its pop-up and took the focus.
    fn search_box(&self) -> Option<NodeId> {
        let is_new_field = |it: &&Node| {
            it.states.contains(States::EDITABLE | States::FOCUSED)
                && !self.older.is_empty()
                && !self.older.contains(&it.id)
        };
        let in_popup = self.tab.read(|tree, _| tree.iter().find(is_new_field).map(|it| it.id));
        in_popup.or(self.filters().then_some(self.field.node))
    }

    /// A long list may draw only the options in view. Its two ends show whether it does.
    async fn scroll_through(&self, wanted: &str, seen: &mut Seen) -> Result<Option<Choice>> {
        let Self { cx, tab, .. } = self;
        seen.add(self.options());
        let at_first = seen.labels.len();
        for turn in 0..MAX_SCROLLS {
            let (found, options) = (self.offered(wanted).await?, self.options());
            let middle = options.get(options.len() / 2).map(|it| it.node);
            seen.add(options);
            let is_whole = turn == 2 && seen.labels.len() == at_first;
            let Some(option) = middle.filter(|_| found.is_none() && !is_whole && cx.time_left() > 1000.0)
            else {
                return Ok(found);
            };
            let pages = [-FAR, FAR, -FAR].get(turn).copied().unwrap_or(0.95);
            let mark = cx.mark(tab, Some(option.document));
            let moved: bool = tab.probe(option.document, "scrollList", json!([option.local, pages])).await?;
            cx.page(Look::Quick).await?;
            // At its end, a list may fetch more.
            if turn == 1 || (turn > 2 && !moved) {
                let count = seen.labels.len();
                cx.settle(&mark).await?;
                seen.add(self.options());
                if turn > 2 && seen.labels.len() == count {
                    break;
                }
            }
        }
        self.offered(wanted).await
    }

    fn is_offered(&self, choice: &Choice) -> bool {
        matching(&self.options(), &choice.label).is_some()
    }

    /// In a pop-up of single choice, `aria-selected` often marks only the highlight.
    fn is_marked(&self, choice: &Choice) -> bool {
        let selected =
            if self.is_static || choice.is_one_of_many { States::SELECTED } else { States::empty() };
        let options = self.options();
        let mut same = options.iter().filter(|it| it.label == choice.label);
        same.any(|it| self.tab.has_state(it.node, selected | States::CHECKED))
    }

    /// The list's value, and the text just around it but for options.
    fn shown(&self, clicked: Option<NodeId>) -> String {
        self.tab.read(|tree, _| {
            let Some(list) = tree.get(self.field.node) else { return String::new() };
            let is_small = |outer: &&Node| {
                let is_other_list = |it: &Node| it.id != list.id && it.role == Role::Combobox;
                tree.subtree(outer).nth(MAX_NODES_AROUND).is_none() && !tree.subtree(outer).any(is_other_list)
            };
            let around =
                std::iter::once(list).chain(tree.ancestors(list).take(3)).take_while(is_small).last();
            let texts = around.into_iter().flat_map(|outer| tree.subtree(outer)).filter(|it| {
                it.role == Role::Text
                    && !tree
                        .ancestors(it)
                        .take(6)
                        .any(|up| is_option(up) || (Some(up.id) == clicked && !self.is_static))
            });
            let pieces: Vec<&str> =
                list.value.as_deref().into_iter().chain(texts.map(|it| it.name.trim())).collect();
            pieces.join("\n")
        })
    }

    async fn confirm(&self, choice: &Choice) -> Result<()> {
        let is_abridged =
            |piece: &str| has_words(&choice.label, piece) && !has_words(&self.shown_before, piece);
        let shows = || {
            let shown = self.shown(Some(choice.node));
            self.is_marked(choice) || has_words(&shown, &choice.label) || shown.lines().any(is_abridged)
        };
        let is_there = self.tab.read(|tree, _| tree.get(self.field.node).is_some());
        let can_show = is_there && !matches!(choice.role, Role::MenuItem | Role::MenuItemRadio);
        if self.is_gone() || shows() || (can_show && self.wait_for(self.step, shows).await?) {
            return Ok(());
        }
        if can_show {
            return Err(self.not_taken(choice));
        }
        self.cx.note(format!("{} was clicked. No list shows it as chosen.", quote(&choice.label, 80)));
        Ok(())
    }

    fn not_taken(&self, choice: &Choice) -> Error {
        let (label, words) = (quote(&choice.label, 80), self.tab.words_for(self.field.node));
        Code::ValueMismatch
            .error(format!("{label} was clicked, but {words} does not show it as chosen. Look at the page."))
            .uncertain()
    }
}

#[derive(Default)]
struct Seen {
    labels: Vec<String>,
    known: FxHashSet<String>,
}

impl Seen {
    fn add(&mut self, options: Vec<Choice>) {
        self.labels.extend(options.into_iter().map(|it| it.label).filter(|it| self.known.insert(it.clone())));
    }
}
