//! `tabwright call`, and one call as any command makes it.

use std::{io::Read, process::ExitCode, sync::Arc};

use anyhow::{Context, ensure};
use ext_core::{
    protocol::frames::{Content, Reply},
    tools::{self, Toolset},
};
use serde_json::Value;

use super::{
    AWAITS_APPROVAL, FAILED, INTERRUPTED,
    options::{Shared, Surface},
    print,
};
use crate::{
    client::{Client, Event, Settings, Unnamed},
    home::Home,
    terminal, util,
};

const MAX_INPUT_BYTES: u64 = 4 << 20;

#[derive(clap::Args)]
#[group(id = "call")]
pub struct Options {
    /// browser_run, browser_observe, browser_session or browser_finalize; the prefix may be left out
    tool: String,
    /// Its arguments, or - to read them from stdin
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    #[command(flatten)]
    shared: Shared,
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let asked = options.tool.trim().to_lowercase().replace('-', "_");
    let offered = tools::definitions(&[Toolset::Core, Toolset::Shell, Toolset::Granular, Toolset::Legacy]);
    let tool = offered.iter().find(|tool| tool.name == asked || tool.name == format!("browser_{asked}"));
    let tool = tool.with_context(|| format!("There is no tool {asked}. See `tabwright call --help`."))?;
    let text = if options.arguments == "-" { read_text(std::io::stdin())? } else { options.arguments };
    let arguments: Value = serde_json::from_str(&text).context("The arguments are not JSON")?;

    let caller = Caller::new(options.shared.settle(home, Surface::Tools)?);
    let Some(reply) = caller.call(&tool.name, arguments).await else { return Ok(INTERRUPTED.into()) };
    print(&reply.text);
    let envelope: Value = serde_json::from_str(&reply.text).unwrap_or_default();
    let status = if envelope["status"] == "approval_required" { AWAITS_APPROVAL } else { status_of(&reply) };
    caller.save_pictures(reply);
    caller.client.finish().await;
    Ok(status.into())
}

pub fn status_of(reply: &Reply) -> u8 {
    if reply.is_error { FAILED } else { 0 }
}

/// A client whose person is at the terminal.
#[derive(Clone)]
pub struct Caller {
    pub client: Arc<Client>,
    pub settings: Arc<Settings>,
}

impl Caller {
    pub fn new(settings: Settings) -> Self {
        let settings = Arc::new(settings);
        Self { client: Client::new(settings.clone(), Unnamed::Own), settings }
    }

    /// `None` when Ctrl+C cancelled it.
    pub async fn call(&self, tool: &str, arguments: Value) -> Option<Reply> {
        let mut running = self.client.start(tool, arguments);
        let reply = async move {
            loop {
                match running.next().await {
                    Event::Reply(reply) => return reply,
                    Event::Question(question) => drop(tokio::spawn(terminal::ask(question))),
                    Event::Progress { .. } => {}
                }
            }
        };
        tokio::select! {
            reply = reply => Some(reply),
            Ok(()) = tokio::signal::ctrl_c() => None,
        }
    }

    /// A terminal cannot show them. They are kept apart from the session, which may end with this command.
    pub fn save_pictures(&self, reply: Reply) {
        for image in reply.images {
            let content = Content::Base64(image.base64);
            match self.settings.artifacts.store("", &util::random_id(16), &image.mime_type, content) {
                Ok(stored) => util::warn(format_args!("The picture is in {}", stored.path.display())),
                Err(error) => util::warn(error),
            }
        }
    }
}

/// Text as editors save it: UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell writes it.
pub fn read_text(source: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_INPUT_BYTES,
        "The input is over {} MiB. Split it.",
        MAX_INPUT_BYTES >> 20
    );
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    text.context("The input is not UTF-8 text. Save it as UTF-8.")
}
