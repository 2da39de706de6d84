//! Why a configuration cannot be edited.

use super::lines;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("line {line}, column {column}: {cause}")]
    At { line: usize, column: usize, cause: String },
    #[error("its layout is one that tabwright cannot edit safely")]
    Layout,
}

impl Fault {
    /// Also names the character there, which may be one that an editor does not show.
    pub fn in_syntax(text: &str, offset: usize, cause: impl std::fmt::Display) -> Self {
        let found = match text.get(offset..).and_then(|rest| rest.chars().next()) {
            Some('\u{a0}') => " (at a no-break space)".into(),
            Some(character) => format!(" (at {character:?})"),
            None => String::new(),
        };
        Self::at(text, offset, format!("{cause}{found}"))
    }

    pub fn at(text: &str, offset: usize, cause: impl ToString) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        Self::At {
            line: before.matches('\n').count() + 1,
            column: before[lines::start(before, before.len())..].chars().count() + 1,
            cause: cause.to_string().trim().replace('\n', "; "),
        }
    }
}
