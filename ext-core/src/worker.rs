//! The platform inside the extension's service worker.

use chrome::{LinkId, Platform, Task};
use futures::FutureExt;
use js_sys::Promise;
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wire::chunks::Chunk;

#[wasm_bindgen]
extern "C" {
    /// See `Platform` in `extension/src/worker/ext-core.d.ts`.
    #[derive(Clone)]
    pub type Worker;

    #[wasm_bindgen(method, js_name = call)]
    fn call_browser(this: &Worker, method: &str, arguments: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = send)]
    fn send_chunk(this: &Worker, link: LinkId, chunk: JsValue);
    #[wasm_bindgen(method, js_name = sleep)]
    fn start_timer(this: &Worker, ms: f64) -> Promise;
    #[wasm_bindgen(method)]
    pub fn panicked(this: &Worker, message: &str);

    #[wasm_bindgen(thread_local_v2, js_name = crypto)]
    static CRYPTO: web_sys::Crypto;
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

pub fn from_js(value: JsValue) -> Value {
    serde_wasm_bindgen::from_value(value).unwrap_or_default()
}

impl Platform for Worker {
    fn call(&self, method: &str, arguments: &Value) -> Task<'static, Result<Value, String>> {
        let message = |error: JsValue| error.unchecked_into::<js_sys::Error>().message().as_string();
        JsFuture::from(self.call_browser(method, to_js(arguments)))
            .map(move |result| result.map(from_js).map_err(|error| message(error).unwrap_or_default()))
            .boxed_local()
    }

    fn send(&self, link: LinkId, chunk: &Chunk) {
        self.send_chunk(link, to_js(chunk));
    }

    fn sleep(&self, ms: f64) -> Task<'static, ()> {
        JsFuture::from(self.start_timer(ms)).map(drop).boxed_local()
    }

    fn now(&self) -> f64 {
        js_sys::Date::now()
    }

    fn spawn(&self, task: Task<'static, ()>) {
        wasm_bindgen_futures::spawn_local(task);
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        // It fails only past 65,536 bytes. An id must never be made from zeros.
        if let Err(error) = CRYPTO.with(|crypto| crypto.get_random_values_with_u8_array(bytes)) {
            wasm_bindgen::throw_val(error);
        }
    }
}
