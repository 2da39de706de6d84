//! upload: to a file input, through the chooser that a click opens, or by a drop.

use std::rc::Rc;

use page::NodeId;
use policy::Tier;
use policy::risk::Risk;
use serde::Deserialize;
use serde_json::json;
use wire::frames::{HostRequest, UploadPiece};
use wire::step::{Arg, Step};
use wire::{Code, Result};

use super::pointer::click_on;
use super::{Effect, Operation, required, target};
use crate::engine::files::File;
use crate::engine::reply::Output;
use crate::engine::tab::{Gift, Look};
use crate::engine::target::{Located, Want};
use crate::engine::{Concern, Cx, Tab};

const CHOOSER_MS: f64 = 100.0;
/// For a page that takes no drop, and may open its chooser after a request.
const LATE_CHOOSER_MS: f64 = 1500.0;

pub const UPLOAD: Operation = Operation {
    name: "upload",
    takes: &[Arg::Target, Arg::Files],
    help: "files, to an input, a button or a drop zone",
    tier: Tier::Write,
    effect: Effect::MayNavigate,
    // The host knows the real paths, which `concern_of` puts in.
    prepare: |step| {
        required(step, &step.files, "files")?;
        target(step).map(|_| Some(Concern { risk: Risk::Upload, reason: String::new() }))
    },
    run: |cx, step| Box::pin(upload(cx, step)),
};

/// See `giveFiles` and `dropFiles` in `extension/src/probe/act/upload.ts`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Given,
    Detached,
    Disabled,
    Single,
    Dropped,
    Swallowed,
    Refused,
}

async fn upload(cx: &Cx, step: &Step) -> Result<Output> {
    let (target, paths) = (target(step)?, required(step, &step.files, "files")?);
    let files = &cx.admit_files(paths).await?;
    let want = Want { may_be_hidden: true, ..Want::suiting(|node| node.attribute("type") == Some("file")) };
    let (tab, Located { node, .. }) =
        cx.patiently(step, async || cx.locate_to_act(target, want).await).await?;
    let _picker = cx.awaiting_picker(&tab);
    let words = tab.words_for(node);
    let names = stage(cx, &tab, node.document, files).await?;
    let outcome = hand_over(cx, step, &tab, node, files).await;
    drop(tab.probe::<()>(node.document, "unstageFiles", json!([])));
    let (code, problem) = match outcome {
        Ok(Outcome::Given | Outcome::Dropped) => return Ok(Output::default().with("files", names)),
        Ok(Outcome::Detached) => return Err(tab.left_page(node)),
        Ok(Outcome::Disabled) => (Code::TargetDisabled, "is disabled. Do first what enables it"),
        Ok(Outcome::Single) => (Code::TargetUnsuitable, "takes one file. Send one at a time"),
        Ok(Outcome::Swallowed) => (
            Code::NoEffect,
            "opened no file chooser, and a drop on it changed nothing. Try the selector input[type=file]",
        ),
        Ok(Outcome::Refused) => (
            Code::TargetUnsuitable,
            "opened no file chooser when clicked, and takes no drop. Try the selector input[type=file]",
        ),
        Err(error) => return Err(error),
    };
    let error = code.error(format!("{words} {problem}."));
    Err(if code == Code::NoEffect { error.uncertain() } else { error })
}

async fn hand_over(cx: &Cx, step: &Step, tab: &Rc<Tab>, node: NodeId, files: &[File]) -> Result<Outcome> {
    let NodeId { document, local } = node;
    if let Some(input) = tab.probe::<Option<u32>>(document, "fileInputOf", json!([local])).await? {
        return write(cx, tab, document, async || tab.probe(document, "giveFiles", json!([input])).await)
            .await;
    }
    tab.update(|state| state.chooser = None);
    click_on(cx, step, target(step)?, 1).await?;
    let mut outcome = Outcome::Refused;
    if !tab.wait_until(CHOOSER_MS, |state| state.chooser.is_some()).await? {
        let (before, mark) = (tab.fingerprint(), cx.mark(tab, Some(document)));
        outcome =
            write(cx, tab, document, async || tab.probe(document, "dropFiles", json!([local])).await).await?;
        let shows_sign = || mark.is_superseded() || mark.caused_requests() || tab.fingerprint() != before;
        if outcome == Outcome::Dropped && !shows_sign() {
            cx.note("The page took the drop, but shows no sign of it yet. Check before you go on.");
        }
        if outcome == Outcome::Dropped || (outcome == Outcome::Swallowed && shows_sign()) {
            return Ok(Outcome::Dropped);
        }
        if !tab.wait_until(LATE_CHOOSER_MS, |state| state.chooser.is_some()).await? {
            cx.page(Look::Quick).await?;
            return Ok(if outcome == Outcome::Swallowed && shows_sign() {
                Outcome::Dropped
            } else {
                outcome
            });
        }
    }
    let chooser = tab.update(|state| state.chooser.take());
    let found =
        chooser.and_then(|(frame, input)| Some((tab.state.borrow().frames.world_in(&frame)?.clone(), input)));
    // A frame that the policy keeps out of the model gets no file.
    let Some((world, input)) = found.filter(|(it, _)| tab.model().documents().contains(&it.document)) else {
        return Ok(outcome);
    };
    if world.document != document {
        stage(cx, tab, world.document, files).await?;
    }
    let input = tab.resolve_node(&world, &input).await?;
    let give = async || tab.call_in(&world, "(input) => tabwright.giveFiles(input)", json!([input])).await;
    write(cx, tab, world.document, give).await
}

async fn write(
    cx: &Cx,
    tab: &Rc<Tab>,
    document: u32,
    give: impl AsyncFnOnce() -> Result<Outcome>,
) -> Result<Outcome> {
    tab.brace_for(Gift::Content).await?;
    let mark = cx.mark(tab, Some(document));
    cx.will_write();
    // The page's handler opened the dialog.
    let outcome = give()
        .await
        .or_else(|error| if error.code == Code::DialogOpen { Ok(Outcome::Given) } else { Err(error) })?;
    cx.settle(&mark).await.map(|()| outcome)
}

/// Carries the files into the probe, piece by piece, where the page cannot see them yet.
async fn stage(cx: &Cx, tab: &Tab, document: u32, files: &[File]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (index, File { path, granted, .. }) in files.iter().enumerate() {
        let mut next = Some(0);
        while let Some(offset) = next {
            let (path, granted) = (path.clone(), granted.clone());
            let answer = cx.ask_host(HostRequest::ReadUpload { path, offset, granted }).await?;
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
