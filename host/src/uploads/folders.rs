//! The folders from which an agent may upload without the person's word.

use std::path::{Component, Path, PathBuf};

use wire::frames::Standing;

/// By their real paths.
pub enum Folders {
    /// The person named them, with all that is in them, and so ruled out every other.
    Named(Vec<PathBuf>),
    /// Where the client works. What is hidden in them, and tabwright's own folder, are no part of the work.
    Working { roots: Vec<PathBuf>, own: PathBuf },
}

impl Folders {
    pub fn named(roots: &[PathBuf]) -> Self {
        Self::Named(roots.iter().filter_map(|root| root.canonicalize().ok()).collect())
    }

    /// Clients start their servers in the home folder, or in `/`, when they have no project.
    pub fn working(roots: &[PathBuf], user_home: Option<&Path>, own: &Path) -> Self {
        let user_home = user_home.and_then(|home| home.canonicalize().ok());
        let is_project = |root: &PathBuf| {
            root.parent().is_some()
                && !is_hidden(root)
                && user_home.as_ref().is_none_or(|home| !home.starts_with(root))
        };
        let roots = roots.iter().filter_map(|root| root.canonicalize().ok()).filter(is_project).collect();
        Self::Working { roots, own: own.canonicalize().unwrap_or_else(|_| own.into()) }
    }

    pub fn roots(&self) -> &[PathBuf] {
        let (Self::Named(roots) | Self::Working { roots, .. }) = self;
        roots
    }

    pub fn standing_of(&self, real: &Path) -> Standing {
        let mut holders = self.roots().iter().filter(|root| real.starts_with(root)).peekable();
        let hides = |root: &PathBuf| real.ancestors().take_while(|part| part != root).any(is_hidden);
        match (self, holders.peek().is_some()) {
            (Self::Named(_), true) => Standing::Allowed,
            (Self::Named(_), false) => Standing::RuledOut,
            (Self::Working { .. }, false) => Standing::Outside,
            (Self::Working { own, .. }, true) if real.starts_with(own) || holders.all(hides) => {
                Standing::Hidden
            }
            (Self::Working { .. }, true) => Standing::Allowed,
        }
    }

    /// Only to look at a path on another computer sends it the person's Windows credentials.
    pub fn is_on_unknown_share(&self, path: &Path) -> bool {
        use std::path::Prefix::{Disk, UNC, VerbatimDisk, VerbatimUNC};
        let share = |path: &Path| match path.components().next() {
            Some(Component::Prefix(prefix)) => match prefix.kind() {
                Disk(_) | VerbatimDisk(_) => None,
                UNC(server, _) | VerbatimUNC(server, _) => Some(server.to_ascii_lowercase()),
                _ => Some(prefix.as_os_str().to_owned()),
            },
            _ => None,
        };
        share(path).is_some() && !self.roots().iter().any(|root| share(root) == share(path))
    }
}

fn is_hidden(path: &Path) -> bool {
    #[cfg(windows)]
    {
        const HIDDEN: u32 = 2;
        use std::os::windows::fs::MetadataExt;
        if path.metadata().is_ok_and(|facts| facts.file_attributes() & HIDDEN != 0) {
            return true;
        }
    }
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
