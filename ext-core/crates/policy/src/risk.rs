//! Which actions need approval, judged by the element that they reach.

use page::Role;
use page::words::controls::{
    DISMISSING, DISMISSING_UNSPACED, DRASTIC, DRASTIC_UNSPACED, SEARCH, SENDING, SENDING_UNSPACED,
};
use serde::{Deserialize, Serialize};

/// What a grant covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    ConsequentialControl,
    FormSubmission,
    SecretField,
    Upload,
    Clipboard,
    AcceptDialog,
    ClosePersonsTab,
    DiscardPersonsText,
    NetworkBodies,
    Script,
}

/// What is known of the control that an action reaches.
#[derive(Debug, Clone, Default)]
pub struct Control<'c> {
    pub role: Role,
    pub label: &'c str,
    pub href: Option<&'c str>,
    pub secret: bool,
    pub submits: bool,
    pub posts: bool,
    pub in_search: bool,
    pub takes_text: bool,
}

/// A longer label is prose that happens to hold the word.
const MAX_PROSE_WORDS: usize = 6;
const MAX_UNSPACED_CHARS: usize = 16;

/// Of a click, or of a key that acts as one.
pub fn of_activation(control: &Control) -> Option<(Risk, &'static str)> {
    if control.submits && control.posts {
        return Some((Risk::FormSubmission, "submits a form by POST"));
    }
    is_consequential(control).then_some((Risk::ConsequentialControl, "may be hard to take back"))
}

pub fn of_enter(control: &Control) -> Option<(Risk, &'static str)> {
    let searches = control.in_search || control.role == Role::Searchbox || names_search(control.label);
    let submits_form = control.posts && !matches!(control.role, Role::Button | Role::Link);
    if submits_form || (control.takes_text && !searches) {
        return Some((Risk::FormSubmission, "may send what was typed"));
    }
    of_activation(control)
}

pub fn of_typing(control: &Control) -> Option<(Risk, &'static str)> {
    control.secret.then_some((Risk::SecretField, "enters a secret"))
}

/// Whether a control of this name takes away the form around it.
pub fn is_dismissal(label: &str) -> bool {
    let words = words(label);
    // A cross has no words.
    words.is_empty() || has_word(&words, DISMISSING) || has_part(label, DISMISSING_UNSPACED)
}

fn names_search(label: &str) -> bool {
    has_word(&words(label), SEARCH) || has_part(label, "検索|搜索|搜尋|검색")
}

fn is_consequential(control: &Control) -> bool {
    use Role::*;
    let (label, words) = (control.label, words(control.label));
    let is_short = words.len() <= MAX_PROSE_WORDS;
    let part = |list| label.chars().count() <= MAX_UNSPACED_CHARS && has_part(label, list);
    let leads_elsewhere = |href: &str| href.starts_with("http") && !href.ends_with('#');
    match control.role {
        _ if control.takes_text => false,
        Checkbox | Radio | Tab | Combobox | Listbox | Slider | Heading => false,
        Link if control.href.is_some_and(leads_elsewhere) => {
            let is_anchor = control
                .href
                .and_then(|href| href.split_once('#'))
                .is_some_and(|(_, fragment)| !fragment.starts_with(['/', '!']));
            let opening = words.get(..2).unwrap_or(&words);
            !is_anchor && ((is_short && has_word(opening, DRASTIC)) || part(DRASTIC_UNSPACED))
        }
        Button | MenuItem => {
            [DRASTIC, SENDING].iter().any(|list| has_word(&words, list))
                || [DRASTIC_UNSPACED, SENDING_UNSPACED].iter().any(|list| has_part(label, list))
        }
        _ => {
            (is_short && [DRASTIC, SENDING].iter().any(|list| has_word(&words, list)))
                || [DRASTIC_UNSPACED, SENDING_UNSPACED].into_iter().any(part)
        }
    }
}

/// Full-width letters and invisible characters do not disguise a word.
fn words(label: &str) -> Vec<String> {
    let mut plain = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(label).to_lowercase();
    plain.retain(|letter| !matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'));
    let words = plain.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

fn has_word(words: &[String], list: &str) -> bool {
    let spaced = format!(" {} ", words.join(" "));
    list.split('|').any(|entry| match entry.strip_suffix('*') {
        Some(stem) => spaced.contains(&format!(" {stem}")),
        None => spaced.contains(&format!(" {entry} ")),
    })
}

fn has_part(label: &str, list: &str) -> bool {
    list.split('|').any(|entry| label.contains(entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asks(role: Role, label: &str, href: Option<&str>) -> bool {
        of_activation(&Control { role, label, href, ..Control::default() }).is_some()
    }

    #[test]
    fn consequential_buttons_ask_in_many_languages() {
        for label in
            ["Delete account", "アカウントを削除", "Konto löschen", "Оплатить", "ＰＡＹ", "De\u{200b}lete"]
        {
            assert!(asks(Role::Button, label, None), "{label}");
        }
        assert!(asks(Role::Link, "Delete account", Some("https://a.test/account/delete")));
    }

    #[test]
    fn harmless_controls_never_ask() {
        for label in ["Continue", "Postcode help", "Deleted items", "Next", "次へ"] {
            assert!(!asks(Role::Button, label, None), "{label}");
        }
        assert!(!asks(Role::Checkbox, "Send me the newsletter", None));
        assert!(!asks(Role::Link, "remove", Some("https://a.test/Vec.html#method.remove")));
        assert!(!asks(Role::Link, "How to delete a branch", Some("https://a.test/help")));
        assert!(!asks(Role::Link, "Sign in", Some("https://a.test/login")));
    }

    #[test]
    fn enter_asks_outside_search_boxes() {
        let field = |label| Control { role: Role::Textbox, label, takes_text: true, ..Control::default() };
        assert!(of_enter(&field("Message")).is_some());
        assert!(of_enter(&field("Search the docs")).is_none());
    }
}
