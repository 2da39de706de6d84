//! `tabwright sh`: the core's shell at a prompt, or from a script.

use std::fs::File;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor, Helper, Highlighter, Hinter, Validator};
use serde::Deserialize;
use serde_json::json;
use tokio::runtime::Handle;

use super::caller::{Caller, status_of};
use super::input::read_text;
use super::last_word::LastWord;
use super::options::{Shared, Surface};
use super::output::{AWAITS_APPROVAL, INTERRUPTED, print};
use crate::home::Home;
use crate::terminal;

#[derive(clap::Args)]
#[group(id = "sh")]
pub struct Options {
    /// Run these lines and exit
    #[arg(short = 'c', long = "command", value_name = "LINES", conflicts_with = "script")]
    lines: Option<String>,
    /// Run this file and exit [default: stdin, or a prompt at a terminal]
    script: Option<PathBuf>,
    /// Stop at the first line that fails
    #[arg(short = 'e', long)]
    errexit: bool,
    #[command(flatten)]
    shared: Shared,
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let script = match (options.lines, options.script.filter(|path| path.as_os_str() != "-")) {
        (Some(lines), _) => Some(lines),
        (None, Some(path)) => {
            let text = File::open(&path).map_err(Into::into).and_then(read_text);
            Some(text.with_context(|| format!("Cannot read {}", path.display()))?)
        }
        (None, None) if std::io::stdin().is_terminal() => None,
        (None, None) => Some(read_text(std::io::stdin())?),
    };
    let surface = if script.is_some() { Surface::ShellCommand } else { Surface::Prompt };
    let caller = Caller::new(options.shared.settle(home, surface)?, "tabwright sh");
    let status = match script {
        Some(script) => run_script(&caller, &script, options.errexit).await,
        None => {
            let shell = Prompt { caller: caller.clone(), runtime: Handle::current() };
            tokio::task::spawn_blocking(|| shell.run()).await??
        }
    };
    if status != INTERRUPTED {
        LastWord::hear(&caller).await.into_lines().iter().for_each(|line| print(line));
    }
    caller.client.finish().await;
    Ok(status.into())
}

/// Each line is a call of its own, so that each has the whole budget and its output shows at once.
/// After a failure, the core skips what it would skip in one call.
async fn run_script(caller: &Caller, script: &str, errexit: bool) -> u8 {
    let mut status = 0;
    for line in front::shell::lines(script) {
        let tool = if status == 0 { "domshell_execute" } else { "domshell_after_failure" };
        status = status.max(run_line(caller, tool, line).await);
        if status == INTERRUPTED || status == AWAITS_APPROVAL || (errexit && status != 0) {
            break;
        }
    }
    status
}

async fn run_line(caller: &Caller, tool: &str, line: &str) -> u8 {
    let Some(reply) = caller.call(tool, json!({ "command": line })).await else {
        return INTERRUPTED;
    };
    let output = without_trailer(&reply.text);
    if !output.is_empty() {
        print(output);
    }
    let status = status_of(&reply);
    caller.save_pictures(reply);
    status
}

/// The lane is named for a model, which must pass it back. Here it would only spoil a pipe.
fn without_trailer(text: &str) -> &str {
    let (output, last) = text.rsplit_once('\n').unwrap_or(("", text));
    if last.starts_with("[lane: ") { output.trim_end() } else { text }
}

/// Runs on a thread of its own, because the line editor blocks.
#[derive(Clone, Helper, Highlighter, Hinter, Validator)]
struct Prompt {
    caller: Caller,
    runtime: Handle,
}

impl Prompt {
    /// History is not saved: lines hold what was typed into pages.
    fn run(self) -> anyhow::Result<u8> {
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
        let mut editor = Editor::with_config(config.max_history_size(500)?.build())?;
        editor.set_helper(Some(self.clone()));
        let mut status = 0;
        loop {
            match editor.readline("tabwright$ ") {
                Ok(line) if matches!(line.trim(), "exit" | "quit") => return Ok(status),
                Ok(line) if line.trim() == "clear" => editor.clear_screen()?,
                Ok(lines) => status = self.runtime.block_on(run_script(&self.caller, &lines, false)),
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(status),
                Err(error) => return Err(error.into()),
            }
        }
    }
}

impl Completer for Prompt {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        #[derive(Default, Deserialize)]
        struct Completions {
            /// The end of the line that each candidate replaces.
            word: String,
            candidates: Vec<String>,
        }
        let typed = line.get(..cursor).unwrap_or(line);
        let reply = self.runtime.block_on(self.caller.call("shell_complete", json!({ "line": typed })));
        let found: Completions =
            reply.and_then(|reply| serde_json::from_str(&reply.text).ok()).unwrap_or_default();
        let start = typed.strip_suffix(&found.word).map_or(cursor, str::len);
        Ok((start, found.candidates.iter().map(|candidate| terminal::printable(candidate)).collect()))
    }
}
