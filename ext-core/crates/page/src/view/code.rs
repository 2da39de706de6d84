//! Blocks whose lines and indentation are part of what they say.

use super::walk::{Step, Walk, breaks_line};
use super::wording::Wording;
use crate::model::{Node, Role, States, Tree};

/// The exact text of a block of code, of a code editor, or of a field with several lines.
pub fn code_in(tree: &Tree, node: &Node) -> Option<String> {
    if let Some(value) = node.value.as_ref().filter(|_| node.states.contains(States::EDITABLE)) {
        // A rich editor is written as the document that it is.
        let is_code = node.attribute("editor").is_some() || (value.contains('\n') && is_plain(tree, node));
        return is_code.then(|| value.clone());
    }
    if node.tag == "pre" {
        return Some(lines_of(tree, node));
    }
    let keeps_lines = node.states.contains(States::PREFORMATTED | States::BLOCK);
    if node.role == Role::Code {
        return (keeps_lines || tree.children(node).any(breaks_line)).then(|| lines_of(tree, node));
    }
    // Chat messages and headings often keep their white space too, so that alone does not make code.
    let is_one_text =
        matches!(node.children[..], [only] if tree.get(only).is_some_and(|it| it.role == Role::Text));
    if !keeps_lines
        || node.role == Role::Heading
        || !(is_one_text || (node.role == Role::Generic && is_plain(tree, node)))
    {
        return None;
    }
    let text = lines_of(tree, node);
    let is_code =
        if is_one_text { text.contains('\n') } else { text.contains("\n  ") || text.contains("\n\t") };
    is_code.then_some(text)
}

fn is_plain(tree: &Tree, node: &Node) -> bool {
    let is_bare = |inner: &Node| {
        matches!(inner.role, Role::Generic | Role::Text | Role::Code) && inner.part().is_none()
    };
    tree.subtree(node).skip(1).all(is_bare)
}

fn lines_of(tree: &Tree, node: &Node) -> String {
    let mut wording = Wording::default();
    for step in Walk::new(tree, &[node]) {
        match step {
            Step::Enter(inner) if inner.role == Role::Text => wording.add(inner, true),
            Step::Enter(inner) if inner.tag == "br" => wording.break_line(),
            Step::Enter(inner) | Step::Exit(inner) if inner.states.contains(States::BLOCK) => {
                wording.end_line()
            }
            _ => {}
        }
    }
    wording.finish()
}

pub fn fenced(code: &str) -> String {
    let longest_run = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{code}\n{fence}")
}
