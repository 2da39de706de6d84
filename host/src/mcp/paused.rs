//! Calls that wait for the client to repeat its request with an answer. They go on from where they are.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use rmcp::{ErrorData, model::*};

use super::{elicitation, roots};
use crate::{
    client::{Question, Running},
    util,
};

#[derive(Default)]
pub struct Paused(Arc<Mutex<HashMap<String, (Running, Awaited)>>>);

pub enum Awaited {
    Verdict(Question),
    Roots(roots::Answer),
}

impl Awaited {
    fn key(&self) -> &'static str {
        match self {
            Self::Verdict(_) => "approve",
            Self::Roots(_) => "roots",
        }
    }
}

impl Paused {
    pub fn hold(&self, running: Running, awaited: Awaited) -> InputRequiredResult {
        let request = match &awaited {
            Awaited::Verdict(question) => elicitation::request(question),
            Awaited::Roots(_) => roots::request(),
        };
        let (handle, key) = (util::random_id(24), awaited.key());
        util::lock(&self.0).insert(handle.clone(), (running, awaited));
        let (calls, expiring) = (self.0.clone(), handle.clone());
        tokio::spawn(async move {
            tokio::time::sleep(elicitation::PATIENCE).await;
            util::lock(&calls).remove(&expiring);
        });
        InputRequiredResult::new(Some([(key.to_owned(), request)].into()), Some(handle))
    }

    pub fn resume(&self, handle: &str, responses: Option<InputResponses>) -> Result<Running, ErrorData> {
        let (running, awaited) = util::lock(&self.0).remove(handle).ok_or_else(|| {
            ErrorData::invalid_params(
                "That requestState is used or has expired. Look at the page, then call again.",
                None,
            )
        })?;
        let response = responses.and_then(|mut responses| responses.remove(awaited.key()));
        match awaited {
            Awaited::Verdict(question) => elicitation::give_response(question, response),
            Awaited::Roots(answer) => roots::give_response(answer, response),
        }
        Ok(running)
    }
}
