//! Finds the source map of each script in a stack, and has the host map the frames.

use futures::future::join_all;
use policy::origin_of;
use serde_json::{Value, json};
use url::{Host, Url};
use wire::diagnostics::Analysis;
use wire::frames::{Content, HostRequest};
use wire::{Code, Error, Result};

use super::console::Entry;
use super::frame::Frame;
use super::text;
use crate::engine::{Cx, Tab};

const LISTING_MS: f64 = 3000.0;
const PATIENCE_MS: f64 = 8000.0;
const MAX_MAP_BYTES: usize = 32 << 20;

/// The frames whose scripts are being looked for, and those scripts.
#[derive(Default)]
struct Sought {
    frames: Vec<Frame>,
    scripts: Vec<Script>,
}

struct Script {
    id: String,
    /// `//# sourceURL` can make this anything.
    url: String,
    /// Where it really came from.
    address: String,
    map: String,
    /// Where it begins and ends in its file, which is a page's for an inline script.
    start: (u32, u32),
    end: (u32, u32),
}

/// Gives the entries' frames their places in the sources. Returns for each entry why a frame has none.
pub async fn map_stacks(cx: &Cx, tab: &Tab, entries: &[Entry]) -> Vec<Option<String>> {
    let mut problems = vec![None; entries.len()];
    let frames =
        entries.iter().enumerate().flat_map(|(at, it)| it.stack.iter().map(move |frame| (at, frame)));
    let frames: Vec<(usize, &Frame)> = frames.filter(|(_, frame)| frame.original.get().is_none()).collect();
    let listed = tab.scripts_of(frames.iter().map(|(_, frame)| (*frame).clone()).collect()).await;
    let scripts = listed.as_deref().unwrap_or_default();

    let mut groups: Vec<(&Script, Vec<(usize, &Frame)>)> = Vec::new();
    for (at, frame) in frames {
        let entry = &entries[at];
        // The same address may have held another script before a reload.
        let is_known = !frame.script.is_empty() || entry.source.page == tab.commits();
        let problem = match (scripts.iter().rfind(|script| is_known && script.holds(frame)), &listed) {
            (Some(script), _) if !script.map.is_empty() => {
                match groups.iter_mut().find(|(other, _)| std::ptr::eq(*other, script)) {
                    Some((_, frames)) => frames.push((at, frame)),
                    None => groups.push((script, vec![(at, frame)])),
                }
                continue;
            }
            (Some(_), _) => "the script names no map",
            (None, Ok(_)) => "the script did not compile, or is no longer loaded",
            (None, Err(error)) => &error.message,
        };
        // Most scripts have no map, and saying so for each line would drown the lines.
        if entry.level == "error" {
            problems[at].get_or_insert(problem.to_owned());
        }
    }

    let deadline = cx.clock() + PATIENCE_MS.min(cx.time_left());
    for (script, frames) in groups {
        let mapping = async {
            let document = frames.first().map_or("", |(at, _)| &entries[*at].source.frame_url);
            let url = script.map_url(document)?;
            let map = read_map(cx, script, url.as_str(), document).await?;
            let positions = frames.iter().map(|(_, frame)| script.position_of(frame)).collect();
            let places = cx.ask_host(HostRequest::Analyse(Analysis::MapPositions { map, positions })).await?;
            Ok((url, places))
        };
        let mapped =
            if cx.clock() < deadline { tab.within(deadline - cx.clock(), mapping).await } else { None };
        let mapped = mapped.unwrap_or_else(|| Err(unmapped("the map was not read in time; ask again")));
        for (order, (at, frame)) in frames.iter().enumerate() {
            let found = mapped.as_ref().map(|(url, places)| {
                let (source, line, column): (String, _, _) =
                    serde_json::from_value(places[order].clone()).ok()?;
                Some((source_path(url, source), line, column))
            });
            match found {
                Ok(Some(place)) => drop(frame.original.set(place)),
                Ok(None) => problems[*at] = Some("the map does not cover this position".to_owned()),
                Err(error) => problems[*at] = Some(error.message.clone()),
            }
        }
    }
    problems
}

impl Tab {
    /// Enabling the debugger lists the scripts. It is disabled in the same breath, so that nothing pauses.
    async fn scripts_of(&self, frames: Vec<Frame>) -> Result<Vec<Script>> {
        if frames.is_empty() {
            return Ok(Vec::new());
        }
        if self.obstruction().is_some() {
            return Err(unmapped("maps cannot be read while a dialog is open or the tab has crashed"));
        }
        let sought = self.slots.get::<Sought>();
        sought.replace(Sought { frames, scripts: Vec::new() });
        let list = |session: Option<String>| {
            drop(self.command(session.as_deref(), "Debugger.enable", json!({})));
            self.command(session.as_deref(), "Debugger.disable", json!({}))
        };
        let listing = join_all(self.sessions().into_iter().chain(self.workers()).map(list));
        let is_whole = self.within(LISTING_MS, listing).await.is_some();
        match sought.take().scripts {
            scripts if scripts.is_empty() && !is_whole => {
                Err(unmapped("the page was too busy to list its scripts"))
            }
            scripts => Ok(scripts),
        }
    }

    pub(super) fn on_script(&self, event: &Value) {
        let field = |key: &str| text(&event[key]).to_owned();
        let number = |key: &str| event[key].as_u64().unwrap_or_default() as u32;
        let mut script = Script {
            id: field("scriptId"),
            url: field("url"),
            address: field("embedderName"),
            map: String::new(),
            start: (number("startLine"), number("startColumn")),
            end: (number("endLine"), number("endColumn")),
        };
        // Stacks count from the start of a script that names itself.
        if event["hasSourceURL"] == true {
            (script.start, script.end) = ((0, 0), (u32::MAX, 0));
        }
        let sought = self.slots.get::<Sought>();
        let Sought { frames, scripts } = &mut *sought.borrow_mut();
        if frames.iter().any(|frame| script.holds(frame)) {
            scripts.push(Script { map: field("sourceMapURL"), ..script });
        }
    }
}

impl Script {
    fn holds(&self, frame: &Frame) -> bool {
        frame.url == self.url
            && (frame.script.is_empty() || frame.script == self.id)
            && (self.start..=self.end).contains(&(frame.line, frame.column))
    }

    /// An inline map lies where its script does.
    fn map_url(&self, document: &str) -> Result<Url> {
        let base = [&self.url, &self.address].into_iter().find(|url| url.starts_with("http"));
        let base = Url::parse(base.map_or(document, String::as_str));
        let url =
            if self.map.starts_with("data:") { base } else { base.and_then(|base| base.join(&self.map)) };
        url.map_err(|_| unmapped("the map's address is not a URL"))
    }

    fn position_of(&self, frame: &Frame) -> (u32, u32) {
        match frame.line.saturating_sub(self.start.0) {
            0 => (0, frame.column.saturating_sub(self.start.1)),
            line => (line, frame.column),
        }
    }
}

/// A map names its sources from its own folder, where `index.ts` says little. This names them from the site's root.
fn source_path(map: &Url, source: String) -> String {
    let is_relative = !source.starts_with('/') && !source.contains(':');
    match map.join(&source.replace('#', "%23")).ok().filter(|_| is_relative) {
        Some(url) => decoded(url.path().trim_start_matches('/')),
        None => source,
    }
}

fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// `document` is the address of the frame that ran the script.
async fn read_map(cx: &Cx, script: &Script, url: &str, document: &str) -> Result<Content> {
    if let Some((kind, data)) = script.map.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        return Ok(match kind.ends_with(";base64") {
            true => Content::Base64(data.to_owned()),
            false => Content::Text(decoded(data)),
        });
    }
    cx.rules().origins.check(url)?;
    // The page chooses this address, and the extension can reach more than the page can.
    if is_local(url) && !is_local(document) && origin_of(url) != origin_of(&script.address) {
        return Err(unmapped("a public page names a map on the local network, which was not fetched"));
    }
    let with_cookies = origin_of(url) == origin_of(document);
    let fetched = cx.engine.browser.api("worker.fetchText", json!([url, with_cookies, MAX_MAP_BYTES])).await;
    let mut fetched =
        fetched.map_err(|_| unmapped("the map could not be fetched, redirects, or is over 32 MiB"))?;
    match (fetched["status"].as_u64(), fetched["text"].take()) {
        (Some(200), Value::String(map)) => Ok(Content::Text(map)),
        _ => Err(unmapped(&format!("the request for the map had status {}", fetched["status"]))),
    }
}

/// As far as the address itself tells.
fn is_local(url: &str) -> bool {
    let is_private = |ip: std::net::Ipv4Addr| {
        ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
    };
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Ipv4(ip)) => is_private(ip),
        Some(Host::Ipv6(ip)) => {
            ip.to_ipv4().map_or(ip.segments()[0] >= 0xfc00, |ip| is_private(ip) || ip.octets()[0] == 0)
        }
        Some(Host::Domain(name)) => match name.trim_end_matches('.').rsplit_once('.') {
            Some((_, last)) => ["localhost", "local", "internal", "lan", "test"].contains(&last),
            None => true,
        },
        None => false,
    })
}

fn unmapped(cause: &str) -> Error {
    Code::BrowserOperationFailed.error(cause)
}

#[cfg(test)]
mod tests {
    use super::is_local;

    #[test]
    fn tells_local_addresses_from_public_ones() {
        for host in
            ["localhost:3000", "a.localhost.", "nas", "0x7f.1", "10.0.0.1", "[::1]", "[::ffff:10.0.0.1]"]
        {
            assert!(is_local(&format!("http://{host}/a.map")), "{host}");
        }
        for host in ["example.com", "localhost.example.com", "203.0.113.9", "[2001:db8::1]"] {
            assert!(!is_local(&format!("http://{host}/a.map")), "{host}");
        }
    }
}
