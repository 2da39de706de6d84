//! Flows, rows and ledgers are files, which the client's native process keeps.

use std::rc::Rc;

use policy::Tier;
use serde::de::DeserializeOwned;
use wire::flows::{Batch, Flow, FlowRequest, Kept, Opening};
use wire::frames::HostRequest;
use wire::text::quote;
use wire::{Code, Result};

use crate::call::exchange::Exchange;
use crate::call::files;
use crate::call::gate::{self, Call, Ticket};
use crate::read::documents::READING_MS;

async fn ask<T: DeserializeOwned>(exchange: &Exchange, request: FlowRequest) -> Result<T> {
    let lacking = || {
        Code::VersionMismatch
            .error("This needs a client of a current tabwright program, which has the files.")
    };
    match exchange.ask_host(HostRequest::Flows(request)).await {
        Err(error) if error.code == Code::MalformedFrame => Err(lacking()),
        answer => T::deserialize(answer?).map_err(|_| lacking()),
    }
}

pub async fn read(exchange: &Rc<Exchange>, name: &str) -> Result<Flow> {
    let reading = async |call: &Call| {
        call.resolved(Some(format!("flow {}", quote(name, 64))));
        ask(call, FlowRequest::Read { name: name.to_owned() }).await
    };
    gate::pass(exchange, Ticket::new("flow", Tier::Read), reading).await
}

pub async fn write(exchange: &Rc<Exchange>, name: &str, flow: Flow) -> Result<Kept> {
    let writing = async |call: &Call| {
        call.resolved(Some(format!("flow {}", quote(name, 64))));
        ask(call, FlowRequest::Write { name: name.to_owned(), flow }).await
    };
    gate::pass(exchange, Ticket::new("save-flow", Tier::Write), writing).await
}

/// A file outside the agent's folders needs the person's word, as an upload does.
pub async fn open(exchange: &Rc<Exchange>, opening: Opening) -> Result<Batch> {
    let opened =
        async |call: &Call| match (ask(call, FlowRequest::Open(opening.clone())).await, &opening.each) {
            (Err(error), Some(path)) if error.code == Code::FilePolicyBlocked => {
                let granted = files::admit_files(call, &[path.trim().to_owned()])
                    .await?
                    .pop()
                    .and_then(|it| it.granted);
                ask(call, FlowRequest::Open(Opening { granted, ..opening.clone() })).await
            }
            (outcome, _) => outcome,
        };
    gate::pass(exchange, Ticket { timeout_ms: READING_MS, ..Ticket::new("each", Tier::Write) }, opened).await
}

/// For the ledger of a run that was opened, which must be kept also after a Stop.
pub async fn ledger<T: DeserializeOwned>(exchange: &Exchange, request: FlowRequest) -> Result<T> {
    ask(exchange, request).await
}
