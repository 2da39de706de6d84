//! One client of the exported core, on the fake browser and the real clock.

use std::cell::RefCell;
use std::rc::Rc;

use fake::FakeBrowser;
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wire::chunks::{self, Reassembler};
use wire::frames::{Caller, ClientMessage, CoreMessage, FromExtension, Idle, ToExtension, ToolCall};
use wire::policy::Policy;

use crate::core::Core;
use crate::worker::{Worker, from_js, to_js};

const LINK: u32 = 1;

#[wasm_bindgen(module = "/tests/worker.js")]
extern "C" {
    fn worker(call: JsValue, send: JsValue) -> Worker;
}

pub struct Client {
    pub browser: Rc<RefCell<FakeBrowser>>,
    core: Rc<Core>,
    frames: UnboundedReceiver<String>,
    last_call: u64,
}

impl Client {
    pub async fn join(policy: Policy) -> Self {
        let browser = Rc::<RefCell<FakeBrowser>>::default();
        let ((sender, frames), mut reassembler) = (mpsc::unbounded(), Reassembler::default());
        let send = Closure::<dyn FnMut(JsValue)>::new(move |chunk| {
            if let Some(frame) = reassembler.push(serde_wasm_bindgen::from_value(chunk).unwrap()).unwrap() {
                sender.unbounded_send(frame).ok();
            }
        });
        let core = Rc::<Core>::new_cyclic(|core| {
            let (core, browser) = (core.clone(), browser.clone());
            let call = Closure::<dyn Fn(String, JsValue) -> Result<JsValue, JsError>>::new(
                move |method: String, arguments| {
                    let answer = browser.borrow_mut().call(&method, &from_js(arguments));
                    for (name, arguments) in std::mem::take(&mut browser.borrow_mut().events) {
                        core.upgrade().map(|core| core.event(name, to_js(&arguments)));
                    }
                    answer.map(|answer| to_js(&answer)).map_err(|message| JsError::new(&message))
                },
            );
            Core::new(worker(call.into_js_value(), send.into_js_value()))
        });
        JsFuture::from(core.start()).await.unwrap();
        core.link_opened(LINK);
        let client = Self { browser, core, frames, last_call: 0 };
        client.send(ClientMessage::Join(Caller {
            own_session: "own".into(),
            policy,
            idle: Idle::default(),
            is_managed: false,
        }));
        client
    }

    /// The reply's text.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> String {
        self.last_call += 1;
        self.send(ClientMessage::Call(ToolCall {
            secrets: Vec::new(),
            flows: Vec::new(),
            id: self.last_call,
            tool: tool.into(),
            arguments,
            default_session: None,
            notice: None,
            client: None,
        }));
        loop {
            match serde_json::from_str(&self.frames.next().await.unwrap()).unwrap() {
                FromExtension::Client { message: CoreMessage::Reply { reply, .. }, .. } => return reply.text,
                FromExtension::Client { message: CoreMessage::Ask { ask, .. }, .. } => {
                    self.send(ClientMessage::Answer { ask, result: Ok(Value::Null) })
                }
                _ => {}
            }
        }
    }

    fn send(&self, message: ClientMessage) {
        let frame = serde_json::to_string(&ToExtension::Client { client: 1, message }).unwrap();
        chunks::split(&frame).for_each(|chunk| self.core.link_message(LINK, to_js(&chunk)));
    }
}
