//! The extension's end of the bridge: turns frames into calls of tools.

use std::cell::RefCell;
use std::rc::Rc;

use engine::{Engine, LinkId, Request, Responder, links};
use rustc_hash::FxHashMap;
use serde_json::Value;
use wire::chunks::{Chunk, Reassembler};
use wire::frames::{ClientId, ClientMessage, CoreMessage, FromExtension, ToExtension, ToolCall};
use wire::{Code, Error};

use crate::reply::sending::DEFAULT_MAX_CHARS;
use crate::tools::registry;

pub struct Bridge {
    pub engine: Rc<Engine>,
    arriving: RefCell<FxHashMap<LinkId, Reassembler>>,
}

impl Bridge {
    pub fn new(engine: Rc<Engine>) -> Rc<Self> {
        Rc::new(Self { engine, arriving: RefCell::default() })
    }

    pub fn opened(&self, link: LinkId) {
        links::add_link(&self.engine, link);
    }

    pub fn closed(&self, link: LinkId) {
        self.arriving.borrow_mut().remove(&link);
        links::remove_link(&self.engine, link);
    }

    /// A frame that names no client has nobody to be refused to, and is dropped.
    pub fn receive(&self, link: LinkId, chunk: Chunk) {
        let Ok(Some(text)) = self.arriving.borrow_mut().entry(link).or_default().push(chunk) else { return };
        match serde_json::from_str::<ToExtension<Value>>(&text) {
            Ok(ToExtension::Client { client, message }) => self.on_message(link, client, message),
            Ok(ToExtension::ClientGone { client }) => links::remove_client(&self.engine, link, client),
            Ok(ToExtension::Welcome { .. }) | Err(_) => {}
        }
    }

    fn on_message(&self, link: LinkId, id: ClientId, message: Value) {
        let call = message.pointer("/call/id").and_then(Value::as_u64);
        let problem = match (serde_json::from_value(message), links::client(&self.engine, link, id)) {
            (Ok(ClientMessage::Join(caller)), _) => return links::add_client(&self.engine, link, id, caller),
            (Ok(ClientMessage::Call(call)), Some(client)) => {
                return self.start(client.accept(call.id, call.client.as_deref()), call);
            }
            (Ok(ClientMessage::Cancel { call }), Some(client)) => return client.cancel(call),
            (Ok(ClientMessage::Answer { ask, result }), Some(client)) => return client.answered(ask, result),
            (Ok(_), None) => "it came before the connection joined".to_owned(),
            (Err(error), _) => error.to_string(),
        };
        let Some(call) = call else { return };
        let error = Code::MalformedFrame.error(format!(
            "The extension could not read the call: {problem:.200}. Update tabwright and its extension."
        ));
        let message = CoreMessage::Reply { call, reply: registry::failure("", &error, DEFAULT_MAX_CHARS) };
        links::send(&self.engine, link, &FromExtension::Client { client: id, message });
    }

    fn start(&self, responder: Rc<Responder>, call: ToolCall) {
        let ToolCall { tool, arguments, default_session, notice, secrets, flows, .. } = call;
        let max_chars = registry::max_chars(&arguments);
        let request = Request {
            engine: self.engine.clone(),
            responder: responder.clone(),
            tool: tool.clone(),
            default_session,
            notice,
            secrets,
            flows,
        };
        links::spawn(&self.engine, async move {
            let refuse = |error: Error| responder.reply(registry::failure(&tool, &error, max_chars));
            registry::call(&tool, request, arguments).await.unwrap_or_else(refuse);
        });
    }
}
