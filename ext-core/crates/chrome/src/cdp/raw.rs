//! A command of the caller's own, from a fixed list of methods and parameters. It reaches no further than a script in the page.

use serde_json::{Map, Value};
use wire::text::quote;
use wire::{Code, FreeForm, Result};

use super::command::{Command, command};

const EVALUATE: &str = "Runtime.evaluate";
/// No parameter names a context, an object, a frame or a backend node: those reach the extension's own
/// world, and other tabs in the same process. None stands for a gesture of the person's.
const METHODS: &[(&str, &str)] = &[
    ("Accessibility.getFullAXTree", "depth"),
    ("Accessibility.getPartialAXTree", "nodeId fetchRelatives"),
    ("Accessibility.queryAXTree", "nodeId accessibleName role"),
    ("CSS.enable", ""),
    ("CSS.getComputedStyleForNode", "nodeId"),
    ("CSS.getMatchedStylesForNode", "nodeId"),
    ("CSS.getPlatformFontsForNode", "nodeId"),
    ("DOM.describeNode", "nodeId depth"),
    ("DOM.enable", ""),
    ("DOM.getAttributes", "nodeId"),
    ("DOM.getBoxModel", "nodeId"),
    ("DOM.getDocument", "depth"),
    ("DOM.getOuterHTML", "nodeId"),
    ("DOM.querySelector", "nodeId selector"),
    ("DOM.querySelectorAll", "nodeId selector"),
    ("Emulation.setEmulatedVisionDeficiency", "type"),
    ("Emulation.setLocaleOverride", "locale"),
    ("Emulation.setTimezoneOverride", "timezoneId"),
    ("Memory.getDOMCounters", ""),
    ("Page.getLayoutMetrics", ""),
    ("Performance.disable", ""),
    ("Performance.enable", "timeDomain"),
    ("Performance.getMetrics", ""),
    (EVALUATE, "expression returnByValue awaitPromise generatePreview replMode silent throwOnSideEffect"),
    ("Runtime.getHeapUsage", ""),
];

pub struct RawCommand {
    method: &'static str,
    parameters: Map<String, Value>,
}

impl RawCommand {
    pub fn new(method: &str, mut parameters: Map<String, Value>) -> Result<Self> {
        let found = METHODS.iter().find(|(allowed, _)| allowed.eq_ignore_ascii_case(method.trim()));
        let (method, takes) = found.ok_or_else(|| {
            Code::PermissionDenied
                .error(format!("Raw CDP does not allow {}.", quote(method, 60)))
                .with("allowed", Vec::from_iter(METHODS.iter().map(|(allowed, _)| *allowed)))
        })?;
        let is_taken = |name: &str| takes.split_whitespace().any(|taken| taken == name);
        parameters.retain(|name, value| !value.is_null() && (is_taken(name) || *value != false));
        match parameters.keys().find(|name| !is_taken(name)) {
            Some(name) => Err(Code::PermissionDenied
                .error(format!("Raw CDP does not allow the parameter {} of {method}.", quote(name, 40)))
                .with("allowed", Vec::from_iter(takes.split_whitespace()))),
            None => Ok(Self { method, parameters }),
        }
    }

    /// For whoever approves it. Code stands alone, so that other parameters cannot push it out of sight.
    pub fn in_words(&self) -> String {
        let code = self.parameters.get("expression").and_then(Value::as_str).map(str::to_owned);
        let shown = code.unwrap_or_else(|| Value::from(self.parameters.clone()).to_string());
        format!("raw CDP {} can do whatever the page can: {}", self.method, quote(&shown, 400))
    }

    pub fn runs_script(&self) -> bool {
        self.method == EVALUATE
    }

    pub fn reads_nodes(&self) -> bool {
        ["Accessibility.", "CSS.", "DOM."].iter().any(|domain| self.method.starts_with(domain))
    }

    /// A script has that long, and its objects go into that group.
    pub fn within(mut self, ms: f64, group: &str) -> Command<FreeForm> {
        if self.runs_script() {
            self.parameters.extend([("objectGroup".into(), group.into()), ("timeout".into(), ms.into())]);
        }
        command(self.method, self.parameters.into()).giving("")
    }
}
