//! Real work in a real tab, through the same calls that an agent makes.

use std::future::IntoFuture;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use axum::Router;
use axum::http::Uri;
use axum::response::Html;
use axum::routing::get;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;
use wire::frames::Reply;

use crate::client::{Client, Event, Settings, Unnamed};
use crate::{bridge, util};

/// Longer than the managed browser may take to start.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub ok: bool,
    /// The browser that did the work, and whether it was the managed one.
    pub browser: Option<String>,
    pub managed: bool,
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Step {
    pub name: &'static str,
    pub ok: bool,
    pub ms: u128,
}

struct Agent(Arc<Client>);

impl Agent {
    /// Never in a named session: ending that would close a real agent's tabs.
    fn new(mut settings: Settings) -> Self {
        // The person has started this, and it enters no site of theirs.
        settings.policy.asks_if_window = false;
        Self(Client::new(Arc::new(Settings { session: None, ..settings }), Unnamed::Own))
    }

    async fn call(&self, tool: &str, arguments: Value) -> anyhow::Result<(Value, Reply)> {
        let mut running = self.0.start(tool, arguments, Some("tabwright doctor".into()));
        let reply = async {
            loop {
                if let Event::Reply(reply) = running.next().await {
                    return reply;
                }
            }
        };
        let reply = tokio::time::timeout(PATIENCE, reply).await.context("The extension did not answer.")?;
        let envelope: Value = serde_json::from_str(&reply.text)?;
        ensure!(envelope["ok"] == true, "{}", envelope["error"]["message"].as_str().unwrap_or(&reply.text));
        Ok((envelope, reply))
    }

    async fn run(&self, steps: Value) -> anyhow::Result<Value> {
        Ok(self.call("browser_run", json!({ "steps": steps })).await?.0)
    }

    async fn finalize(&self) -> anyhow::Result<()> {
        self.call("browser_finalize", json!({})).await.map(drop)
    }
}

/// What the person has set in the browser.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PersonsSettings {
    pub settings: policy::sites::Settings,
    /// By the extension's "Site access".
    pub granted_sites: Vec<String>,
}

/// An older extension has none.
pub async fn read_settings(settings: Settings) -> Option<PersonsSettings> {
    serde_json::from_value(Agent::new(settings).call("read_settings", json!({})).await.ok()?.0).ok()
}

/// Needs no server, so it also works for a browser on the far side of the bridge.
pub async fn visit_blank_tab(settings: Settings) -> anyhow::Result<()> {
    let agent = Agent::new(settings);
    agent.run(json!([{ "action": "navigate", "url": "about:blank" }])).await?;
    agent.call("browser_observe", json!({ "mode": "outline" })).await?;
    agent.finalize().await
}

/// Fills in a form on a page that this process serves. That server, not the reply, says whether it worked.
pub async fn verify(settings: Settings) -> Verification {
    let mut verification = Verification::default();
    verification.error = verification.run(settings).await.err().map(|error| format!("{error:#}"));
    verification.ok = verification.error.is_none();
    verification
}

impl Verification {
    async fn run(&mut self, settings: Settings) -> anyhow::Result<()> {
        let (home, agent, site) = (settings.home.clone(), Agent::new(settings), Site::start().await?);
        self.step("open a page", agent.run(json!([{ "action": "navigate", "url": site.url }]))).await?;
        let mut greetings = bridge::discover(&home).await.into_iter().map(|it| it.greeting);
        let session = agent.call("browser_session", json!({ "action": "open" })).await?.0;
        if let Some(greeting) = greetings.find(|it| session["profileId"] == it.profile.profile_id) {
            (self.browser, self.managed) = (Some(greeting.profile.browser_name), greeting.managed);
        }
        let word = util::random_id(12);
        self.step("type and click", async {
            let fill = json!({ "action": "fill", "target": { "name": "Word" }, "value": word });
            agent.run(json!([fill, { "action": "click", "target": { "name": "Continue" } }])).await?;
            let is_received = util::lock(&site.received).as_deref() == Some(&format!("word={word}"));
            is_received.then_some(()).ok_or(anyhow!("The page's server did not receive what was typed."))
        })
        .await?;
        self.step("read the answer", async {
            let (_, reply) = agent.call("browser_observe", json!({ "mode": "extract" })).await?;
            reply.text.contains(&site.receipt).then_some(()).ok_or(anyhow!("The page's answer was not read."))
        })
        .await?;
        self.step("take a screenshot", async {
            let (_, reply) = agent.call("browser_observe", json!({ "mode": "screenshot" })).await?;
            reply.images.first().map(drop).ok_or(anyhow!("No picture came."))
        })
        .await?;
        self.step("close the tab", agent.finalize()).await
    }

    async fn step<T>(
        &mut self,
        name: &'static str,
        work: impl Future<Output = anyhow::Result<T>>,
    ) -> anyhow::Result<T> {
        let started = Instant::now();
        let outcome = work.await;
        self.steps.push(Step { name, ok: outcome.is_ok(), ms: started.elapsed().as_millis() });
        outcome
    }
}

struct Site {
    url: String,
    receipt: String,
    received: Arc<Mutex<Option<String>>>,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

impl Site {
    async fn start() -> anyhow::Result<Self> {
        const HEAD: &str = "<!doctype html><title>tabwright verify</title>";
        let (path, receipt) = (format!("/{}", util::random_id(16)), util::random_id(12));
        let received = Arc::<Mutex<_>>::default();
        let (inbox, answer) = (received.clone(), format!("{HEAD}<p>Receipt {receipt}"));
        let page = async move |uri: Uri| match uri.query() {
            None => {
                Html(format!("{HEAD}<form><label>Word <input name=word></label><button>Continue</button>"))
            }
            Some(query) => {
                *util::lock(&inbox) = Some(query.to_owned());
                Html(answer)
            }
        };
        let listener =
            TcpListener::bind(("127.0.0.1", 0)).await.context("Cannot serve a page on loopback")?;
        let url = format!("http://{}{path}", listener.local_addr()?);
        let server = axum::serve(listener, Router::new().route(&path, get(page))).into_future();
        Ok(Self { url, receipt, received, _server: AbortOnDropHandle::new(tokio::spawn(server)) })
    }
}
