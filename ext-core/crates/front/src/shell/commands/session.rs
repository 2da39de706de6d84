//! The commands about the shell itself, and about who is signed in.

use ops::scripts::whoami::{Proof, Standing, WhoAmI};
use wire::redact::{self, REDACTED};
use wire::text::quote;

use crate::shell::commands::prelude::*;
use crate::shell::place::Place;
use crate::shell::stored::{self, Shelf};
use crate::shell::{lookup, manual, syntax};

const MAX_VARIABLES: usize = 200;
const MAX_VARIABLE_BYTES: usize = 65_536;

const fn own(name: &'static str, summary: &'static str, run: Handler) -> Command {
    Command::new(name, Tier::Read, summary, run).tool(ToolForm::None)
}

pub const COMMANDS: &[Command] = &[
    Command::new("more", Tier::Read, "Continue the last output that was cut.", handler!(more)),
    own("bookmark", "List bookmarks, or keep a path as @name.", handler!(bookmark))
        .takes(&[
            Parameter::optional("name", Kind::Text, "The bookmark."),
            Parameter::optional("path", Kind::Path, "By default the working directory."),
            Parameter::switch("delete", &["--delete"], "Forget it."),
        ])
        .aliases(&["bookmarks"])
        .example("bookmark inbox ~/tabs/mail/main"),
    own("history", "List earlier lines. !N runs one again, and !! the last.", handler!(history)).takes(&[
        Parameter::optional("clear", Kind::Text, "The word clear."),
        Parameter::limit("How many.").or("20"),
    ]),
    own("env", "List the variables.", handler!(list_variables)),
    own("export", "Set variables, for use as $NAME.", handler!(export)).takes(&[Parameter::required(
        "name=value",
        Kind::List,
        "One or more.",
    )]),
    Command::of(WhoAmI::SPEC, "whoami", handler!(whoami)).reading_here(),
    own("debug", "Show the page model.", handler!(debug)).reading_here().takes(&[
        Parameter::optional("what", Kind::Text, "stats, raw or node.").or("stats"),
        Parameter::optional("path", Kind::Path, "For raw and node."),
    ]),
    own("help", "List the commands, or explain one.", handler!(help)).takes(&[Parameter::optional(
        "command",
        Kind::Text,
        "The command.",
    )]),
    own("clear", "Drop what is left for more; a terminal also clears its screen.", handler!(clear)),
];

async fn more(shell: &mut Shell, _: Arguments) -> Result<()> {
    let unread = std::mem::take(&mut shell.state.unread);
    match unread.as_slice() {
        [] => shell.remark("(nothing more)"),
        [only] => shell.print(&only.text),
        several => shell.print_all(several.iter().map(|block| block.continued())),
    }
    Ok(())
}

async fn bookmark(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let Some(name) = arguments.text("name") else {
        let names = stored::stored_names(shell, Shelf::Bookmarks).await?;
        for name in &names {
            let path =
                stored::fetch(shell, Shelf::Bookmarks, name).await.unwrap_or_else(|error| error.message);
            shell.print(format!("@{name}  {path}"));
        }
        if names.is_empty() {
            shell.remark("(no bookmarks)");
        }
        return Ok(());
    };
    let name = name.trim_start_matches('@');
    if arguments.has("delete") {
        stored::discard(shell, Shelf::Bookmarks, name).await?;
        shell.print(format!("✓ Deleted @{name}"));
        return Ok(());
    }
    let path = match arguments.text("path") {
        // Part of a title outlasts a tab's id, so an absolute path is kept as it is written.
        Some(path) if ["~", "/tabs", "/windows", "%here%"].iter().any(|start| path.starts_with(start)) => {
            path
        }
        path => match places::locate(shell, path.as_deref().unwrap_or(".")).await? {
            Place::Page(path) => Place::Page(
                places::look_at(shell, &path, |files, at| Ok(path.settled(files, at.node))).await?,
            ),
            place => place,
        }
        .to_string(),
    };
    stored::store(shell, Shelf::Bookmarks, name, &path).await?;
    shell.print(format!("✓ @{name}  {path}"));
    Ok(())
}

async fn history(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    if arguments.given("clear") == "clear" {
        shell.state.history.clear();
        shell.print("✓ History cleared");
        return Ok(());
    }
    if arguments.has("clear") && arguments.count("clear").is_none() {
        return Err(Code::InvalidRequest.error("Use history, history -n N or history clear."));
    }
    let history = &shell.state.history;
    let latest = history
        .iter()
        .skip(history.len().saturating_sub(arguments.count("clear").unwrap_or(arguments.limit())));
    let lines: Vec<String> = latest.map(|(number, line)| format!("{number:>4}  {line}")).collect();
    shell.print_all(lines);
    Ok(())
}

async fn list_variables(shell: &mut Shell, _: Arguments) -> Result<()> {
    let line = |(name, value): (&String, &String)| format!("{name}={}", syntax::quoted(value));
    let lines: Vec<String> = shell.state.variables.iter().map(line).collect();
    shell.print_all(lines);
    Ok(())
}

async fn export(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter.is_alphabetic() || letter.is_ascii_digit() || letter == '_')
    };
    let mut variables = shell.state.variables.clone();
    for setting in arguments.list("name=value") {
        let (name, value) = setting.split_once('=').filter(|(name, _)| is_name(name)).ok_or_else(|| {
            Code::InvalidRequest
                .error(format!("{setting:.40}: not NAME=VALUE. Put a value with spaces in quotes."))
        })?;
        variables.insert(name.to_owned(), value.to_owned());
        if setting.len() > MAX_VARIABLE_BYTES || variables.len() > MAX_VARIABLES {
            let message =
                format!("A lane keeps {MAX_VARIABLES} variables of {MAX_VARIABLE_BYTES} bytes at most.");
            return Err(Code::LimitExceeded.error(message));
        }
    }
    shell.state.variables = variables;
    Ok(())
}

async fn whoami(shell: &mut Shell, _: Arguments) -> Result<()> {
    let Standing { url, proof, cookies } = driver::run_in(shell, shell.tab()?, &WhoAmI {}).await?;
    shell.print(format!("URL: {url}\nStatus: {}", if proof.is_some() { "Authenticated" } else { "Guest" }));
    if let Some(Proof { name, value, expires }) = proof {
        shell
            .print(format!("Via: {name}={}", value.map_or(REDACTED.to_owned(), |value| quote(&value, 4096))));
        shell.print(format!("Expires: {}", expires.as_deref().unwrap_or("with the session")));
    }
    shell.print(format!("Cookies: {cookies}"));
    Ok(())
}

async fn debug(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let what = arguments.given("what");
    let lines = places::look(shell, arguments.text("path"), |files, at| {
        let below = || files.tree.subtree(at.node);
        let raw = |node: &page::Node| {
            let indent = " ".repeat(files.tree.ancestors(node).take(40).count());
            format!("{indent}{} <{}> {}", node.role, node.tag, quote(&node.name, 80))
        };
        Ok(match what.as_str() {
            "stats" => vec![
                format!("Nodes: {}", below().count()),
                format!("Listed: {}", files.all_in(vec![at.node]).count()),
                format!("Interactive: {}", below().filter(|node| node.is_interactive()).count()),
                format!("Frames: {}", below().filter(|node| node.role == page::Role::Iframe).count()),
            ],
            "raw" => below().map(raw).collect(),
            "node" => {
                let mut node = at.node.clone();
                node.attributes.iter_mut().for_each(|(_, value)| *value = redact::url(value).into_owned());
                vec![format!("{node:?}")]
            }
            _ => return Err(Code::InvalidRequest.error(format!("{what:.20}: use stats, raw or node."))),
        })
    });
    let lines = lines.await?;
    shell.print_all(lines);
    Ok(())
}

async fn help(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let command = arguments.text("command").map(|name| lookup::find(shell.commands, &name)).transpose()?;
    shell.print(command.map_or_else(|| manual::overview(shell.commands), manual::help));
    Ok(())
}

async fn clear(shell: &mut Shell, _: Arguments) -> Result<()> {
    shell.state.unread = Default::default();
    Ok(())
}
