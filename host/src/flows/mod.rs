//! Serves the core's requests about flows, and about runs over rows.

mod ledger;
pub mod library;
mod rows;
mod run;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wire::flows::{FlowRequest, Opening};
use wire::{Code, Result};

use self::library::Library;
use self::rows::Table;
use self::run::Run;
use crate::home::Home;
use crate::uploads::{self, Folders};
use crate::util;

/// The run that a call has open. No other call can take its rows meanwhile.
#[derive(Clone, Default)]
pub struct Held(Arc<Mutex<Option<Run>>>);

#[derive(Clone)]
pub struct Flows {
    pub library: Library,
    pub runs: PathBuf,
    /// The person named it on the command line.
    pub rows_file: Option<PathBuf>,
}

impl Flows {
    pub fn of(home: &Home) -> Self {
        Self { library: Library::of(home), runs: home.join("runs"), rows_file: None }
    }

    pub async fn serve(
        self,
        request: FlowRequest,
        folders: impl Future<Output = Folders>,
        held: Held,
    ) -> Result<Value> {
        let table = match &request {
            FlowRequest::Open(opening @ Opening { each: Some(each), .. }) => {
                Some(self.table(each.trim(), opening, folders).await?)
            }
            _ => None,
        };
        let serving =
            tokio::task::spawn_blocking(move || self.serve_now(request, table, &mut util::lock(&held.0)));
        serving.await.map_err(|_| Code::ArtifactStoreFailed.error("The ledger could not be kept."))?
    }

    async fn table(
        &self,
        each: &str,
        opening: &Opening,
        folders: impl Future<Output = Folders>,
    ) -> Result<Table> {
        if each.starts_with(['[', '{']) {
            return rows::of_json("each", each, &opening.columns);
        }
        let path = match &self.rows_file {
            Some(own) if own == Path::new(each) => own.clone(),
            _ => {
                let folders = folders.await;
                let whole = folders.roots().first().map_or(each.into(), |root| root.join(each));
                folders.admit(&whole.to_string_lossy(), opening.granted.as_deref())?.0
            }
        };
        let bytes = std::fs::read(&path).map_err(|cause| uploads::unreadable(each, &cause))?;
        rows::of_file(&path.file_name().unwrap_or_default().to_string_lossy(), bytes, &opening.columns).await
    }

    fn serve_now(&self, request: FlowRequest, table: Option<Table>, held: &mut Option<Run>) -> Result<Value> {
        // A call that goes on after an approval, or that was cancelled, opens its run again.
        let mut with_run = |id: &str, using: &dyn Fn(&mut Run) -> Result<Value>| {
            let run = held.take().filter(|it| it.id == id).map_or_else(|| Run::reopen(&self.runs, id), Ok)?;
            using(held.insert(run))
        };
        match request {
            FlowRequest::Read { name } => Ok(json!(self.library.read(&name)?)),
            FlowRequest::Write { name, flow } => Ok(json!(self.library.write(&name, &flow)?)),
            FlowRequest::Recall { run } => Ok(Run::order_of(&self.runs, &run)?.into()),
            FlowRequest::Begin { run } => with_run(&run, &|run| Ok(json!(run.begin()?))),
            FlowRequest::End { run, row, ending } => {
                with_run(&run, &|run| run.end(row, ending.clone()).map(|()| Value::Null))
            }
            FlowRequest::Close { run } => {
                let tally = with_run(&run, &|run| Ok(json!(run.close()?)));
                *held = None;
                tally
            }
            FlowRequest::Open(opening) => {
                *held = None;
                Ok(json!(held.insert(Run::open(&self.runs, opening, table)?).batch()))
            }
        }
    }
}
