//! A script that a stack's frames lie in.

use chrome::cdp::runtime::ParsedScript;
use url::Url;

use crate::journal::stack::StackFrame;

/// The frames whose scripts are being looked for, and those scripts.
#[derive(Default)]
pub struct Sought {
    pub frames: Vec<StackFrame>,
    pub scripts: Vec<Script>,
}

pub struct Script {
    pub id: String,
    /// `//# sourceURL` can make this anything.
    pub url: String,
    /// Where it really came from.
    pub address: String,
    pub map: String,
    /// Where it begins and ends in its file, which is a page's for an inline script.
    pub start: (u32, u32),
    pub end: (u32, u32),
}

impl Script {
    pub fn of(parsed: &ParsedScript) -> Self {
        // Stacks count from the start of a script that names itself.
        let (start, end) = match parsed.has_source_url {
            true => ((0, 0), (u32::MAX, 0)),
            false => ((parsed.start_line, parsed.start_column), (parsed.end_line, parsed.end_column)),
        };
        let (id, url, address) = (parsed.script_id.clone(), parsed.url.clone(), parsed.embedder_name.clone());
        Self { id, url, address, map: String::new(), start, end }
    }

    pub fn holds(&self, frame: &StackFrame) -> bool {
        frame.url == self.url
            && (frame.script.is_empty() || frame.script == self.id)
            && (self.start..=self.end).contains(&(frame.line, frame.column))
    }

    /// An inline map lies where its script does.
    pub fn map_url(&self, document: &str) -> Option<Url> {
        let base = [&self.url, &self.address].into_iter().find(|url| url.starts_with("http"));
        let base = Url::parse(base.map_or(document, String::as_str));
        let url =
            if self.map.starts_with("data:") { base } else { base.and_then(|base| base.join(&self.map)) };
        url.ok()
    }

    pub fn position_of(&self, frame: &StackFrame) -> (u32, u32) {
        match frame.line.saturating_sub(self.start.0) {
            0 => (0, frame.column.saturating_sub(self.start.1)),
            line => (line, frame.column),
        }
    }
}
