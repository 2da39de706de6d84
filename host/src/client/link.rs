//! A client's connection to one profile, on which any number of calls run at once.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::AsyncRead;
use tokio::sync::{OnceCell, mpsc, oneshot};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;
use wire::frames::{
    Caller, ClientMessage, CoreMessage, HostRequest, PROTOCOL_VERSION, Reply, ToolCall, check_versions,
};
use wire::{Code, Error, Result};

use super::event::{Event, Question};
use super::listing;
use super::promises::Promises;
use super::settings::Settings;
use crate::bridge::{Connection, FromRelay, Greeting, framing};
use crate::flows::Held;
use crate::uploads::Folders;
use crate::{diagnostics, files, secrets, semantic, util};

/// The core keeps far shorter deadlines. This one is for a core that has stopped keeping them.
const REPLY_LIMIT: Duration = Duration::from_secs(30 * 60);
const MAX_CALLS_AT_ONCE: usize = 256;

pub struct Link {
    pub greeting: Greeting,
    shared: Arc<Shared>,
    _pump: AbortOnDropHandle<()>,
}

struct Shared {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    waiting: Mutex<HashMap<u64, Waiter>>,
    /// Those that are with the person, by their ids.
    questions: Arc<Mutex<HashMap<String, DropGuard>>>,
    closed: CancellationToken,
    settings: Arc<Settings>,
    promises: Promises,
}

struct Waiter {
    events: mpsc::UnboundedSender<Event>,
    reply: oneshot::Sender<Result<Reply>>,
    roots: Arc<OnceCell<Option<Vec<PathBuf>>>>,
    run: Held,
}

/// Cancels a call whose caller stopped waiting.
struct InFlight<'a>(&'a Shared, u64);

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        if util::lock(&self.0.waiting).remove(&self.1).is_some() {
            self.0.send(ClientMessage::Cancel { call: self.1 });
        }
    }
}

impl Link {
    pub fn open(
        connection: Connection,
        caller: Caller,
        settings: Arc<Settings>,
        promises: Promises,
    ) -> Result<Self> {
        check_versions(PROTOCOL_VERSION, connection.greeting.profile.protocol)?;
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let shared = Arc::new(Shared {
            outgoing,
            waiting: Mutex::default(),
            questions: Arc::default(),
            closed: CancellationToken::new(),
            settings,
            promises,
        });
        shared.send(ClientMessage::Join(Caller { is_managed: connection.greeting.managed, ..caller }));

        let (reader, mut writer) = tokio::io::split(connection.stream);
        let receiver = shared.clone();
        let pump = tokio::spawn(async move {
            let write = async {
                while let Some(message) = queue.recv().await {
                    framing::write(&mut writer, &message).await.ok()?;
                }
                Some(())
            };
            tokio::select! { () = receiver.read(reader) => {}, _ = write => {} }
            receiver.closed.cancel();
        });
        Ok(Self { greeting: connection.greeting, shared, _pump: AbortOnDropHandle::new(pump) })
    }

    pub fn closed(&self) -> &CancellationToken {
        &self.shared.closed
    }

    /// Gives the call its id.
    pub async fn call(&self, call: ToolCall, events: &mpsc::UnboundedSender<Event>) -> Result<Reply> {
        static LAST_CALL: AtomicU64 = AtomicU64::new(0);
        let id = LAST_CALL.fetch_add(1, Ordering::Relaxed) + 1;
        let may_write = call.tool != "browser_observe";
        let (reply, replied) = oneshot::channel();
        {
            let mut waiting = util::lock(&self.shared.waiting);
            if waiting.len() >= MAX_CALLS_AT_ONCE {
                return Err(Code::LimitExceeded.error(format!(
                    "{MAX_CALLS_AT_ONCE} calls are already running. Wait for their replies."
                )));
            }
            waiting.insert(
                id,
                Waiter { events: events.clone(), reply, roots: Arc::default(), run: Held::default() },
            );
        }
        let _in_flight = InFlight(&self.shared, id);
        self.shared.send(ClientMessage::Call(ToolCall { id, ..call }));
        let outcome = tokio::select! {
            biased;
            Ok(outcome) = replied => outcome,
            () = self.shared.closed.cancelled() => Err(Code::ProfileDisconnected.error(
                "The browser or its extension went away during the call. It reconnects by itself; look at \
                 the page before repeating a step."
            )),
            () = tokio::time::sleep(REPLY_LIMIT) => {
                Err(Code::Timeout.error("The extension did not reply. Reload it in chrome://extensions."))
            }
        };
        outcome.map_err(|error| if may_write { error.uncertain() } else { error })
    }
}

impl Shared {
    fn send(&self, message: ClientMessage) {
        let _ = self.outgoing.send(message);
    }

    async fn read(&self, mut reader: impl AsyncRead + Unpin) {
        while let Ok(bytes) = framing::read(&mut reader).await {
            match serde_json::from_slice(&bytes) {
                Ok(FromRelay::Message(message)) => self.receive(message),
                Ok(FromRelay::Greeting(_)) => {}
                Ok(FromRelay::Refused(error)) => self.fail_all(&error),
                Err(cause) => self.receive_unknown(&bytes, &framing::malformed("the extension", cause)),
            }
        }
    }

    fn receive(&self, message: CoreMessage) {
        match message {
            CoreMessage::Reply { call, reply } => {
                self.promises.make(&reply.pending_artifacts);
                if let Some(waiter) = util::lock(&self.waiting).remove(&call) {
                    let _ = waiter.reply.send(Ok(reply));
                }
            }
            CoreMessage::Progress { call, done, total, message } => {
                self.tell(call, Event::Progress { done, total, message });
            }
            CoreMessage::Ask { ask, call, request } => self.serve(ask, call, request),
            CoreMessage::Audit(record) => self.settings.audit.record(&record),
        }
    }

    /// What is quick is done in the order of asking. What takes its time must not hold up the link.
    fn serve(&self, ask: u64, call: Option<u64>, request: HostRequest) {
        let (settings, outgoing) = (self.settings.clone(), self.outgoing.clone());
        let answer = move |result| drop(outgoing.send(ClientMessage::Answer { ask, result }));
        match request {
            HostRequest::StoreArtifact { session, id, mime_type, content } => {
                let stored = settings.artifacts.store(&session, &id, &mime_type, content);
                self.promises.keep(&id);
                answer(stored.inspect_err(|error| util::warn(error)).map(|stored| json!(stored.artifact)));
            }
            HostRequest::EraseArtifacts { session } => {
                settings.artifacts.erase(&session);
                answer(Ok(Value::Null));
            }
            HostRequest::JudgeUpload { path } => {
                let folders = self.folders(call);
                tokio::spawn(async move { answer(folders.await.judge(&path).map(|file| json!(file))) });
            }
            HostRequest::ReadUpload { path, offset, granted } => {
                let folders = self.folders(call);
                tokio::spawn(async move {
                    answer(folders.await.read(&path, offset, granted.as_deref()).map(|piece| json!(piece)))
                });
            }
            HostRequest::AskPerson { question, id, yes, choices } => {
                let ((verdict, given), withdrawn) = (oneshot::channel(), CancellationToken::new());
                let questions = self.questions.clone();
                util::lock(&questions).insert(id.clone(), withdrawn.clone().drop_guard());
                if let Some(call) = call {
                    self.tell(
                        call,
                        Event::Question(Question { text: question, yes, choices, answer: verdict }),
                    );
                }
                tokio::spawn(async move {
                    let given = withdrawn.run_until_cancelled(given).await;
                    util::lock(&questions).remove(&id);
                    answer(Ok(given.and_then(|it| it.ok()).unwrap_or_default()))
                });
            }
            HostRequest::Files(request) => {
                let folders = self.folders(call);
                tokio::spawn(async move {
                    answer(files::serve(request, folders, settings.artifacts.clone()).await)
                });
            }
            HostRequest::Flows(request) => {
                let held =
                    call.and_then(|call| util::lock(&self.waiting).get(&call).map(|it| it.run.clone()));
                let serving =
                    settings.flows.clone().serve(request, self.folders(call), held.unwrap_or_default());
                tokio::spawn(async move { answer(serving.await) });
            }
            HostRequest::RevealSecret { name, origin } => {
                tokio::spawn(async move {
                    answer(secrets::reveal(&settings.home, &name, &origin).await.map(Value::from))
                });
            }
            HostRequest::Withdraw { id } => {
                util::lock(&self.questions).remove(&id);
                answer(Ok(Value::Null));
            }
            HostRequest::Rank(ranking) => {
                tokio::spawn(async move { answer(Ok(json!(semantic::rank(&settings.home, ranking).await))) });
            }
            HostRequest::ListProfiles => {
                tokio::spawn(async move { answer(Ok(listing::connected(&settings).await)) });
            }
            HostRequest::Analyse(analysis) => {
                tokio::task::spawn_blocking(move || {
                    answer(diagnostics::analyse(&settings.artifacts, analysis))
                });
            }
        }
    }

    /// Where uploads may come from. The client is asked once in a call, as its roots may change between calls.
    fn folders(&self, call: Option<u64>) -> impl Future<Output = Folders> + use<> {
        let waiting = util::lock(&self.waiting);
        let waiter = call.and_then(|call| waiting.get(&call));
        let asker = waiter.map(|waiter| (waiter.events.clone(), waiter.roots.clone()));
        let of_client = async move {
            // Whether a call that has ended had roots is not known.
            let Some((events, roots)) = asker else { return call.map(|_| Vec::new()) };
            let ask = || async move {
                let (answer, given) = oneshot::channel();
                let _ = events.send(Event::Roots(answer));
                given.await.ok()
            };
            roots.get_or_init(ask).await.clone()
        };
        let settings = self.settings.clone();
        async move { settings.files.folders(of_client).await }
    }

    /// A newer extension may ask for something new, and must not wait for it.
    fn receive_unknown(&self, bytes: &[u8], error: &Error) {
        let frame: Value = serde_json::from_slice(bytes).unwrap_or_default();
        match frame.pointer("/message/ask/ask").and_then(Value::as_u64) {
            Some(ask) => self.send(ClientMessage::Answer { ask, result: Err(error.clone()) }),
            None => self.fail_all(error),
        }
    }

    fn tell(&self, call: u64, event: Event) {
        if let Some(waiter) = util::lock(&self.waiting).get(&call) {
            let _ = waiter.events.send(event);
        }
    }

    fn fail_all(&self, error: &Error) {
        for (call, waiter) in util::lock(&self.waiting).drain() {
            self.send(ClientMessage::Cancel { call });
            let _ = waiter.reply.send(Err(error.clone()));
        }
    }
}
