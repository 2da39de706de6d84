//! What the probe tells of fields, editors and lists.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wire::NodeId;
use wire::text::quote;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    /// An input or a text area.
    Text,
    Rich,
    /// An editor whose model gives its whole text.
    Code,
    /// One that shows only the lines that it draws.
    Drawn,
    Terminal,
    /// Such as a date or a colour.
    Picked,
    Select,
    Toggle,
    None,
}

/// In UTF-16 units, as the page counts.
pub type Span = (usize, usize);

/// A form field or an editor.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    #[serde(skip)]
    pub node: NodeId,
    pub local: u32,
    pub kind: FieldKind,
    #[serde(rename = "type")]
    pub input_type: String,
    pub readonly: bool,
    pub secret: bool,
    pub value: String,
    /// Another reading of a rich editor, with a blank line between paragraphs.
    #[ts(optional = nullable)]
    pub spaced: Option<String>,
    #[ts(optional = nullable)]
    pub selection: Option<Span>,
    #[serde(default)]
    #[ts(as = "Option<usize>", optional)]
    pub formats: usize,
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub is_bare: bool,
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub is_block: bool,
    /// It is all the blocks of a block editor.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub is_canvas: bool,
    /// It is drawn by a library whose model can be read, once that is found.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub has_hidden_model: bool,
    pub has_focus: bool,
    pub is_invalid: bool,
    /// What a slider shows for its position.
    pub value_text: Option<String>,
    /// The start of a range, whose picker takes it only together with the end.
    pub awaits_end: bool,
    /// Such as `+44`, where a phone field shows that beside it.
    pub dial_code: Option<String>,
    pub is_calm: bool,
    /// Until the last timer that an edit's events started is due.
    pub reacts_in_ms: f64,
    pub parts: Vec<Part>,
    /// It has a `<datalist>`, whose pop-up is the browser's.
    pub suggests: bool,
    /// It is the box or the filter of a list that keeps its choice in a hidden control.
    pub is_of_list: bool,
}

impl Field {
    pub fn placed_in(self, document: u32) -> Self {
        Self { node: NodeId { document, local: self.local }, ..self }
    }

    pub fn is_editor(&self) -> bool {
        matches!(self.kind, FieldKind::Rich | FieldKind::Code | FieldKind::Drawn) || self.is_text_area()
    }

    pub fn is_text_area(&self) -> bool {
        self.kind == FieldKind::Text && self.input_type == "textarea"
    }

    /// Letter for letter and line for line. A rich editor ends as it likes, and has one kind of space.
    pub fn has_text(&self, text: &str) -> bool {
        if self.kind != FieldKind::Rich {
            return self.value == text;
        }
        let text = text.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "");
        let mut readings = std::iter::once(&self.value).chain(&self.spaced);
        readings.any(|held| held.trim_end_matches('\n') == text.trim_end_matches('\n'))
    }

    /// Its value for a message, unless that is secret.
    pub fn quoted(&self) -> String {
        match self.secret {
            true => format!("{} characters that differ", self.value.chars().count()),
            false => quote(&self.value, 120),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Meridiem,
}

/// A box of a code, or a section of a date or a time.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    pub local: u32,
    pub unit: Option<Unit>,
    pub is_box: bool,
    pub value: String,
}

/// Text of a rich editor that has the same formats throughout.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub text: String,
    pub formats: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Caret {
    Kept,
    End,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(untagged)]
pub enum Focused {
    Taken(Box<Field>),
    Missed(FocusMiss),
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FocusMiss {
    Refused,
    Detached,
}

/// How text is pasted.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Flavour {
    Plain,
    /// With a block for each line.
    Lines,
    Markup(String),
}

/// What an input makes of a value.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub fits: bool,
    pub nearest: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListParts {
    /// The list that the page draws in place of this one.
    pub stand_in: Option<u32>,
    /// The hidden `<select>` that the page keeps in step.
    pub backing: Option<u32>,
    pub takes_many: bool,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OptionFacts {
    pub value: Option<String>,
    pub group: String,
    pub disabled: bool,
    pub mark: Marking,
    pub takes_many: bool,
    /// The same for options that the page draws alike.
    pub family: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Marking {
    Checked,
    Unchecked,
    /// In a pop-up of single choice, this often marks only the highlight.
    Selected,
    #[default]
    None,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NativeOption {
    pub local: u32,
    pub label: String,
    pub facts: OptionFacts,
}

/// What decides whether a field may have a secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SecretPlace {
    /// Of its own frame.
    pub origin: String,
    pub is_password: bool,
    pub takes_code: bool,
    /// The origins to which its form can be sent.
    pub sends_to: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SecretEntry {
    Held,
    /// The field is no longer as it was judged, or lost the focus, so it got nothing.
    Withheld,
    /// It was emptied again.
    Changed,
}

/// Of a document, and of the windows that its scripts can reach.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SecretState {
    pub holds_one: bool,
    /// A script of the agent's has run there, and may listen still.
    pub is_scripted: bool,
}
