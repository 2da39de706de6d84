//! Where relays listen. Each has a `<random>.sock` in one owner-only folder: the socket itself on Unix,
//! and the name of a pipe on Windows. A new name each time means that an old relay and its successor
//! never contend. The search models' workers listen in the same folder, under another extension.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub use platform::{ClientStream, ServerStream};

use crate::{
    home::{self, Home},
    util::random_id,
};

pub const RELAY: &str = "sock";
const NAME_LENGTH: usize = 10;

pub struct Listener {
    address: PathBuf,
    inner: platform::Listener,
}

impl Listener {
    pub fn bind(home: &Home) -> io::Result<Self> {
        Self::bind_at(address(home, &random_id(NAME_LENGTH), RELAY)?)
    }

    pub fn bind_at(address: PathBuf) -> io::Result<Self> {
        Ok(Self { inner: platform::Listener::bind(&address)?, address })
    }

    pub async fn accept(&mut self) -> io::Result<ServerStream> {
        self.inner.accept().await
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.address);
    }
}

pub fn address(home: &Home, name: &str, kind: &str) -> io::Result<PathBuf> {
    Ok(platform::folder(home)?.join(format!("{name:.NAME_LENGTH$}.{kind}")))
}

pub fn addresses(home: &Home, kind: &str) -> Vec<PathBuf> {
    let files = platform::folder(home).into_iter().flat_map(|folder| home::entries(&folder));
    files.filter(|file| file.extension().is_some_and(|extension| extension == kind)).collect()
}

/// Also clears away the address of a relay that was killed.
pub async fn connect(address: &Path) -> io::Result<ClientStream> {
    platform::connect(address).await.inspect_err(|error| {
        if matches!(error.kind(), io::ErrorKind::ConnectionRefused | io::ErrorKind::NotFound) {
            let _ = fs::remove_file(address);
        }
    })
}

#[cfg(unix)]
mod platform {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use tokio::net::{UnixListener, UnixStream};

    use super::*;

    pub type ClientStream = UnixStream;
    pub type ServerStream = UnixStream;

    /// A socket's path holds 103 bytes on macOS, and a file name takes 16 of them.
    const LONGEST_FOLDER: usize = 87;

    pub fn folder(home: &Home) -> io::Result<PathBuf> {
        let user = rustix::process::geteuid().as_raw();
        let mut folder = home.join("run");
        if folder.as_os_str().len() > LONGEST_FOLDER {
            let plain: PathBuf = folder.components().collect();
            let name = crate::util::hashed_name(plain.as_os_str().as_encoded_bytes());
            folder = format!("/tmp/tabwright-{user}-{name}").into();
        }
        home::create_private_dir(&folder)?;
        let found = fs::symlink_metadata(&folder)?;
        if !found.is_dir() || found.uid() != user {
            return Err(io::Error::other(format!("{} is not a folder of this user", folder.display())));
        }
        if found.mode() & 0o077 != 0 {
            fs::set_permissions(&folder, fs::Permissions::from_mode(0o700))?;
        }
        Ok(folder)
    }

    pub struct Listener(UnixListener);

    impl Listener {
        /// The socket takes its name only once it listens, or a client could clear it away as stale.
        pub fn bind(address: &Path) -> io::Result<Self> {
            let draft = address.with_file_name(random_id(NAME_LENGTH)).with_extension("new");
            let listener = UnixListener::bind(&draft)?;
            fs::set_permissions(&draft, fs::Permissions::from_mode(0o600))?;
            fs::rename(draft, address)?;
            Ok(Self(listener))
        }

        pub async fn accept(&mut self) -> io::Result<ServerStream> {
            Ok(self.0.accept().await?.0)
        }
    }

    pub async fn connect(address: &Path) -> io::Result<ClientStream> {
        UnixStream::connect(address).await
    }
}

#[cfg(windows)]
mod platform {
    use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};

    use super::*;
    use crate::windows::create_private_pipe;

    pub type ClientStream = NamedPipeClient;
    pub type ServerStream = NamedPipeServer;

    const ERROR_PIPE_BUSY: i32 = 231;

    pub fn folder(home: &Home) -> io::Result<PathBuf> {
        let folder = home.join("run");
        home::create_private_dir(&folder)?;
        Ok(folder)
    }

    fn pipe_name(address: &Path) -> String {
        format!(r"\\.\pipe\tabwright-{}", address.file_stem().unwrap_or_default().display())
    }

    pub struct Listener {
        name: String,
        waiting: NamedPipeServer,
    }

    impl Listener {
        pub fn bind(address: &Path) -> io::Result<Self> {
            let name = pipe_name(address);
            let waiting = create_private_pipe(ServerOptions::new().first_pipe_instance(true), &name)?;
            home::open_private(address)?;
            Ok(Self { name, waiting })
        }

        pub async fn accept(&mut self) -> io::Result<ServerStream> {
            self.waiting.connect().await?;
            Ok(std::mem::replace(&mut self.waiting, create_private_pipe(&ServerOptions::new(), &self.name)?))
        }
    }

    pub async fn connect(address: &Path) -> io::Result<ClientStream> {
        loop {
            match ClientOptions::new().open(pipe_name(address)) {
                Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                    tokio::time::sleep(std::time::Duration::from_millis(10)).await;
                }
                outcome => return outcome,
            }
        }
    }
}
