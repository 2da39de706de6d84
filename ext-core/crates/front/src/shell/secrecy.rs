//! Keeps text that was meant for a secret field out of echoes and the history.

use wire::redact::REDACTED;

use crate::shell::declaration::Declaration;
use crate::shell::lookup;

/// The commands that enter text, each with how many words come before that text.
const ENTERING: [(&str, usize); 6] =
    [("fill", 1), ("replace_text", 1), ("submit", 1), ("select", 1), ("type", 0), ("dialog", 1)];

/// What is known of the fields that a line has entered text into.
#[derive(Clone, Copy, Default)]
pub struct SecretFields {
    has_secret: bool,
    plain: usize,
    has_unchecked: bool,
}

impl SecretFields {
    pub fn note(&mut self, is_secret: bool) {
        self.has_secret |= is_secret;
        self.plain += usize::from(!is_secret);
    }

    /// Takes over from a line that this one ran.
    pub fn include(&mut self, inner: Self, inner_failed: bool) {
        self.has_secret |= inner.has_secret;
        self.has_unchecked |= inner_failed;
        self.plain = if self.has_unchecked { 0 } else { self.plain.max(inner.plain) };
    }

    /// A failed line may not have come to its field, which may be a secret one.
    pub fn shown<R: Copy>(self, commands: &[Declaration<R>], line: &str, has_failed: bool) -> String {
        if self.has_secret {
            return REDACTED.to_owned();
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        let unchecked = entering(commands, &words).nth(self.plain).filter(|_| has_failed);
        match unchecked.filter(|(at, _)| at + 1 < words.len()) {
            // With a word missing, the last one may be the text.
            Some((at, before)) => {
                format!("{} {REDACTED}", words[..(at + 1 + before).min(words.len() - 1)].join(" "))
            }
            None => line.to_owned(),
        }
    }
}

/// Goes by words, as the line may not parse, and its command may be misspelt.
fn entering<'w, R: Copy>(
    commands: &'w [Declaration<R>],
    words: &'w [&str],
) -> impl Iterator<Item = (usize, usize)> + 'w {
    let is_code = matches!(words.first(), Some(&("js" | "eval")));
    words.iter().enumerate().filter(move |_| !is_code).filter_map(|(at, word)| {
        let word = word.rsplit('&').next().unwrap_or(word).trim_start_matches(['"', '\'']).to_lowercase();
        let previous = at.checked_sub(1).map_or("&&", |before| words[before]);
        let is_slip = |name: &str| {
            ["&&", ":", ";", "$", ">"].contains(&previous)
                && lookup::named(commands, &word).is_none()
                && word.len() < 9
                && strsim::damerau_levenshtein(name, &word) <= 2
        };
        let (_, before) = ENTERING.iter().find(|(name, _)| *name == word || is_slip(name))?;
        let is_argument =
            previous == "--type" || lookup::named(commands, previous).is_some_and(|it| !it.runs_lines());
        (!is_argument).then_some((at, *before))
    })
}

#[cfg(test)]
mod tests {
    use super::SecretFields;

    #[test]
    fn a_failed_line_keeps_all_but_its_unchecked_text() {
        for (line, plain, shown) in [
            ("fill hunter2", 0, "fill [REDACTED]"),
            ("fill name Ada && fill pw a b", 1, "fill name Ada && fill pw [REDACTED]"),
            ("each \"type hunter2\"", 0, "each \"type [REDACTED]"),
            ("find --type select size", 0, "find --type select size"),
            ("click submit --double", 0, "click submit --double"),
        ] {
            assert_eq!(
                SecretFields { plain, ..SecretFields::default() }.shown(
                    crate::shell::commands::all(),
                    line,
                    true
                ),
                shown
            );
        }
    }
}
