//! `tabwright flow`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use front::flows::recorder;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use wire::flows::{Inputs, flow_name};

use super::caller::{Caller, status_of};
use super::options::{Shared, Surface};
use super::output::{AWAITS_APPROVAL, FAILED, INTERRUPTED, print, report};
use crate::flows::library::{self, Library};
use crate::home::{self, Home};

#[derive(clap::Args)]
#[group(id = "flow")]
pub struct Options {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print each flow with its parameters and sites
    List {
        #[arg(long)]
        json: bool,
    },
    /// Print a flow's file
    Show { name: String },
    /// Replay a flow, once or for each row of a file
    Run(Box<Running>),
    /// Remove a flow
    Rm { name: String },
    /// Take a Chrome DevTools Recorder file, or a flow's own
    Import {
        #[arg(value_parser = home::parse_path)]
        file: PathBuf,
        /// Default: the file's
        #[arg(long)]
        name: Option<String>,
        /// Make a parameter of this recorded value
        #[arg(long = "input", value_name = "NAME=VALUE", value_parser = parse_input)]
        inputs: Vec<(String, String)>,
    },
}

#[derive(clap::Args)]
struct Running {
    /// A saved flow, or the path of a .json file
    name: String,
    /// A parameter's value
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = parse_input)]
    inputs: Vec<(String, String)>,
    /// Run once for each row of this CSV, xlsx or JSONL file. Rows that have run are not repeated
    #[arg(long, value_name = "FILE", value_parser = home::parse_path)]
    each: Option<PathBuf>,
    /// Go on after a row that failed
    #[arg(long, requires = "each")]
    keep_going: bool,
    /// Also repeat the rows that have run before
    #[arg(long, requires = "each")]
    again: bool,
    /// Write healed targets into the flow's file
    #[arg(long)]
    update: bool,
    /// Print the reply as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: Shared,
}

fn parse_input(text: &str) -> anyhow::Result<(String, String)> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.to_owned()))
        .context("Write NAME=VALUE")
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let library = Library::of(&home);
    match options.command {
        Command::Run(running) => return replay(home, *running).await,
        Command::List { json } => {
            let flows = library.list();
            let lines = flows.iter().map(|it| {
                format!("{}({})  {}  {}", it.name, it.inputs.join(", "), it.sites.join(" "), it.description)
                    .trim_end()
                    .to_owned()
            });
            report(
                json,
                &flows,
                lines
                    .chain(flows.is_empty().then(|| format!("No flow is saved in {}.", library.0.display()))),
            );
        }
        Command::Show { name } => report(true, &library.read(&name)?, []),
        Command::Rm { name } => {
            let path = library.existing(&name)?;
            std::fs::remove_file(&path)?;
            let _ = std::fs::remove_file(path.with_extension("json.old"));
            print(&format!("Removed {name}."));
        }
        Command::Import { file, name, inputs } => {
            let content: Value = library::read_json(&file)?;
            let (flow, remarks) = if content["version"].is_null() {
                let recording = serde_json::from_value(content).context("That is no recording")?;
                recorder::import(&recording, &Inputs::from_iter(inputs)).map(|it| (it.flow, it.remarks))?
            } else {
                anyhow::ensure!(inputs.is_empty(), "--input is for a recording. Edit the flow's file.");
                (library::read_flow(&file)?, Vec::new())
            };
            let name = flow_name(&name.unwrap_or_else(|| stem(&file))).context("Give --name")?;
            let kept = library.write(&name, &flow)?;
            print(&format!("Saved {name}({}) as {}.", flow.inputs.join(", "), kept.path));
            remarks
                .into_iter()
                .chain(kept.replaced.map(|it| format!("The flow that it replaced is {it}.")))
                .for_each(|it| print(&it));
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn replay(home: Home, options: Running) -> anyhow::Result<ExitCode> {
    let (mut settings, mut name) = (options.shared.settle(home, Surface::Tools)?, options.name);
    if let Some(file) = home::parse_path(&name)
        .ok()
        .filter(|it| it.extension().is_some_and(|it| it == "json") && it.is_file())
    {
        (settings.flows.library, name) = (Library(file.parent().unwrap_or(&file).to_owned()), stem(&file));
    }
    settings.flows.library.read(&name)?;
    settings.flows.rows_file.clone_from(&options.each);
    let on_error = options.keep_going.then_some("continue");
    let mut arguments = json!({
        "flow": name, "inputs": Inputs::from_iter(options.inputs), "each": options.each, "onError": on_error,
        "again": options.again, "updateFlow": options.update, "outline": false,
    });
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?);
    let caller = Caller::new(settings, "tabwright flow");
    let mut notices = Vec::<Value>::new();
    let (reply, mut told) = loop {
        let progress = |done: u32, total: u32| {
            bar.set_length(total.into());
            bar.set_position(done.into());
        };
        let Some(reply) = caller.call_telling("browser_run", arguments.clone(), progress).await else {
            return Ok(INTERRUPTED.into());
        };
        let told: Value = serde_json::from_str(&reply.text).unwrap_or_default();
        notices.extend(Vec::from_iter(
            told["notices"].as_array().into_iter().flatten().filter(|it| !notices.contains(it)).cloned(),
        ));
        if told["status"] != "unfinished" {
            break (reply, told);
        }
        arguments = json!({"resume": told["resume"]});
    };
    bar.finish_and_clear();
    told.as_object_mut()
        .filter(|_| !notices.is_empty())
        .map(|it| it.insert("notices".into(), notices.into()));
    let status = status_of(&reply);
    report(options.json, &told, in_words(&told, status));
    caller.save_pictures(reply);
    caller.client.finish().await;
    let has_begun = !told["rows"].is_null() || !told["summary"].is_null();
    Ok(if status == FAILED && !has_begun { super::CANNOT_START } else { status }.into())
}

fn in_words(told: &Value, status: u8) -> Vec<String> {
    let texts = |key: &str| {
        Vec::from_iter(
            told[key].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned),
        )
    };
    let (rows, error) = (&told["rows"], &told["error"]);
    let counts = rows.is_object().then(|| {
        format!(
            "{} of {} rows done, {} failed, {} uncertain, {} pending.",
            rows["done"], rows["total"], rows["failed"], rows["uncertain"], rows["pending"]
        )
    });
    let place = ["row", "step"]
        .iter()
        .filter(|key| error[**key].is_number())
        .map(|key| format!("{key} {}: ", error[*key]))
        .collect::<String>();
    let outputs = told["results"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|it| !it["result"].is_null())
        .map(|it| it["result"].to_string());
    let lines = [
        counts.or(told["summary"].as_str().map(str::to_owned)),
        error["message"].as_str().map(|message| format!("Error: {place}{}", message)),
        (status == AWAITS_APPROVAL).then(|| {
            format!(
                "Nobody approved: {}. For unattended runs, pass --approvals off.",
                texts("reasons").join("; ")
            )
        }),
        (told["flow"]["updated"] == true).then(|| "The flow's file was updated.".to_owned()),
        told["results"].as_str().map(|path| format!("Results: {path}")),
    ];
    let notices = texts("notices").into_iter().map(|it| it.replace("again: true", "--again"));
    notices.chain(texts("failures")).chain(outputs).chain(lines.into_iter().flatten()).collect()
}
