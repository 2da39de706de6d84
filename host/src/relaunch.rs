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
        use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS};
        keep_pipes_from_children();
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
    }
    Ok(command)
}

/// A child inherits each handle that it may, and whoever captures this process's output would wait for that child.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot change a handle's flags")]
fn keep_pipes_from_children() {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it takes no pointer to memory, and only fails for a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}
