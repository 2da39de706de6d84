//! Where each browser keeps its files, and what its program is called.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::machine::{Machine, System};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Browser {
    Chrome,
    Chromium,
    Edge,
    Brave,
    Vivaldi,
}

struct Places {
    commands: &'static [&'static str],
    linux_data: &'static str,
    mac_data: &'static str,
    mac_app: &'static str,
    /// Below the local application data, the program folders and `HKCU\Software`.
    windows_vendor: &'static str,
    windows_program: &'static str,
    snap: Option<&'static str>,
    flatpak: &'static str,
}

/// A browser in a sandbox, from which it cannot start a native host.
#[derive(Debug, Clone, Serialize)]
pub struct Confined {
    pub browser: Browser,
    pub by: &'static str,
    /// A folder that it can read.
    pub folder: PathBuf,
}

impl Browser {
    fn places(self) -> Places {
        match self {
            Self::Chrome => Places {
                commands: &["google-chrome-stable", "google-chrome"],
                linux_data: "google-chrome",
                mac_data: "Google/Chrome",
                mac_app: "Google Chrome",
                windows_vendor: r"Google\Chrome",
                windows_program: "chrome.exe",
                snap: None,
                flatpak: "com.google.Chrome",
            },
            Self::Chromium => Places {
                commands: &["chromium", "chromium-browser"],
                linux_data: "chromium",
                mac_data: "Chromium",
                mac_app: "Chromium",
                windows_vendor: "Chromium",
                windows_program: "chrome.exe",
                snap: Some("chromium"),
                flatpak: "org.chromium.Chromium",
            },
            Self::Edge => Places {
                commands: &["microsoft-edge-stable", "microsoft-edge"],
                linux_data: "microsoft-edge",
                mac_data: "Microsoft Edge",
                mac_app: "Microsoft Edge",
                windows_vendor: r"Microsoft\Edge",
                windows_program: "msedge.exe",
                snap: None,
                flatpak: "com.microsoft.Edge",
            },
            Self::Brave => Places {
                commands: &["brave-browser", "brave"],
                linux_data: "BraveSoftware/Brave-Browser",
                mac_data: "BraveSoftware/Brave-Browser",
                mac_app: "Brave Browser",
                windows_vendor: r"BraveSoftware\Brave-Browser",
                windows_program: "brave.exe",
                snap: Some("brave"),
                flatpak: "com.brave.Browser",
            },
            Self::Vivaldi => Places {
                commands: &["vivaldi-stable", "vivaldi"],
                linux_data: "vivaldi",
                mac_data: "Vivaldi",
                mac_app: "Vivaldi",
                windows_vendor: "Vivaldi",
                windows_program: "vivaldi.exe",
                snap: Some("vivaldi"),
                flatpak: "com.vivaldi.Vivaldi",
            },
        }
    }

    /// The default user data folder.
    pub fn data_dir(self, machine: &Machine) -> PathBuf {
        let places = self.places();
        match machine.system {
            System::Linux => machine.settings().join(places.linux_data),
            System::Mac => machine.settings().join(places.mac_data),
            System::Windows => machine.local_app_data().join(places.windows_vendor).join("User Data"),
        }
    }

    /// The keys of `HKEY_CURRENT_USER` that name its native hosts. Brave and Vivaldi read Chrome's.
    pub fn registry_keys(self) -> Vec<String> {
        let borrowed = matches!(self, Self::Brave | Self::Vivaldi).then_some(Self::Chrome);
        let key = |browser: Self| {
            format!(r"Software\{}\NativeMessagingHosts\{}", browser.places().windows_vendor, super::HOST_NAME)
        };
        [self].into_iter().chain(borrowed).map(key).collect()
    }

    /// Whose program a file is, as far as its path tells.
    pub fn of_program(program: &Path) -> Option<Self> {
        let path = program.to_string_lossy().to_lowercase();
        let names = [
            ("edge", Self::Edge),
            ("brave", Self::Brave),
            ("vivaldi", Self::Vivaldi),
            ("chromium", Self::Chromium),
            ("chrome", Self::Chrome),
        ];
        // On Windows only the vendor's folder tells Chromium from Chrome.
        let last_parts =
            Vec::from_iter(path.rsplit(['/', '\\']).take(if path.ends_with(".exe") { 3 } else { 1 }));
        names.into_iter().find(|(name, _)| last_parts.iter().any(|it| it.contains(name))).map(|it| it.1)
    }

    /// Its program, outside any sandbox.
    pub fn program(self, machine: &Machine) -> Option<PathBuf> {
        self.programs(machine).find(|program| !is_snap(program))
    }

    fn is_present(self, machine: &Machine) -> bool {
        // A browser that became a snap leaves its old folder behind.
        let has_folder = self.data_dir(machine).is_dir() && !self.programs(machine).any(|it| is_snap(&it));
        has_folder || self.program(machine).is_some()
    }

    fn programs(self, machine: &Machine) -> impl Iterator<Item = PathBuf> {
        let places = self.places();
        let bundle = format!("Applications/{0}.app/Contents/MacOS/{0}", places.mac_app);
        let on_mac = [Path::new("/"), &machine.home].map(|root| root.join(&bundle));
        let on_windows = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]
            .into_iter()
            .filter_map(|variable| machine.folder(variable))
            // Some clients strip the second variable, and Edge is in that folder.
            .chain(machine.folder("PROGRAMFILES").map(|it| it.with_file_name("Program Files (x86)")))
            .map(move |root| {
                root.join(places.windows_vendor).join("Application").join(places.windows_program)
            });
        let on_path = places.commands.iter().filter_map(|command| which::which(command).ok());
        on_path.chain(on_mac).chain(on_windows).filter(|program| program.is_file())
    }
}

impl fmt::Display for Browser {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self:?}")
    }
}

pub fn present(machine: &Machine) -> impl Iterator<Item = Browser> {
    Browser::value_variants().iter().copied().filter(|browser| browser.is_present(machine))
}

pub fn confined(machine: &Machine) -> Vec<Confined> {
    let mut found = Vec::new();
    for &browser in Browser::value_variants().iter().filter(|_| machine.system == System::Linux) {
        let Places { snap, flatpak, .. } = browser.places();
        if let Some(folder) = snap.map(|name| machine.home.join("snap").join(name))
            && (folder.is_dir() || browser.programs(machine).any(|program| is_snap(&program)))
        {
            found.push(Confined { browser, by: "Snap", folder: folder.join("common") });
        }
        let folder = machine.home.join(".var/app").join(flatpak);
        let stores = [machine.home.join(".local/share/flatpak/app"), "/var/lib/flatpak/app".into()];
        if folder.is_dir() || stores.iter().any(|store| store.join(flatpak).is_dir()) {
            found.push(Confined { browser, by: "Flatpak", folder: folder.join("data") });
        }
    }
    found
}

/// A snap's command is a link to `snap`, or a short script that runs one, as Ubuntu's `chromium-browser` is.
fn is_snap(program: &Path) -> bool {
    let is_script = fs::metadata(program).is_ok_and(|file| file.len() < 16 << 10);
    fs::canonicalize(program).is_ok_and(|real| real.ends_with("snap"))
        || is_script && fs::read_to_string(program).is_ok_and(|script| script.contains("exec /snap/bin/"))
}

/// Whether a browser has the user data folder open.
pub fn is_running(data_dir: &Path) -> bool {
    // The link's target is the host's name and the process's id.
    #[cfg(unix)]
    return fs::read_link(data_dir.join("SingletonLock"))
        .ok()
        .and_then(|owner| rustix::process::Pid::from_raw(owner.to_str()?.rsplit('-').next()?.parse().ok()?))
        .is_some_and(|pid| rustix::process::test_kill_process(pid).is_ok());
    #[cfg(windows)]
    return data_dir.join("lockfile").exists();
}
