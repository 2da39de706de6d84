//! How listed elements are chosen and written.

use std::fmt::Write;

use serde_json::{Value, json};
use wire::text::{one_line, quote};
use wire::{Code, Result};

use super::{Files, base_name};
use crate::model::{Node, Role, States, Tree};
use crate::search::{has_role, is_role_filter};
use crate::view::entries::record_text;
use crate::view::line::{details, kind};
use crate::view::wording::Wording;

const ATTRIBUTE_CHARS: usize = 500;
/// `--content` reads no further into one element.
const CONTENT_CHARS: usize = 2000;

/// What a line says beside an element's name.
#[derive(Debug, Clone, Copy, Default)]
pub struct Extras {
    pub meta: bool,
    /// How much of its text.
    pub text: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Filter {
    /// In lower case.
    pattern: String,
    role: Option<String>,
    content: bool,
}

impl Filter {
    pub fn new(pattern: Option<String>, role: Option<String>, content: bool) -> Result<Self> {
        if let Some(role) = role.as_ref().filter(|role| !is_role_filter(role)) {
            return Err(Code::InvalidRequest.error(format!(
                "{role:.40}: no such type. Use a role, such as link, button, heading or table, or input."
            )));
        }
        Ok(Self { pattern: one_line(&pattern.unwrap_or_default()).to_lowercase(), role, content })
    }

    pub fn passes(&self, tree: &Tree, node: &Node) -> bool {
        let holds = |text: &str| text.to_lowercase().contains(&self.pattern);
        let is_name = || self.pattern.contains('_') && holds(&base_name(tree, node));
        self.role.as_ref().is_none_or(|role| has_role(node, role))
            && (self.pattern.is_empty()
                || holds(&one_line(&tree.label(node)))
                || (node.role != Role::Text && holds(kind(node)))
                || holds(&node.description)
                || node.attribute("icon").is_some_and(holds)
                || node.value.as_deref().is_some_and(holds)
                || is_name()
                || (self.content && self.is_in_content(tree, node)))
    }

    /// Without a type, only the innermost blocks count, or every match would bring all its ancestors.
    fn is_in_content(&self, tree: &Tree, node: &Node) -> bool {
        let is_innermost = || !tree.children(node).any(|child| child.states.contains(States::BLOCK));
        (self.role.is_some() || is_innermost())
            && tree.text(node, CONTENT_CHARS).to_lowercase().contains(&self.pattern)
    }
}

pub fn text_of(tree: &Tree, node: &Node, max_chars: usize) -> String {
    let is_set = tree.subtree(node).take(max_chars).any(|inner| inner.states.intersects(States::SETTING));
    let marked = if node.role == Role::Text {
        Some(Wording::of(node))
    } else {
        is_set.then(|| record_text(tree, node)).flatten()
    };
    Some(marked.unwrap_or_else(|| tree.text(node, max_chars.saturating_add(1))))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| one_line(&node.name))
}

impl<'t> Files<'t> {
    pub fn mark(&self, node: &'t Node) -> &'static str {
        match node {
            _ if node.is_interactive() => "[x]",
            _ if self.is_directory(node) => "[d]",
            _ => "[-]",
        }
    }

    pub fn class(&self, node: &'t Node) -> &'static str {
        match self.mark(node) {
            "[x]" => "interactive",
            "[d]" => "directory",
            _ => "static",
        }
    }

    pub fn slash(&self, node: &'t Node) -> &'static str {
        if self.is_directory(node) { "/" } else { "" }
    }

    /// The path from `start`, which the caller is about to be shown.
    pub fn shown_path(&mut self, start: &'t Node, node: &'t Node) -> String {
        self.show(node);
        self.path(start, node) + self.slash(node)
    }

    /// Each part starts with a space.
    pub fn extras(&mut self, node: &'t Node, extras: Extras) -> String {
        let mut line = String::new();
        if let Some(max_chars) = extras.text {
            let text = text_of(self.tree, node, max_chars);
            line.extend((!text.is_empty()).then(|| format!(" {}", quote(&text, max_chars))));
        }
        if extras.meta && node.role != Role::Text {
            for (key, value) in
                ["href", "src", "id"].iter().filter_map(|key| Some((key, node.attribute(key)?)))
            {
                let quoted = quote(value, ATTRIBUTE_CHARS);
                let is_plain = quoted.len() == value.len() + 2 && !value.contains(' ');
                let _ = write!(line, " {key}={}", if is_plain { value } else { &quoted });
            }
            let _ = write!(line, " <{}> {}", node.tag, self.refs.of(self.tree, node));
        }
        line
    }

    /// `[x] path (role)`, as `find` and `grep` write it.
    pub fn match_line(&mut self, start: &'t Node, node: &'t Node, extras: Extras) -> String {
        let path = self.shown_path(start, node);
        format!("{} {path} ({}){}", self.mark(node), kind(node), self.extras(node, extras))
    }

    /// `[x] role name`, with its value and states.
    pub fn long_line(&mut self, start: &'t Node, node: &'t Node, extras: Extras) -> String {
        let path = self.shown_path(start, node);
        let states = details(node, &self.tree.label(node));
        format!("{} {:<10} {path}{states}{}", self.mark(node), kind(node), self.extras(node, extras))
    }

    pub fn json(&mut self, start: &'t Node, node: &'t Node, extras: Extras) -> Value {
        self.show(node);
        let class = self.class(node);
        let mut entry = json!({"path": self.path(start, node), "name": self.name(node), "role": kind(node), "type": class});
        let text = extras
            .text
            .map(|max_chars| text_of(self.tree, node, max_chars).chars().take(max_chars).collect());
        let href = node.attribute("href").map(str::to_owned);
        let optional = [("value", node.value.clone()), ("href", href), ("text", text)];
        if let Value::Object(fields) = &mut entry {
            fields.extend(
                optional.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.into()))),
            );
        }
        entry
    }

    /// The listed nodes to `depth` levels below `start`, in document order. With each comes, for every
    /// level down to its own, whether a sibling follows there.
    pub fn levels(&mut self, start: &'t Node, depth: usize) -> Vec<(&'t Node, Vec<bool>)> {
        let mut found = Vec::new();
        let mut stack = vec![(start, Vec::new())];
        while let Some((node, continues)) = stack.pop() {
            if continues.len() < depth {
                let children = self.children(node).into_iter().rev().enumerate();
                stack.extend(
                    children.map(|(from_end, child)| (child, [&continues[..], &[from_end > 0]].concat())),
                );
            }
            found.extend((!continues.is_empty()).then_some((node, continues)));
        }
        found
    }
}
