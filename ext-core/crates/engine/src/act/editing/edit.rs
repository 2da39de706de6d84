//! One edit of a field: its input, and the looks that tell what the page made of it.

use std::cell::Cell;
use std::rc::Rc;

use chrome::input::Input;
use chrome::input::keys::{self, Chord};
use chrome::probe::{self, Caret, Field, FieldKind, Function, Gesture, Reach, Span};
use page::notation::Wanted;
use serde::de::DeserializeOwned;
use tab::{Tab, parking};
use wire::text::quote;
use wire::{Code, Error, NodeId, Result};

use crate::act::editing::{field, focus};
use crate::act::settle::{self, Mark};
use crate::act::{aim, delivery, vetting};
use crate::call::gate::Call;
use crate::call::memory::Pending;
use crate::call::spec::Sequel;
use crate::locate::element::Located;
use crate::locate::judging::Act;
use crate::miss::Attempt;

pub struct Edit<'c> {
    pub call: &'c Call,
    pub tab: Rc<Tab>,
    /// As it was once it had the focus.
    pub before: Field,
    /// As it was last seen.
    pub now: Field,
    /// The probe follows the field from this element, however often it is rendered again.
    pub node: NodeId,
    pub mark: Mark,
    /// From before the edit, as the field may leave the page.
    pub words: String,
    pub sequel: Sequel,
    /// What pops up is a calendar or a clock, and the text counts only once the field is left.
    pub has_picker: bool,
    /// A tag that the page made of only a part of the text.
    pub stray_tag: Option<String>,
    /// As it was when the page began to leave, as some do at the last character.
    at_parting: Rc<Cell<Option<Field>>>,
}

/// What came of some input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Held,
    /// The field never had the value.
    Refused,
    /// It had the value, and lost it.
    Undone,
    /// The field cannot be read any more.
    Lost,
}

#[derive(PartialEq)]
enum Seen {
    Field,
    Gone,
    /// The document has gone, or a dialog blocks it.
    Superseded,
}

impl<'c> Edit<'c> {
    /// Gives the field the focus. `text` is what will be entered.
    pub async fn begin(
        call: &'c Call,
        tab: &Rc<Tab>,
        located: Located,
        field: &Field,
        text: &str,
        sequel: Sequel,
    ) -> Attempt<Self> {
        let node = field.node;
        if field.secret {
            field::remember_secret(call, text);
            aim::aim(tab, located, Reach::TYPE).await?;
        }
        vetting::vet(call, tab, node, Act::Typing).await?;
        let mark = settle::mark(call, tab, Some(node.document));
        // Sign-in forms keep a field read-only until it has the focus, to fend off autofill.
        let focused = focus::give_focus(call, tab, located, field, Caret::Kept).await?;
        field::refuse_if_readonly(tab, &focused)?;
        let edit = Self::in_focused(call, mark, node, focused, sequel);
        edit.watch_for_parting();
        Ok(edit)
    }

    pub fn watch_for_parting(&self) {
        let (tab, node, seen) = (self.tab.clone(), self.node, self.at_parting.clone());
        self.call
            .browser()
            .spawn(async move { seen.set(field::at_parting(&tab, node).await.unwrap_or_default()) });
    }

    pub fn in_focused(call: &'c Call, mark: Mark, node: NodeId, field: Field, sequel: Sequel) -> Self {
        let tab = mark.tab.clone();
        Self {
            call,
            words: tab.words_for(node),
            tab,
            before: field.clone(),
            now: field,
            node,
            mark,
            sequel,
            has_picker: false,
            stray_tag: None,
            at_parting: Rc::default(),
        }
    }

    pub async fn ask<T: DeserializeOwned + 'static>(&self, function: Function<T>) -> Result<T> {
        self.tab.unless_navigating(self.tab.probe(function)).await
    }

    /// For a function of the probe that edits the field. A dialog or another page may come of that.
    pub async fn edit_by<T: DeserializeOwned + 'static>(&self, function: Function<T>) -> Result<Option<T>> {
        self.tab.obstruction().map_or(Ok(()), Err)?;
        self.call.will_write();

        focus::note_input(self.call, &self.tab, &self.now);
        match self.ask(function).await {
            Err(_) if self.mark.is_superseded() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub async fn send(&self, events: Vec<Input>) -> Result<()> {
        focus::note_input(self.call, &self.tab, &self.now);
        Ok(delivery::deliver(self.call, &self.tab, self.now.node, Gesture::Keys, events).await.map(drop)?)
    }

    pub async fn press(&self, key: &str) -> Result<()> {
        self.send(Chord::parse(key, self.tab.is_mac())?.events()).await
    }

    /// One at a time, as a mask moves its caret between two keys.
    pub async fn type_keys(&mut self, text: &str) -> Result<()> {
        for letter in text.chars() {
            self.send(keys::typing(letter)).await?;
            self.rest().await?;
        }
        Ok(())
    }

    /// Lets the field's own short timers run, and comes back to it.
    pub async fn rest(&mut self) -> Result<()> {
        self.ask(probe::after_key(self.node.document)).await?;
        self.look().await?;
        self.refocus().await
    }

    pub async fn refocus(&mut self) -> Result<()> {
        if !self.now.has_focus {
            self.now = focus::focus(self.call, &self.tab, self.node, Caret::Kept, false).await?;
            // A timer that the focus starts may reset the field, and would take the first key with it.
            if !self.now.is_calm {
                self.ask(probe::after_key(self.node.document)).await?;
                self.now = field::read(&self.tab, self.node).await?.ok_or_else(|| self.lost())?;
            }
        }
        Ok(())
    }

    /// All of it, with no `span`.
    pub async fn select(&self, span: Option<Span>) -> Result<()> {
        self.ask(probe::select_span(self.node, span)).await
    }

    /// Whether the field is left at the end, by what comes next.
    pub fn leaves(&self) -> bool {
        match self.sequel {
            Sequel::Keys => false,
            Sequel::Pointer => !self.now.is_editor() || self.now.is_text_area(),
            Sequel::Field | Sequel::Other => true,
        }
    }

    /// Says whether the field could be read.
    pub async fn look(&mut self) -> Result<bool> {
        Ok(self.see().await? == Seen::Field)
    }

    fn see_parting(&mut self) -> Seen {
        if let Some(field) = self.at_parting.take() {
            self.now = field;
        }
        Seen::Superseded
    }

    async fn see(&mut self) -> Result<Seen> {
        if self.mark.is_superseded() {
            return Ok(self.see_parting());
        }
        let read = match self.tab.unless_navigating(field::read(&self.tab, self.node)).await {
            Err(_) if self.mark.is_superseded() => return Ok(self.see_parting()),
            read => read?,
        };
        let Some(mut field) = read else { return Ok(Seen::Gone) };
        if field.kind == FieldKind::Drawn
            && self.now.kind == FieldKind::Drawn
            && self.before.selection.is_some()
        {
            field.value = self.copy_all(&field).await?.unwrap_or(field.value);
        }
        self.now = field;
        Ok(Seen::Field)
    }

    /// Reads the whole text of an editor that draws only part of it, now and at each later look.
    pub async fn read_by_copying(&mut self) -> Result<()> {
        self.before.selection = Some((0, 0));
        self.look().await?;
        self.before.value = self.now.value.clone();
        Ok(())
    }

    async fn copy_all(&self, field: &Field) -> Result<Option<String>> {
        if !field.has_focus {
            // It is judged by the last copy, while it draws nothing that the copy lacks.
            let is_window = field.value.lines().all(|line| self.now.value.contains(line.trim()));
            return Ok(Some(self.now.value.clone()).filter(|_| is_window && !field.value.trim().is_empty()));
        }
        self.press("Mod+A").await?;
        let copied: Option<String> = self.ask(probe::read_selection(self.node)).await?;
        self.press("ArrowRight").await?;
        Ok(copied)
    }

    /// Waits for the page's answer to the input, leaves the field if it has the value, and judges it again.
    /// `text` is the value, in case the page shows it beside the field instead.
    pub async fn conclude(&mut self, text: &str, fits: impl Fn(&Field) -> bool) -> Result<Outcome> {
        let mut seen = self.see().await?;
        let mut had_it = seen == Seen::Field && fits(&self.now);
        let leaves = self.leaves();
        let mut is_settled = !(had_it && leaves && self.now.is_calm && !self.mark.caused_requests());
        if is_settled {
            seen = self.settle().await?;
            had_it |= seen == Seen::Field && fits(&self.now);
        }
        if leaves && seen == Seen::Field && fits(&self.now) {
            match !self.now.awaits_end && parking::leave(&self.tab, self.node, self.has_picker).await? {
                true => is_settled = false,
                false => self.note_pending(text),
            }
        }
        if !is_settled {
            seen = self.settle().await?;
        }
        if seen == Seen::Field && !matches!(self.sequel, Sequel::Field | Sequel::Keys) {
            seen = self.await_reactions().await?;
        }
        Ok(match seen {
            Seen::Superseded if fits(&self.now) => Outcome::Held,
            Seen::Superseded => Outcome::Lost,
            Seen::Field if fits(&self.now) => Outcome::Held,
            _ if self.is_shown_beside(text, seen == Seen::Gone).await? => Outcome::Held,
            Seen::Gone => Outcome::Lost,
            Seen::Field if had_it => Outcome::Undone,
            Seen::Field => Outcome::Refused,
        })
    }

    /// A check that the page has put off may still take the value away.
    async fn await_reactions(&mut self) -> Result<Seen> {
        if self.now.reacts_in_ms <= 0.0 {
            return Ok(Seen::Field);
        }
        self.call.browser().sleep(self.now.reacts_in_ms.min(self.call.time_left() / 2.0)).await;
        self.settle().await
    }

    fn note_pending(&self, text: &str) {
        if self.now.has_focus
            && self.now.kind == FieldKind::Text
            && !self.now.is_text_area()
            && !self.now.secret
        {
            let (node, words, shown) = (self.node, self.words.clone(), self.now.value.clone());
            self.call.memory.borrow_mut().pending =
                Some(Pending { node, words, text: text.to_owned(), shown });
        }
    }

    pub async fn settle_and_look(&mut self) -> Result<bool> {
        Ok(self.settle().await? == Seen::Field)
    }

    async fn settle(&mut self) -> Result<Seen> {
        settle::settle(self.call, &self.mark).await?;
        self.see().await
    }

    /// A tag field empties itself into tags, and a field for editing in place turns back into text.
    async fn is_shown_beside(&mut self, text: &str, is_gone: bool) -> Result<bool> {
        let rest = if is_gone { "" } else { self.now.value.trim() };
        let Some(taken) = text.trim_end().strip_suffix(rest).filter(|it| !it.trim().is_empty()) else {
            return Ok(false);
        };
        let gained: Vec<String> = self.ask(probe::texts_gained(self.node)).await?;
        let is_akin = |it: &&String| it.len() > 1 && taken.to_lowercase().contains(&it.to_lowercase());
        self.stray_tag = gained.iter().find(is_akin).filter(|_| !self.before.secret).cloned();
        let shows = |piece: &str| gained.iter().any(|it| Wanted::new(piece).is_held(it, &Default::default()));
        let is_shown = [&[][..], &[',', ';', '\n'], &[',', ';', '\n', ' ']].into_iter().any(|separators| {
            let mut pieces = taken.split(separators).map(str::trim).filter(|it| !it.is_empty()).peekable();
            pieces.peek().is_some() && pieces.all(shows)
        });
        if is_shown && !self.before.secret {
            let place = if is_gone { "in place of" } else { "as a tag of" };
            self.call.note(format!("The page shows {} {place} {}.", quote(taken.trim(), 80), self.words));
            // There is no other value to tell of.
            self.now.value = text.to_owned();
        }
        Ok(is_shown)
    }

    /// After the old value was entered again: has the page take it, and says whether it did.
    pub async fn is_restored(&mut self) -> Result<bool> {
        self.settle().await?;
        if parking::leave(&self.tab, self.node, true).await? {
            self.settle().await?;
        }
        self.await_reactions().await?;
        Ok(self.has_old_value())
    }

    pub fn has_old_value(&self) -> bool {
        let is_empty = |field: &Field| Wanted::new("").is_held(&field.value, &Default::default());
        let has_text =
            self.now.has_text(&self.before.value) || (is_empty(&self.now) && is_empty(&self.before));
        has_text && self.now.dial_code == self.before.dial_code
    }

    pub fn lost(&self) -> Error {
        field::unread(&self.words)
    }

    /// `cause` goes on from the field's name. `restoring` says whether the old value is back.
    pub fn failure(&self, cause: &str, restoring: Result<bool>) -> Error {
        let error = |end: &str| Code::ValueMismatch.error(format!("{} {cause}. {end}.", self.words));
        match restoring {
            _ if self.stray_tag.is_some() => {
                let tag = quote(self.stray_tag.as_deref().unwrap_or_default(), 60);
                error(&format!("The page now shows {tag} beside it")).uncertain()
            }
            Ok(true) => error("It has its old value"),
            Ok(false) if self.now.secret => error("Its old value could not be put back").uncertain(),
            Ok(false) => {
                error(&format!("Its old value could not be put back, and it holds {}", self.now.quoted()))
                    .uncertain()
            }
            Err(_) => error("Putting its old value back failed, so look at it").uncertain(),
        }
    }

    /// What became of the input, for `failure`.
    pub fn cause(&self, outcome: Outcome) -> String {
        match outcome {
            Outcome::Undone
                if self.now.value.is_empty() && !self.now.has_focus && !self.mark.caused_requests() =>
            {
                "was emptied once it was left. If it takes its value on Enter, make that press the next step"
                    .to_owned()
            }
            Outcome::Undone => {
                format!("took the value, and then the page changed it to {}", self.now.quoted())
            }
            _ => format!("held {} instead: the page refused or changed what was entered", self.now.quoted()),
        }
    }
}
