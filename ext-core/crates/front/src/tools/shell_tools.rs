//! The shell's tools: lines, and one tool for each command.

use engine::Request;
use policy::{Rules, Tier};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::policy::Policy;
use wire::{Code, Result};

use crate::shell::calls::{self, Start};
use crate::shell::context::Command;
use crate::shell::declaration::{Kind, ToolForm};
use crate::shell::lanes::LaneChoice;
use crate::shell::{commands, manual, usage};
use crate::tools::tool::{Definition, Handler, Tool, Toolset};
use crate::{conforming, schema};

const PREFIX: &str = "domshell_";
const ABOUT: &str = "Versions, and whether a browser is connected.";

#[derive(Deserialize, JsonSchema)]
struct Execute {
    /// One or more lines.
    command: String,
    #[serde(flatten)]
    lane: LaneChoice,
}

#[derive(Deserialize, JsonSchema)]
struct Complete {
    /// Up to the cursor.
    line: String,
    #[serde(flatten)]
    lane: LaneChoice,
}

#[derive(JsonSchema)]
struct Nothing {}

pub fn declare() -> Vec<Tool> {
    let tool = |toolset, name: &str, description: &str, input_schema, read_only, handler: Handler| Tool {
        toolset,
        definition: Definition {
            name: name.into(),
            description: description.into(),
            input_schema,
            read_only,
        },
        repeated: &[],
        handler,
    };
    let shell = Some(Toolset::Shell);
    let own = [
        tool(
            shell,
            "domshell_execute",
            &manual::tool_description(commands::all()),
            schema::of::<Execute>(),
            false,
            |request, given| Box::pin(execute(request, given, Start::Afresh)),
        ),
        // For the front ends that send a script line by line.
        tool(None, "domshell_after_failure", "", schema::of::<Execute>(), false, |request, given| {
            Box::pin(execute(request, given, Start::AfterFailure))
        }),
        tool(shell, "domshell_about", ABOUT, schema::of::<Nothing>(), true, |_, _| {
            Box::pin(async { Err(Code::InvalidRequest.error("Only a server answers domshell_about.")) })
        }),
        tool(None, "shell_complete", "", schema::of::<Complete>(), true, |request, given| {
            Box::pin(complete(request, given))
        }),
    ];
    let granular = commands::all().iter().filter(|command| command.tool != ToolForm::None).map(|command| {
        let (name, description) =
            (format!("{PREFIX}{}", command.name), manual::granular_description(command));
        tool(
            Some(Toolset::Granular),
            &name,
            &description,
            schema_of(command),
            command.only_reads(),
            |request, given| Box::pin(run_command(request, given)),
        )
    });
    own.into_iter().chain(granular).collect()
}

fn command_of(tool: &str) -> Option<&'static Command> {
    commands::all().iter().find(|command| tool.strip_prefix(PREFIX) == Some(command.name))
}

/// False for a command's tool that the policy would always refuse.
pub fn is_usable(tool: &str, policy: &Policy) -> bool {
    let tier = command_of(tool).map_or(Tier::Read, |command| command.tier);
    Rules::new(policy).is_ok_and(|rules| rules.permit(tool, tier).is_ok())
}

fn schema_of(command: &Command) -> schema::Schema {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    if let ToolForm::Line(name) = command.tool {
        let description = format!("All that follows the word {}, as in the shell.", command.name);
        properties.insert(name.into(), json!({"type": "string", "description": description}));
        required.extend((name == "command").then_some(name));
    } else {
        for parameter in command.parameters.iter().filter(|parameter| !parameter.is_for_lines_only) {
            let kind = match parameter.kind {
                Kind::Switch => "boolean",
                Kind::Count => "integer",
                Kind::Number => "number",
                Kind::Text | Kind::Path | Kind::Phrase | Kind::List => "string",
            };
            properties.insert(
                parameter.name.into(),
                json!({"type": kind, "description": usage::parameter_help(parameter)}),
            );
            required.extend(parameter.required.then_some(parameter.name));
        }
    }
    let fields =
        [("type", json!("object")), ("properties", properties.into()), ("required", required.into())];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

async fn execute(request: Request, arguments: Value, start: Start) -> Result<()> {
    let Execute { command, lane } = conforming::parse(arguments)?;
    calls::execute(request, &command, &lane, start).await
}

async fn complete(request: Request, arguments: Value) -> Result<()> {
    let Complete { line, lane } = conforming::parse(arguments)?;
    calls::complete(request, &line, &lane).await
}

async fn run_command(request: Request, arguments: Value) -> Result<()> {
    let command =
        command_of(&request.tool).ok_or_else(|| Code::InvalidRequest.error("There is no such command."))?;
    calls::run_command(request, command, conforming::parse(arguments)?).await
}

/// The shell's tools answer in plain text, when they fail too.
pub fn speaks_text(tool: &str) -> bool {
    tool.starts_with(PREFIX)
}
