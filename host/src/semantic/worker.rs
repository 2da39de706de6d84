//! The process that holds a model. All clients share it, and it ends when idle, which frees all its memory.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::oneshot;
use wire::ranking::{Ranked, Ranking};

use super::inference;
use super::ranker::{Models, Ranker};
use crate::bridge::{framing, socket};
use crate::home::{self, Home};
use crate::util;

pub const EXTENSION: &str = "rank";
const IDLE: Duration = Duration::from_secs(300);
/// The deep models take gigabytes.
const DEEP_IDLE: Duration = Duration::from_secs(120);
const WATCH_PERIOD: Duration = Duration::from_millis(500);

type Job = (Ranking, oneshot::Sender<Ranked>);

/// Ends every worker: each watches its address.
pub fn stop_all(home: &Home) {
    socket::addresses(home, EXTENSION).iter().for_each(|address| drop(std::fs::remove_file(address)));
}

pub async fn serve(address: &Path, models: Models) -> anyhow::Result<()> {
    let lock = home::open_private(&address.with_extension("lock"))?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    // The person's own work comes first.
    #[cfg(unix)]
    let _ = rustix::process::nice(5);
    let usual = if models.reranker.is_some() { DEEP_IDLE } else { IDLE };
    let idle =
        util::variable("TABWRIGHT_MODEL_IDLE").and_then(|it| util::parse_time(&it).ok()).unwrap_or(usual);
    let mut listener = socket::Listener::bind_at(address.to_owned())?;
    let (jobs, queue) = mpsc::channel();
    let thinker = std::thread::spawn(move || think(&models, &queue, idle));
    let mut watch = tokio::time::interval(WATCH_PERIOD);
    loop {
        tokio::select! {
            stream = listener.accept() => drop(tokio::spawn(answer(stream?, jobs.clone()))),
            _ = watch.tick() => if thinker.is_finished() || !address.exists() { return Ok(()) },
            () = util::termination() => return Ok(()),
        }
    }
}

async fn answer(mut stream: impl AsyncRead + AsyncWrite + Unpin, jobs: mpsc::Sender<Job>) -> Option<()> {
    let ranking = serde_json::from_slice(&framing::read(&mut stream).await.ok()?).ok()?;
    let (done, ranked) = oneshot::channel();
    jobs.send((ranking, done)).ok()?;
    framing::write(&mut stream, &ranked.await.ok()?).await.ok()
}

/// Returns when no query has come for `idle`, and no page is left to embed.
fn think(models: &Models, queue: &mpsc::Receiver<Job>, idle: Duration) {
    let broken = |error: inference::Error| {
        Ranked::unavailable(format_args!("The model is broken: {error}. See `tabwright models list`."))
    };
    let mut ranker = Ranker::load(models).map_err(broken);
    let (mut is_busy, mut used_at) = (false, Instant::now());
    loop {
        let wait = if is_busy { Duration::ZERO } else { idle.saturating_sub(used_at.elapsed()) };
        match (queue.recv_timeout(wait), &mut ranker) {
            (Ok((ranking, done)), Ok(ranker)) => {
                drop(done.send(ranker.rank(ranking).unwrap_or_else(broken)));
                is_busy = true;
            }
            (Ok((_, done)), Err(reason)) => drop(done.send(reason.clone())),
            (Err(_), Ok(working)) if is_busy => match working.catch_up() {
                Ok(worked) => is_busy = worked,
                Err(error) => (ranker, is_busy) = (Err(broken(error)), false),
            },
            (Err(_), _) => return,
        }
        used_at = Instant::now();
    }
}
