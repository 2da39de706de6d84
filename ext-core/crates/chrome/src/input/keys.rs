//! Keys and chords, as a US keyboard sends them.

use serde_json::json;
use wire::text::quote;
use wire::{Code, Result};

use super::event::{ALT, CONTROL, Input, META, SHIFT};
use super::mac_editing;

const METHOD: &str = "Input.dispatchKeyEvent";

/// Each with its other names, its key code and, for a modifier, its bit.
const NAMED: &[(&str, &str, u8, u8)] = &[
    ("Alt", "option", 18, ALT),
    ("Control", "ctrl", 17, CONTROL),
    ("Meta", "cmd command super win", 91, META),
    ("Shift", "", 16, SHIFT),
    ("Enter", "return numpadenter", 13, 0),
    ("Tab", "", 9, 0),
    ("Escape", "esc", 27, 0),
    ("Backspace", "", 8, 0),
    ("Delete", "del", 46, 0),
    ("Insert", "", 45, 0),
    ("Home", "", 36, 0),
    ("End", "", 35, 0),
    ("PageUp", "pgup", 33, 0),
    ("PageDown", "pgdn", 34, 0),
    ("ArrowLeft", "left", 37, 0),
    ("ArrowUp", "up", 38, 0),
    ("ArrowRight", "right", 39, 0),
    ("ArrowDown", "down", 40, 0),
    ("CapsLock", "", 20, 0),
    ("ContextMenu", "", 93, 0),
];

/// Each with its shifted sign, its code and its key code.
const SIGNS: &[(char, char, &str, u8)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

#[derive(Debug, Clone, Default, PartialEq)]
struct Key {
    key: String,
    code: String,
    key_code: u8,
    modifier: u8,
    is_shifted: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Chord {
    held: Vec<Key>,
    last: Key,
    is_mac: bool,
}

impl Key {
    fn of(letter: char) -> Self {
        let upper = letter.to_ascii_uppercase();
        let sign = SIGNS.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&letter));
        let (code, key_code, is_shifted) = match (SHIFTED_DIGITS.find(letter), sign) {
            _ if letter.is_ascii_alphabetic() => (format!("Key{upper}"), upper as u8, letter == upper),
            _ if letter.is_ascii_digit() => (format!("Digit{letter}"), letter as u8, false),
            (Some(digit), _) => (format!("Digit{digit}"), b'0' + digit as u8, true),
            (_, Some((plain, _, code, key_code))) => ((*code).to_owned(), *key_code, letter != *plain),
            _ => Default::default(),
        };
        Self { key: letter.into(), code, key_code, modifier: 0, is_shifted }
    }

    fn named(name: &str, is_mac: bool) -> Option<Self> {
        let mut letters = name.chars();
        if let (Some(letter), None) = (letters.next(), letters.next()) {
            return match letter {
                '\n' | '\r' => Self::named("Enter", is_mac),
                '\t' => Self::named("Tab", is_mac),
                _ => (!letter.is_control()).then(|| Self::of(letter)),
            };
        }
        let plain = name.to_lowercase().replace([' ', '_', '-'], "");
        let is_called = |(key, others, ..): &&(&str, &str, u8, u8)| {
            key.eq_ignore_ascii_case(&plain) || others.split_whitespace().any(|other| other == plain)
        };
        if let Some((key, _, key_code, modifier)) = NAMED.iter().find(is_called) {
            let code = if *modifier == 0 { (*key).to_owned() } else { format!("{key}Left") };
            return Some(Self {
                key: (*key).to_owned(),
                code,
                key_code: *key_code,
                modifier: *modifier,
                is_shifted: false,
            });
        }
        if let Some(number @ 1..=24) = plain.strip_prefix('f').and_then(|number| number.parse::<u8>().ok()) {
            let key = format!("F{number}");
            return Some(Self { code: key.clone(), key, key_code: 111 + number, ..Self::default() });
        }
        match plain.as_str() {
            "mod" | "controlormeta" | "cmdorctrl" => {
                Self::named(if is_mac { "Meta" } else { "Control" }, is_mac)
            }
            "plus" => Some(Self::of('+')),
            _ => {
                (' '..='~').map(Self::of).find(|key| !key.is_shifted && key.code.eq_ignore_ascii_case(&plain))
            }
        }
    }

    fn letter(&self) -> Option<char> {
        self.key.chars().next().filter(|_| self.key.chars().count() == 1)
    }
}

/// The bits of some modifiers, given by name.
pub fn held(names: &[String], is_mac: bool) -> Result<u8> {
    let bit = |name: &str| {
        let unknown = || {
            Code::InvalidRequest
                .error(format!("{} is no modifier. Use Control, Shift, Alt or Meta.", quote(name, 40)))
        };
        Key::named(name, is_mac).map(|key| key.modifier).filter(|bit| *bit != 0).ok_or_else(unknown)
    };
    let names = names.iter().flat_map(|it| it.split([',', '+', ' '])).filter(|it| !it.is_empty());
    names.map(bit).try_fold(0, |all, bit| Ok(all | bit?))
}

impl Chord {
    /// Such as `Enter`, `ctrl+a` or `Control++`.
    pub fn parse(text: &str, is_mac: bool) -> Result<Self> {
        let unknown = || {
            Code::InvalidRequest.error(format!(
                "{} is not a key. Use one character or a name such as Enter, ArrowDown or Control+A. For text, use type.",
                quote(text, 40)
            ))
        };
        let text = if text.trim().is_empty() { text } else { text.trim() };
        let (front, last) = match text.strip_suffix('+') {
            Some(front) if front.is_empty() || front.ends_with('+') => (front, "+"),
            _ => text.rsplit_once('+').map_or(("", text), |(front, last)| (front, last.trim())),
        };
        let modifier = |name: &str| Key::named(name.trim(), is_mac).filter(|key| key.modifier != 0);
        let held = front.split('+').filter(|name| !name.is_empty()).map(modifier).collect::<Option<Vec<_>>>();
        let (held, mut last) = held.zip(Key::named(last, is_mac)).ok_or_else(unknown)?;
        // In "Control+A", the capital does not mean Shift.
        if let Some(letter) = last.letter().filter(|letter| letter.is_ascii_alphabetic() && !held.is_empty())
        {
            let is_shifted = held.iter().any(|key| key.modifier == SHIFT);
            last =
                Key::of(if is_shifted { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() });
        }
        if let ([Key { modifier: SHIFT, .. }], false) = (held.as_slice(), last.is_shifted) {
            let shifted = (' '..='~').map(Key::of).find(|key| key.is_shifted && key.code == last.code);
            last = shifted.unwrap_or(last);
        }
        Ok(Self { held, last, is_mac })
    }

    fn modifiers(&self) -> u8 {
        self.held.iter().fold(0, |bits, key| bits | key.modifier)
    }

    pub fn is_enter(&self) -> bool {
        self.last.key == "Enter"
    }

    pub fn is_escape(&self) -> bool {
        self.held.is_empty() && self.last.key == "Escape"
    }

    pub fn is_space(&self) -> bool {
        self.last.key == " "
    }

    /// An access key clicks whichever control has it.
    pub fn may_be_access_key(&self) -> bool {
        self.modifiers() & ALT != 0 && self.last.letter().is_some()
    }

    pub fn is_delete(&self) -> bool {
        matches!(self.last.key.as_str(), "Delete" | "Backspace")
    }

    /// With Control or Command.
    pub fn is_shortcut(&self) -> bool {
        self.modifiers() & !(SHIFT | ALT) != 0
    }

    pub fn text(&self) -> Option<char> {
        let letter = if self.is_enter() { Some('\r') } else { self.last.letter() };
        letter.filter(|_| self.modifiers() & !SHIFT == 0)
    }

    pub fn events(&self) -> Vec<Input> {
        let event = |kind: &str, key: &Key, modifiers: u8| {
            let Key { key, code, key_code, modifier, is_shifted } = key;
            let modifiers = modifiers | if *is_shifted { SHIFT } else { 0 };
            let location = u8::from(*modifier != 0);
            json!({"type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code, "modifiers": modifiers, "location": location})
        };
        let (mut downs, mut ups, mut bits) = (Vec::new(), Vec::new(), 0);
        for key in self.held.iter().chain([&self.last]) {
            ups.push(event("keyUp", key, bits));
            bits |= key.modifier;
            downs.push(event("rawKeyDown", key, bits));
        }
        if let Some(down) = downs.last_mut() {
            down["commands"] = Vec::from_iter(
                mac_editing::command(self.modifiers(), &self.last.key).filter(|_| self.is_mac),
            )
            .into();
            if let Some(text) = self.text() {
                (down["type"], down["text"]) = ("keyDown".into(), text.to_string().into());
            }
        }
        downs.into_iter().chain(ups.into_iter().rev()).map(|event| Input::new(METHOD, event)).collect()
    }
}

fn insert(text: &str) -> Input {
    Input::new("Input.insertText", json!({ "text": text }))
}

/// The whole text in one edit. Older pages look at a field only when a key comes up, so one does.
pub fn pasting(text: &str) -> Vec<Input> {
    let last = text.chars().next_back().filter(char::is_ascii_alphanumeric);
    let unknown = || Input::new(METHOD, json!({"type": "keyUp", "key": "Unidentified"}));
    vec![insert(text), last.and_then(|letter| typing(letter).pop()).unwrap_or_else(unknown)]
}

/// A key event holds one UTF-16 unit, so an emoji arrives as it would from an input method.
pub fn typing(letter: char) -> Vec<Input> {
    match letter.len_utf16() {
        1 => Chord { held: Vec::new(), last: Key::of(letter), is_mac: false }.events(),
        _ => vec![insert(&letter.to_string())],
    }
}

/// Chromium counts it as a gesture, and no page sees it.
pub fn unseen() -> Input {
    Input::new(METHOD, json!({"type": "rawKeyDown", "key": "Fn"}))
}

#[cfg(test)]
mod tests {
    use super::Chord;

    fn sent(text: &str) -> Vec<String> {
        let events = Chord::parse(text, false).unwrap().events();
        events
            .iter()
            .map(|it| &it.event)
            .map(|it| format!("{} {} {}", it["type"], it["key"], it["modifiers"]).replace('"', ""))
            .collect()
    }

    #[test]
    fn a_chord_presses_and_releases_in_order() {
        assert_eq!(
            sent("ctrl + A"),
            ["rawKeyDown Control 2", "rawKeyDown a 2", "keyUp a 2", "keyUp Control 0"]
        );
        assert_eq!(sent("?"), ["keyDown ? 8", "keyUp ? 8"]);
    }

    #[test]
    fn keys_go_by_their_common_names() {
        for (usual, other) in [("Enter", "RETURN"), (" ", "space"), ("Control++", "Mod+plus"), ("a", "KeyA")]
        {
            assert_eq!(sent(usual), sent(other));
        }
        for text in ["", "hello", "a+b", "F99"] {
            assert!(Chord::parse(text, false).is_err(), "{text}");
        }
    }
}
