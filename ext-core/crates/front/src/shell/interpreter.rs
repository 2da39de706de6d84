//! Runs lines: history, pipelines, wrappers and their limits.

use engine::{Sequel, Task};
use ops::files::pause::Pause;
use wire::redact::REDACTED;
use wire::times::sessions::LINE_LIMIT_SECONDS;
use wire::{Code, Error, Result};

use crate::shell::arguments::Arguments;
use crate::shell::context::{Command, Row, Shell};
use crate::shell::declaration::{Kind, Syntax};
use crate::shell::pager::{self, Block};
use crate::shell::parsing::{self, Argument};
use crate::shell::syntax::{self, Bindings, Stage, Word, wrapped};
use crate::shell::{driver, lanes, lookup, manual, redirection, reporting, setback};

const MAX_DEPTH: usize = 5;
/// For one call, loops included.
pub const MAX_COMMANDS: usize = 2000;
const MAX_OUTPUT_BYTES: usize = 16 << 20;
const HISTORY_LINES: usize = 500;

/// Runs one of the caller's own lines.
pub async fn run_top_line(shell: &mut Shell, line: &str) -> (Block, Result<()>) {
    begin_line(shell);
    let (line, outcome) = match recalled(shell, line) {
        Ok(line) => (line.clone(), run_line(shell, &line).await),
        Err(error) => (line.to_owned(), Err(error)),
    };
    let line = shell.fields.shown(shell.commands, &line, outcome.is_err());
    let history = &mut shell.state.history;
    history.push_back((history.back().map_or(1, |(number, _)| number + 1), line.clone()));
    history.drain(..history.len().saturating_sub(HISTORY_LINES));
    (end_line(shell, line, &outcome).await, outcome)
}

/// Runs a command whose arguments came as values.
pub async fn run_alone(shell: &mut Shell, command: &Command, arguments: Arguments) -> (Block, Result<()>) {
    begin_line(shell);
    shell.sequel = shell.after_line;
    let outcome = invoke(shell, command, Ok(arguments)).await;
    (end_line(shell, command.name.to_owned(), &outcome).await, outcome)
}

fn begin_line(shell: &mut Shell) {
    shell.deadline = shell.exchange.clock() + 1000.0 * LINE_LIMIT_SECONDS;
    shell.fields = Default::default();
}

async fn end_line(shell: &mut Shell, line: String, outcome: &Result<()>) -> Block {
    if shell.ends_call && !shell.is_step() {
        engine::leave_last_field(&shell.exchange).await;
    }
    if let Err(error) = outcome {
        reporting::print_error(shell, error);
        shell.setback.has_failed = true;
    }
    reporting::print_late_happenings(shell);
    let notices: String = shell.notices.drain(..).map(|notice| notice + "\n").collect();
    Block { line, text: pager::harmless(&(notices + &Row::joined(&std::mem::take(&mut shell.output)))) }
}

/// The line that `!N` or `!!` stands for.
fn recalled(shell: &Shell, line: &str) -> Result<String> {
    let Some(wanted) = line.strip_prefix('!') else { return Ok(line.to_owned()) };
    let mut history = shell.state.history.iter().rev();
    let found = history.find(|(number, _)| wanted == "!" || number.to_string() == wanted);
    match found.map(|(_, line)| line) {
        Some(line) if !line.ends_with(REDACTED) => Ok(line.clone()),
        Some(_) => Err(Code::InvalidRequest
            .error(format!("{line}: it may have held a secret, which was not kept. Type it again."))),
        None => Err(Code::InvalidRequest.error(format!("{line:.20}: not in the history. Run history."))),
    }
}

/// Runs a line for a wrapper, and tells whether it went well. An error is one that must end the wrapper.
pub async fn run_inner(
    shell: &mut Shell,
    line: &str,
    echo: Option<String>,
    bindings: Bindings,
) -> Result<bool> {
    let start = shell.output.len();
    let outer = (std::mem::replace(&mut shell.bindings, bindings), std::mem::take(&mut shell.fields));
    let outcome = run_nested(shell, line).await;
    if let Some(echo) = echo {
        shell.output.insert(start, shell.fields.shown(shell.commands, &echo, outcome.is_err()).into());
    }
    shell.bindings = outer.0;
    let inner = std::mem::replace(&mut shell.fields, outer.1);
    shell.fields.include(inner, outcome.is_err());
    shell.setback.has_failed |= outcome.is_err();
    match outcome {
        Err(error)
            if error.code == Code::LimitExceeded
                || ends_call(&error)
                || shell.exchange.check_curfew().is_err() =>
        {
            Err(error)
        }
        Err(error) => {
            reporting::print_error(shell, &error);
            Ok(false)
        }
        Ok(()) => Ok(true),
    }
}

pub async fn output_of(shell: &mut Shell, line: &str) -> Result<Vec<Row>> {
    let outer = (std::mem::take(&mut shell.output), std::mem::replace(&mut shell.is_read_by_command, true));
    let outcome = run_nested(shell, line).await;
    shell.is_read_by_command = outer.1;
    let output = std::mem::replace(&mut shell.output, outer.0);
    outcome.map(|()| output)
}

fn run_nested<'s>(shell: &'s mut Shell, line: &'s str) -> Task<'s, Result<()>> {
    Box::pin(async move {
        if shell.depth >= MAX_DEPTH {
            let message =
                format!("Loops and scripts nest at most {MAX_DEPTH} deep. Does a script run itself?");
            return Err(Code::LimitExceeded.error(message));
        }
        let line = recalled(shell, line)?;
        shell.depth += 1;
        let outcome = run_line(shell, &line).await;
        shell.depth -= 1;
        outcome
    })
}

async fn run_line(shell: &mut Shell, line: &str) -> Result<()> {
    let (line, Some(saving)) = redirection::split(shell, line)? else {
        return run_pipelines(shell, line).await;
    };
    // As in a shell, it belongs to the last of the pipelines.
    let (earlier, last) = wrapped::before_last_pipeline(line);
    if !earlier.is_empty() {
        let ends_call = std::mem::take(&mut shell.ends_call);
        let outcome = Box::pin(run_pipelines(shell, earlier)).await;
        shell.ends_call = ends_call;
        outcome?;
    }
    if ["collect", "screenshot"].iter().any(|it| last.split_whitespace().next() == Some(it)) {
        shell.saving = Some(saving);
        let outcome = Box::pin(run_pipelines(shell, last)).await;
        shell.saving = None;
        return outcome;
    }
    redirection::check(shell, &saving).await?;
    let output = output_of(shell, last).await?;
    redirection::write(shell, saving, &output).await
}

async fn run_pipelines(shell: &mut Shell, line: &str) -> Result<()> {
    let commands = shell.commands;
    // A slip anywhere in the line is found before any of it runs.
    let resolve = |stages: Vec<Stage>| {
        stages
            .into_iter()
            .enumerate()
            .map(|(position, stage)| with_command(commands, position, stage))
            .collect::<Result<Vec<_>>>()
    };
    let pipelines = syntax::parse(line, |words| takes_rest(commands, words))
        .and_then(|pipelines| pipelines.into_iter().map(resolve).collect::<Result<Vec<_>>>())
        .inspect_err(|_| {
            setback::note_undone(
                shell,
                line.split("&&").filter_map(|part| lookup::named(commands, part.split_whitespace().next()?)),
            );
        })?;
    let (ends_call, count) = (shell.ends_call, pipelines.len());
    let mut outcome = Ok(());
    for (stages, number) in pipelines.iter().zip(1..) {
        shell.ends_call = ends_call && number == count && shell.depth == 0;
        let next = pipelines.get(number).and_then(|stages| stages.first()).map(|(command, _)| command.sequel);
        // A loop's next line is not known yet.
        shell.sequel = next.unwrap_or(if shell.depth > 0 { Sequel::Keys } else { shell.after_line });
        outcome = run_pipeline(shell, stages).await;
        if outcome.is_err() {
            setback::note_undone(
                shell,
                pipelines.iter().skip(number - 1).flatten().map(|(command, _)| *command),
            );
            break;
        }
    }
    shell.ends_call = ends_call;
    outcome
}

async fn run_pipeline(shell: &mut Shell, stages: &[(&'static Command, Stage)]) -> Result<()> {
    let (mut before, outer) = (std::mem::take(&mut shell.output), shell.is_read_by_command);
    let mut outcome = Ok(());
    for ((command, stage), number) in stages.iter().zip(1..) {
        shell.input = (number > 1).then(|| std::mem::take(&mut shell.output));
        shell.is_read_by_command = outer || number < stages.len();
        if asks_for_help(stage) {
            shell.print(manual::help(command));
            continue;
        }
        outcome = invoke(shell, command, arguments(shell, command, stage)).await;
        if outcome.is_err() {
            break;
        }
    }
    (shell.input, shell.is_read_by_command) = (None, outer);
    before.append(&mut shell.output);
    shell.output = before;
    outcome
}

async fn invoke(shell: &mut Shell, command: &Command, arguments: Result<Arguments>) -> Result<()> {
    let run = async {
        check_limits(shell)?;
        shell.commands_run += 1;
        admit(shell, command).await?;
        let arguments = parsing::complete(arguments?, command)?;
        setback::refuse_after_failure(shell, command, &arguments)?;
        (command.run)(shell, arguments).await
    };
    run.await.map_err(|error| {
        let prefix = format!("{}: ", command.name);
        let message =
            if error.message.starts_with(&prefix) { error.message } else { prefix + &error.message };
        let error = Error { message, ..error };
        note_refusal(shell, &error);
        error
    })
}

pub fn check_limits(shell: &Shell) -> Result<()> {
    let passed = if shell.commands_run >= MAX_COMMANDS {
        format!("A call runs at most {MAX_COMMANDS} commands")
    } else if shell.exchange.clock() > shell.deadline {
        format!("A line runs for at most {LINE_LIMIT_SECONDS} s")
    } else if shell.bytes_printed > MAX_OUTPUT_BYTES {
        format!("A call prints at most {} MiB", MAX_OUTPUT_BYTES >> 20)
    } else {
        return Ok(());
    };
    Err(Code::LimitExceeded.error(format!("{passed}. Do the rest in another call.")))
}

fn arguments(shell: &Shell, command: &Command, stage: &Stage) -> Result<Arguments> {
    let expand = |words: &[Word]| -> Result<Vec<Argument>> {
        let argument = |word: &Word| {
            Ok(Argument {
                text: shell.bindings.word(word, &shell.state.variables)?,
                may_be_option: word.dashed,
            })
        };
        words.iter().map(argument).collect()
    };
    let mut arguments = parsing::parse(command, expand(stage.words.get(1..).unwrap_or_default())?)?;
    let Some(rest) = stage.rest.as_deref().filter(|rest| !rest.is_empty()) else { return Ok(arguments) };
    let values = match command.syntax {
        Syntax::Code => vec![shell.bindings.code(rest)?],
        Syntax::Loop => {
            let unsplit =
                || parsing::misuse(command, "A colon with a space on each side is missing.".to_owned());
            <[String; 2]>::from(wrapped::source_and_template(rest).ok_or_else(unsplit)?).into()
        }
        Syntax::Wrapper => {
            let takes_value = |flag: &str| Some(command.option(flag)?.kind != Kind::Switch);
            let (options, line) = wrapped::own_options(rest, takes_value);
            arguments = parsing::parse(command, expand(&syntax::words(&options)?)?)?;
            vec![line]
        }
        _ => vec![rest.to_owned()],
    };
    let open: Vec<_> = command.positionals().filter(|parameter| !arguments.has(parameter.name)).collect();
    for (parameter, value) in open.into_iter().zip(values).filter(|(_, value)| !value.is_empty()) {
        arguments.set(parameter.name, value);
    }
    Ok(arguments)
}

/// Whether later lines must not run.
pub fn ends_call(error: &Error) -> bool {
    matches!(error.code, Code::Cancelled | Code::StoppedByUser | Code::ApprovalDenied)
}

pub fn takes_rest(commands: &[Command], words: &[Word]) -> bool {
    let command = words.first().and_then(|name| lookup::named(commands, &name.text()));
    match (command.map(|command| command.syntax), words) {
        (Some(Syntax::Code | Syntax::Wrapper | Syntax::Loop), [_]) => true,
        (Some(Syntax::RestAfter(action)), [_, second]) => second.text() == action,
        _ => false,
    }
}

fn with_command(
    commands: &'static [Command],
    position: usize,
    stage: Stage,
) -> Result<(&'static Command, Stage)> {
    let name = stage.words.first().map(Word::text).unwrap_or_default();
    if position > 0 && lookup::named(commands, &name).is_none_or(|command| command.syntax != Syntax::Filter) {
        let filters =
            commands.iter().filter(|command| command.syntax == Syntax::Filter).map(|command| command.name);
        let filters = filters.collect::<Vec<_>>().join(", ");
        let message = format!("{name:.40}: a pipe feeds only {filters}. Put | in quotes to use it as text.");
        return Err(Code::InvalidRequest.error(message));
    }
    Ok((lookup::find(commands, &name)?, stage))
}

fn asks_for_help(stage: &Stage) -> bool {
    stage.rest.as_deref() == Some("--help")
        || stage.words.iter().any(|word| word.dashed && word.text() == "--help")
}

fn note_refusal(shell: &mut Shell, error: &Error) {
    use Code::*;
    if matches!(
        error.code,
        PermissionDenied | UrlPolicyBlocked | FilePolicyBlocked | ApprovalDenied | TabNotOwned
    ) {
        shell.refusal.get_or_insert_with(|| error.clone());
    }
}

/// Refuses a command that the lane's tier does not allow, before it does any part of its work.
async fn admit(shell: &mut Shell, command: &Command) -> Result<()> {
    shell.command = command.name;
    lanes::reopen_if_closed(shell)?;
    shell.leave_closed_tab();
    shell.exchange.interruption().map_or_else(|| shell.exchange.check_curfew(), Err)?;
    engine::admit(&shell.exchange, command.name, command.tier).await
}

pub async fn pause(shell: &mut Shell, seconds: f64) -> Result<()> {
    driver::run(shell, &Pause { ms: (seconds * 1000.0).min(shell.deadline + 1.0 - shell.exchange.clock()) })
        .await?;
    check_limits(shell)
}
