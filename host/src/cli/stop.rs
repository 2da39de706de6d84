//! `tabwright stop`.

use std::process::ExitCode;

use super::{
    FAILED,
    caller::Caller,
    options::{Shared, Surface},
    print,
};
use crate::{home::Home, managed, util};

#[derive(clap::Args)]
#[group(id = "stop")]
pub struct Options {
    #[command(flatten)]
    shared: Shared,
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let Caller { client, settings } = Caller::new(options.shared.settle(home, Surface::ShellCommand)?);
    let replies = client.stop_sessions().await;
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
