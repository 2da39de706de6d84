//! A form field or an editor, as the probe reads it.

use page::{Node, NodeId, Role, States};
use serde::Deserialize;
use serde_json::json;
use wire::text::quote;
use wire::{Code, Error, Result};

use super::parts::Part;
use crate::engine::Tab;

/// See `ADOPT_EVENT` in `extension/src/hooks/editor-messages.ts`.
const ADOPT: &str =
    r#"function () { dispatchEvent(new CustomEvent("tabwright-adopt-editors", {detail: this})); }"#;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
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

/// See `Field` in `extension/src/probe/fields/field.ts`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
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
    /// Another reading of a rich editor, with a blank line between paragraphs.
    pub spaced: Option<String>,
    pub selection: Option<Span>,
    #[serde(default)]
    pub formats: usize,
    #[serde(default)]
    pub is_bare: bool,
    #[serde(default)]
    pub is_block: bool,
    /// It is all the blocks of a block editor.
    #[serde(default)]
    pub is_canvas: bool,
    /// It is drawn by a library whose model can be read, once that is found.
    #[serde(default)]
    has_hidden_model: bool,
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

pub fn is_field(node: &Node) -> bool {
    use Role::*;
    node.states.contains(States::EDITABLE)
        || matches!(
            node.role,
            Textbox | Searchbox | Combobox | Listbox | SpinButton | Slider | Checkbox | Radio | Switch
        )
}

pub fn is_page(node: &Node) -> bool {
    (node.role == Role::Document || ["body", "html"].contains(&node.tag.as_str())) && !is_field(node)
}

impl Field {
    /// The field that an element is, labels, is part of or alone contains. Failing that, of kind `None`.
    pub async fn of(tab: &Tab, node: NodeId) -> Result<Self> {
        let own = Self::ask(tab, "fieldOf", node).await?.ok_or_else(|| tab.left_page(node))?;
        let inner = tab.read(|tree, _| {
            let is_own = |it: &Node| is_field(it) && it.role != Role::Combobox;
            let wrapper =
                tree.get(own.node).filter(|it| own.kind == Kind::None && !is_own(it) && !is_page(it))?;
            let only = |suits: fn(&Node) -> bool| {
                let mut fields = tree.subtree(wrapper).skip(1).filter(|it| suits(it));
                fields.next().filter(|_| fields.next().is_none()).map(|field| field.id)
            };
            let others = || only(|it| it.role == Role::Combobox).or_else(|| only(is_field));
            only(|it| it.states.contains(States::EDITABLE))
                .or_else(|| others().filter(|_| !is_field(wrapper)))
        });
        let field = match inner.filter(|_| own.parts.is_empty()) {
            Some(inner) => Self::ask(tab, "fieldOf", inner).await?.unwrap_or(own),
            None => own,
        };
        field.with_model(tab).await
    }

    /// Follows a field that was rendered again during an edit. `None` if it has left the page. The question
    /// goes out at once.
    pub fn read(tab: &Tab, node: NodeId) -> impl Future<Output = Result<Option<Self>>> {
        Self::ask(tab, "readField", node)
    }

    /// As `read`, and has the probe note the field as it is, so that `read` can follow it from here on.
    pub async fn trace(tab: &Tab, node: NodeId) -> Result<Self> {
        Self::ask(tab, "traceField", node).await?.ok_or_else(|| tab.left_page(node))
    }

    /// Ends only when the page begins to leave.
    pub(super) async fn at_parting(tab: &Tab, node: NodeId) -> Result<Option<Self>> {
        Self::ask(tab, "fieldAtParting", node).await
    }

    /// Any element, with its text as its value.
    pub async fn as_text(tab: &Tab, node: NodeId) -> Result<Option<Self>> {
        Self::ask(tab, "readAsText", node).await
    }

    fn ask<'t>(
        tab: &'t Tab,
        function: &str,
        node: NodeId,
    ) -> impl Future<Output = Result<Option<Self>>> + use<'t> {
        let asked = tab.peek::<Option<Self>>(node.document, function, json!([node.local]));
        async move { Ok(asked.await?.map(|field| field.placed_in(node.document))) }
    }

    pub(super) fn placed_in(self, document: u32) -> Self {
        Self { node: NodeId { document, local: self.local }, ..self }
    }

    /// A bundled editor is in no variable that a script can name, but Chromium can list the page's objects.
    /// That takes a collection of garbage, and is needed once for each editor.
    pub(super) async fn with_model(self, tab: &Tab) -> Result<Self> {
        if !self.has_hidden_model {
            return Ok(self);
        }
        let world = tab.world(self.node.document)?;
        let context =
            tab.state.borrow().frames.get(&world.frame).and_then(|it| it.unique_page_context.clone());
        let Some(context) = context else { return Ok(self) };
        let (session, group) = (world.session.as_deref(), "tabwright");
        let searching = async {
            let wanted =
                json!({"expression": "Object.prototype", "uniqueContextId": context, "objectGroup": group});
            let prototype = tab.send(session, "Runtime.evaluate", wanted).await?;
            let wanted = json!({"prototypeObjectId": prototype["result"]["objectId"], "objectGroup": group});
            let found = tab.send(session, "Runtime.queryObjects", wanted).await?;
            let wanted = json!({"objectId": found["objects"]["objectId"], "functionDeclaration": ADOPT});
            tab.send(session, "Runtime.callFunctionOn", wanted).await
        };
        let searched = searching.await;
        tab.release_objects(&world);
        searched?;
        Ok(Self::read(tab, self.node).await?.unwrap_or(self))
    }

    pub fn is_editor(&self) -> bool {
        matches!(self.kind, Kind::Rich | Kind::Code | Kind::Drawn) || self.is_text_area()
    }

    pub fn is_text_area(&self) -> bool {
        self.kind == Kind::Text && self.input_type == "textarea"
    }

    pub fn refuse_if_readonly(&self, tab: &Tab) -> Result<()> {
        let advice = if self.is_editor() {
            "Do first what unlocks it"
        } else {
            "Click it to see if it opens a picker"
        };
        match self.readonly {
            true => {
                Err(Code::TargetDisabled
                    .error(format!("{} is read-only. {advice}.", tab.words_for(self.node))))
            }
            false => Ok(()),
        }
    }

    /// Letter for letter and line for line. A rich editor ends as it likes, and has one kind of space.
    pub fn has_text(&self, text: &str) -> bool {
        if self.kind != Kind::Rich {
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

pub fn mismatch(tab: &Tab, node: NodeId, held: &Field) -> Error {
    let (words, held) = (tab.words_for(node), held.quoted());
    Code::ValueMismatch.error(format!("{words} holds {held}: the page refused or changed what was entered."))
}

pub fn unread(words: &str) -> Error {
    let message = format!(
        "{words} left the page before it could be read back. Look at what the page made of the input."
    );
    Code::ValueMismatch.error(message).uncertain()
}

pub fn not_a_field(tab: &Tab, node: NodeId) -> Error {
    let error =
        Code::TargetUnsuitable.error(format!("{} takes no text. Choose a field.", tab.words_for(node)));
    let fields = tab.read(|tree, _| {
        let around = tree.get(node).into_iter().flat_map(|node| tree.ancestors(node)).take(3).last();
        around
            .into_iter()
            .flat_map(|it| tree.subtree(it))
            .filter(|it| is_field(it))
            .map(|it| it.id)
            .take(3)
            .collect::<Vec<_>>()
    });
    tab.with_candidates(error, &fields)
}
