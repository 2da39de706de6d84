//! Asks the person for the sites of a task, in one question.

use std::collections::BTreeMap;

use policy::sites::site_named;

use crate::prelude::*;

const MAX_SITES: usize = 20;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct RequestSites {
    pub sites: Vec<String>,
    pub purpose: Option<String>,
}

impl Op for RequestSites {
    const SPEC: &'static Spec = &Spec::read("request-sites", "Ask the person for several sites at once.");
    type Output = Answers;

    async fn run(&self, call: &Call) -> Result<Answers> {
        let named = self
            .sites
            .iter()
            .flat_map(|list| list.split([',', ';', '\n']))
            .filter(|it| !it.trim().is_empty());
        let mut names = named.map(site_named).collect::<Result<Vec<_>>>()?;
        names.sort();
        names.dedup();
        require((1..=MAX_SITES).contains(&names.len()), "request takes 1 to 20 sites, such as example.com.")?;
        Ok(Answers {
            sites: engine::request_sites(call, &names, self.purpose.as_deref()).await?.into_iter().collect(),
        })
    }
}

#[derive(Serialize)]
pub struct Answers {
    pub sites: BTreeMap<String, &'static str>,
}

impl Output for Answers {}
