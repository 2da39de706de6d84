//! A trace on its way from Chromium's pieces to an artifact, and back out of one.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use policy::secrets::{Secrets, Source};
use serde_json::{Value, json};
use wire::diagnostics::TracedTab;
use wire::{Code, Result, redact};

use super::timeline::{Timeline, frame_of};
use super::{insights, trace_file};
use crate::artifacts::{self, Artifacts};
use crate::home;

const MAX_BYTES: u64 = 512 << 20;
/// A larger trace would push the other artifacts out of the store. DevTools opens a compressed one too.
const MAX_PLAIN_BYTES: u64 = 16 << 20;
const JSON: &str = "application/json";
const GZIP: &str = "application/gzip";

pub struct Recording<'a> {
    pub artifacts: &'a Artifacts,
    pub session: String,
    pub id: String,
}

impl Recording<'_> {
    /// Two files, each of which is the input of one stage and the output of another.
    fn drafts(&self) -> [PathBuf; 2] {
        ["raw", "part"].map(|stage| self.artifacts.draft(&self.session, &self.id, stage))
    }

    pub fn append(&self, piece: &[u8]) -> Result<()> {
        let [path, _] = self.drafts();
        let written = match fs::metadata(&path).map_or(0, |file| file.len()) {
            0 => home::write_atomically(&path, piece),
            1..MAX_BYTES => {
                File::options().append(true).open(&path).and_then(|mut file| file.write_all(piece))
            }
            _ => {
                let _ = fs::remove_file(&path);
                return Err(Code::LimitExceeded.error("A trace holds at most 512 MiB. Record for less time."));
            }
        };
        written.map_err(|cause| self.artifacts.failed(cause))
    }

    pub fn store(&self, tab: &TracedTab, secrets: &Secrets) -> Result<Value> {
        let stored = self.analyse_and_keep(tab, secrets);
        self.drafts().iter().for_each(|path| drop(fs::remove_file(path)));
        stored
    }

    fn analyse_and_keep(&self, tab: &TracedTab, secrets: &Secrets) -> Result<Value> {
        let mut timeline = Timeline::default();
        let written = self.clean(tab, secrets, &mut timeline).and_then(|opening| self.assemble(&opening));
        let mime_type = written.map_err(|cause| self.artifacts.failed(cause))?;
        let mut report = insights::report(&timeline, None)?;
        match self.artifacts.store_file(&self.session, &self.id, mime_type, &self.drafts()[0]) {
            Ok(stored) => report["traceArtifact"] = json!(stored.artifact),
            Err(error) => report["artifactError"] = error.to_json(),
        }
        Ok(report)
    }

    /// Copies the events without secrets and other tabs' frames. Returns the one that must open them.
    fn clean(&self, tab: &TracedTab, secrets: &Secrets, timeline: &mut Timeline) -> io::Result<Value> {
        let [raw, events] = self.drafts();
        let mut output = BufWriter::new(home::open_private(&events)?);
        let frames: HashSet<&str> = tab.frames.iter().chain([&tab.top_frame]).map(String::as_str).collect();
        let (mut began_at, mut process) = (u64::MAX, Value::Null);
        trace_file::read(Box::new(File::open(&raw)?), |mut event| {
            let frame = frame_of(&event);
            if frame.is_some_and(|frame| !frames.contains(frame))
                || event["name"] == "FrameLoader:state_snapshot"
            {
                return Ok(());
            }
            // Paints and loads are also reported after the fact.
            let is_live = frame == Some(&tab.top_frame) && event["ph"] != "R";
            if let Some(at) = event["ts"].as_u64().filter(|at| is_live && *at < began_at) {
                (began_at, process) = (at, event["pid"].clone());
            }
            trace_file::hide_secrets(&mut event);
            event.get_mut("args").map(|args| secrets.hide_in_json(args, Source::Log));
            // The page names its own marks and measures.
            if event["cat"] == "blink.user_timing" {
                event.get_mut("name").map(|name| secrets.hide_in_json(name, Source::Log));
            }
            timeline.add(&event);
            output.write_all(b",\n")?;
            Ok(serde_json::to_writer(&mut output, &event)?)
        })?;
        output.flush()?;
        fs::remove_file(raw)?;
        // DevTools finds the page by this event of the browser's process, which an extension may not trace.
        let top = json!({
            "frame": tab.top_frame, "url": secrets.hide(&redact::url(&tab.url), Source::Reply), "name": "", "processId": process,
            "isOutermostMainFrame": true, "isInPrimaryMainFrame": true,
        });
        let opening = json!({
            "name": "TracingStartedInBrowser", "cat": "disabled-by-default-devtools.timeline", "ph": "I", "s": "t",
            "pid": 0, "tid": 0, "ts": if process.is_null() { 0 } else { began_at },
            "args": {"data": {"frameTreeNodeId": 1, "persistentIds": true, "frames": [top]}},
        });
        timeline.add(&opening);
        Ok(opening)
    }

    /// Returns the type of the file that it wrote.
    fn assemble(&self, opening: &Value) -> io::Result<&'static str> {
        let [whole, events] = self.drafts();
        let (events, mut whole) = (File::open(events)?, home::open_private(&whole)?);
        let is_large = events.metadata()?.len() > MAX_PLAIN_BYTES;
        let head = format!("{{\"traceEvents\":[\n{opening}");
        let mut text = head.as_bytes().chain(events).chain(&b"\n]}"[..]);
        if !is_large {
            return io::copy(&mut text, &mut whole).map(|_| JSON);
        }
        let mut packed = GzEncoder::new(whole, Compression::fast());
        io::copy(&mut text, &mut packed).and_then(|_| packed.try_finish()).map(|()| GZIP)
    }
}

pub fn read(artifacts: &Artifacts, session: &str, uri: &str, url: Option<&str>) -> Result<Value> {
    let (owner, id) = artifacts::parse_uri(uri)?;
    let stored =
        artifacts.find(session, id).ok().filter(|_| owner == session).ok_or_else(artifacts::not_found)?;
    let file = File::open(&stored.path).map_err(|_| artifacts::not_found())?;
    let file: Box<dyn Read> =
        if stored.artifact.mime_type == GZIP { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    let mut timeline = Timeline::default();
    let outcome = trace_file::read(file, |event| {
        timeline.add(&event);
        Ok(())
    });
    outcome.map_err(|cause| Code::InvalidRequest.error(format!("That artifact is not a trace: {cause}.")))?;
    let mut report = insights::report(&timeline, url)?;
    report["traceArtifact"] = json!(stored.artifact);
    Ok(report)
}
