//! A form field as the probe reads it, and whether it holds what was entered.

use serde::Deserialize;
use serde_json::json;

use crate::engine::Tab;
use crate::page::{Node, NodeId, Role, States};
use crate::protocol::{Code, Error, Result};
use crate::view::text::quote;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Text,
    Rich,
    /// Such as a date or a colour.
    Picked,
    Select,
    Toggle,
    None,
}

/// See `Field` in `extension/src/probe/act/fields.ts`.
#[derive(Debug, Clone, Deserialize)]
pub struct Field {
    #[serde(skip)]
    pub node: NodeId,
    local: u32,
    pub kind: Kind,
    #[serde(rename = "type")]
    pub input_type: String,
    pub readonly: bool,
    pub secret: bool,
    pub value: String,
}

pub fn is_field(node: &Node) -> bool {
    use Role::*;
    node.states.contains(States::EDITABLE)
        || matches!(
            node.role,
            Textbox | Searchbox | Combobox | Listbox | SpinButton | Slider | Checkbox | Radio | Switch
        )
}

pub fn is_page(node: &Node) -> bool {
    node.role == Role::Document || ["body", "html"].contains(&node.tag.as_str())
}

impl Field {
    /// The field that an element is, labels, is part of or alone contains. Failing that, of kind `None`.
    pub async fn of(tab: &Tab, node: NodeId) -> Result<Self> {
        let own = Self::ask(tab, "fieldOf", node).await?.ok_or_else(|| tab.left_page(node))?;
        let inner = tab.read(|tree, _| {
            let wrapper = tree.get(node).filter(|it| own.kind == Kind::None && !is_page(it))?;
            let mut fields = tree.subtree(wrapper).filter(|it| it.states.contains(States::EDITABLE));
            fields.next().filter(|_| fields.next().is_none()).map(|field| field.id)
        });
        match inner.filter(|inner| inner.document == node.document) {
            Some(inner) => Ok(Self::read(tab, inner).await?.unwrap_or(own)),
            None => Ok(own),
        }
    }

    /// `None` if it has left the page. The question goes out at once.
    pub fn read(tab: &Tab, node: NodeId) -> impl Future<Output = Result<Option<Self>>> {
        Self::ask(tab, "readField", node)
    }

    fn ask<'t>(
        tab: &'t Tab,
        function: &str,
        node: NodeId,
    ) -> impl Future<Output = Result<Option<Self>>> + use<'t> {
        let asked = tab.probe::<Option<Self>>(node.document, function, json!([node.local]));
        async move { Ok(asked.await?.map(|field| Self { node: NodeId { local: field.local, ..node }, ..field })) }
    }

    pub fn refuse_if_readonly(&self, tab: &Tab) -> Result<()> {
        match self.readonly {
            true => Err(Code::TargetDisabled.error(format!(
                "{} is read-only. Click it to see if it opens a picker.",
                tab.words_for(self.node)
            ))),
            false => Ok(()),
        }
    }

    /// Editors rewrite white space, and a mask adds punctuation or changes case.
    pub fn holds(&self, wanted: &str) -> bool {
        let spaceless =
            |text: &str| text.replace(|it: char| it.is_whitespace() || "\u{200b}\u{feff}".contains(it), "");
        self.value == wanted || (self.kind == Kind::Rich && spaceless(&self.value) == spaceless(wanted))
    }

    pub fn is_part_of(&self, wanted: &str) -> bool {
        let whole = essence(wanted);
        self.value.lines().all(|line| whole.contains(&essence(line)))
    }

    /// As `4242 4242` holds `42424242`. A decimal point that came or went makes another number.
    pub fn holds_formatted(&self, wanted: &str) -> bool {
        let is_same_number = || number(&self.value).is_some() && number(&self.value) == number(wanted);
        let keeps_signs = || {
            let mut held = self.value.chars();
            let mut signs = wanted.chars().filter(|it| !it.is_alphanumeric() && !" ()-/".contains(*it));
            let points = |text: &str| text.matches('.').count();
            let is_negative = |text: &str| text.trim_start().starts_with('-');
            signs.all(|sign| held.any(|other| other == sign))
                && points(&self.value) == points(wanted)
                && is_negative(&self.value) == is_negative(wanted)
        };
        is_same_number() || (!wanted.is_empty() && essence(&self.value) == essence(wanted) && keeps_signs())
    }

    /// Whether `text` was added to what the field held before.
    pub fn gained(&self, before: &Self, text: &str) -> bool {
        let count = |field: &Self| field.value.replace('\u{a0}', " ").matches(text).count();
        let is_blank_in_editor = self.kind == Kind::Rich && text.trim().is_empty();
        let masked = !essence(text).is_empty() && essence(&self.value).contains(&essence(text));
        count(self) > count(before)
            || is_blank_in_editor
            || (self.value != before.value && masked)
            || matches!(self.kind, Kind::Picked | Kind::Select if self.value != before.value)
    }
}

fn essence(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Of text such as `$1,200.50`.
fn number(text: &str) -> Option<String> {
    let plain = text.trim().trim_start_matches(['$', '€', '£', '¥']).trim_start();
    let (whole, fraction) = plain.split_once('.').unwrap_or((plain, ""));
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    let digits = format!("{}.{}", whole.replace(',', ""), fraction.trim_end_matches('0'));
    (is_grouped && digits.parse::<f64>().is_ok()).then_some(digits)
}

pub fn mismatch(tab: &Tab, node: NodeId, held: Option<&Field>) -> Error {
    let outcome = match held {
        None => "left the page before it could be read back".to_owned(),
        Some(field) if field.secret => {
            format!("holds {} characters that differ", field.value.chars().count())
        }
        Some(field) => format!("holds {}", quote(&field.value, 120)),
    };
    let words = tab.words_for(node);
    Code::ValueMismatch.error(format!("{words} {outcome}: the page refused or changed what was entered."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn takes(held: &str, wanted: &str) -> bool {
        let field = json!({"local": 1, "kind": "text", "type": "text", "readonly": false, "secret": false, "value": held});
        serde_json::from_value::<Field>(field).unwrap().holds_formatted(wanted)
    }

    #[test]
    fn a_mask_may_add_punctuation_but_not_change_the_meaning() {
        assert!(
            takes("(555) 010-2000", "5550102000") && takes("$1,200.00", "1200") && takes("AB1 2CD", "ab12cd")
        );
        assert!(!takes("12.00", "1200") && !takes("5", "-5") && !takes("ab", "a@b") && !takes("abc", "abcd"));
    }
}
