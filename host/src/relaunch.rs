//! Starts this program again, in a role that outlives the caller.

use std::{io, process::Stdio};

use tokio::process::Command;

use crate::home::Home;

/// Apart from this process's group and console, so that Ctrl+C here spares other clients.
pub fn detached<'a>(arguments: impl IntoIterator<Item = &'a str>) -> io::Result<Command> {
    let mut program = std::env::current_exe()?;
    // An upgrade replaces the file that a client's server is running from.
    if !program.exists() {
        program = Home::locate().map_err(io::Error::other)?.installed_binary();
    }
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Threading::{
            CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS,
        };
        crate::windows::keep_pipes_from_children();
        let leaving = if crate::windows::may_leave_job() { CREATE_BREAKAWAY_FROM_JOB } else { 0 };
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP | leaving);
    }
    Ok(command)
}
