//! Text as it is set: `~~struck out~~`, `++inserted++`, `^raised^` and `~lowered~`, and code with its spaces.

use crate::model::{Node, States};

/// From the outermost.
const MARKS: [(States, &str); 4] =
    [(States::STRUCK, "~~"), (States::INSERTED, "++"), (States::RAISED, "^"), (States::LOWERED, "~")];

/// What ends text that is set in one way, and what begins text that is set in another.
pub fn switch_marks(from: States, to: States) -> (String, String) {
    let differing = MARKS.iter().skip_while(|(state, _)| from.contains(*state) == to.contains(*state));
    let marks = |set: States| -> Vec<&str> {
        differing.clone().filter(|(state, _)| set.contains(*state)).map(|(_, mark)| *mark).collect()
    };
    (marks(from).into_iter().rev().collect(), marks(to).concat())
}

/// A label as it is called, without the marks that a reply gave it.
pub fn without_marks(label: &str) -> String {
    let unmark = |text: String, (_, mark): &(States, &str)| match text.matches(mark).count() % 2 {
        0 => text.replace(mark, ""),
        _ => text,
    };
    MARKS.iter().fold(label.to_owned(), unmark)
}

/// Gathers the text of several nodes. White space is collapsed, unless the page keeps it.
#[derive(Default)]
pub struct Wording {
    text: String,
    /// Written only if a word follows.
    space: String,
    setting: States,
}

impl Wording {
    pub fn of(text: &Node) -> String {
        let mut wording = Self::default();
        wording.add(text, false);
        wording.finish()
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// In code, no-break spaces are indentation.
    pub fn add(&mut self, text: &Node, is_code: bool) {
        let is_verbatim = text.states.contains(States::PREFORMATTED);
        for letter in text.name.chars() {
            match letter {
                '\u{a0}' if is_verbatim || is_code => self.space.push(' '),
                '\r' => {}
                _ if !letter.is_whitespace() => self.put(letter, text.states & States::SETTING),
                _ if is_verbatim => self.space.push(letter),
                _ => self.gap(),
            }
        }
    }

    pub fn gap(&mut self) {
        if self.space.is_empty() && !self.text.is_empty() {
            self.space.push(' ');
        }
    }

    /// For a `br`, which counts on an empty line too.
    pub fn break_line(&mut self) {
        self.space.push('\n');
    }

    pub fn end_line(&mut self) {
        if !self.space.ends_with('\n') {
            self.break_line();
        }
    }

    /// Between two cells.
    pub fn bar(&mut self) {
        self.space = if self.text.is_empty() { String::new() } else { " ".to_owned() };
        self.put('|', States::empty());
        self.text.push(' ');
    }

    fn put(&mut self, letter: char, setting: States) {
        if self.text.is_empty() {
            self.space.drain(..self.space.rfind('\n').map_or(0, |at| at + 1));
        }
        if self.space == " " && self.text.ends_with("| ") {
            self.space.clear();
        }
        if setting == self.setting {
            self.text += &self.space;
        } else {
            let (end, start) = switch_marks(std::mem::replace(&mut self.setting, setting), setting);
            self.text.extend([&*end, &self.space, &start]);
        }
        self.space.clear();
        self.text.push(letter);
    }

    pub fn finish(self) -> String {
        self.text + &switch_marks(self.setting, States::empty()).0
    }
}
