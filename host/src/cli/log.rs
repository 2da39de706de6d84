//! `tabwright log`: what each agent did, from the audit log.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use html_escape::encode_text;
use wire::frames::AuditRecord;
use wire::text::{inert, one_line};

use super::output::{print, report};
use crate::audit::{AuditLog, Line};
use crate::home::{self, Home};

const STYLE: &str = ":root{color-scheme:light dark}body{font:14px/1.5 system-ui,sans-serif;max-width:70em;margin:2em auto;padding:0 1em}\
    table{border-collapse:collapse;width:100%}td,th{padding:4px 8px;border-bottom:1px solid #8884;text-align:left;vertical-align:top}\
    td:nth-child(3){overflow-wrap:anywhere}.bad td:last-child{color:light-dark(#bb2a2a,#ff8f86);font-weight:600}";

#[derive(clap::Args)]
#[group(id = "log")]
pub struct Options {
    /// Only this session, by its id or its name
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
    /// How many of the latest sessions
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 5)]
    last: usize,
    /// Write the report of that session, or of the latest, as one file
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "tabwright-report.html", conflicts_with = "json")]
    html: Option<PathBuf>,
    /// Print the log's lines as JSON
    #[arg(long)]
    json: bool,
    /// The audit log [default: audit.log in tabwright's folder]
    #[arg(long, value_name = "FILE")]
    log_file: Option<PathBuf>,
}

type Session = Vec<Line<AuditRecord>>;

pub fn run(home: &Home, options: Options) -> anyhow::Result<()> {
    let is_named = options.log_file.is_some();
    let log = AuditLog::new(options.log_file.unwrap_or_else(|| home.join("audit.log")));
    ensure!(!is_named || log.path().exists(), "There is no file {}.", log.path().display());
    let mut sessions =
        by_session(log.read().with_context(|| format!("Cannot read {}", log.path().display()))?);
    if let Some(wanted) = options.session.as_deref().map(str::trim) {
        let is_wanted = |it: &AuditRecord| {
            it.session == wanted
                || it.task.as_ref().is_some_and(|task| task.to_lowercase() == wanted.to_lowercase())
        };
        sessions.retain(|lines| lines.iter().any(|line| is_wanted(&line.record)));
        ensure!(!sessions.is_empty(), "The log has no session {wanted}. Run `tabwright log` for the latest.");
    }
    if let Some(path) = options.html {
        let page = html(sessions.last().context("The log is empty, so there is nothing to report.")?);
        let write = || {
            let mut file = home::open_private(&std::path::absolute(&path)?)?;
            file.set_len(0)?;
            std::io::Write::write_all(&mut file, page.as_bytes())
        };
        write().with_context(|| format!("Cannot write {}", path.display()))?;
        print(&format!("Wrote {}", path.display()));
        return Ok(());
    }
    sessions.drain(..sessions.len().saturating_sub(options.last));
    let lines = sessions.iter().flat_map(|session| {
        let id = session.first().map(|line| plain(&line.record.session)).unwrap_or_default();
        let rows = session.iter().map(|line| {
            format!("  {}", Vec::from_iter(cells(line).into_iter().filter(|it| !it.is_empty())).join("  "))
        });
        std::iter::once(format!("{} (session {id})", title(session))).chain(rows)
    });
    report(
        options.json,
        &sessions,
        lines.chain(sessions.is_empty().then(|| "No agent has worked yet.".to_owned())),
    );
    Ok(())
}

/// The one that worked last comes last.
fn by_session(lines: Session) -> Vec<Session> {
    let mut sessions = std::collections::HashMap::<String, (usize, Session)>::new();
    for (index, line) in lines.into_iter().enumerate() {
        let (last, own) = sessions.entry(line.record.session.clone()).or_default();
        *last = index;
        own.push(line);
    }
    let mut sessions = Vec::from_iter(sessions.into_values());
    sessions.sort_by_key(|(last, _)| *last);
    sessions.into_iter().map(|(_, lines)| lines).collect()
}

fn plain(text: &str) -> String {
    inert(&one_line(text))
}

fn title(session: &Session) -> String {
    let latest = |field: fn(&AuditRecord) -> &Option<String>| {
        session.iter().rev().find_map(|line| field(&line.record).as_deref())
    };
    let names = [latest(|it| &it.client).or(Some("An agent")), latest(|it| &it.task)];
    plain(&Vec::from_iter(names.into_iter().flatten()).join(": "))
}

fn cells(Line { time, record, .. }: &Line<AuditRecord>) -> [String; 5] {
    let outcome = match (record.tier.as_str(), record.outcome.as_str()) {
        ("person", "once") => "allowed once",
        ("person", "all") => "allowed for all",
        ("person", "task") => "allowed for the task",
        ("person", "always") => "allowed always",
        ("person", "no") => "refused",
        ("person", "never") => "blocked",
        (_, outcome) => outcome,
    };
    let time = format!("{:.19}Z", time.replace('T', " "));
    [
        &time,
        &record.operation,
        record.target.as_deref().unwrap_or_default(),
        record.origin.as_deref().unwrap_or_default(),
        outcome,
    ]
    .map(plain)
}

/// Without the session's id, which is the key to it.
fn html(session: &Session) -> String {
    let row = |line: &Line<AuditRecord>| {
        let is_good = matches!(
            line.record.outcome.as_str(),
            "ok" | "once" | "all" | "task" | "always" | "read-only" | "done" | "approval_required"
        ) || line.record.outcome.parse().is_ok_and(|status: u16| status < 400);
        let cells = cells(line).map(|cell| format!("<td>{}</td>", encode_text(&cell))).concat();
        format!("<tr{}>{cells}</tr>\n", if is_good { "" } else { " class=bad" })
    };
    let (title, rows) = (title(session), String::from_iter(session.iter().map(row)));
    let title = encode_text(&title);
    format!(
        "<!doctype html><html lang=en><meta charset=utf-8>\n\
         <meta http-equiv=content-security-policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title><style>{STYLE}</style>\n<h1>{title}</h1>\n\
         <table><tr><th>Time<th>Step<th>On<th>Site<th>Outcome</tr>\n{rows}</table></html>\n"
    )
}
