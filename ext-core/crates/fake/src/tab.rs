//! One tab of one frame: CDP, and the probe.

use serde_json::{Value, json};

pub const EXTENSION: &str = "extension";
const FRAME: &str = "top";
const PAGE_WORLD: u64 = 1;
const PROBE_WORLD: u64 = 2;

#[derive(Default)]
pub struct FakeTab {
    pub url: String,
    /// The arguments of `debugger.onEvent`.
    pub events: Vec<Value>,
    pub clicked: Vec<u64>,
    id: i64,
    documents: u32,
    /// How many captures of this document there were, and the last.
    captured: (u32, String),
}

impl FakeTab {
    pub fn new(id: i64) -> Self {
        Self { id, url: "about:blank".into(), ..Self::default() }
    }

    pub fn inject(&mut self) {
        if self.url.starts_with("http") {
            self.announce_world(PROBE_WORLD);
            self.tell("Runtime.bindingCalled", json!({"executionContextId": PROBE_WORLD, "payload": ""}));
        }
    }

    pub fn command(&mut self, method: &str, given: &Value, page: &str) -> Value {
        match method {
            "Runtime.enable" => self.announce_world(PAGE_WORLD),
            "Page.getFrameTree" => return json!({"frameTree": {"frame": self.frame()}}),
            "Page.addScriptToEvaluateOnNewDocument" => return json!({"identifier": "1"}),
            "Target.getTargetInfo" => return json!({"targetInfo": {"targetId": FRAME}}),
            "DOMDebugger.getEventListeners" => return json!({"listeners": []}),
            "Page.navigate" => {
                self.load(given["url"].as_str().unwrap_or_default());
                return json!({"loaderId": "loader"});
            }
            // Each element lies at the point of its number.
            "Input.dispatchMouseEvent" if given["type"] == "mousePressed" => {
                self.clicked.extend(given["x"].as_f64().map(|x| x as u64))
            }
            "Runtime.callFunctionOn" => {
                let [name, arguments] =
                    [0, 1].map(|at| given["arguments"][at]["value"].as_str().unwrap_or_default());
                return json!({"result": {"value": self.probe(name, &arguments.parse().unwrap_or_default(), page)}});
            }
            _ => {}
        }
        json!({})
    }

    fn probe(&mut self, function: &str, arguments: &Value, page: &str) -> Value {
        match function {
            "captureInPieces" => {
                json!({"text": self.capture(page, arguments[0]["full"] == true), "more": false})
            }
            "settle" => false.into(),
            "settleAndCapture" => json!({"isBusy": false, "capture": self.capture(page, false)}),
            "aim" | "aimAndArm" => {
                let intent = json!({"control": arguments[0], "text": "", "secret": false, "submits": false, "posts": false, "inSearch": false, "takesText": false, "isLine": false, "method": ""});
                json!({"state": "ready", "point": {"x": arguments[0], "y": 0}, "intent": intent})
            }
            "verdict" => "reached".into(),
            "disarm" => json!({"verdict": "reached", "clicked": true, "slipped": false}),
            "tellHooks" => 0.into(),
            _ => Value::Null,
        }
    }

    fn capture(&mut self, page: &str, is_full: bool) -> String {
        let (count, last) = if is_full { Default::default() } else { self.captured.clone() };
        if last == page {
            return String::new();
        }
        self.captured = (count + 1, page.to_owned());
        format!("1\t{count}\n{page}")
    }

    fn load(&mut self, url: &str) {
        (self.url, self.documents, self.captured) = (url.to_owned(), self.documents + 1, Default::default());
        self.tell("Runtime.executionContextsCleared", json!({}));
        self.tell("Page.frameNavigated", json!({"frame": self.frame()}));
        self.announce_world(PAGE_WORLD);
        self.tell("Page.loadEventFired", json!({}));
    }

    fn frame(&self) -> Value {
        json!({"id": FRAME, "url": self.url})
    }

    fn announce_world(&mut self, id: u64) {
        let context = json!({
         "id": id,
         "uniqueId": format!("{}.{}.{id}", self.id, self.documents),
         "origin": format!("chrome-extension://{EXTENSION}"),
         "auxData": {"frameId": FRAME, "isDefault": id == PAGE_WORLD},
        });
        self.tell("Runtime.executionContextCreated", json!({ "context": context }));
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        self.events.push(json!([{"tabId": self.id}, method, parameters]));
    }
}
