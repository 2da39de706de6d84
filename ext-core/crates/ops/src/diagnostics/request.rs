//! What the mode inspect shows for `target.requestId`.

use wire::choices::Detail;
use wire::diagnostics::NetworkQuery;

use crate::prelude::*;
use crate::shown::request_details::{self, RequestDetails};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct OneRequest {
    pub id: String,
    #[serde(default)]
    pub detail: Detail,
}

impl Op for OneRequest {
    const SPEC: &'static Spec = &Spec::read("request", "Show one request in full.");
    type Output = RequestDetails;

    async fn run(&self, call: &Call) -> Result<RequestDetails> {
        let query = NetworkQuery {
            request_id: Some(self.id.clone()),
            include_headers: Some(self.detail >= Detail::Full),
            ..NetworkQuery::default()
        };
        let (_, requests) = request_details::select(call, &query).await?;
        Ok(requests.first().map(|request| request_details::describe(request, &query)).unwrap_or_default())
    }
}
