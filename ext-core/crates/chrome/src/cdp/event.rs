//! The CDP events that the core follows.

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde_json::{Value, json};
use wire::FreeForm;

use super::network::{PausedRequest, Stage, Traffic};
use super::page::{Commit, DialogOpening, FrameNews};
use super::runtime::{BindingCall, ConsoleCall, Context, Exception, LogEntry, ParsedScript};
use super::target::Attached;
use super::tracing::EndedTrace;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "Target.attachedToTarget")]
    ChildAttached(Attached),
    #[serde(rename = "Target.detachedFromTarget")]
    ChildDetached { session_id: String },
    #[serde(rename = "Inspector.targetCrashed")]
    Crashed {},
    #[serde(rename = "Runtime.executionContextCreated")]
    ContextCreated { context: Context },
    #[serde(rename = "Runtime.executionContextDestroyed")]
    ContextDestroyed { execution_context_unique_id: String },
    #[serde(rename = "Runtime.executionContextsCleared")]
    ContextsCleared {},
    #[serde(rename = "Runtime.bindingCalled")]
    BindingCalled(BindingCall),
    #[serde(rename = "Runtime.consoleAPICalled")]
    ConsoleCalled(ConsoleCall),
    #[serde(rename = "Runtime.exceptionThrown")]
    ExceptionThrown { exception_details: Box<Exception>, timestamp: f64 },
    #[serde(rename = "Log.entryAdded")]
    Logged { entry: LogEntry },
    #[serde(rename = "Debugger.scriptParsed")]
    ScriptParsed(ParsedScript),
    #[serde(rename = "Page.frameAttached")]
    FrameAttached(FrameNews),
    #[serde(rename = "Page.frameDetached")]
    FrameDetached(FrameNews),
    #[serde(rename = "Page.frameRequestedNavigation")]
    NavigationRequested(FrameNews),
    #[serde(rename = "Page.frameStartedNavigating")]
    NavigationStarted(FrameNews),
    #[serde(rename = "Page.frameStartedLoading")]
    LoadingStarted(FrameNews),
    #[serde(rename = "Page.frameNavigated")]
    Committed(Commit),
    #[serde(rename = "Page.navigatedWithinDocument")]
    MovedWithinDocument(FrameNews),
    #[serde(rename = "Page.frameStoppedLoading")]
    LoadingStopped(FrameNews),
    #[serde(rename = "Page.domContentEventFired")]
    Parsed {},
    #[serde(rename = "Page.loadEventFired")]
    Loaded {},
    #[serde(rename = "Page.downloadWillBegin")]
    DownloadBegins(FrameNews),
    #[serde(rename = "Page.javascriptDialogOpening")]
    DialogOpening(DialogOpening),
    #[serde(rename = "Page.javascriptDialogClosed")]
    DialogClosed { result: bool },
    #[serde(rename = "Page.fileChooserOpened")]
    FileChooserOpened(FrameNews),
    #[serde(rename = "Page.windowOpen")]
    WindowOpening {},
    #[serde(rename = "Input.dragIntercepted")]
    DragIntercepted { data: FreeForm },
    #[serde(rename = "Fetch.requestPaused")]
    RequestPaused(PausedRequest),
    #[serde(rename = "Tracing.tracingComplete")]
    TraceEnded(EndedTrace),
    #[serde(skip)]
    Network(Box<Traffic>),
}

/// An event as it came.
pub struct Notification {
    method: String,
    parameters: Value,
}

impl Notification {
    pub(crate) fn new(method: String, parameters: Value) -> Self {
        Self { method, parameters: if parameters.is_null() { json!({}) } else { parameters } }
    }

    /// `None` for one that the core does not follow.
    pub fn read(&self) -> Option<Event> {
        if let Some(name) = self.method.strip_prefix("Network.") {
            let stage = Stage::deserialize(Value::from(name)).ok()?;
            return Some(Event::Network(Box::new(Traffic {
                stage,
                ..Traffic::deserialize(&self.parameters).ok()?
            })));
        }
        let tagged = MapDeserializer::new(std::iter::once((self.method.as_str(), &self.parameters)));
        Event::deserialize(MapAccessDeserializer::new(tagged)).ok()
    }

    /// Whether it holds text of the page's that may be recorded, cut short and shown.
    pub fn quotes_page(&self) -> bool {
        let told = ["Network.", "Log.", "Runtime.console", "Runtime.exception", "Page.javascriptDialog"];
        told.iter().any(|kind| self.method.starts_with(kind))
    }

    pub fn parameters_mut(&mut self) -> &mut FreeForm {
        &mut self.parameters
    }
}
