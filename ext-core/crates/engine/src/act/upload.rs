//! Gives files to a file input, through the chooser that a click opens, or by a drop.

use std::rc::Rc;

use chrome::probe::{self, FileOutcome, objects};
use tab::Tab;
use tab::network::egress::{self, Gift};
use tab::state::model::Depth;
use wire::choices::Clicking;
use wire::frames::{HostRequest, UploadPiece};
use wire::times::steps::{CHOOSER_MS, LATE_CHOOSER_MS};
use wire::{Code, Locator, NodeId, Result};

use crate::act::{pointer, settle, vetting};
use crate::call::attempt;
use crate::call::files::{self, File};
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element::{self, Located};
use crate::locate::judging::Act;
use crate::miss;

/// Returns the names of the files.
pub async fn upload(call: &Call, target: &Locator, paths: &[String]) -> Result<Vec<String>> {
    let files = &files::admit_files(call, paths).await?;
    let want = Want { may_be_hidden: true, ..Want::suiting(|node| node.attribute("type") == Some("file")) };
    vetting::will_enter(call, &paths.join(", "));
    let attempt = async || {
        let (tab, Located { node, .. }) = element::locate_to_act(call, target, want).await?;
        vetting::vet(call, &tab, node, Act::Upload).await.map(|()| (tab, node))
    };
    let (tab, node) = attempt::retry(call, attempt).await?;
    let _picker = tab.picker_awaited.clone();
    let words = tab.words_for(node);
    let names = stage(call, &tab, node.document, files).await?;
    let outcome = hand_over(call, target, &tab, node, files).await;
    drop(tab.probe(probe::unstage_files(node.document)));
    let (code, problem) = match outcome {
        Ok(FileOutcome::Given | FileOutcome::Dropped) => return Ok(names),
        Ok(FileOutcome::Detached) => return Err(miss::left_page(&tab, node).into()),
        Ok(FileOutcome::Disabled) => (Code::TargetDisabled, "is disabled. Do first what enables it"),
        Ok(FileOutcome::Single) => (Code::TargetUnsuitable, "takes one file. Send one at a time"),
        Ok(FileOutcome::Swallowed) => (
            Code::NoEffect,
            "opened no file chooser, and a drop on it changed nothing. Try the selector input[type=file]",
        ),
        Ok(FileOutcome::Refused) => (
            Code::TargetUnsuitable,
            "opened no file chooser when clicked, and takes no drop. Try the selector input[type=file]",
        ),
        Err(error) => return Err(error),
    };
    let error = code.error(format!("{words} {problem}."));
    Err(if code == Code::NoEffect { error.uncertain() } else { error })
}

async fn hand_over(
    call: &Call,
    target: &Locator,
    tab: &Rc<Tab>,
    node: NodeId,
    files: &[File],
) -> Result<FileOutcome> {
    let document = node.document;
    if let Some(local) = tab.probe(probe::file_input_of(node)).await? {
        return write(call, tab, document, async || {
            tab.probe(probe::give_files(NodeId { document, local })).await
        })
        .await;
    }
    tab.update(|state| state.chooser = None);
    pointer::click(call, target, &Clicking::PLAIN).await?;
    let mut outcome = FileOutcome::Refused;
    if !tab.wait_until(CHOOSER_MS, |state| state.chooser.is_some()).await? {
        let (before, mark) = (tab.fingerprint(), settle::mark(call, tab, Some(document)));
        outcome = write(call, tab, document, async || tab.probe(probe::drop_files(node)).await).await?;
        let shows_sign = || mark.is_superseded() || mark.caused_requests() || tab.fingerprint() != before;
        if outcome == FileOutcome::Dropped && !shows_sign() {
            call.note("The page took the drop, but shows no sign of it yet. Check before you go on.");
        }
        if outcome == FileOutcome::Dropped || (outcome == FileOutcome::Swallowed && shows_sign()) {
            return Ok(FileOutcome::Dropped);
        }
        if !tab.wait_until(LATE_CHOOSER_MS, |state| state.chooser.is_some()).await? {
            call.page(Depth::Quick).await?;
            return Ok(if outcome == FileOutcome::Swallowed && shows_sign() {
                FileOutcome::Dropped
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
        stage(call, tab, world.document, files).await?;
    }
    let input = tab.resolve_node(&world, input).await?;
    let give = async || tab.probe(objects::give_files(world.document, &input)).await;
    write(call, tab, world.document, give).await
}

async fn write(
    call: &Call,
    tab: &Rc<Tab>,
    document: u32,
    give: impl AsyncFnOnce() -> Result<FileOutcome>,
) -> Result<FileOutcome> {
    egress::brace_for(tab, Gift::Content).await?;
    let mark = settle::mark(call, tab, Some(document));
    call.will_write();
    // The page's handler opened the dialog.
    let outcome = give()
        .await
        .or_else(|error| if error.code == Code::DialogOpen { Ok(FileOutcome::Given) } else { Err(error) })?;
    settle::settle(call, &mark).await.map(|()| outcome)
}

/// Carries the files into the probe, piece by piece, where the page cannot see them yet.
async fn stage(call: &Call, tab: &Tab, document: u32, files: &[File]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (index, File { path, granted, .. }) in files.iter().enumerate() {
        let mut next = Some(0);
        while let Some(offset) = next {
            let (path, granted) = (path.clone(), granted.clone());
            let answer = call.ask_host(HostRequest::ReadUpload { path, offset, granted }).await?;
            let piece: UploadPiece = serde_json::from_value(answer).map_err(|error| {
                Code::MalformedFrame.error(format!("The host sent no file ({error}). Update tabwright."))
            })?;
            tab.probe(probe::stage_file(document, index, offset, &piece)).await?;
            next = piece.next_offset;
            names.extend(next.is_none().then_some(piece.name));
        }
    }
    Ok(names)
}
