//! What is kept of a trace's events. They come in no order. Times are milliseconds on the trace's clock.

use std::collections::HashMap;

use serde_json::Value;

/// A process and a thread of it.
pub type Thread = (u64, u64);

#[derive(Default)]
pub struct Timeline {
    pub event_count: u64,
    /// The id, the process and the URL of the top frame when the recording began.
    pub top_frame: Option<(String, u64, String)>,
    pub main_threads: Vec<Thread>,
    pub navigations: Vec<Navigation>,
    pub tasks: HashMap<Thread, Vec<Span>>,
    pub scripts: HashMap<Thread, Vec<Span>>,
    /// Those of `scripts` that name their file, by its URL.
    pub script_files: HashMap<String, HashMap<Thread, Vec<Span>>>,
    /// What extensions ran, tabwright's own reading of the page included.
    pub extensions: HashMap<Thread, Vec<Span>>,
    pub marks: Vec<Mark>,
    pub resources: HashMap<String, Resource>,
}

#[derive(Clone, Copy)]
pub struct Span {
    pub start: f64,
    pub end: f64,
}

pub struct Navigation {
    pub at: f64,
    pub thread: Thread,
    pub frame: String,
    pub id: String,
    pub url: String,
}

pub struct Mark {
    pub at: f64,
    pub frame: String,
    pub kind: MarkKind,
}

pub enum MarkKind {
    FirstPaint,
    LargestPaint { element: String, node: u64 },
    ImagePaint { url: String, node: u64 },
    Shift { score: f64, elements: Vec<String> },
    Interaction { id: u64, duration: f64, kind: String },
}

#[derive(Default)]
pub struct Resource {
    pub frame: String,
    pub url: String,
    pub kind: String,
    pub blocks_rendering: bool,
    pub is_cached: bool,
    pub start: f64,
    pub end: Option<f64>,
    pub bytes: u64,
}

impl Timeline {
    pub fn add(&mut self, event: &Value) {
        self.event_count += 1;
        let number = |value: &Value| value.as_f64().unwrap_or_default();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (arguments, at) = (&event["args"], number(&event["ts"]) / 1000.0);
        let (data, thread) =
            (&arguments["data"], (number(&event["pid"]) as u64, number(&event["tid"]) as u64));
        let span = Span { start: at, end: at + number(&event["dur"]) / 1000.0 };
        let frame = || frame_of(event).unwrap_or_default().to_owned();
        let mut mark = |kind| self.marks.push(Mark { at, frame: frame(), kind });
        match event["name"].as_str().unwrap_or_default() {
            "RunTask" => self.tasks.entry(thread).or_default().push(span),
            "EvaluateScript" | "FunctionCall" | "RunMicrotasks" | "v8.evaluateModule" | "v8.compile" => {
                let url = text(&data["url"]);
                let spans = if url.starts_with("chrome-extension:") {
                    &mut self.extensions
                } else {
                    &mut self.scripts
                };
                spans.entry(thread).or_default().push(span);
                if url.starts_with("http") {
                    self.script_files.entry(url).or_default().entry(thread).or_default().push(span);
                }
            }
            "thread_name" if arguments["name"] == "CrRendererMain" => self.main_threads.push(thread),
            "TracingStartedInBrowser" => {
                let top =
                    data["frames"].as_array().into_iter().flatten().find(|it| it.get("parent").is_none());
                self.top_frame =
                    top.map(|it| (text(&it["frame"]), number(&it["processId"]) as u64, text(&it["url"])));
            }
            "navigationStart" if data["isOutermostMainFrame"] == true && data["documentLoaderURL"] != "" => {
                let (id, url) = (text(&data["navigationId"]), text(&data["documentLoaderURL"]));
                self.navigations.push(Navigation { at, thread, frame: frame(), id, url });
            }
            "firstContentfulPaint" => mark(MarkKind::FirstPaint),
            "largestContentfulPaint::Candidate" => mark(MarkKind::LargestPaint {
                element: text(&data["nodeName"]),
                node: number(&data["nodeId"]) as u64,
            }),
            "LargestImagePaint::Candidate" => mark(MarkKind::ImagePaint {
                url: text(&data["imageUrl"]),
                node: number(&data["DOMNodeId"]) as u64,
            }),
            "LayoutShift" if data["had_recent_input"] != true => {
                let moved = data["impacted_nodes"].as_array().into_iter().flatten();
                let elements = moved.map(|node| text(&node["debug_name"])).collect();
                mark(MarkKind::Shift { score: number(&data["score"]), elements });
            }
            "EventTiming" if number(&data["interactionId"]) > 0.0 => mark(MarkKind::Interaction {
                id: number(&data["interactionId"]) as u64,
                duration: number(&data["duration"]),
                kind: text(&data["type"]),
            }),
            "ResourceSendRequest" if text(&data["url"]).starts_with("http") => {
                let resource = self.resources.entry(text(&data["requestId"])).or_default();
                resource.start = if resource.url.is_empty() { at } else { resource.start.min(at) };
                (resource.frame, resource.url, resource.kind) =
                    (frame(), text(&data["url"]), text(&data["resourceType"]));
                resource.blocks_rendering |= data["renderBlocking"] == "blocking";
            }
            "ResourceReceiveResponse" => {
                let resource = self.resources.entry(text(&data["requestId"])).or_default();
                resource.is_cached |= data["fromCache"] == true || data["statusCode"] == 304;
            }
            "ResourceMarkAsCached" => {
                self.resources.entry(text(&data["requestId"])).or_default().is_cached = true
            }
            "ResourceFinish" => {
                let resource = self.resources.entry(text(&data["requestId"])).or_default();
                let on_the_wire = Some(number(&data["finishTime"]) * 1000.0).filter(|time| *time > 0.0);
                (resource.end, resource.bytes) =
                    (on_the_wire.or(Some(at)), number(&data["encodedDataLength"]) as u64);
            }
            _ => {}
        }
    }
}

pub fn frame_of(event: &Value) -> Option<&str> {
    let arguments = &event["args"];
    let holders = [arguments, &arguments["data"], &arguments["beginData"]];
    holders.into_iter().find_map(|holder| holder["frame"].as_str()).filter(|frame| !frame.is_empty())
}

/// Leaves out each span that is mostly spent in `foreign`.
pub fn without(mut spans: Vec<Span>, foreign: &[Span]) -> Vec<Span> {
    let mut foreign = foreign.to_vec();
    foreign.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.retain(|span| {
        let after = |time: f64| foreign.partition_point(|other| other.start < time);
        let inside = foreign.get(after(span.start)..after(span.end)).unwrap_or_default();
        covered(inside.to_vec()) <= span.length() / 2.0
    });
    spans
}

impl Span {
    pub fn length(&self) -> f64 {
        self.end - self.start
    }
}

/// The time that at least one of the spans covers.
pub fn covered(mut spans: Vec<Span>) -> f64 {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    let add = |(total, reached): (f64, f64), span: &Span| {
        (total + (span.end - span.start.max(reached)).max(0.0), reached.max(span.end))
    };
    spans.iter().fold((0.0, f64::MIN), add).0
}
