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
    #[serde(default)]
    pub parts: Vec<u32>,
    /// It has a `<datalist>`, whose pop-up is the browser's.
    #[serde(default)]
    pub suggests: bool,
    #[serde(default)]
    joined: String,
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
            let is_own = |it: &Node| is_field(it) && it.role != Role::Combobox;
            let wrapper =
                tree.get(node).filter(|it| own.kind == Kind::None && !is_own(it) && !is_page(it))?;
            let only = |suits: fn(&Node) -> bool| {
                let mut fields = tree.subtree(wrapper).skip(1).filter(|it| suits(it));
                fields.next().filter(|_| fields.next().is_none()).map(|field| field.id)
            };
            let others = || only(|it| it.role == Role::Combobox).or_else(|| only(is_field));
            only(|it| it.states.contains(States::EDITABLE))
                .or_else(|| others().filter(|_| !is_field(wrapper)))
        });
        match inner.filter(|_| own.parts.is_empty()) {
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
        let asked = tab.peek::<Option<Self>>(node.document, function, json!([node.local]));
        async move { Ok(asked.await?.map(|field| Self { node: NodeId { local: field.local, ..node }, ..field })) }
    }

    pub fn takes_lines(&self) -> bool {
        self.kind == Kind::Rich || self.input_type == "textarea"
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

    /// Editors rewrite white space and quotation marks.
    pub fn holds(&self, wanted: &str) -> bool {
        let spaceless = |text: &str| {
            let plain = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
            plain.replace(|it: char| it.is_whitespace() || "\u{200b}\u{feff}".contains(it), "")
        };
        self.value == wanted || (self.kind == Kind::Rich && spaceless(&self.value) == spaceless(wanted))
    }

    /// An editor draws the lines around its caret, which is at the end of what was entered.
    pub fn is_end_of(&self, wanted: &str) -> bool {
        let whole = essence(wanted);
        let lines = || self.value.lines().map(essence).filter(|line| !line.is_empty());
        lines().all(|line| whole.contains(&line))
            && lines().next_back().is_some_and(|last| whole.ends_with(&last))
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
        let (held, plain) = (essence(&self.value), essence(wanted));
        let has_country_code = self.value.starts_with('+')
            && plain.len() >= 7
            && held.strip_suffix(&plain).is_some_and(|code| code.len() <= 3 && !plain.starts_with(code));
        is_same_number() || (!wanted.is_empty() && (held == plain || has_country_code) && keeps_signs())
    }

    /// Whether `text` was added to what the field held before.
    pub fn gained(&self, before: &Self, text: &str) -> bool {
        let grew = |read: &dyn Fn(&Self) -> String, text: &str| {
            !text.is_empty() && read(self).matches(text).count() > read(before).matches(text).count()
        };
        grew(&|it| it.value.replace('\u{a0}', " "), text)
            || grew(&|it| essence(&it.value), &essence(text))
            || self.spreads(before, text)
            || (self.kind == Kind::Rich && text.trim().is_empty())
            || matches!(self.kind, Kind::Picked | Kind::Select if self.value != before.value)
    }

    /// Whether `text` went on from this part to the next ones.
    fn spreads(&self, before: &Self, text: &str) -> bool {
        self.joined != before.joined && essence(&self.joined).contains(&essence(text))
    }
}

pub fn essence(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Of text such as `$1,200.50`.
fn number(text: &str) -> Option<String> {
    let is_unit = |it: char| it.is_whitespace() || "$€£¥₹%".contains(it);
    let plain = text.trim_matches(is_unit);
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
        assert!(takes("+1 (555) 010-2000", "5550102000") && takes("15 %", "15"));
        assert!(!takes("12.00", "1200") && !takes("5", "-5") && !takes("ab", "a@b") && !takes("abc", "abcd"));
    }
}
