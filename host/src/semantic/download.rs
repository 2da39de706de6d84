//! Fetches a model from the Hugging Face Hub, and goes on from where an earlier try ended.

use std::{
    fs,
    io::{self, Read},
    time::Duration,
};

use indicatif::ProgressBar;
use ureq::{
    Agent,
    http::{StatusCode, header},
    tls::{RootCerts, TlsConfig},
};

use super::{
    catalog::{HubId, Source},
    inference::{self, Checkpoint},
    store::{self, Draft, Progress, State, Store},
};
use crate::{home, util};

const CONNECT_LIMIT: Duration = Duration::from_secs(20);
/// A body is cut off after this long and then resumed, which is how a stalled one is noticed.
const BODY_LIMIT: Duration = Duration::from_secs(120);
const MAX_WEIGHTS_BYTES: u64 = 32 << 30;
const MAX_OTHER_BYTES: u64 = 128 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the Hub answered {status} for {file}")]
    Refused { file: String, status: StatusCode },
    #[error("the Hub cannot be reached ({0})")]
    Unreachable(#[from] ureq::Error),
    #[error("{file} broke off ({cause})")]
    BrokeOff { file: String, cause: io::Error },
    #[error("{0} is larger than any model's")]
    TooLarge(String),
    #[error(transparent)]
    Unusable(#[from] inference::Error),
    #[error("it cannot be stored ({0})")]
    Disk(#[from] io::Error),
}

/// What to do if the last try failed a short while ago.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    Now,
    Later,
}

/// In a process of its own, which outlives a command that needed the model only once.
pub fn in_background(id: &HubId, retry: Retry) -> io::Result<()> {
    let mut command = crate::relaunch::detached(["models", "pull", &format!("https://huggingface.co/{id}")])?;
    command.args((retry == Retry::Later).then_some("--unless-failed")).spawn().map(drop)
}

pub fn pull(store: &Store, id: &HubId, retry: Retry, bar: &ProgressBar) -> Result<(), Error> {
    let (source, draft) = (Source::Hub(id.clone()), store.draft(id));
    let _lock = draft.lock()?;
    if matches!(store.examine(&source), State::Ready { .. })
        || (retry == Retry::Later && draft.failed_recently())
    {
        return Ok(());
    }
    let folder = store.folder(&source);
    let outcome = Download { agent: agent(), id, draft: &draft, bar }.all_files().and_then(|()| {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        Ok(fs::rename(draft.files(), &folder)?)
    });
    if matches!(outcome, Err(Error::Unusable(_))) {
        fs::remove_dir_all(draft.files())?;
    }
    draft.record(&Progress { failure: outcome.as_ref().err().map(Error::to_string), ..draft.progress() })?;
    outcome
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but is a fraction of the size of aws-lc"
)]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("tabwright/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(CONNECT_LIMIT))
        .timeout_recv_response(Some(BODY_LIMIT))
        .timeout_recv_body(Some(BODY_LIMIT));
    config.build().into()
}

struct Download<'d> {
    agent: Agent,
    id: &'d HubId,
    draft: &'d Draft,
    bar: &'d ProgressBar,
}

impl Download<'_> {
    fn all_files(&self) -> Result<(), Error> {
        let folder = self.draft.files();
        self.file(inference::CONFIG)?;
        // Before the large files, so that a model of another kind is refused at once.
        let checkpoint = Checkpoint::open(&folder)?;
        self.file(inference::TOKENIZER)?;
        // A try that had come to the weights has asked for these already.
        if !self.draft.progress().file.ends_with(".safetensors") || !self.draft.arriving().exists() {
            for name in inference::OPTIONAL_FILES {
                match self.file(name) {
                    Err(Error::Refused { status: StatusCode::NOT_FOUND, .. }) => {}
                    outcome => outcome?,
                }
            }
        }
        checkpoint.weight_files()?.iter().try_for_each(|name| self.file(name))?;
        Ok(Checkpoint::check(&folder)?)
    }

    fn file(&self, name: &str) -> Result<(), Error> {
        let (path, arriving) = (self.draft.files().join(name), self.draft.arriving());
        if path.exists() {
            return Ok(());
        }
        let mut furthest = store::size(&arriving);
        while let Err(error) = self.receive(name) {
            let reached = store::size(&arriving);
            if !matches!(error, Error::BrokeOff { .. }) || reached <= furthest {
                return Err(error);
            }
            furthest = reached;
        }
        path.parent().map_or(Ok(()), home::create_private_dir)?;
        Ok(fs::rename(arriving, path)?)
    }

    fn receive(&self, name: &str) -> Result<(), Error> {
        let endpoint = util::variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
        let mut request =
            self.agent.get(format!("{}/{}/resolve/main/{name}", endpoint.trim_end_matches('/'), self.id));
        if let Some(token) = util::variable("HF_TOKEN") {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
        let (earlier, held) = (self.draft.progress(), store::size(&self.draft.arriving()));
        let resumed = earlier.tag.filter(|_| earlier.file == name && (1..earlier.size).contains(&held));
        if let Some(tag) = &resumed {
            request = request.header(header::RANGE, format!("bytes={held}-")).header(header::IF_RANGE, tag);
        }
        let response = request.call()?;
        let tag = response.headers().get(header::ETAG).and_then(|tag| tag.to_str().ok()).map(String::from);
        let start = match response.status() {
            StatusCode::OK => 0,
            StatusCode::PARTIAL_CONTENT if resumed.is_some() && (tag.is_none() || tag == resumed) => held,
            // A server that ignores If-Range has sent the rest of another file.
            StatusCode::PARTIAL_CONTENT if resumed.is_some() => {
                fs::remove_file(self.draft.arriving())?;
                return self.receive(name);
            }
            status => return Err(Error::Refused { file: name.to_owned(), status }),
        };
        let size = start + response.body().content_length().unwrap_or(0);
        let limit = if name.ends_with(".safetensors") { MAX_WEIGHTS_BYTES } else { MAX_OTHER_BYTES };
        if size > limit {
            return Err(Error::TooLarge(name.to_owned()));
        }
        if start == 0 {
            home::write_atomically(&self.draft.arriving(), &[])?;
        }
        self.draft.record(&Progress { file: name.to_owned(), tag: tag.or(resumed), size, failure: None })?;
        self.bar.set_message(name.to_owned());
        self.bar.set_length(size);
        self.bar.set_position(start);
        let mut file = home::open_private(&self.draft.arriving())?;
        let mut body = self.bar.wrap_read(response.into_body().into_reader().take(limit));
        io::copy(&mut body, &mut file).map_err(|cause| Error::BrokeOff { file: name.to_owned(), cause })?;
        Ok(file.sync_all()?)
    }
}
