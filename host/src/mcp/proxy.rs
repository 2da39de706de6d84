//! Relays a client on stdio to a server that is already running.

use futures::{StreamExt, stream::FuturesUnordered};
use rmcp::{
    ErrorData,
    model::JsonRpcMessage,
    transport::{
        StreamableHttpClientTransport, Transport, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};

pub fn dial(
    url: &str,
    token: Option<String>,
) -> anyhow::Result<StreamableHttpClientTransport<reqwest::Client>> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url);
    config.auth_header = token;
    // The server is on this machine, and a proxy named in the environment must not see the token.
    let http = reqwest::Client::builder().no_proxy().build()?;
    Ok(StreamableHttpClientTransport::with_client(http, config))
}

pub async fn relay(url: &str, token: Option<String>) -> anyhow::Result<()> {
    let mut server = dial(url, token)?;
    let mut client = super::stdio::Stdio::open();
    let obstacle = |cause: &dyn std::fmt::Display| {
        format!(
            "The server at {url} cannot be used: {cause}. Check that it is running, and --port and --token."
        )
    };

    let mut sending = FuturesUnordered::new();
    loop {
        tokio::select! {
            biased;
            Some((id, outcome)) = sending.next() => {
                if let (Some(id), Err(cause)) = (id, outcome) {
                    let error = ErrorData::internal_error(obstacle(&cause), None);
                    client.send(JsonRpcMessage::error(error, Some(id))).await?;
                }
            }
            message = server.receive() => match message {
                Some(message) => client.send(message).await?,
                None => anyhow::bail!(obstacle(&"the connection ended")),
            },
            message = client.receive() => {
                let Some(message) = message else { return Ok(server.close().await?) };
                let id = match &message {
                    JsonRpcMessage::Request(request) => Some(request.id.clone()),
                    _ => None,
                };
                let sent = server.send(message);
                sending.push(async move { (id, sent.await) });
            }
        }
    }
}
