//! On macOS the system turns editing keys into commands, and input through CDP passes it by.

use super::event::{ALT, CONTROL, META, SHIFT};

/// With Shift, each of these extends the selection.
const MOVES: &[(u8, &str, &str)] = &[
    (META, "ArrowLeft", "moveToLeftEndOfLine"),
    (META, "ArrowRight", "moveToRightEndOfLine"),
    (META, "ArrowUp", "moveToBeginningOfDocument"),
    (META, "ArrowDown", "moveToEndOfDocument"),
    (ALT, "ArrowLeft", "moveWordLeft"),
    (ALT, "ArrowRight", "moveWordRight"),
    (ALT, "ArrowUp", "moveToBeginningOfParagraph"),
    (ALT, "ArrowDown", "moveToEndOfParagraph"),
    (CONTROL, "e", "moveToEndOfParagraph"),
];

const DELETIONS: &[(u8, &str, &str)] = &[
    (META, "Backspace", "deleteToBeginningOfLine"),
    (ALT, "Backspace", "deleteWordBackward"),
    (ALT, "Delete", "deleteWordForward"),
    (CONTROL, "k", "deleteToEndOfParagraph"),
];

/// A model that does not know the system asks for these with Control, so either will do.
const SHORTCUTS: &[(&str, &str)] =
    &[("a", "selectAll"), ("c", "copy"), ("v", "paste"), ("x", "cut"), ("z", "undo")];

pub fn command(modifiers: u8, key: &str) -> Option<String> {
    let (held, is_shifted) = (modifiers & !SHIFT, modifiers & SHIFT != 0);
    let of = |table: &[(u8, &str, &'static str)]| {
        table.iter().find(|(bits, own, _)| *bits == held && own.eq_ignore_ascii_case(key)).map(|it| it.2)
    };
    let shortcut =
        SHORTCUTS.iter().find(|(own, _)| own.eq_ignore_ascii_case(key) && [META, CONTROL].contains(&held));
    match (of(MOVES), shortcut.map(|it| it.1)) {
        (Some(movement), _) if is_shifted => Some(format!("{movement}AndModifySelection")),
        (_, Some("undo")) if is_shifted => Some("redo".into()),
        (movement, shortcut) => movement.or(shortcut).or(of(DELETIONS)).map(str::to_owned),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_keys_have_their_commands() {
        for (modifiers, key, expected) in [
            (META, "ArrowLeft", Some("moveToLeftEndOfLine")),
            (ALT | SHIFT, "ArrowRight", Some("moveWordRightAndModifySelection")),
            (ALT, "Backspace", Some("deleteWordBackward")),
            (CONTROL, "a", Some("selectAll")),
            (META | SHIFT, "Z", Some("redo")),
            (META | ALT, "c", None),
            (0, "ArrowLeft", None),
        ] {
            assert_eq!(command(modifiers, key).as_deref(), expected, "{modifiers} {key}");
        }
    }
}
