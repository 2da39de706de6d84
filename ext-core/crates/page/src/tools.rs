//! The tools that a page offers to agents by WebMCP.

use serde::Deserialize;
use serde_json::Value;
use wire::text::quote;

use crate::model::{Node, NodeId, Role, Tree};

const NAME_CHARS: usize = 128;
const DESCRIPTION_CHARS: usize = 160;
const INPUT_CHARS: usize = 400;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PageTool {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    /// The page says so. That it says otherwise counts for nothing.
    pub is_consequential: bool,
}

impl PageTool {
    pub fn all_of(document: &Node) -> Vec<Self> {
        document.attribute(":tools").and_then(|tools| serde_json::from_str(tools).ok()).unwrap_or_default()
    }

    /// Each with its document.
    pub fn all_in(tree: &Tree) -> Vec<(NodeId, Self)> {
        let documents = tree.iter().filter(|node| node.role == Role::Document);
        documents.flat_map(|it| Self::all_of(it).into_iter().map(|tool| (it.id, tool))).collect()
    }

    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.input_schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// Such as `pageTool "add" "Adds an item" input="text: string, done?: boolean"`.
    pub fn line(&self) -> String {
        let input = Some(fields(&self.input_schema, 0)).filter(|it| !it.is_empty());
        let input = input.map(|it| format!(" input={}", quote(&it, INPUT_CHARS))).unwrap_or_default();
        format!(
            "pageTool {} {}{input}",
            quote(&self.name, NAME_CHARS),
            quote(&self.description, DESCRIPTION_CHARS)
        )
    }
}

fn fields(schema: &Value, depth: usize) -> String {
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == name));
    let field = |(name, shape): (&String, &Value)| {
        format!("{name}{}: {}", if is_required(name) { "" } else { "?" }, kind(shape, depth))
    };
    Vec::from_iter(schema["properties"].as_object().into_iter().flatten().map(field)).join(", ")
}

fn kind(shape: &Value, depth: usize) -> String {
    let word = |choice: &Value| choice.as_str().map_or_else(|| choice.to_string(), str::to_owned);
    match (shape["enum"].as_array(), shape["type"].as_str()) {
        (Some(choices), _) => Vec::from_iter(choices.iter().map(word)).join("|"),
        (_, Some("array")) if depth < 3 => format!("[{}]", kind(&shape["items"], depth + 1)),
        (_, Some("object")) if depth < 3 => format!("{{{}}}", fields(shape, depth + 1)),
        (_, named) => named.unwrap_or("any").to_owned(),
    }
}
