//! Calls a tool that the page offers by WebMCP. It is judged as a button with its name and description would be.

use chrome::probe;
use page::tools::PageTool;
use policy::risk::{self, Risk};
use policy::secrets::Source;
use policy::{origin_of, scrub};
use tab::network::egress::{self, Gift};
use tab::state::model::Depth;
use tab::state::watch::Cause;
use wire::text::quote;
use wire::{Code, FreeFields, FreeForm, NodeId};

use crate::act::{circumstances, scripts, settle};
use crate::call::gate::Call;
use crate::call::{approval, attempt};
use crate::locate::element;
use crate::miss::{Attempt, Miss, Obstacle};
use crate::person::sites::{self, Use};
use crate::read::cookies;
use crate::state::question::Concern;

/// Returns what the tool answered.
pub async fn run(call: &Call, name: &str, input: &FreeFields) -> Attempt<String> {
    let (document, tool) = attempt::retry(call, async || find(call, name).await).await?;
    call.resolved(Some(format!("page tool {}", quote(name, 80))));
    if let Some(missing) = tool.required().find(|field| !input.contains_key(*field)) {
        let message = format!("The input lacks {}, so nothing ran: {}", quote(missing, 80), tool.line());
        return Err(Miss::failed(Code::InvalidRequest, message));
    }
    let input = FreeForm::from(input.clone()).to_string();
    vet(call, document, &tool, &input).await?;
    if find(call, name).await? != (document, tool) {
        return Err(approval::changed_meanwhile("The tool changed").into());
    }
    let tab = call.chosen_tab()?;
    egress::brace_for(&tab, Gift::Content).await?;
    let mark = settle::mark(call, &tab, Some(document.document));
    call.will_write();
    let running = tab.probe(probe::run_page_tool(document.document, name, &input));
    let (answer, cookies) = cookies::watching_cookies(call, &tab, running).await?;
    let answer = match answer {
        Err(error) if error.code == Code::DialogOpen => return Ok("(the tool waits for a dialog)".to_owned()),
        Err(_) if mark.is_superseded() => None,
        answer => Some(answer?),
    };
    settle::settle(call, &mark).await?;
    let Some(answer) = answer else { return Ok("(the page navigated before the tool answered)".to_owned()) };
    let (text, is_error) = unwrapped(answer.text);
    let text = scrub::addresses(&cookies.hide(&call.secrets().hide(&text, Source::Page)));
    match answer.has_failed || is_error {
        true => {
            Err(Miss::failed(Code::ScriptFailed, format!("The page's tool failed: {}", quote(&text, 500)))
                .uncertain())
        }
        false => Ok(text),
    }
}

async fn find(call: &Call, name: &str) -> Attempt<(NodeId, PageTool)> {
    let tab = call.page(Depth::Quick).await?;
    element::refuse_if_moved_on(call, &tab)?;
    let (named, others): (Vec<_>, Vec<_>) =
        tab.read(PageTool::all_in).into_iter().partition(|(_, it)| it.name == name);
    // A frame must not take the place of the page around it.
    let top = tab.top_document()?;
    let only = named.first().filter(|_| named.len() == 1);
    match (named.iter().find(|(it, _)| it.document == top).or(only), named.len()) {
        (Some(found), _) => Ok(found.clone()),
        (None, 0) => Err(Obstacle::Absent
            .miss(format!(
                "The page offers no tool {}. Its outline lists those that it has.",
                quote(name, 80)
            ))
            .with("candidates", Vec::from_iter(others.iter().take(8).map(|(_, it)| it.line())))),
        (None, _) => {
            Err(Obstacle::Ambiguous
                .miss(format!("Several frames offer {}. Open one of them.", quote(name, 80))))
        }
    }
}

async fn vet(call: &Call, document: NodeId, tool: &PageTool, input: &str) -> Attempt<()> {
    let tab = call.chosen_tab()?;
    let url = circumstances::address_of(&tab, document);
    sites::enter(call, &url, Use::Working).await?;
    tab.sites.note_writing();
    tab.sites.note_text(input);
    let found =
        risk::of_page_tool(&tool.name, &tool.description).or(tool.is_consequential.then_some(Risk::Unknown));
    let words = format!("the page's tool {} ({})", quote(&tool.name, 80), quote(&tool.description, 200));
    if let Some(risk) = found.or(approval::asks_every_change(call, &url).then_some(Risk::Change)) {
        let reason = format!("{words} {}. Its input: {}", risk.effect(), scripts::whole_code(input));
        approval::approve_on(call, origin_of(&url), vec![Concern { risk, reason }]).await?;
    }
    call.memory.borrow_mut().cause = Cause { words, approved: found, ..Cause::default() };
    Ok(())
}

/// Many tools answer in MCP's envelope, which also says whether they failed.
fn unwrapped(text: String) -> (String, bool) {
    let answer: FreeForm = serde_json::from_str(&text).unwrap_or_default();
    let parts = answer["content"]
        .as_array()
        .and_then(|parts| parts.iter().map(|it| it["text"].as_str()).collect::<Option<Vec<_>>>());
    (parts.map_or(text, |parts| parts.join("\n")), answer["isError"] == true)
}
