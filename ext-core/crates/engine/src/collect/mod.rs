//! Follows a list to its end, and hands its rows to the host.

mod choosing;
mod columns;
mod job;
mod run;
mod traffic;
mod turning;

use wire::files::{Existing, FileName, FileRequest, Saved};
use wire::{Code, Locator, Result};

use self::job::{Job, Jobs};
use self::run::{Halt, Run};
use crate::call::gate::Call;
use crate::call::host;

/// Its own deadline comes well before this.
pub const TIMEOUT_MS: f64 = 120_000.0;

pub struct Order<'o> {
    pub target: Option<&'o Locator>,
    pub next: Option<&'o Locator>,
    pub columns: &'o [String],
    pub limit: Option<usize>,
    pub file: Option<FileName>,
    pub resume: Option<&'o str>,
}

pub struct Harvest {
    pub rows: usize,
    /// Why it is not complete.
    pub reason: Option<String>,
    pub resume: Option<String>,
    pub columns: Vec<String>,
    pub head: Vec<Vec<String>>,
    pub saved: Saved,
    /// The list that was taken and then the others, where several compete.
    pub lists: Vec<String>,
}

pub async fn collect(call: &Call, order: Order<'_>) -> Result<Harvest> {
    if let Some(file) = order.file.clone().filter(|_| order.resume.is_none()) {
        host::files::<()>(call, FileRequest::Check(file)).await?;
    }
    let (job, lists) = match order.resume {
        Some(id) => (resumed(call, id, &order)?, Vec::new()),
        None => begun(call, &order).await?,
    };
    // It stays with the session whatever becomes of this call.
    let mut job = Jobs::lend(call, job);
    let halt = match Run::new(call, &mut job, order.limit).go().await {
        Ok(halt) => halt,
        Err(error) if job.rows == 0 || call.interruption().is_some() => return Err(error),
        Err(error) => Halt::Stuck(error.message),
    };
    let (kept, file) = (job.columns.kept(), job.file.clone());
    let first = if file.as_ref().is_some_and(|it| it.existing == Existing::Extend) { job.written } else { 0 };
    let request = FileRequest::WriteRows {
        session: call.session.id.clone(),
        id: job.id.clone(),
        rows: (first, job.rows),
        columns: kept.clone(),
        file,
    };
    let again = |error: wire::Error| error.with("resume", job.id.as_str()).with("rows", job.rows);
    let saved: Saved = host::files(call, request).await.map_err(again)?;
    call.resolved(Some(format!("{} rows to {}", job.rows, saved.path)));
    job.written = job.rows;
    job.file
        .iter_mut()
        .filter(|it| it.existing == Existing::Keep)
        .for_each(|it| it.existing = Existing::Replace);
    let (reason, can_go_on) = match halt {
        Halt::End => (job.doubt(), false),
        _ if job.total == Some(job.rows) && job.waiting.is_empty() && job.doubt().is_none() => (None, false),
        Halt::Limit => (Some("The limit was reached.".to_owned()), true),
        Halt::Time => (Some("The time of one call is up.".to_owned()), true),
        Halt::Stuck(cause) => (Some(cause), true),
    };
    let row = |cells: &Vec<String>| {
        kept.iter().map(|(at, _)| cells.get(*at).cloned().unwrap_or_default()).collect()
    };
    Ok(Harvest {
        rows: job.rows,
        reason,
        resume: can_go_on.then(|| job.id.clone()),
        head: job.head.iter().map(row).collect(),
        columns: kept.iter().map(|(_, name)| name.clone()).collect(),
        saved,
        lists,
    })
}

async fn begun(call: &Call, order: &Order<'_>) -> Result<(Job, Vec<String>)> {
    let (tab, chosen) = choosing::choose(call, order.target).await?;
    let job = Job {
        id: call.engine.random_id(8),
        tab: tab.id,
        document: chosen.document,
        recipe: chosen.recipe,
        next: order.next.map(|it| turning::lasting(&tab, it)),
        columns: columns::Columns::picking(order.columns),
        file: order.file.clone(),
        ..Job::default()
    };
    Ok((job, chosen.lists))
}

fn resumed(call: &Call, id: &str, order: &Order) -> Result<Job> {
    let unknown =
        || Code::CursorExpired.error("This session has no such collection, or it is running. Collect anew.");
    let mut job = Jobs::take(call, id.trim()).ok_or_else(unknown)?;
    if let Some(file) =
        order.file.as_ref().filter(|new| job.file.as_ref().is_none_or(|old| old.path != new.path))
    {
        (job.file, job.written) = (Some(file.clone()), 0);
    }
    call.switch_to(job.tab)?;
    if let Some(next) = order.next {
        job.next = Some(turning::lasting(&*call.chosen_tab()?, next));
    }
    Ok(job)
}
