//! A command is declared once. Its parsing, help, completion, tool and manual entry all come from here.

use engine::{Sequel, Spec};
use policy::Tier;

#[derive(Clone, Copy)]
pub struct Declaration<Run> {
    /// The title under which help lists it.
    pub family: &'static str,
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The least that it needs. What it runs is checked again on its own.
    pub tier: Tier,
    pub effect: Effect,
    /// What it is to the command before it.
    pub sequel: Sequel,
    /// It reads at the working directory, unless it is given a path.
    pub reads_here: bool,
    pub summary: &'static str,
    pub parameters: &'static [Parameter],
    /// The options that the description of `domshell_execute` has room for, each by its first flag.
    pub taught: &'static [&'static str],
    pub example: &'static str,
    pub syntax: Syntax,
    pub tool: ToolForm,
    pub run: Run,
}

/// It decides whether a command runs after a failed line, and what its own failure means for later ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// To another working directory.
    Moves,
    Writes,
    /// It writes and moves.
    Navigates,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Words,
    /// Words, and it can follow a pipe.
    Filter,
    /// The rest of the line is JavaScript.
    Code,
    /// The rest of the line is a line to run, and this command's own options.
    Wrapper,
    /// The rest of the line is `source : template`.
    Loop,
    /// The rest of the line, if its first word is this; the command parses it.
    RestAfter(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolForm {
    None,
    /// The tool takes the command's parameters.
    Parameters,
    /// As `Parameters`, and it prints JSON.
    Json,
    /// The tool takes all that follows the command's name, as one string of this name.
    Line(&'static str),
}

impl<Run: Copy> Declaration<Run> {
    pub const fn new(name: &'static str, tier: Tier, summary: &'static str, run: Run) -> Self {
        let (syntax, tool) = (Syntax::Words, ToolForm::Parameters);
        Self {
            family: "",
            sequel: Sequel::Other,
            reads_here: false,
            name,
            aliases: &[],
            tier,
            effect: if matches!(tier, Tier::Write | Tier::Script) { Effect::Writes } else { Effect::Reads },
            summary,
            parameters: &[],
            taught: &[],
            example: "",
            syntax,
            tool,
            run,
        }
    }

    /// For one that runs this operation.
    pub const fn of(spec: &Spec, name: &'static str, run: Run) -> Self {
        Self { sequel: spec.sequel, ..Self::new(name, spec.tier, spec.summary, run) }
    }

    pub const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub const fn reading_here(self) -> Self {
        Self { reads_here: true, ..self }
    }

    pub const fn takes(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }

    pub const fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub const fn teaches(self, taught: &'static [&'static str]) -> Self {
        Self { taught, ..self }
    }

    pub const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn syntax(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    pub const fn tool(self, tool: ToolForm) -> Self {
        Self { tool, ..self }
    }

    pub fn runs_lines(&self) -> bool {
        matches!(self.syntax, Syntax::Wrapper | Syntax::Loop)
    }

    /// A wrapper may run anything, `eval` may be `js`, and `approve` lets a write go on.
    pub fn only_reads(&self) -> bool {
        matches!(self.tier, Tier::Read | Tier::Sensitive)
            && matches!(self.syntax, Syntax::Words | Syntax::Filter)
            && self.name != "approve"
    }

    pub fn option(&self, flag: &str) -> Option<&'static Parameter> {
        self.parameters.iter().find(|parameter| parameter.flags.contains(&flag))
    }

    pub fn positionals(&self) -> impl Iterator<Item = &'static Parameter> + use<Run> {
        self.parameters.iter().filter(|parameter| parameter.flags.is_empty())
    }

    pub fn options(&self) -> impl Iterator<Item = &'static Parameter> + use<Run> {
        self.parameters.iter().filter(|parameter| !parameter.flags.is_empty())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Switch,
    Text,
    Path,
    Count,
    Number,
    /// All the words that are left, joined by spaces.
    Phrase,
    /// All the words that are left.
    List,
}

#[derive(Debug, Clone, Copy)]
pub struct Parameter {
    /// As a tool's argument.
    pub name: &'static str,
    /// None for a positional one.
    pub flags: &'static [&'static str],
    pub kind: Kind,
    pub required: bool,
    pub default: Option<&'static str>,
    /// The command's tool does not take it.
    pub is_for_lines_only: bool,
    pub help: &'static str,
}

impl Parameter {
    pub const fn optional(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self::option(name, &[], kind, help)
    }

    pub const fn required(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { required: true, ..Self::optional(name, kind, help) }
    }

    pub const fn option(
        name: &'static str,
        flags: &'static [&'static str],
        kind: Kind,
        help: &'static str,
    ) -> Self {
        Self { name, flags, kind, required: false, default: None, is_for_lines_only: false, help }
    }

    pub const fn switch(name: &'static str, flags: &'static [&'static str], help: &'static str) -> Self {
        Self::option(name, flags, Kind::Switch, help)
    }

    pub const fn limit(help: &'static str) -> Self {
        Self::option("limit", &["-n", "--limit"], Kind::Count, help)
    }

    pub const fn for_lines_only(self) -> Self {
        Self { is_for_lines_only: true, ..self }
    }

    pub const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }
}

pub const JSON: Parameter = Parameter::switch("json", &["--json"], "Print JSON.");
