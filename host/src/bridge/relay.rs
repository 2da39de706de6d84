//! Lets many clients share one profile. It passes their messages on unread.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::time::SystemTime;

use anyhow::Context;
use futures::{Sink, SinkExt, Stream, StreamExt};
use serde_json::value::RawValue;
use tokio::io::BufReader;
use tokio::sync::mpsc;
use wire::Error;
use wire::chunks::{self, Chunk, Reassembler};
use wire::frames::{ClientId, FromExtension, PROTOCOL_VERSION, Profile, ToExtension};

use super::socket::{Listener, ServerStream};
use super::{FromRelay, Greeting, framing};
use crate::home::Home;
use crate::util;

const MAX_CLIENTS: usize = 256;
/// A client that lets this many frames pile up has stopped reading, and is dropped.
const CLIENT_BACKLOG: usize = 4096;

type Raw = Box<RawValue>;

/// How the extension reached the relay.
pub enum Route {
    Native { managed: bool },
    WebSocket(SocketAddr),
}

/// Runs until the extension goes. Each item of `incoming` is the JSON of one chunk.
pub async fn serve(
    home: &Home,
    route: Route,
    incoming: impl Stream<Item = Vec<u8>>,
    outgoing: impl Sink<Chunk>,
) -> anyhow::Result<()> {
    let (to_extension, mut queue) = mpsc::channel::<ToExtension<Raw>>(64);
    let write = async {
        let mut outgoing = std::pin::pin!(outgoing);
        while let Some(frame) = queue.recv().await {
            for chunk in chunks::split(&serde_json::to_string(&frame)?) {
                if outgoing.send(chunk).await.is_err() {
                    return Ok(());
                }
            }
        }
        Ok(())
    };
    tokio::select! {
        outcome = write => outcome,
        outcome = route_frames(home, route, frames(incoming), to_extension) => outcome,
    }
}

fn frames(chunks: impl Stream<Item = Vec<u8>>) -> impl Stream<Item = Result<FromExtension<Raw>, Error>> {
    let mut reassembler = Reassembler::default();
    let mut decode = move |bytes: Vec<u8>| {
        let malformed = |cause| framing::malformed("the extension", cause);
        let text = reassembler.push(serde_json::from_slice(&bytes).map_err(malformed)?)?;
        text.map(|text| serde_json::from_str(&text).map_err(malformed)).transpose()
    };
    chunks.filter_map(move |bytes| std::future::ready(decode(bytes).transpose()))
}

async fn route_frames(
    home: &Home,
    route: Route,
    frames: impl Stream<Item = Result<FromExtension<Raw>, Error>>,
    to_extension: mpsc::Sender<ToExtension<Raw>>,
) -> anyhow::Result<()> {
    let mut frames = std::pin::pin!(frames);
    let profile = loop {
        match frames.next().await {
            Some(Ok(FromExtension::Hello(profile))) => break profile,
            Some(Ok(_)) => {}
            Some(Err(error)) => util::warn(error),
            None => return Ok(()),
        }
    };
    let mut listener = Listener::bind(home).context("The relay cannot open its socket")?;
    let welcome = ToExtension::Welcome { protocol: PROTOCOL_VERSION, version: crate::util::VERSION.into() };
    to_extension.send(welcome).await?;

    let mut relay = Relay::new(profile, route);
    loop {
        tokio::select! {
            frame = frames.next() => match frame {
                Some(frame) => relay.receive(frame),
                None => return Ok(()),
            },
            stream = listener.accept() => match stream {
                Ok(stream) => relay.admit(stream, to_extension.clone()),
                Err(error) => util::warn(format_args!("A client could not connect: {error}")),
            },
        }
    }
}

struct Relay {
    greeting: Greeting,
    clients: HashMap<ClientId, mpsc::Sender<FromRelay<Raw>>>,
    last_client: ClientId,
}

impl Relay {
    fn new(profile: Profile, route: Route) -> Self {
        let (managed, websocket) = match route {
            Route::Native { managed } => (managed, None),
            Route::WebSocket(address) => (false, Some(address)),
        };
        let connected_at = util::timestamp(SystemTime::now());
        let host_version = Some(crate::util::VERSION.into());
        let greeting = Greeting { profile, managed, host_version, sessions: 0, connected_at, websocket };
        Self { greeting, clients: HashMap::new(), last_client: 0 }
    }

    fn receive(&mut self, frame: Result<FromExtension<Raw>, Error>) {
        match frame {
            Ok(FromExtension::Hello(profile)) => self.greeting.profile = profile,
            Ok(FromExtension::Sessions { count }) => self.greeting.sessions = count,
            Ok(FromExtension::Client { client, message }) => {
                let queue = self.clients.get(&client);
                if queue.is_some_and(|queue| queue.try_send(FromRelay::Message(message)).is_err()) {
                    self.clients.remove(&client);
                }
            }
            // It may have been anybody's reply, and nobody must wait for it.
            Err(error) => {
                self.clients.retain(|_, queue| queue.try_send(FromRelay::Refused(error.clone())).is_ok())
            }
        }
    }

    fn admit(&mut self, stream: ServerStream, to_extension: mpsc::Sender<ToExtension<Raw>>) {
        self.clients.retain(|_, queue| !queue.is_closed());
        if self.clients.len() >= MAX_CLIENTS {
            return util::warn(format_args!("A client was refused: the limit is {MAX_CLIENTS}."));
        }
        self.last_client += 1;
        let (sender, queue) = mpsc::channel(CLIENT_BACKLOG);
        let _ = sender.try_send(FromRelay::Greeting(self.greeting.clone()));
        tokio::spawn(serve_client(self.last_client, stream, sender.downgrade(), queue, to_extension));
        self.clients.insert(self.last_client, sender);
    }
}

async fn serve_client(
    client: ClientId,
    stream: ServerStream,
    to_client: mpsc::WeakSender<FromRelay<Raw>>,
    mut queue: mpsc::Receiver<FromRelay<Raw>>,
    to_extension: mpsc::Sender<ToExtension<Raw>>,
) {
    let (reader, mut writer) = tokio::io::split(stream);
    let mut reader = BufReader::new(reader);
    let mut has_spoken = false;
    let read = async {
        loop {
            let bytes = match framing::read(&mut reader).await {
                Ok(bytes) => bytes,
                Err(cause) => return (cause.kind() == io::ErrorKind::InvalidData).then_some(cause),
            };
            match serde_json::from_slice(&bytes) {
                Ok(message) => {
                    has_spoken = true;
                    to_extension.send(ToExtension::Client { client, message }).await.ok()?;
                }
                Err(cause) => {
                    let refusal = FromRelay::Refused(framing::malformed("this client", cause));
                    to_client.upgrade()?.send(refusal).await.ok()?;
                }
            }
        }
    };
    let write = async {
        while let Some(message) = queue.recv().await {
            framing::write(&mut writer, &message).await.ok()?;
        }
        None
    };
    let oversized = tokio::select! { cause = read => cause, cause = write => cause };
    // A connection that only read the greeting is nothing to the extension.
    if has_spoken {
        let _ = to_extension.send(ToExtension::ClientGone { client }).await;
    }
    if let Some(cause) = oversized {
        let _ =
            framing::write(&mut writer, &FromRelay::<()>::Refused(framing::malformed("this client", cause)))
                .await;
    }
}
