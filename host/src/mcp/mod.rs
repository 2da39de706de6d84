//! The MCP server, on any transport.

mod elicitation;
pub mod http;
mod paused;
pub mod proxy;
mod resources;
mod roots;
mod stdio;
mod unreadable;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use front::tools::{self, Toolset};
use rmcp::model::*;
use rmcp::service::ServerInitializeError;
use rmcp::{ErrorData, ServerHandler, ServiceExt};
use wire::frames::Reply;

use self::elicitation::Context;
use self::paused::{Awaited, Paused};
use crate::client::{Client, Event, Running, Settings, Unnamed};

/// What every connection to one process shares.
pub struct Server {
    settings: Arc<Settings>,
    toolsets: Vec<Toolset>,
    structured_content: bool,
    tools: std::sync::OnceLock<Vec<Tool>>,
    /// Serves the requests that belong to no connection.
    stateless: Arc<Client>,
    paused: Paused,
}

impl Server {
    pub fn new(settings: Arc<Settings>, toolsets: Vec<Toolset>, structured_content: bool) -> Arc<Self> {
        let stateless = Client::new(settings.clone(), Unnamed::Fresh);
        let (tools, paused) = Default::default();
        Arc::new(Self { settings, toolsets, structured_content, tools, stateless, paused })
    }

    pub async fn serve_stdio(self: &Arc<Self>) -> anyhow::Result<()> {
        match self.connection(true).serve(stdio::Stdio::open()).await {
            Ok(service) => Ok(service.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    fn connection(self: &Arc<Self>, lasts: bool) -> Connection {
        let own = Client::new(self.settings.clone(), Unnamed::Own);
        Connection { server: self.clone(), own, lasts: lasts.into() }
    }

    fn tools(&self) -> &[Tool] {
        self.tools.get_or_init(|| {
            let offered = tools::definitions(&self.toolsets).into_iter();
            let policy = &self.settings.policy;
            let usable = offered.filter(|tool| tools::is_usable(&tool.name, policy));
            usable.map(|tool| publish(tool.under(policy))).collect()
        })
    }

    fn result(&self, reply: Reply) -> CallToolResult {
        let structured = self.structured_content.then(|| serde_json::from_str(&reply.text).ok()).flatten();
        let images = reply.images.into_iter().map(|image| ContentBlock::image(image.base64, image.mime_type));
        let mut result =
            CallToolResult::success([ContentBlock::text(reply.text)].into_iter().chain(images).collect());
        result.structured_content = structured.filter(serde_json::Value::is_object);
        result.is_error = Some(reply.is_error);
        result
    }
}

pub fn publish(tool: tools::Definition) -> Tool {
    let hints = ToolAnnotations::new().read_only(tool.read_only);
    Tool::new(tool.name, tool.description, tool.input_schema).with_annotations(hints)
}

struct Connection {
    server: Arc<Server>,
    own: Arc<Client>,
    /// Whether it outlives one request. Over HTTP, only a connection that was initialized does.
    lasts: AtomicBool,
}

impl Drop for Connection {
    fn drop(&mut self) {
        if *self.lasts.get_mut() {
            self.own.erase_own_artifacts();
        }
    }
}

impl Connection {
    fn client(&self) -> &Arc<Client> {
        if self.lasts.load(Ordering::Relaxed) { &self.own } else { &self.server.stateless }
    }

    fn start(&self, request: CallToolRequestParams, context: &Context) -> Result<Running, ErrorData> {
        if let Some(handle) = &request.request_state {
            return self.server.paused.resume(handle, request.input_responses);
        }
        if !self.server.tools().iter().any(|tool| tool.name == request.name) {
            self.server.settings.audit.refusal("", &request.name, "unknown_tool");
            let message = format!("There is no tool {:.60} on this server. List the tools.", request.name);
            return Err(ErrorData::invalid_params(message, None));
        }
        Ok(self.client().start(
            &request.name,
            request.arguments.unwrap_or_default().into(),
            context.client_info().map(|it| it.title.unwrap_or(it.name)),
        ))
    }
}

impl ServerHandler for Connection {
    fn get_info(&self) -> InitializeResult {
        InitializeResult::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("tabwright", crate::util::VERSION))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        self.lasts.store(true, Ordering::Relaxed);
        context.peer.set_peer_info(request.clone());
        self.negotiate_initialize(&request)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.server.tools().to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut running = self.start(request, &context)?;
        let mut progress = Progress { token: context.meta.get_progress_token(), last: None };
        loop {
            let Some(event) = context.ct.run_until_cancelled(running.next()).await else {
                return Err(ErrorData::internal_error("The call was cancelled.", None));
            };
            let awaited = match event {
                Event::Reply(reply) => return Ok(self.server.result(reply).into()),
                Event::Progress { done, total, message } => {
                    progress.report(&context, done, total, message).await;
                    None
                }
                Event::Question(question) => {
                    elicitation::ask_beside_call(question, &context).map(Awaited::Verdict)
                }
                Event::Roots(answer) => roots::ask_beside_call(answer, &context).map(Awaited::Roots),
            };
            if let Some(awaited) = awaited {
                return Ok(CallToolResponse::InputRequired(self.server.paused.hold(running, awaited)));
            }
        }
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(resources::list(self.client()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(resources::templates())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        resources::read(self.client(), &request.uri).await.map(Into::into)
    }
}

struct Progress {
    token: Option<ProgressToken>,
    last: Option<u32>,
}

impl Progress {
    /// The protocol demands that progress grow with each notification.
    async fn report(&mut self, context: &Context, done: u32, total: u32, message: String) {
        let Some(token) = self.token.clone().filter(|_| self.last < Some(done)) else { return };
        self.last = Some(done);
        let progress = ProgressNotificationParam::new(token, done.into()).with_total(total.into());
        let _ = context.peer.notify_progress(progress.with_message(message)).await;
    }
}
