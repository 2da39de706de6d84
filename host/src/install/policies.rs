//! The policies that an administrator has put on this machine. Those that come from a cloud account are not seen.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Map, Value};

use super::browsers::Browser;
use super::machine::{Machine, System};
use super::registry;
use crate::{home, util};

pub type Policies = Map<String, Value>;

/// The folder on Linux, the preference domain on macOS, and the key on Windows.
fn places(browser: Browser) -> [&'static str; 3] {
    match browser {
        Browser::Chrome => ["/etc/opt/chrome", "com.google.Chrome", r"Google\Chrome"],
        Browser::Chromium => ["/etc/chromium", "org.chromium.Chromium", "Chromium"],
        Browser::Edge => ["/etc/opt/edge", "com.microsoft.Edge", r"Microsoft\Edge"],
        Browser::Brave => ["/etc/brave", "com.brave.Browser", r"BraveSoftware\Brave"],
        Browser::Vivaldi => ["/etc/vivaldi", "com.vivaldi.Vivaldi", "Vivaldi"],
    }
}

pub fn of(browser: Browser, machine: &Machine) -> Policies {
    let [linux, mac, windows] = places(browser);
    match machine.system {
        System::Linux => in_folder(&Path::new(linux).join("policies/managed")),
        System::Mac => {
            let all = PathBuf::from("/Library/Managed Preferences");
            let own = all.join(machine.home.file_name().unwrap_or_default());
            [own, all].iter().filter_map(|it| in_plist(&it.join(format!("{mac}.plist")))).flatten().collect()
        }
        System::Windows => registry::policies(&format!(r"Software\Policies\{windows}")),
    }
}

/// The file that is last by its name wins, as in Chromium.
fn in_folder(folder: &Path) -> Policies {
    let mut files = Vec::from_iter(home::entries(folder));
    files.sort();
    let read = |file| util::parse_json::<Policies>(&std::fs::read_to_string(file).ok()?).ok();
    files.into_iter().filter_map(read).flatten().collect()
}

fn in_plist(file: &Path) -> Option<Policies> {
    let mut convert = Command::new("/usr/bin/plutil");
    convert.args(["-convert", "json", "-o", "-"]).arg(file.is_file().then_some(file)?);
    serde_json::from_slice(&convert.output().ok()?.stdout).ok()
}
