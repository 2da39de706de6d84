//! Runs lines: history, pipelines, wrappers and their limits.

use futures::future::LocalBoxFuture;
use wire::redact::REDACTED;
use wire::{Code, Error, Result};

use super::arguments::{Argument, Arguments, misuse};
use super::declaration::{Command, Syntax};
use super::pager::Block;
use super::syntax::{self, Bindings, Stage, Word, wrapped};
use super::{Shell, commands, manual};
use crate::engine::widgets::focus::{Sequel, leave_at_end};

/// For one line with all that it runs.
pub const TIME_LIMIT_SECONDS: f64 = 120.0;
const MAX_DEPTH: usize = 5;
/// For one call, loops included.
pub const MAX_COMMANDS: usize = 2000;
const MAX_OUTPUT_BYTES: usize = 16 << 20;
const HISTORY_LINES: usize = 500;

impl Shell<'_> {
    /// Runs one of the caller's own lines.
    pub(super) async fn run_top_line(&mut self, line: &str) -> (Block, Result<()>) {
        self.begin_line();
        let (line, outcome) = match self.recalled(line) {
            Ok(line) => (line.clone(), self.run_line(&line).await),
            Err(error) => (line.to_owned(), Err(error)),
        };
        let line = self.fields.shown(&line, outcome.is_err());
        let history = &mut self.state.history;
        history.push_back((history.back().map_or(1, |(number, _)| number + 1), line.clone()));
        history.drain(..history.len().saturating_sub(HISTORY_LINES));
        (self.end_line(line, &outcome).await, outcome)
    }

    /// Runs a command whose arguments came as values.
    pub(super) async fn run_alone(&mut self, command: &Command, arguments: Arguments) -> (Block, Result<()>) {
        self.begin_line();
        self.after_line.announce(self.cx());
        let outcome = self.invoke(command, Ok(arguments)).await;
        (self.end_line(command.name.to_owned(), &outcome).await, outcome)
    }

    fn begin_line(&mut self) {
        self.deadline = self.now() + 1000.0 * TIME_LIMIT_SECONDS;
        self.fields = Default::default();
    }

    async fn end_line(&mut self, line: String, outcome: &Result<()>) -> Block {
        if self.ends_call && !self.is_step() {
            leave_at_end(self.cx()).await;
        }
        if let Err(error) = outcome {
            self.print_error(error);
            self.setback.has_failed = true;
        }
        self.print_late_happenings();
        let notices: String = self.notices.drain(..).map(|notice| notice + "\n").collect();
        Block { line, text: super::pager::harmless(&(notices + &std::mem::take(&mut self.output))) }
    }

    /// The line that `!N` or `!!` stands for.
    fn recalled(&self, line: &str) -> Result<String> {
        let Some(wanted) = line.strip_prefix('!') else { return Ok(line.to_owned()) };
        let mut history = self.state.history.iter().rev();
        let found = history.find(|(number, _)| wanted == "!" || number.to_string() == wanted);
        match found.map(|(_, line)| line) {
            Some(line) if !line.ends_with(REDACTED) => Ok(line.clone()),
            Some(_) => Err(Code::InvalidRequest
                .error(format!("{line}: it may have held a secret, which was not kept. Type it again."))),
            None => Err(Code::InvalidRequest.error(format!("{line:.20}: not in the history. Run history."))),
        }
    }

    /// Runs a line for a wrapper, and tells whether it went well. An error is one that must end the wrapper.
    pub(super) async fn run_inner(
        &mut self,
        line: &str,
        echo: Option<String>,
        bindings: Bindings,
    ) -> Result<bool> {
        let start = self.output.len();
        let outer = (std::mem::replace(&mut self.bindings, bindings), std::mem::take(&mut self.fields));
        let outcome = self.run_nested(line).await;
        if let Some(echo) = echo {
            self.output.insert_str(start, &(self.fields.shown(&echo, outcome.is_err()) + "\n"));
        }
        self.bindings = outer.0;
        let inner = std::mem::replace(&mut self.fields, outer.1);
        self.fields.include(inner, outcome.is_err());
        self.setback.has_failed |= outcome.is_err();
        match outcome {
            Err(error)
                if error.code == Code::LimitExceeded
                    || ends_call(&error)
                    || self.cx().check_curfew().is_err() =>
            {
                Err(error)
            }
            Err(error) => {
                self.print_error(&error);
                Ok(false)
            }
            Ok(()) => Ok(true),
        }
    }

    pub(super) async fn output_of(&mut self, line: &str) -> Result<String> {
        let outer = (std::mem::take(&mut self.output), std::mem::replace(&mut self.is_read_by_command, true));
        let outcome = self.run_nested(line).await;
        self.is_read_by_command = outer.1;
        let output = std::mem::replace(&mut self.output, outer.0);
        outcome.map(|()| output)
    }

    fn run_nested<'s>(&'s mut self, line: &'s str) -> LocalBoxFuture<'s, Result<()>> {
        Box::pin(async move {
            if self.depth >= MAX_DEPTH {
                let message =
                    format!("Loops and scripts nest at most {MAX_DEPTH} deep. Does a script run itself?");
                return Err(Code::LimitExceeded.error(message));
            }
            let line = self.recalled(line)?;
            self.depth += 1;
            let outcome = self.run_line(&line).await;
            self.depth -= 1;
            outcome
        })
    }

    async fn run_line(&mut self, line: &str) -> Result<()> {
        // A slip anywhere in the line is found before any of it runs.
        let resolve =
            |stages: Vec<Stage>| stages.into_iter().enumerate().map(with_command).collect::<Result<Vec<_>>>();
        let pipelines = syntax::parse(line, takes_rest)
            .and_then(|pipelines| pipelines.into_iter().map(resolve).collect::<Result<Vec<_>>>())
            .inspect_err(|_| {
                self.note_undone(
                    line.split("&&").filter_map(|part| commands::named(part.split_whitespace().next()?)),
                );
            })?;
        let (ends_call, count) = (self.ends_call, pipelines.len());
        let mut outcome = Ok(());
        for (stages, number) in pipelines.iter().zip(1..) {
            self.ends_call = ends_call && number == count && self.depth == 0;
            let next =
                pipelines.get(number).and_then(|stages| stages.first()).map(|(command, _)| command.name);
            match next {
                Some(_) => Sequel::of(next),
                // A loop's next line is not known yet.
                None if self.depth > 0 => Sequel::Keys,
                None => self.after_line,
            }
            .announce(self.cx());
            outcome = self.run_pipeline(stages).await;
            if outcome.is_err() {
                self.note_undone(pipelines.iter().skip(number - 1).flatten().map(|(command, _)| *command));
                break;
            }
        }
        self.ends_call = ends_call;
        outcome
    }

    async fn run_pipeline(&mut self, stages: &[(&'static Command, Stage)]) -> Result<()> {
        let (before, outer) = (std::mem::take(&mut self.output), self.is_read_by_command);
        let mut outcome = Ok(());
        for ((command, stage), number) in stages.iter().zip(1..) {
            self.input = (number > 1).then(|| std::mem::take(&mut self.output));
            self.is_read_by_command = outer || number < stages.len();
            if asks_for_help(stage) {
                self.print(manual::help(command));
                continue;
            }
            outcome = self.invoke(command, self.arguments(command, stage)).await;
            if outcome.is_err() {
                break;
            }
        }
        (self.input, self.is_read_by_command) = (None, outer);
        self.output = before + &self.output;
        outcome
    }

    async fn invoke(&mut self, command: &Command, arguments: Result<Arguments>) -> Result<()> {
        let run = async {
            self.check_limits()?;
            self.commands_run += 1;
            self.admit(command).await?;
            let arguments = arguments?.complete(command)?;
            self.refuse_after_failure(command, &arguments)?;
            (command.run)(self, arguments).await
        };
        run.await.map_err(|error| {
            let prefix = format!("{}: ", command.name);
            let message =
                if error.message.starts_with(&prefix) { error.message } else { prefix + &error.message };
            let error = Error { message, ..error };
            self.note_refusal(&error);
            error
        })
    }

    pub(super) fn check_limits(&self) -> Result<()> {
        let passed = if self.commands_run >= MAX_COMMANDS {
            format!("A call runs at most {MAX_COMMANDS} commands")
        } else if self.now() > self.deadline {
            format!("A line runs for at most {TIME_LIMIT_SECONDS} s")
        } else if self.bytes_printed > MAX_OUTPUT_BYTES {
            format!("A call prints at most {} MiB", MAX_OUTPUT_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(Code::LimitExceeded.error(format!("{passed}. Do the rest in another call.")))
    }

    fn arguments(&self, command: &Command, stage: &Stage) -> Result<Arguments> {
        let expand = |words: &[Word]| -> Result<Vec<Argument>> {
            let argument = |word: &Word| {
                Ok(Argument {
                    text: self.bindings.word(word, &self.state.variables)?,
                    may_be_option: word.dashed,
                })
            };
            words.iter().map(argument).collect()
        };
        let mut arguments = Arguments::parse(command, expand(stage.words.get(1..).unwrap_or_default())?)?;
        let Some(rest) = stage.rest.as_deref().filter(|rest| !rest.is_empty()) else { return Ok(arguments) };
        let values = match command.syntax {
            Syntax::Code => vec![self.bindings.code(rest)?],
            Syntax::Loop => {
                let unsplit = || misuse(command, "A colon with a space on each side is missing.".to_owned());
                <[String; 2]>::from(wrapped::source_and_template(rest).ok_or_else(unsplit)?).into()
            }
            Syntax::Wrapper => {
                let takes_value =
                    |flag: &str| Some(command.option(flag)?.kind != super::declaration::Kind::Switch);
                let (options, line) = wrapped::own_options(rest, takes_value);
                arguments = Arguments::parse(command, expand(&syntax::words(&options)?)?)?;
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
}

/// Whether later lines must not run.
pub fn ends_call(error: &Error) -> bool {
    matches!(error.code, Code::Cancelled | Code::StoppedByUser | Code::ApprovalDenied)
}

pub fn takes_rest(words: &[Word]) -> bool {
    let command = words.first().and_then(|name| commands::named(&name.text()));
    match (command.map(|command| command.syntax), words) {
        (Some(Syntax::Code | Syntax::Wrapper | Syntax::Loop), [_]) => true,
        (Some(Syntax::RestAfter(action)), [_, second]) => second.text() == action,
        _ => false,
    }
}

fn with_command((position, stage): (usize, Stage)) -> Result<(&'static Command, Stage)> {
    let name = stage.words.first().map(Word::text).unwrap_or_default();
    if position > 0 && commands::named(&name).is_none_or(|command| command.syntax != Syntax::Filter) {
        let filters =
            commands::all().filter(|command| command.syntax == Syntax::Filter).map(|command| command.name);
        let filters = filters.collect::<Vec<_>>().join(", ");
        let message = format!("{name:.40}: a pipe feeds only {filters}. Put | in quotes to use it as text.");
        return Err(Code::InvalidRequest.error(message));
    }
    Ok((commands::find(&name)?, stage))
}

fn asks_for_help(stage: &Stage) -> bool {
    stage.rest.as_deref() == Some("--help")
        || stage.words.iter().any(|word| word.dashed && word.text() == "--help")
}
