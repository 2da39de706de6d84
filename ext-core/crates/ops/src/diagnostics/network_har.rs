//! network.har: requests as an HTTP Archive.

use engine::call::host;
use engine::read::bodies;
use wire::Content;
use wire::diagnostics::NetworkQuery;

use crate::prelude::*;
use crate::shown::har::{self, Archive, Creator, HarContent, HarLog};
use crate::shown::request_details;

const MAX_BODY_BYTES: usize = 24 << 20;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct NetworkHar {
    #[serde(flatten)]
    pub query: NetworkQuery,
}

impl Op for NetworkHar {
    const SPEC: &'static Spec =
        &Spec::read("network.har", "Stores the matching requests as a HAR artifact.").capability();
    type Output = Exported;

    fn concern(&self) -> Option<Concern> {
        request_details::concern(&self.query)
    }

    async fn run(&self, call: &Call) -> Result<Exported> {
        let (tab, mut requests) = request_details::select(call, &self.query).await?;
        requests.drain(..requests.len().saturating_sub(self.query.limit.unwrap_or(usize::MAX)));
        let (mut entries, mut body_bytes) = (Vec::new(), 0);
        for request in &requests {
            let first = entries.len();
            entries.extend(request.redirects.iter().map(har::entry));
            let mut last = har::entry(&request.last);
            (last.resource_type, last.response.content.size) =
                (Some(request.kind().into()), Some(request.decoded));
            last.response.transfer_size = Some(request.transferred);
            last.response.error = Some(request.error.clone()).filter(|error| !error.is_empty());
            let [sent, received] = bodies::read(call, &tab, request, &self.query).await;
            body_bytes += received.map_or(0, |body| last.response.content.add(body));
            entries.push(last);
            if let Some(body) = sent {
                let posted = entries[first].request.post_data.insert(HarContent::default());
                posted.text = Some(String::new());
                body_bytes += posted.add(body);
            }
            if body_bytes > MAX_BODY_BYTES {
                return Err(
                    Code::LimitExceeded.error("A HAR holds at most 24 MiB of bodies. Narrow the filter.")
                );
            }
        }
        let (count, creator) =
            (entries.len(), Creator { name: "tabwright", version: call.engine.profile().extension_version });
        let archive = wire::text::json(&Archive { log: HarLog { version: "1.2", creator, entries } });
        Ok(Exported {
            entries: count,
            har: host::store_artifact(call, "application/json", Content::Text(archive)).await?,
        })
    }
}

#[derive(Serialize)]
pub struct Exported {
    entries: usize,
    har: FreeForm,
}

impl Output for Exported {}
