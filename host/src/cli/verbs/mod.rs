//! `tabwright open`, `click`, `read` and the rest: one operation each, in the session of the working folder.

mod errands;
mod grammar;
mod printing;

use std::path::Path;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use sha2::{Digest, Sha256};

use self::errands::Errand;
use self::grammar::Verb;
use super::caller::{Caller, status_of};
use super::options::{Shared, Surface};
use super::output::{INTERRUPTED, print};
use crate::home::Home;

pub const EXAMPLE: &str = "Example:
  tabwright open example.com/login
  tabwright fill Email ada@example.com
  tabwright click \"Sign in\"
  tabwright click Delete --within \"Customer 17\"
  tabwright read
  tabwright finish

These verbs share one session for each working folder. A target is a label, a ref such as n12, or CSS.";

pub fn commands() -> impl Iterator<Item = Command> {
    // Only the one that runs needs its options.
    let with_options = |command: Command| {
        let own = match Verb::named(command.get_name()) {
            Some(verb) => verb.with_arguments(command),
            None => command,
        };
        let about = own.get_about().cloned().unwrap_or_default();
        let json = Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the reply as JSON");
        Shared::augment_args(own.arg(json)).about(about)
    };
    Verb::all().map(|verb| verb.command()).chain(Errand::commands()).map(move |it| it.defer(with_options))
}

pub async fn run(home: Home, name: &str, given: &ArgMatches) -> anyhow::Result<ExitCode> {
    let (tool, arguments) = match Verb::named(name) {
        Some(verb) => verb.call(given)?,
        None => Errand::call(name, given)?,
    };
    let mut settings = Shared::from_arg_matches(given)?.settle(home, Surface::Tools)?;
    if settings.session.is_none() {
        settings.session = Some(session_of(&std::env::current_dir()?));
    }
    let caller = Caller::new(settings, "tabwright");
    let Some(reply) = caller.call(tool, arguments).await else { return Ok(INTERRUPTED.into()) };
    print(&if given.get_flag("json") { reply.text.clone() } else { printing::as_text(&reply.text) });
    let status = status_of(&reply);
    caller.save_pictures(reply);
    caller.client.finish().await;
    Ok(status.into())
}

/// The person sees it as the name of a tab group.
fn session_of(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let digest = format!("{:x}", Sha256::digest(folder.as_os_str().as_encoded_bytes()));
    format!("{name:.40}-{digest:.8}")
}
