//! The commands about what has changed on a page, or is about to.

use page::files::listing::{Extras, Filter};
use page::files::{Files, base_name, is_listed};
use page::view::line::{kind, state_words};
use page::view::value;
use page::view::wording::Wording;
use page::{Diff, Node, Role, States, Tree};
use serde_json::{Value, json};
use wire::text::{clip, one_line, quote};

use super::list::TYPE;
use super::prelude::*;
use crate::shell::driver::{HasActed, files_of};

const MAX_WAIT_SECONDS: f64 = 30.0;
/// A look at a page that has not changed costs one round trip.
const LOOK_EVERY_MS: f64 = 100.0;
const JSON_ENTRIES: usize = 50;
const VALUE_CHARS: usize = 120;

pub const COMMANDS: &[Command] = &[
    Command::new("diff", Tier::Read, "List what changed since just before the last action.", handler!(diff))
        .takes(&[JSON.for_lines_only()])
        .tool(ToolForm::Json),
    Command::new("wait", Tier::Write, "Wait until an element is anywhere on the page.", handler!(wait))
        .effect(Effect::Reads)
        .takes(&[
            Parameter::required("pattern", Kind::Phrase, "As for find."),
            TYPE,
            Parameter::option("timeout", &["--timeout"], Kind::Number, "Seconds, up to 30.").or("5"),
        ])
        .teaches(&["--type", "--timeout"])
        .example("wait results --type heading --timeout 10"),
];

async fn diff(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let comparing = shell.reading(shell.tab()?, async |tab| {
        let has_acted = tab.slots.get::<HasActed>().borrow().0;
        let diff = if has_acted { tab.model().page.changes_since_mark() } else { Some(Diff::default()) };
        files_of(tab, |files| Ok(compared(files, diff)))
    });
    let [added, removed, changed] = comparing.await?;
    let total = added.len() + removed.len() + changed.len();
    if arguments.has("json") {
        let [added, removed, changed] =
            [added, removed, changed].map(|list| Value::from_iter(list.into_iter().take(JSON_ENTRIES)));
        shell.print(
            json!({"changes": total, "added": added, "removed": removed, "changed": changed}).to_string(),
        );
        return Ok(());
    }
    for (sign, entries) in [('+', added), ('-', removed), ('~', changed)] {
        for entry in entries {
            let text = |key: &str| entry[key].as_str();
            let values =
                text("from").zip(text("to")).map(|(from, to)| [from, to].map(|it| quote(it, VALUE_CHARS)));
            let values = values.map(|[from, to]| format!(" {from} → {to}")).unwrap_or_default();
            let (name, role) =
                (text("path").or(text("name")).unwrap_or_default(), text("role").unwrap_or_default());
            shell.print(format!("{sign} {name} ({role}){values}"));
        }
    }
    if total == 0 {
        shell.remark("(no changes since an action)");
    }
    Ok(())
}

/// What was added, removed and changed. Without a diff the document is new, and all of it was added.
fn compared<'t>(files: &mut Files<'t>, diff: Option<Diff>) -> [Vec<Value>; 3] {
    let (tree, root) = (files.tree, files.root);
    let diff = diff.unwrap_or_else(|| Diff { added: root.children.clone(), ..Diff::default() });
    let new = files.all_in(diff.added.iter().filter_map(|id| tree.get(*id)).collect());
    let mut present = |node: &'t Node| {
        files.show(node);
        json!({"path": files.path(root, node), "name": files.name(node), "role": kind(node)})
    };
    let added = new.map(&mut present).collect();
    let former = &diff.removed_tree;
    let gone =
        diff.removed.iter().flat_map(|node| former.subtree(node)).filter(|node| is_listed(former, node));
    let removed = gone.map(|node| json!({"name": base_name(former, node), "role": kind(node)})).collect();
    let update = |(before, id): &(Node, _)| {
        let now = tree.get(*id).filter(|node| is_listed(tree, node) && node.role != Role::Document)?;
        let [from, to] = match value::edits(before, now).and_then(|(edits, _)| edits.into_iter().next()) {
            Some(edit) => [edit.old, edit.new].map(|text| clip(&text, VALUE_CHARS).into_owned()),
            None => [before, now].map(|node| state(node, before.name != now.name)),
        };
        let mut entry = (from != to).then(|| present(now))?;
        (entry["from"], entry["to"]) = (from.into(), to.into());
        Some(entry)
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

async fn wait(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let seconds = arguments.number("timeout").unwrap_or_default();
    if seconds > MAX_WAIT_SECONDS {
        return Err(Code::LimitExceeded.error(format!("--timeout takes at most {MAX_WAIT_SECONDS} seconds.")));
    }
    let filter = Filter::new(arguments.text("pattern"), arguments.text("type"), arguments.has("type"))?;
    let is_match = |tree: &Tree, node: &Node| {
        node.parent.is_some() && is_listed(tree, node) && filter.passes(tree, node)
    };
    let (cx, tab) = (shell.cx(), shell.tab()?);
    let until = shell.now() + 1000.0 * seconds;
    cx.switch_to(tab)?;
    let waiting = async {
        let (mut searched, mut matches) = (None, Vec::new());
        loop {
            let page = cx.page(crate::engine::tab::Look::Quick).await?;
            page.read(|tree, _| {
                if searched.replace(tree.version()) != Some(tree.version()) {
                    matches = tree.iter().filter(|node| is_match(tree, node)).map(|node| node.id).collect();
                }
            });
            match page.first_seen(&matches).await {
                Ok(Some(found)) => return Ok(found),
                Err(error) if error.code != Code::UnexpectedNavigation => return Err(error),
                _ => {}
            }
            if cx.clock() >= until {
                return Err(Code::Timeout
                    .error(format!("Nothing matched within {seconds} s. Look with outline or find.")));
            }
            cx.engine.browser.sleep(LOOK_EVERY_MS).await;
        }
    };
    let found = cx.guarded("wait", Tier::Write, 1000.0 * (seconds + 5.0), waiting).await?;
    let line = shell.look(None, |files, at| {
        let found = files.tree.get(found);
        Ok(found.map(|node| files.match_line(at.cwd, node, Extras { meta: false, text: Some(80) })))
    });
    let line = line.await?;
    shell.print(line.unwrap_or_else(|| "(it came, and has gone again)".to_owned()));
    if !shell.is_read_by_command {
        shell.print_changes(tab, false);
    }
    Ok(())
}
