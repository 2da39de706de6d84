//! The detached process that owns the managed browser until its last client and session have gone.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use clap::ValueEnum;
use serde_json::json;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::pipe::DevTools;
use super::{MARKER, Order, START_TIMEOUT, failed, find, hindered, lock_file, stop_file};
use crate::home::Home;
use crate::install::browsers::Browser;
use crate::install::changes::Changes;
use crate::install::machine::Machine;
use crate::install::registration::{Manifest, manifest_for_brave, manifest_in};
use crate::install::{extension, hindrances, registry};
use crate::util;

const POLL: Duration = Duration::from_millis(200);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);
/// A stopped worker comes back, with its sessions, by an alarm that rings every 30 seconds.
const WORKER_RETURN: Duration = Duration::from_secs(45);

pub async fn run(home: &Home) -> anyhow::Result<()> {
    let order: Order = serde_json::from_str(&std::io::stdin().lines().next().context("no order")??)?;
    let keeper_lock = lock_file(home, "keeper.lock")?;
    if keeper_lock.try_lock().is_err() {
        report(Ok(()));
        return Ok(());
    }
    let _ = fs::remove_file(stop_file(home));
    let clients_lock = lock_file(home, "clients.lock")?;
    let (mut browser, mut devtools) = match launch(home, &order).await {
        Ok(launched) => launched,
        Err(error) => {
            drop(keeper_lock);
            report(Err(error.downcast().unwrap_or_else(|error| failed(format_args!("{error:#}")))));
            return Ok(());
        }
    };
    report(Ok(()));

    tokio::select! {
        _ = browser.wait() => {}
        () = unwanted(home, &clients_lock) => {}
        () = util::termination() => {}
    }
    let _ = devtools.send("Browser.close", json!({}));
    if timeout(CLOSE_TIMEOUT, browser.wait()).await.is_err() {
        browser.kill().await?;
    }
    // In this order, so that a waiting client finds no keeper and starts a new one.
    drop(keeper_lock);
    drop(clients_lock);
    Ok(())
}

/// The client may have gone by now.
fn report(outcome: wire::Result<()>) {
    let _ = writeln!(std::io::stdout(), "{}", json!(outcome));
}

async fn launch(home: &Home, order: &Order) -> anyhow::Result<(Child, DevTools)> {
    let folder = home.join("managed");
    let (profile, unpacked, log) =
        (folder.join("profile"), folder.join("extension"), folder.join("browser.log"));
    extension::unpack(&unpacked, &mut Changes::default())?;
    register_host(&profile, &order.program)?;

    let mut command = Command::new(&order.program);
    let mut data_dir = std::ffi::OsString::from("--user-data-dir=");
    data_dir.push(&profile);
    command.arg(data_dir).args(["--no-first-run", "--no-default-browser-check"]);
    // Branded Chrome has dropped --load-extension; this is the route that it still allows.
    command.args(["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"]);
    // The pipe marks the browser as automated, and some sites then refuse the person's own sign-in.
    command.arg("--disable-blink-features=AutomationControlled");
    if cfg!(windows) {
        // Each of these would start the browser again, without the pipe.
        command.args(["--edge-skip-compat-layer-relaunch", "--do-not-de-elevate"]);
    }
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    // MCP clients strip the locale, and without one Chromium cannot open a path that is not ASCII.
    if cfg!(target_os = "linux") && ["LC_CTYPE", "LANG"].iter().all(|name| util::variable(name).is_none()) {
        command.env("LC_CTYPE", "C.UTF-8");
    }
    command.args(&order.arguments).arg("about:blank").env(MARKER, "1").kill_on_drop(true);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
    let (browser, mut devtools) =
        DevTools::spawn(command).with_context(|| format!("{} cannot be run", order.program.display()))?;

    let program = order.program.clone();
    let load = tokio::task::spawn_blocking(move || {
        let about = devtools.call("Browser.getVersion", json!({}))?;
        let version =
            about["userAgent"].as_str().and_then(|it| it.split(' ').find(|part| part.contains("Chrome/")));
        if let Some(age) = version.and_then(hindrances::of_version) {
            return Err(hindered(&program, &age).into());
        }
        devtools
            .call("Extensions.loadUnpacked", json!({ "path": unpacked.to_string_lossy() }))
            .map(|_| devtools)
    });
    let devtools = timeout(START_TIMEOUT - CLOSE_TIMEOUT, load)
        .await
        .map_or_else(|_| Err(anyhow!("it does not answer")), |loaded| loaded?)
        .map_err(
            |error| if error.is::<wire::Error>() { error } else { anyhow!("{error}{}", last_words(&log)) },
        )?;
    Ok((browser, devtools))
}

fn register_host(profile: &Path, program: &Path) -> anyhow::Result<()> {
    let (manifest, bytes) =
        (manifest_in(profile), Manifest::new(&std::env::current_exe()?, &[])?.to_bytes()?);
    Changes::default().write_own(&manifest, &bytes)?;
    if Browser::of_program(program) == Some(Browser::Brave) && !cfg!(windows) {
        let shared = manifest_for_brave(&Machine::this()?);
        if !Manifest::read(&shared).is_ok_and(|found| found.is_some_and(|it| it.path.is_file())) {
            Changes::default().write_own(&shared, &bytes)?;
        }
    }
    // The registry serves every profile of a browser, so the person's registration stands.
    let browsers = Browser::value_variants().iter().filter(|_| cfg!(windows));
    for key in browsers
        .flat_map(|browser| browser.registry_keys())
        .filter(|key| registry::get(key).is_none_or(|manifest| !manifest.is_file()))
    {
        registry::set(&key, &manifest)?;
    }
    Ok(())
}

fn last_words(log: &Path) -> String {
    let text = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let last = text.lines().rev().find(|line| !line.trim().is_empty());
    last.map_or_else(String::new, |line| format!(" ({line:.200}; see {})", log.display()))
}

/// Completes when the browser was told to stop, or is unused. It then holds `clients_lock`.
async fn unwanted(home: &Home, clients_lock: &File) {
    let mut last_session = None::<Instant>;
    while !stop_file(home).exists() {
        if clients_lock.try_lock().is_ok() {
            match find(home).await.map(|relay| relay.greeting.sessions) {
                Some(0) => return,
                Some(_) => last_session = Some(Instant::now()),
                None if last_session.is_none_or(|seen| seen.elapsed() > WORKER_RETURN) => return,
                None => {}
            }
            let _ = clients_lock.unlock();
        }
        sleep(POLL).await;
    }
}
