//! Splits a line into pipelines, stages and words. Nothing is expanded here.

use wire::{Code, Result};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Part {
    pub text: String,
    pub expands_variables: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Word {
    pub(super) parts: Vec<Part>,
    /// It starts with a dash that is not quoted, so it may be an option.
    pub dashed: bool,
}

impl Word {
    /// Without its quotes, and with `$NAME` as written.
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }

    fn push(&mut self, letter: char, expands_variables: bool) {
        match self.parts.last_mut().filter(|part| part.expands_variables == expands_variables) {
            Some(part) => part.text.push(letter),
            None => self.parts.push(Part { text: letter.into(), expands_variables }),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stage {
    pub words: Vec<Word>,
    /// The rest of the line, for a command that takes it unparsed.
    pub rest: Option<String>,
}

/// The pipelines that `&&` joins. `takes_rest` is asked after each of a stage's first two words.
pub fn parse(line: &str, takes_rest: impl Fn(&[Word]) -> bool) -> Result<Vec<Vec<Stage>>> {
    let mut reader = Reader(line.trim());
    let (mut pipelines, mut pipeline) = (Vec::new(), Vec::new());
    loop {
        let mut stage = Stage::default();
        while let Some(word) = reader.word()? {
            stage.words.push(word);
            if stage.words.len() <= 2 && takes_rest(&stage.words) {
                stage.rest = Some(std::mem::take(&mut reader.0).trim().to_owned());
            }
        }
        if stage.words.is_empty() {
            return Err(Code::InvalidRequest
                .error("| and && need a command on each side. Put them in quotes to use them as text."));
        }
        pipeline.push(stage);
        if !reader.eat("|") {
            pipelines.push(std::mem::take(&mut pipeline));
            if !reader.eat("&&") {
                return Ok(pipelines);
            }
        }
    }
}

/// The words of a text that is no more than one command's arguments.
pub fn words(text: &str) -> Result<Vec<Word>> {
    let mut reader = Reader(text);
    let words = std::iter::from_fn(|| reader.word().transpose()).collect::<Result<_>>()?;
    if reader.0.is_empty() {
        return Ok(words);
    }
    Err(Code::InvalidRequest.error("| and && cannot be used here. Put them in quotes to use them as text."))
}

/// The word that reads back as `text`.
pub fn quoted(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-./:~@%+,=?#".contains(letter);
    if !text.is_empty() && !text.starts_with('-') && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let escaped = text.replace('\\', "\\\\").replace('\'', "\\'");
    if escaped.len() == text.len() && !text.contains(['\n', '\r']) {
        return format!("'{text}'");
    }
    format!("$'{}'", escaped.replace('\n', "\\n").replace('\r', "\\r"))
}

/// A quote inside a word is a letter, as in `it's` or `5"`.
pub(super) fn may_open_quote(previous: Option<char>) -> bool {
    previous.is_none_or(|letter| matches!(letter, '=' | '/'))
}

struct Reader<'l>(&'l str);

impl Reader<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn next_if(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let mut letters = self.0.chars();
        let letter = letters.next().filter(|letter| wanted(*letter))?;
        self.0 = letters.as_str();
        Some(letter)
    }

    fn at_boundary(&self) -> bool {
        self.0.starts_with("&&")
            || self.0.chars().next().is_none_or(|next| next.is_whitespace() || next == '|')
    }

    fn word(&mut self) -> Result<Option<Word>> {
        self.0 = self.0.trim_start();
        if self.at_boundary() {
            return Ok(None);
        }
        let mut word = Word { parts: Vec::new(), dashed: self.0.starts_with('-') };
        let mut previous = None;
        while !self.at_boundary() {
            let opening =
                ["'", "\"", "$'"].into_iter().find(|mark| may_open_quote(previous) && self.eat(mark));
            if let Some(opening) = opening {
                self.quotation(opening, &mut word)?;
                previous = None;
            } else {
                previous = self.next_if(|_| true);
                let is_special = |next: char| next.is_whitespace() || "'\"|&$".contains(next);
                // Any other backslash is a letter, as in a Windows path.
                match previous.filter(|letter| *letter == '\\').and_then(|_| self.next_if(is_special)) {
                    Some(escaped) => word.push(escaped, false),
                    None => previous.into_iter().for_each(|letter| word.push(letter, true)),
                }
            }
        }
        Ok(Some(word))
    }

    fn quotation(&mut self, opening: &str, word: &mut Word) -> Result<()> {
        let (closing, escapes) = match opening {
            "\"" => ('"', "\"\\$"),
            "'" => ('\'', ""),
            _ => ('\'', "'\\nrt"),
        };
        while let Some(letter) = self.next_if(|_| true) {
            if letter == closing {
                return Ok(());
            }
            match self.next_if(|next| letter == '\\' && escapes.contains(next)) {
                Some('n') => word.push('\n', false),
                Some('r') => word.push('\r', false),
                Some('t') => word.push('\t', false),
                Some(escaped) => word.push(escaped, false),
                None => word.push(letter, closing == '"'),
            }
        }
        Err(Code::InvalidRequest
            .error(format!("A {closing} is not closed. Close it on the same line, or write \\{closing}.")))
    }
}
