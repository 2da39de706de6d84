//! Which files an upload may send, and who must agree to it.

use policy::risk::Risk;
use serde::Deserialize;
use wire::frames::{HostRequest, JudgedFile, Standing};
use wire::step::Step;
use wire::text::quote;
use wire::{Code, Error, Result};

use super::steps::Operation;
use super::{Concern, Cx};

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

impl Cx {
    /// What a step's approval is about. An upload has none if `admit_files` asks the person instead.
    pub(super) async fn concern_of(&self, operation: &Operation, step: &Step) -> Result<Option<Concern>> {
        let declared = (operation.prepare)(step)?;
        if declared.as_ref().is_none_or(|concern| concern.risk != Risk::Upload) {
            return Ok(declared);
        }
        self.rules().permit(operation.name, operation.tier)?;
        let files = self.judge_files(step.files.as_deref().unwrap_or_default()).await?;
        Ok(files.iter().all(|file| file.refusal.is_none()).then(|| concern(&files)))
    }

    pub(super) async fn admit_files(&self, paths: &[String]) -> Result<Vec<File>> {
        let files = self.judge_files(paths).await?;
        if let Some(refusal) = files.iter().find_map(|file| file.refusal.as_ref()) {
            self.approve_by_person(concern(&files), Some(refusal)).await?;
        }
        Ok(files)
    }

    async fn judge_files(&self, paths: &[String]) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for path in paths {
            let (path, judged) = (path.clone(), self.judge_file(path).await?);
            let real_path = judged.real_path.clone();
            let granted = (judged.standing != Standing::Allowed).then(|| real_path.clone());
            let is_free = granted.is_none() || self.has_downloaded(&path, &real_path).await?;
            let refusal = (!is_free).then(|| judged.refusal(&path));
            match refusal {
                Some(refusal) if judged.standing == Standing::RuledOut => return Err(refusal),
                refusal => files.push(File { path, granted, real_path, refusal }),
            }
        }
        Ok(files)
    }

    async fn judge_file(&self, path: &str) -> Result<JudgedFile> {
        let as_given =
            || JudgedFile { real_path: path.to_owned(), standing: Standing::Allowed, folders: Vec::new() };
        match self.ask_host(HostRequest::JudgeUpload { path: path.to_owned() }).await {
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
    async fn has_downloaded(&self, path: &str, real_path: &str) -> Result<bool> {
        let downloads = self.downloads().await?;
        let mut saved = downloads.iter().filter_map(|download| download["path"].as_str());
        let Some(saved) = saved.find(|saved| [path, real_path].contains(saved)) else { return Ok(false) };
        let Some((folder, name)) = saved.rsplit_once(['/', '\\']) else { return Ok(false) };
        let folder = self.judge_file(folder).await?.real_path;
        Ok(real_path.rsplit_once(['/', '\\']) == Some((&folder, name)))
    }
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
