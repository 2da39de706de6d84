//! What could finish the word that is being typed, for `tabwright sh` and the side panel.

use serde::Serialize;
use wire::Result;

use crate::shell::context::{Command, Shell};
use crate::shell::declaration::Kind;
use crate::shell::place::Place;
use crate::shell::stored::{self, Shelf};
use crate::shell::{driver, lanes, lookup, places};

const MAX_CANDIDATES: usize = 200;

#[derive(Serialize)]
pub struct Completion {
    /// The end of the line, which a candidate replaces.
    word: String,
    candidates: Vec<String>,
    /// For a prompt: the working directory, and the lane's name if it has one.
    directory: String,
    lane: Option<String>,
}

pub async fn complete(shell: &mut Shell, line: &str) -> Completion {
    let stage = ["|", "&&", " : "].iter().fold(line, |rest, mark| rest.rsplit(mark).next().unwrap_or(rest));
    let word = stage.rsplit(char::is_whitespace).next().unwrap_or_default();
    let before: Vec<&str> = stage.strip_suffix(word).unwrap_or_default().split_whitespace().collect();
    // What cannot be listed has no candidates; running the line will say why.
    let mut candidates = candidates(shell, &before, word).await.unwrap_or_default();
    let typed = word.to_lowercase();
    candidates.retain(|candidate| candidate.to_lowercase().starts_with(&typed));
    candidates.truncate(MAX_CANDIDATES);
    let lane = shell.lane().state.borrow().name.clone();
    Completion { word: word.to_owned(), candidates, directory: shell.state.cwd.to_string(), lane }
}

async fn candidates(shell: &mut Shell, before: &[&str], word: &str) -> Result<Vec<String>> {
    let outer = before
        .iter()
        .take_while(|name| lookup::named(shell.commands, name).is_some_and(Command::runs_lines))
        .count();
    let (wrappers, before) = before.split_at(outer);
    let command = match before {
        [] | ["help"] => return Ok(shell.commands.iter().map(|command| command.name.to_owned()).collect()),
        ["script", "run" | "show" | "delete"] => return stored::stored_names(shell, Shelf::Scripts).await,
        ["group", "attach" | "close"] => {
            return Ok(lanes::known_lanes(shell).into_iter().map(|lane| lane.id.clone()).collect());
        }
        ["close"] => return Ok(driver::tabs(shell).await?.iter().map(|tab| tab.id.to_string()).collect()),
        [name, ..] => lookup::find(shell.commands, name)?,
    };
    if word.starts_with('-') {
        let wrappers = wrappers.iter().filter_map(|name| lookup::named(shell.commands, name));
        let flags = wrappers
            .chain([command])
            .flat_map(Command::options)
            .flat_map(|option| option.flags)
            .chain(&["--help"]);
        return Ok(flags.map(|flag| (*flag).to_owned()).collect());
    }
    if word.starts_with('@') && !word.contains('/') {
        return Ok(stored::stored_names(shell, Shelf::Bookmarks)
            .await?
            .iter()
            .map(|name| format!("@{name}"))
            .collect());
    }
    if !command.parameters.iter().any(|parameter| parameter.kind == Kind::Path) {
        return Ok(Vec::new());
    }
    let directory = word.trim_end_matches(|letter| letter != '/');
    Ok(entries_of(shell, directory).await?.into_iter().map(|name| format!("{directory}{name}")).collect())
}

async fn entries_of(shell: &mut Shell, directory: &str) -> Result<Vec<String>> {
    let place = places::locate(shell, directory).await?;
    if let Place::Page(path) = &place {
        let names = places::look_at(shell, path, |files, at| {
            Ok(files.children(at.node).into_iter().map(|node| files.name(node) + files.slash(node)).collect())
        });
        return names.await;
    }
    let tabs = driver::tabs(shell).await?;
    let mut ids: Vec<i64> = match place {
        Place::Windows => tabs.iter().map(|tab| tab.window).collect(),
        Place::Window(window) => tabs.iter().filter(|tab| tab.window == window).map(|tab| tab.id).collect(),
        Place::Tabs => tabs.iter().map(|tab| tab.id).collect(),
        _ => return Ok(vec!["tabs/".to_owned(), "windows/".to_owned()]),
    };
    ids.dedup();
    Ok(ids.iter().map(|id| format!("{id}/")).collect())
}
