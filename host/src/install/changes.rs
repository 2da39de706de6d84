//! Every write of an installation passes through here, to be reported, and held back in a dry run.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, ensure};

use crate::{home, util};

/// Claude Code keeps its history in its configuration, which can reach tens of megabytes.
const MAX_FILE_BYTES: u64 = 128 << 20;
const MAX_LINKS: usize = 40;

#[derive(Debug, Default)]
pub struct Changes {
    pub dry_run: bool,
    pub writes: Vec<PathBuf>,
    pub backups: Vec<PathBuf>,
    /// The folders that were made on the way to a file.
    pub folders: BTreeSet<PathBuf>,
}

/// Another program's file, if it is there.
pub fn read(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    let file = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file.context("it cannot be read")?,
    };
    ensure!(file.is_file(), "it is not a file");
    ensure!(file.len() <= MAX_FILE_BYTES, "it is over {} MiB", MAX_FILE_BYTES >> 20);
    Ok(Some(fs::read(path).context("it cannot be read")?))
}

impl Changes {
    pub fn new(dry_run: bool) -> Self {
        Self { dry_run, ..Self::default() }
    }

    /// Writes a file of tabwright's own, unless it is right already: a browser may be running from it.
    pub fn write_own(&mut self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        if fs::read(path).is_ok_and(|present| present == bytes) {
            return Ok(());
        }
        self.apply(path, || home::write_atomically(path, bytes))
    }

    pub fn copy_program(&mut self, source: &Path, destination: &Path) -> anyhow::Result<()> {
        if which::which(destination).is_ok() && have_same_bytes(source, destination) {
            return Ok(());
        }
        self.apply(destination, || {
            home::replace(destination, |draft| {
                fs::copy(source, draft)?;
                if cfg!(windows) {
                    let _ = set_aside(destination);
                }
                Ok(())
            })
        })
    }

    pub fn remove_program(&mut self, path: &Path) -> anyhow::Result<()> {
        if cfg!(windows) && path.exists() {
            self.apply(path, || set_aside(path))
        } else {
            self.remove_own(path)
        }
    }

    /// Removes a file or a folder of tabwright's own.
    pub fn remove_own(&mut self, path: &Path) -> anyhow::Result<()> {
        match fs::symlink_metadata(path) {
            Ok(found) if found.is_dir() => self.apply(path, || fs::remove_dir_all(path)),
            Ok(_) => self.apply(path, || fs::remove_file(path)),
            Err(_) => Ok(()),
        }
    }

    /// Replaces another program's file, which held `old`, after a backup. A link to it stays a link.
    pub fn rewrite(&mut self, path: &Path, old: Option<&[u8]>, new: &[u8]) -> anyhow::Result<()> {
        let real = follow_links(path);
        let present = fs::metadata(&real).ok();
        // Root can write whatever the permissions say, but they tell what the person wants.
        let is_locked = |file: &fs::Metadata| {
            file.permissions().readonly() || fs::File::options().append(true).open(&real).is_err()
        };
        ensure!(
            !present.as_ref().is_some_and(is_locked),
            "it is read-only. Make it writable, or name another file with --config"
        );
        // One backup holds the file as this command found it.
        let backup = (old.is_some() && !self.dry_run && !self.has_changed(path)).then(|| backup_path(path));
        let write = || {
            if let Some((backup, old)) = backup.as_ref().zip(old) {
                write_like(backup, old, present.as_ref())?;
            }
            real.parent().map_or(Ok(()), home::create_private_dir)?;
            home::replace(&real, |draft| {
                write_like(draft, new, present.as_ref())?;
                // A running client rewrites its file whenever it likes.
                match fs::read(&real).ok().as_deref() == old {
                    true => Ok(()),
                    false => Err(io::Error::other("another program wrote to it meanwhile; try again")),
                }
            })
        };
        self.apply(path, write).inspect_err(|_| backup.iter().for_each(|it| drop(fs::remove_file(it))))?;
        self.backups.extend(backup);
        Ok(())
    }

    /// Makes any other change, and reports it as one to `path`.
    pub fn record(&mut self, path: &Path, change: impl FnOnce() -> io::Result<()>) -> anyhow::Result<()> {
        if !self.dry_run {
            change().with_context(|| format!("Cannot write {}", path.display()))?;
        }
        self.writes.push(path.to_owned());
        Ok(())
    }

    /// Each changed file once, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut seen = BTreeSet::new();
        self.writes.iter().filter(|file| seen.insert(*file)).cloned().collect()
    }

    fn has_changed(&self, path: &Path) -> bool {
        self.writes.iter().any(|file| file == path)
    }

    fn apply(&mut self, path: &Path, change: impl FnOnce() -> io::Result<()>) -> anyhow::Result<()> {
        let missing: Vec<_> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        self.record(path, || path.parent().map_or(Ok(()), home::create_private_dir).and_then(|()| change()))?;
        self.folders.extend(missing.into_iter().map(Path::to_owned));
        Ok(())
    }
}

/// Windows lets a running program be renamed, but not replaced or deleted. Copies that no longer run go.
fn set_aside(program: &Path) -> io::Result<()> {
    fs::rename(program, program.with_extension(format!("{}.old", util::random_id(8))))?;
    let beside = program.parent().into_iter().flat_map(home::entries);
    beside
        .filter(|file| file.extension().is_some_and(|it| it == "old"))
        .for_each(|it| drop(fs::remove_file(it)));
    Ok(())
}

fn have_same_bytes(one: &Path, other: &Path) -> bool {
    let compare = || -> io::Result<bool> {
        let mut files = [fs::File::open(one)?, fs::File::open(other)?];
        loop {
            let mut pieces = [Vec::new(), Vec::new()];
            for (file, piece) in files.iter_mut().zip(&mut pieces) {
                file.take(1 << 20).read_to_end(piece)?;
            }
            if pieces[0] != pieces[1] || pieces[0].is_empty() {
                return Ok(pieces[0] == pieces[1]);
            }
        }
    };
    compare().unwrap_or(false)
}

/// Unlike `fs::canonicalize`, this also follows a link to a file that is not there yet.
pub fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

fn backup_path(path: &Path) -> PathBuf {
    let stamp = util::timestamp(SystemTime::now()).replace([':', '.'], "-");
    let mut backup = path.with_added_extension(format!("bak-{stamp}"));
    while backup.exists() {
        backup.add_extension("1");
    }
    backup
}

/// Makes a file with the owner and permissions of `model`, or else for its owner alone.
fn write_like(path: &Path, bytes: &[u8], model: Option<&fs::Metadata>) -> io::Result<()> {
    let mut file = home::open_private(path)?;
    file.write_all(bytes)?;
    if let Some(model) = model {
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            // Only root can give a file away, and only root needs to.
            let _ = std::os::unix::fs::fchown(&file, Some(model.uid()), Some(model.gid()));
        }
        fs::set_permissions(path, model.permissions())?;
    }
    // Windows flushes only through a handle that may overwrite.
    if cfg!(unix) { file.sync_all() } else { Ok(()) }
}
