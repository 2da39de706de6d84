//! Which files an upload may send, and who must agree to it.

use policy::risk::Risk;
use serde::Deserialize;
use wire::frames::{HostRequest, JudgedFile, Standing};
use wire::text::quote;
use wire::{Code, Error, Result};

use crate::call::approval;
use crate::call::exchange::Exchange;
use crate::call::gate::Call;
use crate::session::downloads;
use crate::state::question::Concern;

/// A question must show the whole of a path, as its end says most.
const PATH_CHARS: usize = 1000;

pub struct File {
    pub path: String,
    /// The real path, of a file that the host would not give by its own rules.
    pub granted: Option<String>,
    real_path: String,
    /// Unless the person agrees.
    refusal: Option<Error>,
}

pub async fn admit_files(call: &Call, paths: &[String]) -> Result<Vec<File>> {
    let files = judge_files(call, paths).await?;
    if let Some(refusal) = files.iter().find_map(|file| file.refusal.as_ref()) {
        approval::approve_by_person(call, concern(&files), Some(refusal)).await?;
    }
    Ok(files)
}

async fn judge_files(call: &Exchange, paths: &[String]) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for path in paths {
        let (path, judged) = (path.clone(), judge_file(call, path).await?);
        let real_path = judged.real_path.clone();
        let granted = (judged.standing != Standing::Allowed).then(|| real_path.clone());
        let is_free = granted.is_none() || has_downloaded(call, &path, &real_path).await?;
        let refusal = (!is_free).then(|| judged.refusal(&path));
        match refusal {
            Some(refusal) if judged.standing == Standing::RuledOut => return Err(refusal),
            refusal => files.push(File { path, granted, real_path, refusal }),
        }
    }
    Ok(files)
}

async fn judge_file(call: &Exchange, path: &str) -> Result<JudgedFile> {
    let as_given =
        || JudgedFile { real_path: path.to_owned(), standing: Standing::Allowed, folders: Vec::new() };
    match call.ask_host(HostRequest::JudgeUpload { path: path.to_owned() }).await {
        // The side panel has only the files that the person dropped on it. An older host judges as it reads.
        Ok(answer) if answer.is_null() => Ok(as_given()),
        Err(error) if error.code == Code::MalformedFrame => Ok(as_given()),
        answer => JudgedFile::deserialize(&answer?).map_err(|error| {
            Code::MalformedFrame
                .error(format!("The host did not judge the file ({error}). Update tabwright."))
        }),
    }
}

/// The folder of downloads may lie behind a link. The file itself must not have been replaced by one.
async fn has_downloaded(call: &Exchange, path: &str, real_path: &str) -> Result<bool> {
    let downloads = downloads::of(&call.engine, &call.session).await?;
    let mut saved = downloads.iter().filter_map(|download| download.path.as_deref());
    let Some(saved) = saved.find(|saved| [path, real_path].contains(saved)) else { return Ok(false) };
    let Some((folder, name)) = saved.rsplit_once(['/', '\\']) else { return Ok(false) };
    let folder = judge_file(call, folder).await?.real_path;
    Ok(real_path.rsplit_once(['/', '\\']) == Some((&folder, name)))
}

fn concern(files: &[File]) -> Concern {
    let describe = |file: &File| {
        let link =
            (file.path != file.real_path).then(|| format!(" (by the link {})", quote(&file.path, 200)));
        let place = file.refusal.as_ref().map(|_| ", which is hidden or outside the agent's folders");
        [&quote(&file.real_path, PATH_CHARS), &link.unwrap_or_default(), place.unwrap_or_default()].concat()
    };
    let files: Vec<String> = files.iter().map(describe).collect();
    Concern { risk: Risk::Upload, reason: format!("upload sends {}", files.join(", ")) }
}
