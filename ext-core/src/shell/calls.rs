//! The ways into the shell: lines, one command with values, a step of a chain, a path, and completion.

use page::NodeId;
use page::view::budget::Content;
use policy::Tier;
use serde_json::{Map, Value, json};
use wire::step::{Arg, Step};
use wire::text::{counted, utf16_len};
use wire::{Code, Error, Result};

use super::arguments::Arguments;
use super::declaration::{Command, ToolForm};
use super::interpreter::{MAX_COMMANDS, TIME_LIMIT_SECONDS, ends_call};
use super::pager::{self, Block};
use super::setback::{Setback, is_skip, skipped};
use super::{LaneChoice, Shell, syntax};
use crate::engine::reply::Output;
use crate::engine::steps::{Effect, Operation, required};
use crate::engine::target::Want;
use crate::engine::widgets::focus::Sequel;
use crate::engine::{Cx, Request};

const MAX_INPUT_BYTES: usize = 1 << 20;

pub const STEP: Operation = Operation {
    name: "shell",
    takes: &[Arg::Value],
    help: "value: shell lines; try help",
    tier: Tier::Read,
    effect: Effect::MayNavigate,
    prepare: |step| lines_of(required(step, &step.value, "value")?).map(|_| None),
    run: |cx, step| Box::pin(run_step(cx, step)),
};

/// A `shell` step has the time that one line has, unless it asks for another.
pub fn with_own_time(step: Step) -> Step {
    let own = (step.action == STEP.name).then_some(1000 * TIME_LIMIT_SECONDS as u32);
    Step { timeout_ms: step.timeout_ms.or(own), ..step }
}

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
    let lines: Vec<&str> = syntax::lines(text).take(MAX_COMMANDS + 1).collect();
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
    let mut arguments = Arguments::from_json(command, fields)?;
    if command.tool == ToolForm::Json {
        arguments.set("json", "");
    }
    answer(request, &lane, Work::Command(command, arguments), false).await
}

async fn answer(request: Request, lane: &LaneChoice, work: Work<'_>, names_lane: bool) -> Result<()> {
    let (connection, session) = (request.default_session().to_owned(), lane.session(&request)?);
    let cx = request.open(Some(&session))?;
    cx.resumption.set(match names_lane {
        true => "call domshell_execute with only the line: approve TOKEN",
        false => "call domshell_approve with the token",
    });
    let mut shell = Shell::new(&cx, Some(connection));
    shell.arrive(lane).await?;
    let Ran { blocks, failure } = shell.work(work).await;
    let trailer = (names_lane && !shell.has_closed_lane).then(|| format!("[lane: {}]", shell.lane().id));
    let room =
        cx.max_chars.get().saturating_sub(trailer.as_deref().map_or(0, |trailer| utf16_len(trailer) + 1));
    let hide = |it: &Block| Block { line: cx.hide_secrets(&it.line), text: cx.hide_secrets(&it.text) };
    let (text, unread) = pager::fit(&Vec::from_iter(blocks.iter().map(hide)), room);
    if !unread.is_empty() {
        shell.state.unread = unread.into();
    }
    let parts: Vec<String> = Some(text).filter(|text| !text.is_empty()).into_iter().chain(trailer).collect();
    // Some clients refuse an empty text block.
    let text = if parts.is_empty() { "✓".to_owned() } else { parts.join("\n") };
    shell.cx().send_text(text, failure.is_some() || shell.refusal.is_some());
    Ok(())
}

impl Shell<'_> {
    async fn work(&mut self, work: Work<'_>) -> Ran {
        let lines = match work {
            Work::Lines(lines, Start::Afresh) => lines,
            Work::Lines(lines, Start::AfterFailure) => {
                self.setback = Setback { has_failed: true, is_astray: self.state.is_astray };
                lines
            }
            Work::Command(command, arguments) => {
                self.ends_call = true;
                let (block, outcome) = self.run_alone(command, arguments).await;
                return Ran { blocks: vec![block], failure: outcome.err() };
            }
        };
        let (mut ran, mut failed_line, mut skips) = (Ran::default(), None, 0);
        let after_all = if self.is_step() { Sequel::expected(self.cx()) } else { Sequel::Other };
        for (done, line) in lines.iter().enumerate() {
            self.ends_call = done + 1 == lines.len();
            self.after_line =
                lines.get(done + 1).map_or(after_all, |next| Sequel::of(next.split_whitespace().next()));
            if !self.is_step() {
                let summary = format!("{done}/{} lines have run", lines.len());
                self.cx().so_far.replace(Map::from_iter([("summary".to_owned(), summary.into())]));
            }
            if let Err(late) = self.cx().check_curfew() {
                ran.blocks.push(unrun(line, &skipped("the step's time ran out")));
                ran.failure.get_or_insert(late);
                skips += 1;
                continue;
            }
            let (block, outcome) = self.run_top_line(line).await;
            ran.blocks.push(block);
            if let Err(error) = outcome {
                skips += usize::from(is_skip(&error));
                failed_line.get_or_insert(done + 1);
                if ends_call(&error) {
                    ran.failure = Some(error);
                    break;
                }
                ran.failure.get_or_insert(error);
            }
            if !self.ends_call && !self.is_step() {
                self.cx().responder().progress(done + 1, lines.len(), self.command.to_owned());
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
}

fn unrun(line: &str, reason: &Error) -> Block {
    Block { line: super::secrecy::Fields::default().shown(line, true), text: reason.message.clone() }
}

/// The chain's reply pages the output, and says what changed.
async fn run_step(cx: &Cx, step: &Step) -> Result<Output> {
    let lines = lines_of(required(step, &step.value, "value")?)?;
    let mut shell = Shell::new(cx, None);
    let Ran { blocks, failure } = cx.with_curfew(shell.work(Work::Lines(lines, Start::Afresh))).await;
    let output = pager::whole(&blocks);
    match shell.refusal.take().or(failure) {
        Some(error) if blocks.len() > 1 || output != error.message => Err(error.with("output", output)),
        Some(error) => Err(error),
        None => Ok(Output::default().with_content("output", Content::Text(output))),
    }
}

/// The element that a step's `target.path` names.
pub async fn resolve_path(cx: &Cx, path: &str) -> Result<NodeId> {
    let tab = cx.chosen_tab()?;
    let mut shell = Shell::new(cx, None);
    shell.command = "path";
    let aim = shell.aim(path).await?;
    drop(shell);
    if aim.tab != tab.id {
        let message = format!(
            "The path leads to tab {}, and this chain runs in tab {}. Name that tab.",
            aim.tab, tab.id
        );
        return Err(Code::InvalidRequest.error(message));
    }
    cx.by_ref(&tab, aim.given, Want::default()).await
}

/// `shell_complete`.
pub async fn complete(request: Request, line: &str, lane: &LaneChoice) -> Result<()> {
    let (connection, session) = (request.default_session().to_owned(), lane.session(&request)?);
    let cx = request.open(Some(&session))?;
    let mut shell = Shell::new(&cx, Some(connection));
    (shell.command, shell.may_claim) = ("complete", false);
    shell.setback.is_astray = shell.state.is_astray;
    let completion = shell.complete(line).await;
    cx.send_text(json!(completion).to_string(), false);
    Ok(())
}
