//! Streamable HTTP, for clients with and without protocol sessions.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::serve::ListenerExt;
use rmcp::model::JsonRpcMessage;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::{Connection, Server, unreadable};
use crate::client::{MAX_REQUEST_BYTES, oversized};

const MAX_SESSIONS: usize = 200;

type Service = StreamableHttpService<Connection, LocalSessionManager>;

struct Endpoint {
    server: Arc<Server>,
    /// Any one of them lets a request in. There are none only with `--no-auth`.
    tokens: Vec<String>,
    sessions: Arc<LocalSessionManager>,
    with_sessions: Service,
    without_sessions: Service,
}

pub async fn serve(server: Arc<Server>, listener: TcpListener, tokens: Vec<String>) -> anyhow::Result<()> {
    let (config, sessions) = (config(listener.local_addr()?), Arc::<LocalSessionManager>::default());
    let service = |keeps_sessions| {
        let (server, config) = (server.clone(), config.clone().with_legacy_session_mode(keeps_sessions));
        Service::new(move || Ok(server.connection(false)), sessions.clone(), config)
    };
    let (with_sessions, without_sessions) = (service(true), service(false));
    let endpoint = Arc::new(Endpoint { server, tokens, sessions, with_sessions, without_sessions });
    let health =
        || async { json_response(StatusCode::OK, &json!({ "ok": true, "version": crate::util::VERSION })) };
    let routes = Router::new().route("/mcp", any(handle)).route("/healthz", get(health)).with_state(endpoint);
    Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await?)
}

/// No web page is let in but this server's own origin. Off loopback the server goes by names that it
/// cannot know, and the token, which a rebound page lacks, stands in for the check of Host.
fn config(address: SocketAddr) -> StreamableHttpServerConfig {
    let config = StreamableHttpServerConfig::default().with_max_request_body_bytes(MAX_REQUEST_BYTES);
    let hosts = ["localhost".to_owned(), "127.0.0.1".to_owned(), "[::1]".to_owned()];
    let origins = hosts.iter().map(|host| format!("http://{host}:{}", address.port()));
    let config = config.with_allowed_origins(origins).enforce_origin_validation();
    if address.ip().is_loopback() {
        config.with_allowed_hosts([
            "localhost".into(),
            "127.0.0.1".into(),
            "::1".into(),
            address.ip().to_string(),
        ])
    } else {
        config.disable_allowed_hosts()
    }
}

async fn handle(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    let audit = &endpoint.server.settings.audit;
    if !endpoint.tokens.is_empty() && !endpoint.tokens.iter().any(|token| carries(&request, token)) {
        audit.refusal("", "http", "wrong_token");
        let message = "Unauthorized. Send the header Authorization: Bearer <token>. Unless the server was given a \
            token, it is in the file `token` in tabwright's folder.";
        let refusal = refuse(StatusCode::UNAUTHORIZED, message);
        return ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response();
    }
    let response = endpoint.route(request).await;
    if response.status() == StatusCode::FORBIDDEN {
        audit.refusal("", "http", "wrong_host_or_origin");
    }
    response
}

impl Endpoint {
    async fn route(&self, request: Request) -> Response {
        if request.method() != Method::POST {
            return self.with_sessions.handle(request).await.into_response();
        }
        let (head, body) = request.into_parts();
        let Ok(body) = to_bytes(body, MAX_REQUEST_BYTES).await else {
            return refuse(StatusCode::PAYLOAD_TOO_LARGE, &oversized().message);
        };
        let has_session = head.headers.contains_key("mcp-session-id");
        let opens_session = match unreadable::parse(&body) {
            Ok(JsonRpcMessage::Request(it)) => !has_session && it.request.method() == "initialize",
            Err(Some(refusal)) => return json_response(StatusCode::BAD_REQUEST, &json!(refusal)),
            _ => false,
        };
        if opens_session && self.sessions.sessions.read().await.len() >= MAX_SESSIONS {
            return refuse(
                StatusCode::SERVICE_UNAVAILABLE,
                "Too many MCP sessions are open. Close one, or wait.",
            );
        }
        let service = if opens_session || has_session { &self.with_sessions } else { &self.without_sessions };
        service.handle(Request::from_parts(head, Body::from(body))).await.into_response()
    }
}

/// DOMShell's clients put the token in the query.
fn carries(request: &Request, token: &str) -> bool {
    let authorization = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let bearer = authorization
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let in_query = query.filter(|(name, _)| name == "token").map(|(_, value)| value);
    let mut offered = bearer.map(|(_, value)| value.trim().into()).into_iter().chain(in_query.take(1));
    offered.any(|offer| offer.as_bytes().ct_eq(token.as_bytes()).into())
}

fn refuse(status: StatusCode, message: &str) -> Response {
    json_response(
        status,
        &json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32000, "message": message } }),
    )
}

fn json_response(status: StatusCode, body: &serde_json::Value) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}
