//! Icons, which are no names but tell what an unnamed control does.

use super::dom::{Dom, DomNode};

const MAX_NODES: usize = 12;
const MAX_LIGATURE_BYTES: usize = 60;

/// Icon fonts use private code points, which nobody can read or type.
pub(super) fn is_glyph(letter: char) -> bool {
    matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

pub(super) fn without_glyphs(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.replace(is_glyph, "") }
}

/// What the control holds says more than its own classes, which often tell only how it is drawn.
pub(super) fn icon_in(dom: &Dom, control: &DomNode) -> Option<String> {
    let name = |node: &DomNode| {
        let ligature = dom.children(node).next().filter(|_| node.has(":ligature"));
        let word = ligature.map(|text| text.facts.text.trim());
        let word = word.filter(|word| (1..=MAX_LIGATURE_BYTES).contains(&word.len()) && word.is_ascii());
        word.or(node.filled(":icon")).map(str::to_owned)
    };
    dom.descendants(control).take(MAX_NODES).find_map(name).or_else(|| name(control))
}
