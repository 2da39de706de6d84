//! The ways into the shell: lines, one command with values, a step of a chain, a path, and completion.

use std::rc::Rc;

use engine::{Call, Exchange, Op, Output, Request, Spec};
use policy::Tier;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use wire::flows::Inputs;
use wire::locator::Route;
use wire::text::{counted, utf16_len};
use wire::times::sessions::LINE_LIMIT_SECONDS;
use wire::{Code, Error, Result};

use crate::reply::sending::{self, Pausing};
use crate::shell::arguments::Arguments;
use crate::shell::context::{Command, Setback, Shell};
use crate::shell::declaration::ToolForm;
use crate::shell::interpreter::{self, MAX_COMMANDS};
use crate::shell::lanes::{self, LaneChoice};
use crate::shell::pager::{self, Block};
use crate::shell::secrecy::SecretFields;
use crate::shell::{commands, completion, lookup, parsing, places, setback, splitting};

const MAX_INPUT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Afresh,
    /// The lines go on with a script of which a line has failed.
    AfterFailure,
}

/// What a call's lines printed, and the first failure.
#[derive(Default)]
struct Ran {
    blocks: Vec<Block>,
    failure: Option<Error>,
}

enum Work<'w> {
    Lines(Vec<&'w str>, Start),
    Command(&'static Command, Arguments),
}

fn lines_of(text: &str) -> Result<Vec<&str>> {
    let lines: Vec<&str> = splitting::lines(text).take(MAX_COMMANDS + 1).collect();
    match lines.len() {
        0 => Err(Code::InvalidRequest.error("There is no command to run. Try help.")),
        count if count > MAX_COMMANDS || text.len() > MAX_INPUT_BYTES => Err(Code::LimitExceeded.error(
            format!("A call takes at most {MAX_COMMANDS} lines and 1 MiB, so nothing ran. Split it."),
        )),
        _ => Ok(lines),
    }
}

/// `domshell_execute`.
pub async fn execute(request: Request, text: &str, lane: &LaneChoice, start: Start) -> Result<()> {
    let lines = lines_of(text)?;
    if let [line] = lines[..]
        && let ["approve", token] = line.split_whitespace().collect::<Vec<_>>()[..]
        && !token.starts_with('-')
    {
        return request.resume(token, None);
    }
    answer(request, lane, Work::Lines(lines, start), true).await
}

/// A granular tool.
pub async fn run_command(
    request: Request,
    command: &'static Command,
    fields: Map<String, Value>,
) -> Result<()> {
    let (lane, text) =
        (LaneChoice::default(), |name| fields.get(name).and_then(Value::as_str).unwrap_or_default());
    if command.name == "approve" {
        return request.resume(text("token"), None);
    }
    if let ToolForm::Line(name) = command.tool {
        let line = format!("{} {}", command.name, text(name));
        return answer(request, &lane, Work::Lines(vec![&line], Start::Afresh), false).await;
    }
    let mut arguments = parsing::from_json(command, fields)?;
    if command.tool == ToolForm::Json {
        arguments.set("json", "");
    }
    answer(request, &lane, Work::Command(command, arguments), false).await
}

async fn answer(request: Request, lane: &LaneChoice, wanted: Work<'_>, names_lane: bool) -> Result<()> {
    let (connection, session) = (request.default_session().to_owned(), lane.session(&request)?);
    let exchange = sending::open(request, Some(&session), None)?;
    exchange.slots.get::<Pausing>().borrow_mut().resumption = match names_lane {
        true => "call domshell_execute with only the line: approve TOKEN",
        false => "call domshell_approve with the token",
    };
    let shell = &mut Shell::new(commands::all(), &exchange, Some(connection));
    lanes::arrive(shell, lane).await?;
    let Ran { mut blocks, failure } = work(shell, wanted).await;
    // Programs that were written for DOMShell name their lane, and may tell a failure only by this word.
    if let ([only], true) = (&mut blocks[..], lane.group_id.is_some() && failure.is_some()) {
        only.text.insert_str(0, "Error: ");
    }
    let trailer = (names_lane && !shell.has_closed_lane).then(|| format!("[lane: {}]", shell.lane().id));
    let room =
        exchange.max_chars.saturating_sub(trailer.as_deref().map_or(0, |trailer| utf16_len(trailer) + 1));
    let hide =
        |it: &Block| Block { line: exchange.hide_secrets(&it.line), text: exchange.hide_secrets(&it.text) };
    let (text, unread) = pager::fit(&Vec::from_iter(blocks.iter().map(hide)), room);
    if !unread.is_empty() {
        shell.state.unread = unread.into();
    }
    let parts: Vec<String> = Some(text).filter(|text| !text.is_empty()).into_iter().chain(trailer).collect();
    // Some clients refuse an empty text block.
    let text = if parts.is_empty() { "✓".to_owned() } else { parts.join("\n") };
    shell.exchange.reply(text, failure.is_some() || shell.refusal.is_some(), Vec::new());
    Ok(())
}

async fn work(shell: &mut Shell, wanted: Work<'_>) -> Ran {
    let lines = match wanted {
        Work::Lines(lines, Start::Afresh) => lines,
        Work::Lines(lines, Start::AfterFailure) => {
            shell.setback = Setback { has_failed: true, is_astray: shell.state.is_astray };
            lines
        }
        Work::Command(command, arguments) => {
            shell.ends_call = true;
            let (block, outcome) = interpreter::run_alone(shell, command, arguments).await;
            return Ran { blocks: vec![block], failure: outcome.err() };
        }
    };
    let (mut ran, mut failed_line, mut skips) = (Ran::default(), None, 0);
    let (after_all, commands) = (shell.after_line, shell.commands);
    let sequel_of = |line: &str| {
        line.split_whitespace()
            .next()
            .and_then(|name| lookup::named(commands, name))
            .map(|command| command.sequel)
    };
    for (done, line) in lines.iter().enumerate() {
        shell.ends_call = done + 1 == lines.len();
        shell.after_line = lines.get(done + 1).map_or(after_all, |next| sequel_of(next).unwrap_or_default());
        if !shell.is_step() {
            let summary = format!("{done}/{} lines have run", lines.len());
            shell.exchange.slots.get::<Pausing>().borrow_mut().so_far =
                Map::from_iter([("summary".to_owned(), summary.into())]);
        }
        if let Err(late) = shell.exchange.check_curfew() {
            ran.blocks.push(unrun(line, &setback::skipped("the step's time ran out")));
            ran.failure.get_or_insert(late);
            skips += 1;
            continue;
        }
        let (block, outcome) = interpreter::run_top_line(shell, line).await;
        ran.blocks.push(block);
        if let Err(error) = outcome {
            skips += usize::from(setback::is_skip(&error));
            failed_line.get_or_insert(done + 1);
            if interpreter::ends_call(&error) {
                ran.failure = Some(error);
                break;
            }
            ran.failure.get_or_insert(error);
        }
        if !shell.ends_call && !shell.is_step() {
            shell.exchange.responder().progress(done + 1, lines.len(), shell.command.to_owned());
        }
    }
    // The last line's output may look as if all went well.
    if let (Some(number), Some(last)) =
        (failed_line.filter(|number| *number < lines.len()), ran.blocks.last_mut())
    {
        let verdict = format!("Error: line {number} failed; {} skipped.", counted(skips, "later line"));
        last.text = [last.text.as_str(), &verdict].join("\n").trim_start_matches('\n').to_owned();
    }
    ran
}

fn unrun(line: &str, reason: &Error) -> Block {
    Block { line: SecretFields::default().shown(commands::all(), line, true), text: reason.message.clone() }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShellStep {
    value: String,
    /// The shell puts them in, as it alone knows where a word ends.
    #[serde(default)]
    #[schemars(skip)]
    inputs: Inputs,
}

#[derive(Serialize)]
pub struct Printed {
    output: String,
}

impl Output for Printed {
    const PAGED: &'static [&'static str] = &["output"];
}

/// Each of its lines passes the gate for itself. The chain's reply pages the output, and says what changed.
impl Op for ShellStep {
    const SPEC: &'static Spec =
        &Spec::new("shell", Tier::Read, engine::Effect::MayNavigate, "Run shell lines.")
            .step("value: shell lines; try help")
            .nesting();
    type Output = Printed;

    fn check(&self) -> Result<()> {
        lines_of(&self.value).map(drop)
    }

    fn timeout_ms(&self) -> f64 {
        1000.0 * LINE_LIMIT_SECONDS
    }

    async fn run(&self, call: &Call) -> Result<Printed> {
        let lines = lines_of(&self.value)?;
        let running = async |exchange: &Rc<Exchange>| {
            let shell = &mut Shell::new(commands::all(), exchange, None);
            shell.after_line = call.sequel();
            shell.bindings.inputs.clone_from(&self.inputs);
            (work(shell, Work::Lines(lines, Start::Afresh)).await, shell.refusal.take())
        };
        let (Ran { blocks, failure }, refusal) = call.with_curfew(running).await;
        let output = pager::whole(&blocks);
        match refusal.or(failure) {
            Some(error) if blocks.len() > 1 || output != error.message => Err(error.with("output", output)),
            Some(error) => Err(error),
            None => Ok(Printed { output }),
        }
    }
}

/// Where a locator's `path` leads in the call's tab.
pub async fn route(exchange: &Rc<Exchange>, path: &str) -> Result<Route> {
    let (tab, shell) = (exchange.stay_in_current_tab()?, &mut Shell::new(commands::all(), exchange, None));
    shell.command = "path";
    let path = places::page_path(shell, Some(path)).await?;
    if path.tab != tab {
        let message =
            format!("The path leads to tab {}, and this chain runs in tab {tab}. Name that tab.", path.tab);
        return Err(Code::InvalidRequest.error(message));
    }
    Ok(places::route_of(shell, &path))
}

/// `shell_complete`.
pub async fn complete(request: Request, line: &str, lane: &LaneChoice) -> Result<()> {
    let (connection, session) = (request.default_session().to_owned(), lane.session(&request)?);
    let exchange = sending::open(request, Some(&session), None)?;
    let shell = &mut Shell::new(commands::all(), &exchange, Some(connection));
    (shell.command, shell.may_claim) = ("complete", false);
    shell.setback.is_astray = shell.state.is_astray;
    let completion = completion::complete(shell, line).await;
    exchange.reply(json!(completion).to_string(), false, Vec::new());
    Ok(())
}
