//! The commands about what has changed on a page, or is about to.

use ops::files::wait::Wait;
use page::files::listing::Extras;
use page::files::{Files, base_name, is_listed};
use page::view::line::{kind, state_words};
use page::view::value;
use page::view::wording::Wording;
use page::{Diff, Node, Role, States};
use serde::Serialize;
use serde_json::json;
use wire::text::{clip, one_line, quote};
use wire::times::sessions::MAX_WAIT_SECONDS;

use crate::shell::commands::list::{self, TYPE};
use crate::shell::commands::prelude::*;

const JSON_ENTRIES: usize = 50;
const VALUE_CHARS: usize = 120;

pub const COMMANDS: &[Command] = &[
    Command::new("diff", Tier::Read, "List what changed since just before the last action.", handler!(diff))
        .takes(&[JSON.for_lines_only()])
        .tool(ToolForm::Json),
    Command::of(Wait::SPEC, "wait", handler!(wait))
        .takes(&[
            Parameter::required("pattern", Kind::Phrase, "As for find."),
            TYPE,
            Parameter::option("timeout", &["--timeout"], Kind::Number, "Seconds, up to 30.").or("5"),
        ])
        .teaches(&["--type", "--timeout"])
        .example("wait results --type heading --timeout 10"),
];

async fn diff(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let view = driver::view(shell, shell.tab()?).await?;
    let diff = view.changes_since_mark();
    let [added, removed, changed] = view.files(|files| Ok(compared(files, diff)))?;
    let total = added.len() + removed.len() + changed.len();
    if arguments.has("json") {
        let [added, removed, changed] =
            [added, removed, changed].map(|list| Vec::from_iter(list.into_iter().take(JSON_ENTRIES)));
        shell.print(
            json!({"changes": total, "added": added, "removed": removed, "changed": changed}).to_string(),
        );
        return Ok(());
    }
    for (sign, entries) in [('+', added), ('-', removed), ('~', changed)] {
        for Change { path, name, role, from, to } in entries {
            let values = from
                .zip(to)
                .map(|(from, to)| format!(" {} → {}", quote(&from, VALUE_CHARS), quote(&to, VALUE_CHARS)));
            shell.print(format!("{sign} {} ({role}){}", path.unwrap_or(name), values.unwrap_or_default()));
        }
    }
    if total == 0 {
        shell.remark("(no changes since an action)");
    }
    Ok(())
}

#[derive(Default, Serialize)]
struct Change {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    name: String,
    role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
}

/// What was added, removed and changed. Without a diff the document is new, and all of it was added.
fn compared<'t>(files: &mut Files<'t>, diff: Option<Diff>) -> [Vec<Change>; 3] {
    let (tree, root) = (files.tree, files.root);
    let diff = diff.unwrap_or_else(|| Diff { added: root.children.clone(), ..Diff::default() });
    let new = files.all_in(diff.added.iter().filter_map(|id| tree.get(*id)).collect());
    let mut present = |node: &'t Node| {
        files.show(node);
        Change {
            path: Some(files.path(root, node)),
            name: files.name(node),
            role: kind(node).into(),
            ..Change::default()
        }
    };
    let added = new.map(&mut present).collect();
    let former = &diff.removed_tree;
    let gone =
        diff.removed.iter().flat_map(|node| former.subtree(node)).filter(|node| is_listed(former, node));
    let removed = gone
        .map(|node| Change { name: base_name(former, node), role: kind(node).into(), ..Change::default() })
        .collect();
    let update = |(before, id): &(Node, _)| {
        let now = tree.get(*id).filter(|node| is_listed(tree, node) && node.role != Role::Document)?;
        let [from, to] = match value::edits(before, now).and_then(|(edits, _)| edits.into_iter().next()) {
            Some(edit) => [edit.old, edit.new].map(|text| clip(&text, VALUE_CHARS).into_owned()),
            None => [before, now].map(|node| state(node, before.name != now.name)),
        };
        (from != to).then(|| Change { from: Some(from), to: Some(to), ..present(now) })
    };
    [added, removed, diff.changed.iter().filter_map(update).collect()]
}

fn state(node: &Node, with_name: bool) -> String {
    let is_text = node.role == Role::Text;
    let name = (with_name || is_text).then(|| if is_text { Wording::of(node) } else { one_line(&node.name) });
    let unseen = (is_text && node.states.contains(States::UNSEEN)).then_some("unseen");
    let parts =
        name.as_deref().into_iter().chain(node.value.as_deref()).chain(state_words(node)).chain(unseen);
    clip(&parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "), VALUE_CHARS).into_owned()
}

async fn wait(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let seconds = arguments.number("timeout").unwrap_or_default();
    if seconds > MAX_WAIT_SECONDS {
        return Err(Code::LimitExceeded.error(format!("--timeout takes at most {MAX_WAIT_SECONDS} seconds.")));
    }
    let (tab, waiting) =
        (shell.tab()?, Wait { pattern: arguments.text("pattern"), role: arguments.text("type"), seconds });
    let found = driver::run_in(shell, tab, &waiting).await?.node;
    let line = places::look(shell, None, |files, at| {
        let found = files.tree.get(found);
        Ok(found.map(|node| list::match_row(files, at.cwd, node, Extras { meta: false, text: Some(80) })))
    });
    let line = line.await?;
    shell.print_rows([line.unwrap_or_else(|| "(it came, and has gone again)".to_owned().into())]);
    if !shell.is_read_by_command {
        reporting::print_changes(shell, tab, false);
    }
    Ok(())
}
