//! The audit log: one line of JSON for each operation and each refusal, so page text cannot forge one.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Once;
use std::time::SystemTime;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use wire::frames::AuditRecord;

use crate::{home, util};

const VERSION: u32 = 1;
const ROTATE_AT_BYTES: u64 = 5 << 20;

#[derive(Debug, Clone)]
pub struct AuditLog(PathBuf);

#[derive(Serialize, Deserialize)]
pub struct Line<Record> {
    version: u32,
    pub time: String,
    #[serde(flatten)]
    pub record: Record,
}

impl AuditLog {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &std::path::Path {
        &self.0
    }

    pub fn check_writable(&self) -> anyhow::Result<()> {
        home::open_private(&self.0).map(drop).with_context(|| self.obstacle())
    }

    /// The oldest first, from the rotated file on. A line that is damaged, or of another version, is passed over.
    pub fn read(&self) -> io::Result<Vec<Line<AuditRecord>>> {
        let mut lines = Vec::new();
        for path in [self.older(), self.0.clone()].iter().filter(|path| path.exists()) {
            let bytes = fs::read(path)?;
            let parsed = String::from_utf8_lossy(&bytes)
                .lines()
                .filter_map(|line| {
                    serde_json::from_str::<Line<AuditRecord>>(line.trim_start_matches('\u{feff}')).ok()
                })
                .collect::<Vec<_>>();
            lines.extend(parsed.into_iter().filter(|line| line.version == VERSION));
        }
        Ok(lines)
    }

    fn older(&self) -> PathBuf {
        let mut older = self.0.clone().into_os_string();
        older.push(".1");
        older.into()
    }

    pub fn record(&self, record: &AuditRecord) {
        static WARNING: Once = Once::new();
        if let Err(error) = self.append(record) {
            WARNING.call_once(|| util::warn(format_args!("{}: {error}", self.obstacle())));
        }
    }

    /// Something that this process turned away, or that failed before the core could record it.
    pub fn refusal(&self, session: &str, operation: &str, outcome: &str) {
        self.record(&AuditRecord {
            session: session.chars().take(160).collect(),
            operation: operation.chars().take(160).collect(),
            tier: "host".into(),
            origin: None,
            target: None,
            outcome: outcome.into(),
            ..AuditRecord::default()
        });
    }

    /// The file is opened for each line, because other processes write and rotate it too.
    fn append(&self, record: &AuditRecord) -> io::Result<()> {
        let line = serde_json::to_string(&Line {
            version: VERSION,
            time: util::timestamp(SystemTime::now()),
            record,
        })?;
        let mut file = home::open_private(&self.0)?;
        file.write_all((escape_separators(&line) + "\n").as_bytes())?;
        // Under the lock, and by the path: whoever comes second must not rotate the new file.
        if file.metadata()?.len() > ROTATE_AT_BYTES {
            file.lock()?;
            if fs::metadata(&self.0).is_ok_and(|current| current.len() > ROTATE_AT_BYTES) {
                fs::rename(&self.0, self.older())?;
            }
        }
        Ok(())
    }

    fn obstacle(&self) -> String {
        format!("The audit log {} cannot be written; choose another with --log-file", self.0.display())
    }
}

/// JSON allows these as they are, but some viewers break lines on them or obey them.
fn escape_separators(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}') {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
