//! What an element is called in its directory, before repeats are numbered.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed;

use crate::model::{Node, Ref, Role, States, Tree};
use crate::view::line::kind;

const STEM_CHARS: usize = 40;
/// No more of a label than this is read for its name.
const LABEL_CHARS: usize = 200;

pub fn base_name(tree: &Tree, node: &Node) -> String {
    let stem = Some(stem(&tree.label(node))).filter(|stem| !stem.is_empty());
    let mut hints = [&*node.description].into_iter().chain(node.attribute("icon")).map(self::stem);
    let Some(stem) = stem.or_else(|| hints.find(|stem| !stem.is_empty())) else {
        return kind(node).to_owned();
    };
    match suffix(node) {
        // A page must not be able to give an element the name of a ref.
        "" if Ref::parse(&stem).is_some() => format!("{stem}_{}", kind(node)),
        suffix => stem + suffix,
    }
}

/// Lower-case letters and digits of any script, joined by `_`. A label without any keeps its symbols.
pub fn stem(label: &str) -> String {
    let label: String =
        ComposingNormalizerBorrowed::new_nfc().normalize_iter(label.chars()).take(LABEL_CHARS).collect();
    let has_letters = label.chars().any(char::is_alphanumeric);
    let is_kept = |letter: &char| match has_letters {
        true => {
            letter.is_alphanumeric()
                || matches!(letter, '_' | '-')
                || CanonicalCombiningClassMapBorrowed::new().get_u8(*letter) != 0
        }
        false => *letter == '+' || is_drawn_symbol(*letter),
    };
    let word = |word: &str| word.chars().filter(is_kept).flat_map(char::to_lowercase).collect::<String>();
    let words: Vec<String> = label.split_whitespace().map(word).filter(|word| !word.is_empty()).collect();
    // A leading dash would make the name an option.
    words.join("_").trim_start_matches('-').chars().take(STEM_CHARS).collect()
}

/// Icon fonts use private code points, which nobody can read or type.
fn is_drawn_symbol(letter: char) -> bool {
    !letter.is_ascii()
        && !letter.is_control()
        && !matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        && !matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..)
}

fn suffix(node: &Node) -> &'static str {
    match node.role {
        Role::Button => "_btn",
        Role::Link => "_link",
        Role::Textbox => "_input",
        Role::Searchbox => "_search",
        Role::Checkbox => "_chk",
        Role::Radio => "_radio",
        Role::Combobox => "_select",
        Role::MenuItem => "_item",
        Role::Tab => "_tab",
        Role::Slider => "_slider",
        Role::Switch => "_switch",
        Role::Image => "_img",
        Role::Heading => "_heading",
        Role::Generic if node.states.contains(States::EDITABLE) => "_input",
        Role::Generic if node.states.contains(States::CLICKABLE) => "_btn",
        _ => "",
    }
}
