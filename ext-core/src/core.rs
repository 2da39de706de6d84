//! The core as the service worker holds it.

use std::cell::RefCell;
use std::rc::Rc;

use chrome::browser_event::BrowserEvent;
use chrome::{Browser, LinkId};
use engine::{Engine, control};
use front::Bridge;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::worker::{Worker, from_js, to_js};

thread_local!(static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) });

#[wasm_bindgen]
pub struct Core {
    bridge: Rc<Bridge>,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(worker: Worker) -> Self {
        WORKER.set(Some(worker.clone()));
        std::panic::set_hook(Box::new(|panic| {
            WORKER.with_borrow(|worker| worker.iter().for_each(|worker| worker.panicked(&panic.to_string())));
        }));
        Self { bridge: Bridge::new(Engine::new(Browser::new(worker))) }
    }

    pub fn start(&self) -> Promise {
        let engine = self.bridge.engine.clone();
        future_to_promise(async move {
            engine::start(&engine).await.map(|()| JsValue::UNDEFINED).map_err(refusal)
        })
    }

    pub fn event(&self, name: &str, arguments: JsValue) -> bool {
        BrowserEvent::parse(name, from_js(arguments))
            .is_some_and(|event| engine::on_event(&self.bridge.engine, event))
    }

    #[wasm_bindgen(js_name = linkOpened)]
    pub fn link_opened(&self, link: LinkId) {
        self.bridge.opened(link);
    }

    #[wasm_bindgen(js_name = linkMessage)]
    pub fn link_message(&self, link: LinkId, chunk: JsValue) {
        match serde_wasm_bindgen::from_value(chunk) {
            Ok(chunk) => self.bridge.receive(link, chunk),
            Err(_) => web_sys::console::warn_1(&"A message on the bridge was not a chunk.".into()),
        }
    }

    #[wasm_bindgen(js_name = linkClosed)]
    pub fn link_closed(&self, link: LinkId) {
        self.bridge.closed(link);
    }

    pub fn control(&self, request: JsValue) -> Promise {
        let engine = self.bridge.engine.clone();
        future_to_promise(async move {
            control::control(&engine, serde_wasm_bindgen::from_value(request)?)
                .await
                .map(|state| to_js(&state))
                .map_err(refusal)
        })
    }
}

fn refusal(error: wire::Error) -> JsValue {
    js_sys::Error::new(&error.message).into()
}
