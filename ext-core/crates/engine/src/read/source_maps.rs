//! Finds the source map of each script in a stack, and has the host map the frames.

use chrome::api;
use policy::origin_of;
use tab::Tab;
use tab::journal::console::ConsoleEntry;
use tab::journal::recording;
use tab::journal::script::Script;
use tab::journal::stack::StackFrame;
use url::{Host, Url};
use wire::diagnostics::Analysis;
use wire::frames::HostRequest;
use wire::times::reads::SOURCE_MAPS_MS;
use wire::{Code, Content, Error, Result};

use crate::call::gate::Call;

const MAX_MAP_BYTES: usize = 32 << 20;

/// Gives the entries' frames their places in the sources. Returns for each entry why a frame has none.
pub async fn map_stacks(call: &Call, tab: &Tab, entries: &[ConsoleEntry]) -> Vec<Option<String>> {
    let mut problems = vec![None; entries.len()];
    let frames =
        entries.iter().enumerate().flat_map(|(at, it)| it.stack.iter().map(move |frame| (at, frame)));
    let frames: Vec<(usize, &StackFrame)> =
        frames.filter(|(_, frame)| frame.original.get().is_none()).collect();
    let listed = recording::scripts_of(tab, frames.iter().map(|(_, frame)| (*frame).clone()).collect()).await;
    let scripts = listed.as_deref().unwrap_or_default();

    let mut groups: Vec<(&Script, Vec<(usize, &StackFrame)>)> = Vec::new();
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
            (None, Err(cause)) => cause,
        };
        // Most scripts have no map, and saying so for each line would drown the lines.
        if entry.level == "error" {
            problems[at].get_or_insert(problem.to_owned());
        }
    }

    let deadline = call.clock() + SOURCE_MAPS_MS.min(call.time_left());
    for (script, frames) in groups {
        let mapping = async {
            let document = frames.first().map_or("", |(at, _)| &entries[*at].source.frame_url);
            let url = script.map_url(document).ok_or_else(|| unmapped("the map's address is not a URL"))?;
            let map = read_map(call, script, url.as_str(), document).await?;
            let positions = frames.iter().map(|(_, frame)| script.position_of(frame)).collect();
            let places =
                call.ask_host(HostRequest::Analyse(Analysis::MapPositions { map, positions })).await?;
            Ok((url, places))
        };
        let mapped = if call.clock() < deadline {
            tab.browser().within(deadline - call.clock(), mapping).await
        } else {
            None
        };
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
async fn read_map(call: &Call, script: &Script, url: &str, document: &str) -> Result<Content> {
    if let Some((kind, data)) = script.map.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        return Ok(match kind.ends_with(";base64") {
            true => Content::Base64(data.to_owned()),
            false => Content::Text(decoded(data)),
        });
    }
    call.rules().origins.check(url)?;
    // The page chooses this address, and the extension can reach more than the page can.
    if is_local(url) && !is_local(document) && origin_of(url) != origin_of(&script.address) {
        return Err(unmapped("a public page names a map on the local network, which was not fetched"));
    }
    let with_cookies = origin_of(url) == origin_of(document);
    let fetched = call.browser().call(api::fetch_text(url, with_cookies, MAX_MAP_BYTES)).await;
    let fetched =
        fetched.map_err(|_| unmapped("the map could not be fetched, redirects, or is over 32 MiB"))?;
    match fetched.status {
        200 => Ok(Content::Text(fetched.text)),
        status => Err(unmapped(&format!("the request for the map had status {status}"))),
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
