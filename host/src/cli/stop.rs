//! `tabwright stop`.

use std::process::ExitCode;

use clap::Parser;

use super::caller::Caller;
use super::options::{Shared, Surface};
use super::output::{FAILED, print};
use crate::home::Home;
use crate::{managed, util};

#[derive(Parser)]
#[group(id = "stop")]
pub struct Options {
    #[command(flatten)]
    shared: Shared,
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let Caller { client, settings, .. } =
        Caller::new(options.shared.settle(home, Surface::ShellCommand)?, "tabwright stop");
    let replies = client.stop_sessions(false).await;
    let mut status = 0;
    for reply in &replies {
        match reply {
            Ok(reply) => print(&reply.text),
            Err(error) => util::warn(error),
        }
        if !reply.as_ref().is_ok_and(|reply| !reply.is_error) {
            status = FAILED;
        }
    }
    let stops_all = settings.session.is_none() && settings.profile.is_none();
    #[cfg(feature = "semantic")]
    if stops_all {
        crate::semantic::worker::stop_all(&settings.home);
    }
    if stops_all && managed::stop(&settings.home).await? {
        print("The managed browser has ended.");
    } else if replies.is_empty() {
        print("No browser is connected, so nothing is running.");
    }
    Ok(status.into())
}

/// For `uninstall`: ends the sessions of running clients too, and prints nothing.
pub async fn everything(home: Home) -> anyhow::Result<()> {
    let mut settings = Options::try_parse_from(["stop"])?.shared.settle(home, Surface::ShellCommand)?;
    settings.session = None;
    let Caller { client, settings, .. } = Caller::new(settings, "tabwright stop");
    let replies = client.stop_sessions(true).await;
    #[cfg(feature = "semantic")]
    crate::semantic::worker::stop_all(&settings.home);
    if settings.home.join("managed").exists() {
        managed::stop(&settings.home).await?;
    }
    replies.into_iter().try_for_each(|reply| {
        let reply = reply?;
        anyhow::ensure!(!reply.is_error, "{}", reply.text);
        Ok(())
    })
}
