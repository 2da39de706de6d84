//! `tabwright schema`.

use front::tools::{self, Definition};
use serde_json::{Value, json};

use super::output::print;
use super::serve;
use crate::mcp;

#[derive(clap::Args)]
#[group(id = "schema")]
pub struct Options {
    /// Whose form to print
    #[arg(long, value_enum, ignore_case = true, default_value = "mcp")]
    dialect: Dialect,
    /// The tools to print, as for `tabwright mcp`
    #[arg(long, value_name = "LIST", default_value = "core")]
    toolset: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Dialect {
    /// As tools/list gives them
    Mcp,
    /// OpenAI's Chat Completions
    Openai,
    /// OpenAI's Responses
    OpenaiResponses,
    /// Anthropic's Messages
    Anthropic,
    /// Google's generateContent
    Gemini,
}

/// Prints the value of a request's `tools` field.
pub fn run(Options { dialect, toolset }: Options) -> anyhow::Result<()> {
    let definitions = tools::definitions(&serve::parse_toolsets(&toolset)?);
    let mut list: Value = definitions.into_iter().map(|tool| dialect.declare(tool)).collect();
    if dialect == Dialect::Gemini {
        list = json!([{ "functionDeclarations": list }]);
    }
    print(&format!("{list:#}"));
    Ok(())
}

impl Dialect {
    fn declare(self, tool: Definition) -> Value {
        let Definition { name, description, input_schema: schema, .. } = &tool;
        match self {
            Self::Mcp => json!(mcp::publish(tool)),
            // Strict mode would make every field required.
            Self::Openai => json!({
                "type": "function",
                "function": { "name": name, "description": description, "parameters": schema, "strict": false },
            }),
            Self::OpenaiResponses => json!({
                "type": "function", "name": name, "description": description, "parameters": schema, "strict": false,
            }),
            Self::Anthropic => json!({ "name": name, "description": description, "input_schema": schema }),
            // Gemini's `parameters` takes a subset of OpenAPI, and not JSON Schema.
            Self::Gemini => {
                json!({ "name": name, "description": description, "parametersJsonSchema": schema })
            }
        }
    }
}
