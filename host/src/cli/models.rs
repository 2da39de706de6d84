//! `tabwright models`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::output::print;
use crate::home::Home;
use crate::semantic::catalog::{Slot, Source};
use crate::semantic::download::{self, Retry};
use crate::semantic::store::{State, Store};
use crate::semantic::{self, worker};
use crate::util;

const BAR: &str = "{msg:24!} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}";

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the models' states as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show each model and its state
    List,
    /// Download models, or go on with a download that broke off
    Pull {
        /// snowflake, deep, or a Hub id
        #[arg(default_value = "snowflake", value_name = "MODEL")]
        names: Vec<String>,
        #[arg(long, hide = true)]
        unless_failed: bool,
    },
    /// Delete downloaded models
    Remove {
        /// snowflake, deep, or a Hub id
        #[arg(required = true, value_name = "MODEL")]
        names: Vec<String>,
    },
    /// Replace a model with another, or with none given go back to the usual one
    Use {
        #[arg(value_enum, ignore_case = true)]
        slot: Slot,
        /// A Hub id or a folder
        source: Option<Source>,
    },
    #[command(hide = true)]
    Serve { address: PathBuf, models: String },
}

pub async fn run(home: &Home, options: Options) -> anyhow::Result<()> {
    let store = Store::new(home)?;
    let say = |text: String| if options.json { util::warn(text) } else { print(&text) };
    match options.command.unwrap_or(Command::List) {
        Command::Serve { address, models } => {
            return worker::serve(&address, serde_json::from_str(&models)?).await;
        }
        Command::List if !options.json => print(&table(home)?),
        Command::List => {}
        Command::Pull { names, unless_failed } => {
            for source in sources(home, &names)? {
                say(pull(&store, &source, if unless_failed { Retry::Later } else { Retry::Now })?);
            }
        }
        Command::Remove { names } => {
            worker::stop_all(home);
            for source in sources(home, &names)? {
                say(match &source {
                    Source::Hub(id) if store.remove(id)? => format!("Removed {id}."),
                    Source::Hub(id) => format!("{id} was not downloaded."),
                    Source::Folder(_) => format!("{source} is a folder of yours, and stays."),
                });
            }
        }
        Command::Use { slot, source } => {
            if let Some(folder @ Source::Folder(_)) = &source {
                pull(&store, folder, Retry::Now)?;
            }
            slot.choose(home, source.as_ref())?;
            let source = source.unwrap_or_else(|| slot.usual());
            say(format!("{slot} is now {source}, which is {}.", store.examine(&source)));
            if util::variable(slot.variable()).is_some() {
                util::warn(format_args!("{} is set here, and takes precedence.", slot.variable()));
            }
        }
    }
    if options.json {
        print(&serde_json::to_string_pretty(&semantic::list(home)?)?);
    }
    Ok(())
}

fn sources(home: &Home, names: &[String]) -> anyhow::Result<Vec<Source>> {
    let mut sources = Vec::new();
    for name in names.iter().flat_map(|name| util::list_items(name)) {
        let slots = Slot::named(&name);
        if slots.is_empty() {
            sources.push(name.parse().context("Name snowflake, deep or a Hub id")?);
        }
        for slot in slots {
            sources.push(slot.source(home)?);
        }
    }
    Ok(sources)
}

fn pull(store: &Store, source: &Source, retry: Retry) -> anyhow::Result<String> {
    if let Source::Hub(id) = source {
        if store.draft(id).is_locked() {
            util::warn(format_args!("Another process is downloading {id}. Waiting for it."));
        }
        let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(BAR)?);
        let pulled = download::pull(store, id, retry, &bar);
        bar.finish_and_clear();
        pulled.map_err(|error| anyhow::anyhow!("{id} was not downloaded: {error}"))?;
    }
    let state = store.examine(source);
    ensure!(matches!(state, State::Ready { .. }), "{source} is {state}");
    Ok(format!("{source} is {state}."))
}

fn table(home: &Home) -> anyhow::Result<String> {
    let listed = semantic::list(home)?;
    let width = listed.iter().map(|model| model.source.chars().count()).max().unwrap_or(0);
    let rows = listed.iter().map(|model| {
        let slot = model.slot.map_or("unused".to_owned(), |slot| slot.to_string());
        format!("{slot:13}  {:width$}  {}", model.source, model.state)
    });
    Ok(rows.collect::<Vec<_>>().join("\n"))
}
