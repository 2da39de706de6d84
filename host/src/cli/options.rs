//! The options that every command with a browser shares, and the settings that they add up to.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use policy::OriginRules;
use wire::frames::Idle;
use wire::policy::{Approvals, Policy};

use crate::artifacts::Artifacts;
use crate::audit::AuditLog;
use crate::client::{Ports, Settings};
use crate::flows::Flows;
use crate::home::{self, Home};
use crate::managed;
use crate::uploads::FilePolicy;
use crate::util::{self, parse_time, setting};

#[derive(clap::Args)]
pub struct Shared {
    #[command(flatten)]
    sessions: Sessions,
    #[command(flatten)]
    guards: Guards,
    #[command(flatten)]
    managed: managed::Options,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sessions")]
struct Sessions {
    /// Use only this browser profile, by its id or label
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Work in this named session, which outlives the process [env: AGENT_BROWSER_SESSION_ID]
    #[arg(long, value_name = "NAME", value_parser = parse_session)]
    session: Option<String>,
    /// Detach from a tab after it has been idle this long
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = parse_time)]
    tab_idle: Duration,
    /// End a named session after it has been idle this long
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = parse_time)]
    session_idle: Duration,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Guards")]
struct Guards {
    /// Allow only origins that match; may be repeated [env: AGENT_BROWSER_ALLOWED_ORIGINS]
    #[arg(long, value_name = "GLOB")]
    allowed_origin: Vec<String>,
    /// Refuse origins that match; may be repeated [env: AGENT_BROWSER_BLOCKED_ORIGINS]
    #[arg(long, value_name = "GLOB")]
    blocked_origin: Vec<String>,
    /// Allow only these hosts and their subdomains
    #[arg(long, value_name = "HOSTS")]
    domains: Vec<String>,
    /// Refuse everything that changes a page
    #[arg(long, conflicts_with_all = ["allow_write", "allow_all"])]
    read_only: bool,
    /// Refuse eval, js, call, init scripts and raw CDP
    #[arg(long)]
    no_script: bool,
    /// Let a server that offers only the shell change pages
    #[arg(long)]
    allow_write: bool,
    /// Allow whoami
    #[arg(long)]
    allow_sensitive: bool,
    /// Both --allow-write and --allow-sensitive
    #[arg(long)]
    allow_all: bool,
    /// Let whoami show the values of cookies
    #[arg(long)]
    expose_cookies: bool,
    /// Who decides [default: ask; in a headless browser token, or off for the shell alone]
    #[arg(long, value_enum, value_name = "WHO", ignore_case = true)]
    approvals: Option<Approver>,
    /// Ask a person before every change
    #[arg(long, conflicts_with = "approvals")]
    confirm: bool,
    /// DOMShell accepts this and ignores it
    #[arg(long, hide = true)]
    no_confirm: bool,
    /// The audit log [default: audit.log in tabwright's folder]
    #[arg(long, value_name = "FILE")]
    log_file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Approver {
    /// The caller, by sending back a token
    Token,
    /// Only a person, who is also asked for each site
    Ask,
    /// Nobody is asked
    Off,
}

/// What is offered decides what is allowed when no flag says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Tools,
    ShellServer,
    ShellCommand,
    /// The person types the commands.
    Prompt,
}

impl Shared {
    pub fn check(self) -> anyhow::Result<()> {
        self.guards.policy(Surface::Tools).map(drop)
    }

    pub fn settle(self, home: Home, surface: Surface) -> anyhow::Result<Settings> {
        let Self { sessions, guards, managed } = self;
        let audit = AuditLog::new(guards.log_file.clone().unwrap_or_else(|| home.join("audit.log")));
        if guards.log_file.is_some() {
            audit.check_writable()?;
        }
        let inherited = || setting("SESSION_ID").or_else(|| util::variable("CODEX_SESSION_ID"));
        let inherited = inherited().as_deref().map(parse_session).transpose().map_err(anyhow::Error::msg);
        let roots = listed("AGENT_BROWSER_ALLOWED_FILE_ROOTS", setting("ALLOWED_FILE_ROOTS").as_slice())?;
        let artifacts =
            setting("ARTIFACT_DIR").map_or_else(|| Ok(home.path().to_owned()), |it| home::parse_path(&it))?;
        Ok(Settings {
            policy: guards.policy(surface)?,
            idle: Idle {
                tab_ms: sessions.tab_idle.as_millis() as u64,
                session_ms: sessions.session_idle.as_millis() as u64,
            },
            profile: sessions.profile,
            session: sessions.session.or(inherited.context("AGENT_BROWSER_SESSION_ID is unusable")?),
            artifacts: Artifacts::within(&artifacts),
            flows: Flows::of(&home),
            files: FilePolicy {
                roots: roots.iter().map(|root| parse_root(root)).collect::<Result<_, _>>()?,
                home: home.clone(),
            },
            ports: Ports::default(),
            managed,
            audit,
            home,
        })
    }
}

impl Guards {
    fn policy(self, surface: Surface) -> anyhow::Result<Policy> {
        // A flag narrows what the environment allows, and adds to what it blocks.
        let mut allowed_origins = listed("--allowed-origin", &self.allowed_origin)?;
        if allowed_origins.is_empty() {
            allowed_origins = listed("AGENT_BROWSER_ALLOWED_ORIGINS", setting("ALLOWED_ORIGINS").as_slice())?;
        }
        let mut blocked_origins = listed("--blocked-origin", &self.blocked_origin)?;
        blocked_origins
            .extend(listed("AGENT_BROWSER_BLOCKED_ORIGINS", setting("BLOCKED_ORIGINS").as_slice())?);
        let policy = Policy {
            allowed_origins,
            blocked_origins,
            domains: listed("--domains", &self.domains)?,
            write: !self.read_only && (surface != Surface::ShellServer || self.allow_write || self.allow_all),
            sensitive: self.allow_sensitive || self.allow_all,
            script: !self.no_script,
            expose_cookies: self.expose_cookies,
            confirm: self.confirm,
            asks_if_window: self.approvals.is_none() && surface != Surface::Prompt,
            approvals: match self.approvals.or(self.confirm.then_some(Approver::Ask)) {
                Some(Approver::Ask) => Approvals::Ask,
                Some(Approver::Token) => Approvals::Token,
                None if surface == Surface::Tools => Approvals::Token,
                Some(Approver::Off) | None => Approvals::Off,
            },
        };
        OriginRules::new(&policy)?;
        Ok(policy)
    }
}

/// An empty list allows everything, which nobody who gave one meant.
fn listed(source: &str, values: &[String]) -> anyhow::Result<Vec<String>> {
    let items: Vec<_> = values.iter().flat_map(|value| util::list_items(value)).collect();
    ensure!(
        values.is_empty() || !items.is_empty(),
        "{source} names nothing. Give it a value, or leave it out."
    );
    Ok(items)
}

fn parse_root(root: &str) -> anyhow::Result<PathBuf> {
    ensure!(
        !root.starts_with(['“', '”', '„', '‘', '’', '«', '`', '[']) && !root.ends_with('*'),
        "AGENT_BROWSER_ALLOWED_FILE_ROOTS has {root}, which names no folder. Give plain paths, without quotes or stars."
    );
    home::parse_path(root)
}

fn parse_session(name: &str) -> Result<String, &'static str> {
    let name = name.trim();
    (1..=160)
        .contains(&name.chars().count())
        .then(|| name.to_owned())
        .ok_or("a session's name has 1 to 160 characters")
}
