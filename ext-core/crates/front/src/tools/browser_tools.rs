//! The declarations of the four tools.

use crate::schema;
use crate::tools::session::{self, ManageSession};
use crate::tools::tool::{Addressed, Definition, Handler, Tool, Toolset};
use crate::tools::{observe, run, step};

const RUN: &str = "Runs steps in order, in a background tab of the person's browser. Put a whole task in one \
    call: target by the names you expect, even on pages not yet seen. A wrong guess is safe: it stops the chain and \
    shows the page. The reply has `page`, an outline with refs such as n12, after a navigation, and otherwise \
    `changes`; `requests` shows what was saved. Steps wait for their own effects. Example: \
    [{\"action\":\"navigate\",\"url\":\"a.com/users\"},{\"action\":\"click\",\"target\":{\"name\":\"Edit\",\"within\":\"Ada\"}},\
    {\"action\":\"fillForm\",\"fields\":{\"Email\":\"a@b.c\",\"Role\":\"Admin\"}},{\"action\":\"click\",\"target\":{\"name\":\"Save\"}}]. \
    To read, end with postObserve, or with shell `eval JS`, which reads the DOM and needs no approval. \
For a chore that repeats, write {{name}} in steps and pass inputs, or each for many rows; saveFlow keeps it. Actions:";

const OBSERVE: &str = "Reads the current tab. outline: headings, text and controls with refs. search: elements \
    matching query by words or meaning, anywhere on the page. extract: Markdown of a page, a PDF or a download's uri, or a target editor's exact text. inspect: an element's \
    surroundings. visual: controls with their boxes. events: console and network. diagnostic: performance. \
    A truncated reply has a cursor to its next part.";
const SESSION: &str = "Optional: browser_run opens a tab by itself. open lists tabs. claim-tab takes one of \
    the person's tabs, or switches to one of the session's. request asks the person for all the sites of a task at once. \
save-flow keeps the steps that the session has done, to be replayed by browser_run.";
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
    vec![
        tool(
            "browser_run",
            &format!("{RUN} {}, and more.", step::help()),
            run::tool_schema(),
            &[
                "/properties/steps/items/properties/to",
                "/properties/steps/items/properties/next",
                "/properties/steps/items/properties/settle/properties/target",
                "/properties/postObserve",
            ][..],
            (|request, arguments| Box::pin(run::call(request, arguments))) as Handler,
        ),
        tool(
            "browser_observe",
            OBSERVE,
            observe::tool_schema(),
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
        tool("browser_finalize", FINALIZE, session::finalize_schema(), &[], |request, arguments| {
            Box::pin(session::finalize(request, arguments))
        }),
        Tool {
            toolset: None,
            ..tool("stop_sessions", "", session::finalize_schema(), &[], |request, arguments| {
                Box::pin(session::stop(request, arguments, false))
            })
        },
        Tool {
            toolset: None,
            ..tool("stop_all_sessions", "", session::finalize_schema(), &[], |request, arguments| {
                Box::pin(session::stop(request, arguments, true))
            })
        },
        Tool {
            toolset: None,
            ..tool("read_settings", "", session::finalize_schema(), &[], |request, arguments| {
                Box::pin(session::settings(request, arguments))
            })
        },
        Tool {
            toolset: None,
            ..tool("await_saves", "", session::finalize_schema(), &[], |request, arguments| {
                Box::pin(session::await_saves(request, arguments))
            })
        },
    ]
}
