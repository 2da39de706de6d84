//! Words that a style sheet puts before or after an element's own, as in a status badge or a minus sign.

use super::dom::{Dom, DomNode};

const SIGNS: &str = "-−+$€£¥%";

pub fn has_any(node: &DomNode) -> bool {
    node.has(":before") || node.has(":after")
}

/// Bullets, quotes and glyphs say nothing. Nor does a dash that is apart from a number.
fn telling<'n>(element: &'n DomNode, side: &str, beside: Option<char>) -> &'n str {
    let text = element.attribute(side).unwrap_or_default();
    let is_sign = text.chars().all(|it| SIGNS.contains(it)) && beside.is_some_and(char::is_numeric);
    if is_sign || text.contains(char::is_alphanumeric) { text } else { "" }
}

/// A text with what is generated at the edges of its element, if it stands at those.
pub fn around(dom: &Dom, text: &DomNode, own: String) -> String {
    let Some(parent) = dom.parent(text).filter(|it| has_any(it)) else { return own };
    let at = |edge: Option<&u32>, side, beside| {
        if edge == Some(&text.id) { telling(parent, side, beside) } else { "" }
    };
    let before = at(parent.children.first(), ":before", own.chars().next());
    [before, &own, at(parent.children.last(), ":after", own.chars().next_back())].concat()
}

/// Of an element that has no other content.
pub fn alone(element: &DomNode) -> Option<String> {
    let text = [":before", ":after"].map(|side| telling(element, side, None)).concat();
    // One letter is the glyph of an icon font.
    Some(text)
        .filter(|it| element.children.is_empty() && it.trim().chars().count() > 1 && !element.has(":icon"))
}
