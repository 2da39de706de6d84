//! An editor's whole, exact text, drawn or not.

use chrome::probe::{self, FieldKind, Run};
use tab::Tab;
use wire::redact::REDACTED;
use wire::text::quote;
use wire::{NodeId, Result};

use crate::act::editing::field;

const MAX_PASSAGES: usize = 10;

/// `None` unless the element stands for an editor.
pub async fn text_of(tab: &Tab, node: NodeId) -> Result<Option<String>> {
    if !tab.peek(probe::is_whole_editor(node)).await? {
        return Ok(None);
    }
    let field = field::of(tab, node).await?;
    if field.kind == FieldKind::Drawn {
        tab.notices.add(format!(
            "{} gives only the lines that it draws. Scroll it for others.",
            tab.words_for(field.node)
        ));
    }
    if field.kind == FieldKind::Rich && field.formats > 0 {
        tell_of_settings(tab, field.node).await?;
    }
    let text =
        if field.secret && !field.value.is_empty() { REDACTED.to_owned() } else { field.value.clone() };
    Ok(field.is_editor().then_some(text))
}

/// The text is exact, so what marks would say of it elsewhere is said beside it.
async fn tell_of_settings(tab: &Tab, editor: NodeId) -> Result<()> {
    let runs: Vec<Run> = tab.peek(probe::read_runs(editor)).await?;
    for setting in ["struck", "inserted", "raised", "lowered"] {
        let set = runs.iter().filter(|run| run.formats.iter().any(|it| it == setting));
        let passages: Vec<String> = set.take(MAX_PASSAGES).map(|run| quote(run.text.trim(), 60)).collect();
        if !passages.is_empty() {
            tab.notices.add(format!("The editor has {setting} text: {}.", passages.join(", ")));
        }
    }
    Ok(())
}
