//! The declarations of the four tools.

use serde_json::{Value, json};
use wire::requests::{Addressed, Finalize, ManageSession, Observe, Run};

use super::{Definition, Tool, Toolset, observe, operations, run, schema, session};

const RUN: &str = "Runs steps in order, in a background tab of the person's browser. Put a whole task in one \
    call. The reply has `page`, an outline with refs such as n12, after a navigation, and otherwise \
    `changes`. Each step waits for its own effects, and a failed one stops the chain and says why. Example: \
    [{\"action\":\"fill\",\"target\":{\"name\":\"Email\"},\"value\":\"a@b.c\"},\
    {\"action\":\"click\",\"target\":{\"nodeId\":\"n12\"}}]. Actions:";
const OBSERVE: &str = "Reads the current tab. outline: headings, text and controls with refs. search: elements \
    matching query by words or meaning, anywhere on the page. extract: Markdown, or a target editor's exact text. inspect: an element's \
    surroundings. visual: controls with their boxes. events: console and network. diagnostic: performance. \
    A truncated reply has a cursor to its next part.";
const SESSION: &str = "Optional: browser_run opens a tab by itself. open lists tabs. claim-tab takes one of \
    the person's tabs, or switches to one of the session's.";
const FINALIZE: &str = "Call when the task is done. Closes the tabs that the session opened, except those in \
    keep, and releases the person's.";

pub fn declare() -> Vec<Tool> {
    let tool = |name: &str, description: &str, input_schema, repeated, handler| Tool {
        toolset: Some(Toolset::Core),
        definition: Definition {
            name: name.into(),
            description: description.into(),
            input_schema,
            read_only: false,
        },
        repeated,
        handler,
    };
    let mut run_schema = Value::Object(schema::of::<Addressed<Run>>());
    let names: Vec<&str> = operations().map(|operation| operation.name).collect();
    run_schema["properties"]["steps"]["items"]["properties"]["action"]["enum"] = json!(names);
    let with_help = operations().filter(|operation| !operation.help.is_empty());
    let helps: Vec<String> = with_help.map(|it| format!("{} ({})", it.name, it.help)).collect();
    vec![
        tool(
            "browser_run",
            &format!("{RUN} {}, and more.", helps.join(", ")),
            run_schema.as_object().cloned().unwrap_or_default(),
            &[
                "/properties/steps/items/properties/to",
                "/properties/steps/items/properties/settle/properties/target",
                "/properties/postObserve",
            ][..],
            (|request, arguments| Box::pin(run::call(request, arguments))) as super::Handler,
        ),
        tool(
            "browser_observe",
            OBSERVE,
            schema::of::<Addressed<Observe>>(),
            &["/properties/target", "/properties/diagnostic"],
            |request, arguments| Box::pin(observe::call(request, arguments)),
        ),
        tool(
            "browser_session",
            SESSION,
            schema::of::<Addressed<ManageSession>>(),
            &["/properties/environment"],
            |request, arguments| Box::pin(session::manage(request, arguments)),
        ),
        tool("browser_finalize", FINALIZE, schema::of::<Addressed<Finalize>>(), &[], |request, arguments| {
            Box::pin(session::finalize(request, arguments))
        }),
        Tool {
            toolset: None,
            ..tool("stop_sessions", "", schema::of::<Addressed<Finalize>>(), &[], |request, arguments| {
                Box::pin(session::stop(request, arguments, false))
            })
        },
        Tool {
            toolset: None,
            ..tool("stop_all_sessions", "", schema::of::<Addressed<Finalize>>(), &[], |request, arguments| {
                Box::pin(session::stop(request, arguments, true))
            })
        },
        Tool {
            toolset: None,
            ..tool("await_saves", "", schema::of::<Addressed<Finalize>>(), &[], |request, arguments| {
                Box::pin(session::await_saves(request, arguments))
            })
        },
    ]
}
