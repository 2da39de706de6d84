//! Artifacts as MCP resources.

use base64::prelude::*;
use rmcp::ErrorData;
use rmcp::model::*;
use wire::Error;
use wire::frames::artifact_uri;

use crate::artifacts::Stored;
use crate::client::Client;

pub fn list(client: &Client) -> ListResourcesResult {
    let describe = |Stored { artifact, .. }| {
        Resource::new(artifact.uri, artifact.artifact_id)
            .with_mime_type(artifact.mime_type)
            .with_size(artifact.size)
    };
    ListResourcesResult::with_all_items(client.artifacts().into_iter().map(describe).collect())
}

pub fn templates() -> ListResourceTemplatesResult {
    let template = ResourceTemplate::new(artifact_uri("{sessionId}", "{artifactId}"), "artifact")
        .with_description("A screenshot, or the whole of a reply that was cut.");
    ListResourceTemplatesResult::with_all_items(vec![template])
}

pub async fn read(client: &Client, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let missing =
        |error: Error| ErrorData::resource_not_found(error.message, Some(serde_json::json!({ "uri": uri })));
    let stored = client.artifact(uri, None).await.map_err(missing)?;
    let bytes = stored.bytes().map_err(missing)?;
    let contents = if stored.is_text {
        ResourceContents::text(String::from_utf8_lossy(&bytes), uri)
    } else {
        ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri)
    };
    Ok(ReadResourceResult::new(vec![contents.with_mime_type(stored.artifact.mime_type)]))
}
