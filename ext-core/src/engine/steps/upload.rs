//! upload: to a file input, through the chooser that a click opens, or by a drop.

use serde_json::json;

use super::pointer::click_on;
use super::{Effect, Operation, required, target};
use crate::engine::reply::Output;
use crate::engine::target::Want;
use crate::engine::{Concern, Cx, Tab};
use crate::page::NodeId;
use crate::policy::{Tier, risk::Risk};
use crate::protocol::frames::{HostRequest, UploadPiece};
use crate::protocol::step::Step;
use crate::protocol::{Code, Result};
use crate::view::text::quote;

const CHOOSER_MS: f64 = 200.0;

pub const UPLOAD: Operation = Operation {
    name: "upload",
    help: "files, to an input, a button or a drop zone",
    tier: Tier::Write,
    effect: Effect::MayNavigate,
    prepare: |step| {
        let files: Vec<String> =
            required(step, &step.files, "files")?.iter().map(|path| quote(path, 200)).collect();
        target(step).map(|_| {
            Some(Concern { risk: Risk::Upload, reason: format!("upload sends {}", files.join(", ")) })
        })
    },
    run: |cx, step| Box::pin(upload(cx, step)),
};

async fn upload(cx: &Cx, step: &Step) -> Result<Output> {
    let target = target(step)?;
    let want = Want { may_be_hidden: true, ..Want::suiting(|node| node.attribute("type") == Some("file")) };
    let (tab, located) = cx.patiently(step, async || cx.locate_to_act(target, want).await).await?;
    let NodeId { document, local } = located.node;
    let words = tab.words_for(located.node);
    let names = stage(cx, &tab, document, required(step, &step.files, "files")?).await?;

    let input: Option<u32> = tab.probe(document, "fileInputOf", json!([local])).await?;
    if input.is_none() {
        tab.update(|state| state.chooser = None);
        click_on(cx, step, target, 1).await?;
        tab.wait_until(CHOOSER_MS, |state| state.chooser.is_some()).await?;
    }
    let (world, mark) = (tab.world(document)?, cx.mark(&tab, Some(document)));
    let chooser = tab.update(|state| state.chooser.take()).filter(|(frame, _)| *frame == world.frame);
    let before = tab.fingerprint();
    cx.will_write();
    let outcome = match (input, &chooser) {
        (Some(input), _) => tab.probe(document, "giveFiles", json!([input])).await,
        (None, Some((_, node))) => {
            let input = tab.resolve_node(&world, node).await?;
            tab.call_in(&world, "(input) => tabwright.giveFiles(input)", json!([input])).await
        }
        (None, None) => {
            let taken = tab.probe(document, "dropFiles", json!([local])).await;
            taken.map(|taken| if taken { "dropped" } else { "refused" }.to_owned())
        }
    };
    // The page's handler opened the dialog.
    let outcome: String = outcome
        .or_else(|error| if error.code == Code::DialogOpen { Ok("given".into()) } else { Err(error) })?;
    match outcome.as_str() {
        "given" | "dropped" => cx.settle(&mark).await?,
        "disabled" => {
            return Err(Code::TargetDisabled.error(format!("{words} is disabled. Do first what enables it.")));
        }
        "single" => {
            return Err(Code::TargetUnsuitable.error(format!("{words} takes one file. Send one at a time.")));
        }
        _ => {
            return Err(Code::TargetUnsuitable.error(format!(
                "{words} opened no file chooser when clicked, and takes no drop. Try the selector input[type=file]."
            )));
        }
    }
    // Many pages swallow a drop anywhere, so that the browser does not open the file.
    if outcome == "dropped" && !mark.is_superseded() && !mark.caused_requests() && tab.fingerprint() == before
    {
        cx.note("The page took the drop, but shows no sign of it yet. Check before you go on.");
    }
    Ok(Output::default().with("files", names))
}

/// Carries the files into the probe, piece by piece, where the page cannot see them yet.
async fn stage(cx: &Cx, tab: &Tab, document: u32, paths: &[String]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let mut next = Some(0);
        while let Some(offset) = next {
            let answer = cx.ask_host(HostRequest::ReadUpload { path: path.clone(), offset }).await?;
            let piece: UploadPiece = serde_json::from_value(answer).map_err(|error| {
                Code::MalformedFrame.error(format!("The host sent no file ({error}). Update tabwright."))
            })?;
            tab.probe::<()>(document, "stageFile", json!([index, offset, piece])).await?;
            next = piece.next_offset;
            names.extend(next.is_none().then_some(piece.name));
        }
    }
    Ok(names)
}
