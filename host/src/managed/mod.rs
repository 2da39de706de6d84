//! The managed browser: an installed Chromium with the extension and a profile of tabwright's own.
//!
//! Chromium exits when its debugging pipe closes, so a detached keeper owns it. Two file locks order
//! the processes, and the system frees them whatever kills their holder. The keeper holds `keeper.lock`.
//! Each client shares `clients.lock`, and the keeper closes the browser only while it holds that alone.

pub mod keeper;
mod pipe;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::sleep;
use wire::{Code, Error, Result};

use crate::bridge::{self, Connection};
use crate::home::{self, Home};
use crate::install::browsers::Browser;
use crate::install::hindrances::{self, Hindrance, Stops};
use crate::install::machine::Machine;
use crate::install::policies;

/// Set for the managed browser, from which its relay inherits it.
pub const MARKER: &str = "TABWRIGHT_MANAGED";

const START_TIMEOUT: Duration = Duration::from_secs(40);
const POLL: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Launch {
    /// When no profile is connected and none was named
    Auto,
    /// Even when the person's browser is connected
    Always,
    /// Work only in the person's browser
    Never,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Managed browser")]
#[group(id = "managed")]
pub struct Options {
    /// When to use a browser that tabwright starts, with a profile of its own
    #[arg(long, value_enum, value_name = "WHEN", ignore_case = true, default_value = "auto")]
    pub launch: Launch,
    /// Start it without a window
    #[arg(long)]
    headless: bool,
    /// Its program [default: the first of Chrome, Chromium, Edge, Brave and Vivaldi that is installed]
    #[arg(long, value_name = "FILE")]
    browser_path: Option<PathBuf>,
    /// One more argument for it; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    browser_arg: Vec<String>,
}

/// What a client asks of the keeper, as one line on its stdin. One line of `Result<()>` comes back.
#[derive(Serialize, Deserialize)]
struct Order {
    program: PathBuf,
    arguments: Vec<String>,
}

/// Keeps the managed browser alive.
pub struct Lease {
    _lock: File,
}

impl Lease {
    /// Waits while a keeper is closing its browser.
    pub async fn take(home: &Home) -> Result<Self> {
        let lock = lock_file(home, "clients.lock").map_err(failed)?;
        loop {
            match lock.try_lock_shared() {
                Ok(()) => return Ok(Self { _lock: lock }),
                Err(std::fs::TryLockError::WouldBlock) => sleep(POLL).await,
                Err(error) => return Err(failed(error)),
            }
        }
    }
}

/// Connects to the managed browser, and starts it if need be. The notice says which it was.
pub async fn ensure(home: &Home, options: &Options, _: &Lease) -> Result<(Connection, String)> {
    let mut how = "already running";
    let connect = async {
        loop {
            if let Some(connection) = find(home).await {
                return Ok(connection);
            }
            if !keeper_is_running(home).map_err(failed)? {
                let (order, manner) = options.order()?;
                start_keeper(&order).await.map_err(failed)??;
                how = manner;
            }
            sleep(POLL).await;
        }
    };
    let connection = tokio::time::timeout(START_TIMEOUT, connect).await.unwrap_or_else(|_| {
        Err(failed(format!(
            "its extension did not connect in {} s (a policy may forbid native hosts)",
            START_TIMEOUT.as_secs()
        )))
    })?;
    Ok((connection, format!("This is tabwright's managed browser ({how}), without the person's sign-ins.")))
}

/// Ends the managed browser even if it has clients. Returns whether there was one.
pub async fn stop(home: &Home) -> anyhow::Result<bool> {
    if !keeper_is_running(home)? {
        return Ok(false);
    }
    home::open_private(&stop_file(home))?;
    let asked = Instant::now();
    while keeper_is_running(home)? {
        anyhow::ensure!(
            asked.elapsed() < START_TIMEOUT,
            "The managed browser did not end. Close its window."
        );
        sleep(POLL).await;
    }
    Ok(true)
}

impl Options {
    fn program(&self) -> Result<PathBuf> {
        let machine = Machine::this().map_err(failed)?;
        let programs: Vec<PathBuf> = match &self.browser_path {
            Some(path) => {
                vec![which::which(path).map_err(|_| failed(format!("{} is not a program", path.display())))?]
            }
            None => {
                Browser::value_variants().iter().filter_map(|browser| browser.program(&machine)).collect()
            }
        };
        let hindrance = |program: &PathBuf| {
            let policies = policies::of(Browser::of_program(program)?, &machine);
            hindrances::of_policies(&policies).into_iter().find(|it| it.stops != Stops::SomeWork)
        };
        let mut verdicts = programs
            .into_iter()
            .map(|it| hindrance(&it).map_or(Ok(it.clone()), |why| Err(hindered(&it, &why))));
        let none = || {
            Err(failed("no Chrome, Chromium, Edge, Brave or Vivaldi is installed outside Snap and Flatpak"))
        };
        verdicts.clone().find(Result::is_ok).or_else(|| verdicts.next()).unwrap_or_else(none)
    }

    fn order(&self) -> Result<(Order, &'static str)> {
        let program = self.program()?;
        let (headless, manner) = match (self.headless, has_display()) {
            (true, _) => (true, "just launched, headless"),
            (false, false) => (true, "just launched, headless as there is no display"),
            (false, true) => (false, "just launched"),
        };
        let flags = headless.then(|| "--headless".to_owned()).into_iter();
        Ok((Order { program, arguments: flags.chain(self.browser_arg.clone()).collect() }, manner))
    }
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

async fn start_keeper(order: &Order) -> io::Result<Result<()>> {
    let mut keeper =
        crate::relaunch::detached(["keeper"])?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) =
        keeper.stdin.take().zip(keeper.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    tokio::spawn(async move { keeper.wait().await });
    input.write_all(format!("{}\n", serde_json::to_string(order)?).as_bytes()).await?;
    let line = BufReader::new(output).lines().next_line().await?;
    Ok(serde_json::from_str(&line.ok_or_else(|| io::Error::other("its keeper ended without a word"))?)?)
}

async fn find(home: &Home) -> Option<Connection> {
    bridge::discover(home).await.into_iter().find(|connection| connection.greeting.managed)
}

fn keeper_is_running(home: &Home) -> io::Result<bool> {
    Ok(lock_file(home, "keeper.lock")?.try_lock_shared().is_err())
}

fn lock_file(home: &Home, name: &str) -> io::Result<File> {
    home::open_private(&home.join("managed").join(name))
}

fn stop_file(home: &Home) -> PathBuf {
    home.join("managed").join("stop")
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Code::BrowserLaunchFailed.error(format!(
        "The managed browser did not start: {cause}. Name a Chromium-based browser with --browser-path, or \
         run `tabwright install` and load the extension in your own."
    ))
}

fn hindered(program: &Path, Hindrance { cause, fix, .. }: &Hindrance) -> Error {
    Code::BrowserRestricted
        .error(format!("{} cannot be the managed browser. {cause} {fix}", program.display()))
}
