//! The calls to Windows that the standard library lacks.
#![expect(unsafe_code, reason = "each is a call to the system")]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::{io, ptr};

use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, LocalFree, SetHandleInformation};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidA, ConvertStringSecurityDescriptorToSecurityDescriptorA, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::JobObjects::{
    JOB_OBJECT_LIMIT_BREAKAWAY_OK, JOBOBJECT_BASIC_LIMIT_INFORMATION, JobObjectBasicLimitInformation,
    QueryInformationJobObject,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// A child inherits each handle that it may, and whoever captures this process's output would wait for that child.
pub fn keep_pipes_from_children() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it takes no pointer to memory, and only fails for a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub fn is_stdin_a_pipe() -> bool {
    // SAFETY: it takes no pointer to memory.
    unsafe { GetFileType(io::stdin().as_raw_handle()) == FILE_TYPE_PIPE }
}

/// A client may run this process in a job that ends with it. Asking to leave one that forbids it fails the start.
pub fn may_leave_job() -> bool {
    let mut limits = JOBOBJECT_BASIC_LIMIT_INFORMATION::default();
    let (place, size) = ((&raw mut limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: it writes at most `size` bytes to `limits`.
    unsafe {
        QueryInformationJobObject(
            ptr::null_mut(),
            JobObjectBasicLimitInformation,
            place,
            size,
            ptr::null_mut(),
        )
    };
    limits.LimitFlags & JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}

/// By default every account may open a pipe for reading.
pub fn create_private_pipe(options: &ServerOptions, name: &str) -> io::Result<NamedPipeServer> {
    let rights = format!("D:P(A;;GA;;;{})\0", own_account()?);
    let mut security =
        SECURITY_ATTRIBUTES { nLength: size_of::<SECURITY_ATTRIBUTES>() as u32, ..Default::default() };
    // SAFETY: the text ends in a zero, and the descriptor is freed only after its one use.
    unsafe {
        let descriptor = &raw mut security.lpSecurityDescriptor;
        checked(ConvertStringSecurityDescriptorToSecurityDescriptorA(
            rights.as_ptr(),
            SDDL_REVISION_1,
            descriptor,
            ptr::null_mut(),
        ))?;
        let pipe = options.create_with_security_attributes_raw(name, (&raw mut security).cast());
        LocalFree(security.lpSecurityDescriptor);
        pipe
    }
}

/// Such as `S-1-5-21-…`.
fn own_account() -> io::Result<String> {
    // Aligned for a `TOKEN_USER`, with room for the longest id after it.
    let mut buffer = [0_u64; 32];
    let (mut token, mut used, mut text) = (ptr::null_mut(), 0, ptr::null_mut());
    // SAFETY: each pointer is to a live local, and is read only after the call that fills it has succeeded.
    unsafe {
        checked(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token))?;
        let _open = OwnedHandle::from_raw_handle(token);
        checked(GetTokenInformation(
            token,
            TokenUser,
            buffer.as_mut_ptr().cast(),
            size_of_val(&buffer) as u32,
            &raw mut used,
        ))?;
        checked(ConvertSidToStringSidA((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid, &raw mut text))?;
        let account = std::ffi::CStr::from_ptr(text.cast()).to_string_lossy().into_owned();
        LocalFree(text.cast());
        Ok(account)
    }
}

fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
