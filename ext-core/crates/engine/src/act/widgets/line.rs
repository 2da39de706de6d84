//! A field of one line, with or without a mask.

use chrome::probe::{self, Field, FieldKind};
use page::notation::{Meaning, Misfit, Notation, Wanted};
use wire::text::quote;
use wire::{Code, Result};

use crate::act::editing::edit::{Edit, Outcome};
use crate::act::editing::entering::{self, Keying, MAX_KEYS};
use crate::act::editing::lesson;
use crate::act::editing::wish::{Filled, Rest, Widget, Wish};
use crate::act::lists::choosing;
use crate::miss::Attempt;

const MAX_ATTEMPTS: usize = 8;

pub(crate) const WIDGET: Widget =
    Widget { suits: |wish| wish.field.kind == FieldKind::Text, begin: |wish| Box::pin(begin(wish)) };

async fn begin(wish: Wish<'_>) -> Attempt<Rest<'_>> {
    let text = single_line(&wish.tab.words_for(wish.field.node), wish.value)?;
    let mut edit = wish.edit().await?;
    Ok(Box::pin(async move {
        let refusal = match fill(&mut edit, text).await {
            Err(error)
                if error.code == Code::ValueMismatch
                    && !error.uncertain
                    && choosing::is_filter(&edit.tab, edit.node) =>
            {
                error
            }
            outcome => return Ok(outcome.map(|()| Filled::Done)?),
        };
        // A list's filter loses its text when it is left.
        match choosing::choose(wish.call, wish.target, wish.value).await {
            Ok(Filled::Done) => Ok(Filled::Done),
            Err(miss) if miss.is_uncertain() => Err(miss),
            _ => Err(refusal.into()),
        }
    }))
}

struct Line<'e, 'c> {
    edit: &'e mut Edit<'c>,
    wanted: Wanted,
    notation: Notation,
    /// It changes text as that is entered.
    is_masked: bool,
    has_learnt: bool,
    tried: Vec<(String, Keying)>,
}

/// A line break inserted in a one-line field can send its form.
pub fn single_line<'v>(words: &str, value: &'v str) -> Result<&'v str> {
    Some(value.trim_matches('\n')).filter(|it| !it.contains('\n')).ok_or_else(|| {
        Code::ValueMismatch
            .error(format!("{words} holds one line, and the value has several. Nothing was entered."))
    })
}

pub async fn notation_of(edit: &Edit<'_>, wanted: &Wanted) -> Result<Notation> {
    let hints = match wanted.has_notation() {
        true => edit.ask(probe::hints_of(edit.node)).await?,
        false => Default::default(),
    };
    Ok(match edit.before.input_type.as_str() {
        "number" => Notation { is_numeric: true, decimal: Some('.'), ..Notation::default() },
        _ => Notation::new(&hints, &edit.before.value),
    })
}

pub async fn fill(edit: &mut Edit<'_>, value: &str) -> Result<()> {
    let mut wanted = Wanted::new(value);
    if edit.before.input_type == "password" {
        wanted.meaning = Meaning::Exact;
    }
    let notation = notation_of(edit, &wanted).await?;
    edit.has_picker = matches!(wanted.meaning, Meaning::Moment(_));
    let mut line = Line { edit, wanted, notation, is_masked: false, has_learnt: false, tried: Vec::new() };
    let entered = line.enter().await?;
    let notation = line.notation;
    let cause = match entered {
        Ok(Outcome::Held) => {
            tell_of_formatting(edit, value);
            return Ok(());
        }
        Ok(Outcome::Lost) => return Err(edit.lost()),
        Ok(outcome) => edit.cause(outcome),
        Err(_) if edit.before.secret => "cannot hold that value".to_owned(),
        Err(misfit) => format!("cannot hold {}: {misfit}", quote(value, 40)),
    };
    let restoring = entering::restore(edit, &notation).await;
    Err(edit.failure(&cause, restoring))
}

/// A phone field may keep the country's code beside it.
pub fn holds(field: &Field, wanted: &Wanted, notation: &Notation) -> bool {
    let with_code =
        field.dial_code.iter().map(|code| format!("{code} {}", field.value.trim_start_matches('0')));
    // Chromium gives the domain of an address in Punycode.
    let address =
        wanted.text.rsplit_once('@').filter(|(_, domain)| field.input_type == "email" && !domain.is_ascii());
    let address =
        address.and_then(|(name, domain)| Some(format!("{name}@{}", url::Host::parse(domain).ok()?)));
    wanted.is_held(&field.value, notation)
        || address.as_ref() == Some(&field.value)
        || with_code.into_iter().any(|it| wanted.is_held(&it, notation))
}

fn tell_of_formatting(edit: &Edit<'_>, value: &str) {
    if edit.now.value != value && !value.is_empty() {
        let shown = if edit.now.secret { String::new() } else { format!(" as {}", edit.now.quoted()) };
        edit.call.note(format!("The value of {} was formatted{shown}.", edit.words));
    }
}

impl Line<'_, '_> {
    async fn enter(&mut self) -> Result<std::result::Result<Outcome, Misfit>> {
        if self.wanted.is_ambiguous_number() && self.notation.decimal.is_none() {
            self.learn_from_keys().await?;
        }
        let mut outcome = Outcome::Refused;
        for _ in 0..MAX_ATTEMPTS {
            let (text, way) = match self.next_attempt() {
                Ok(Some(attempt)) => attempt,
                Ok(None) => break,
                Err(misfit) => return Ok(Err(misfit)),
            };
            outcome = self.attempt(&text, way).await?;
            self.tried.push((text, way));
            match outcome {
                Outcome::Held | Outcome::Lost => break,
                _ if self.edit.stray_tag.is_some() => break,
                // On a busy machine, the focus's timer resets the field before it is first read.
                Outcome::Refused if !self.edit.before.is_calm && self.repeats_after_reset() => {}
                Outcome::Refused if self.has_learnt => self.is_masked = true,
                Outcome::Refused => {
                    self.is_masked = true;
                    if let Err(misfit) = self.learn_from_refusal().await? {
                        return Ok(Err(misfit));
                    }
                }
                Outcome::Undone if self.learn_from_undoing().await? => {}
                Outcome::Undone => break,
            }
        }
        Ok(Ok(outcome))
    }

    fn next_attempt(&self) -> std::result::Result<Option<(String, Keying)>, Misfit> {
        let spellings = self.wanted.spellings(&self.notation)?;
        let can_type =
            |text: &str| self.is_masked && text.chars().count() <= MAX_KEYS && !text.contains('\t');
        let ways = |text: String| {
            let typed = can_type(&text).then(|| (text.clone(), Keying::Typed));
            typed.into_iter().chain([(text, Keying::Inserted)])
        };
        Ok(spellings.into_iter().flat_map(ways).find(|attempt| !self.tried.contains(attempt)))
    }

    async fn attempt(&mut self, text: &str, way: Keying) -> Result<Outcome> {
        entering::put(self.edit, text, way).await?;
        let (wanted, notation, has_learnt) = (&self.wanted, &self.notation, self.has_learnt);
        // What a field writes once it is left has no digits moving in from the right.
        let is_sure =
            |field: &Field| has_learnt || !field.has_focus || !wanted.is_in_doubt(&field.value, notation);
        // A clock that waits for Enter says at once whether it has understood, and another notation may do.
        let minds_invalid = wanted.is_time_of_day() && !self.edit.before.is_invalid;
        let is_understood = |field: &Field| !(minds_invalid && field.is_invalid && field.has_focus);
        let fits = |field: &Field| holds(field, wanted, notation) && is_sure(field) && is_understood(field);
        self.edit.conclude(&wanted.text, fits).await
    }

    async fn learn_from_keys(&mut self) -> Result<()> {
        self.has_learnt = true;
        match self.wanted.number() {
            Some(number) if !self.notation.is_numeric => {
                lesson::numbers(self.edit, number, &mut self.notation).await
            }
            _ => Ok(()),
        }
    }

    async fn learn_from_refusal(&mut self) -> Result<std::result::Result<(), Misfit>> {
        let was_in_doubt = self.wanted.is_in_doubt(&self.edit.now.value, &self.notation);
        self.learn_from_keys().await?;
        if was_in_doubt {
            self.tried.clear();
        }
        match self.wanted.date() {
            Some(date) if self.notation.pattern.is_none() => {
                lesson::date_mask(self.edit, date, &mut self.notation).await
            }
            _ => Ok(Ok(())),
        }
    }

    /// A timer that the focus started may have reset the field, and does not run twice. So the first attempt is made again.
    fn repeats_after_reset(&mut self) -> bool {
        let edit = &*self.edit;
        let was_reset = self.tried.len() == 1
            && edit.now.has_focus
            && (edit.now.value.is_empty() || edit.has_old_value());
        if was_reset {
            self.tried = vec![(String::new(), Keying::Typed)];
        }
        was_reset
    }

    /// Says whether another attempt may fare better.
    async fn learn_from_undoing(&mut self) -> Result<bool> {
        // The server has refused it, and would only be asked again.
        if self.edit.mark.caused_requests() && self.edit.has_old_value() {
            return Ok(false);
        }
        if self.repeats_after_reset() {
            return Ok(true);
        }
        let edit = &mut *self.edit;
        // It may heed only keys.
        let was_ignored = edit.has_old_value() && !self.is_masked;
        self.is_masked |= was_ignored;
        if let Some((entered, _)) =
            self.tried.last().filter(|_| self.wanted.number().is_some() && !edit.has_old_value())
        {
            self.notation.learn_from(entered, &edit.now.value);
        }
        if self.wanted.date().is_some() && self.notation.pattern.is_none() && !edit.mark.caused_requests() {
            lesson::date_picker(edit, &mut self.notation).await?;
        }
        Ok(self.wanted.has_notation() || was_ignored)
    }
}
