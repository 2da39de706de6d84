//! The verbs that are about the session, and not about a page.

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Value, json};
use wire::TabId;

pub struct Errand;

impl Errand {
    pub fn commands() -> [Command; 5] {
        let word =
            |name: &'static str| Arg::new("word").value_name(name).required(true).allow_hyphen_values(true);
        let tab = |id: &'static str| Arg::new(id).value_name("TAB").value_parser(value_parser!(TabId));
        [
            Command::new("more").about("Print the next part of a cut reply").arg(word("CURSOR")),
            Command::new("approve").about("Go on with a step that waits for approval").arg(word("TOKEN")),
            Command::new("tabs")
                .about("List the session's tabs")
                .arg(Arg::new("all").long("all").action(ArgAction::SetTrue).help("The person's too")),
            Command::new("tab")
                .about("Switch to a tab, or take one of the person's")
                .arg(tab("tab").required(true)),
            Command::new("finish")
                .about("End this folder's session, and close its tabs")
                .arg(tab("keep").long("keep").action(ArgAction::Append).help("Leave this tab to the person")),
        ]
    }

    /// The tool and its arguments.
    pub fn call(name: &str, given: &ArgMatches) -> anyhow::Result<(&'static str, Value)> {
        let word = || given.get_one::<String>("word").context("A word is missing");
        Ok(match name {
            "more" => ("browser_observe", json!({"mode": "outline", "cursor": word()?})),
            "approve" => ("browser_run", json!({"approvalToken": word()?})),
            "tabs" => {
                let scope = if given.get_flag("all") { "user" } else { "session" };
                ("browser_session", json!({"action": "open", "scope": scope}))
            }
            "tab" => {
                ("browser_session", json!({"action": "claim-tab", "tabId": given.get_one::<TabId>("tab")}))
            }
            _ => {
                let kept = given.get_many::<TabId>("keep").into_iter().flatten();
                ("browser_finalize", json!({"keep": Vec::from_iter(kept.map(|id| json!({"tabId": id})))}))
            }
        })
    }
}
