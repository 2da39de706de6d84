//! Where each browser keeps its files, and what its program is called.

use std::path::PathBuf;

use crate::home::user_home;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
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
            },
            Self::Chromium => Places {
                commands: &["chromium", "chromium-browser"],
                linux_data: "chromium",
                mac_data: "Chromium",
                mac_app: "Chromium",
                windows_vendor: "Chromium",
                windows_program: "chrome.exe",
            },
            Self::Edge => Places {
                commands: &["microsoft-edge-stable", "microsoft-edge"],
                linux_data: "microsoft-edge",
                mac_data: "Microsoft Edge",
                mac_app: "Microsoft Edge",
                windows_vendor: r"Microsoft\Edge",
                windows_program: "msedge.exe",
            },
            Self::Brave => Places {
                commands: &["brave-browser", "brave"],
                linux_data: "BraveSoftware/Brave-Browser",
                mac_data: "BraveSoftware/Brave-Browser",
                mac_app: "Brave Browser",
                windows_vendor: r"BraveSoftware\Brave-Browser",
                windows_program: "brave.exe",
            },
            Self::Vivaldi => Places {
                commands: &["vivaldi-stable", "vivaldi"],
                linux_data: "vivaldi",
                mac_data: "Vivaldi",
                mac_app: "Vivaldi",
                windows_vendor: "Vivaldi",
                windows_program: "vivaldi.exe",
            },
        }
    }

    /// The default user data folder.
    pub fn data_dir(self) -> anyhow::Result<PathBuf> {
        let (places, home) = (self.places(), user_home()?);
        Ok(if cfg!(target_os = "macos") {
            home.join("Library/Application Support").join(places.mac_data)
        } else if cfg!(windows) {
            let local = folder_from("LOCALAPPDATA").unwrap_or_else(|| home.join(r"AppData\Local"));
            local.join(places.windows_vendor).join("User Data")
        } else {
            folder_from("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join(places.linux_data)
        })
    }

    pub fn program(self) -> Option<PathBuf> {
        let places = self.places();
        let bundle = format!("Applications/{0}.app/Contents/MacOS/{0}", places.mac_app);
        let on_mac = ["/".into()].into_iter().chain(user_home()).map(|root| root.join(&bundle));
        let on_windows = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]
            .into_iter()
            .filter_map(folder_from)
            .map(|root| root.join(places.windows_vendor).join("Application").join(places.windows_program));
        let on_path = places.commands.iter().filter_map(|command| which::which(command).ok());
        on_path.chain(on_mac).chain(on_windows).find(|program| program.is_file())
    }

    #[cfg(windows)]
    pub fn registry_key(self) -> String {
        format!(r"Software\{}\NativeMessagingHosts\{}", self.places().windows_vendor, super::HOST_NAME)
    }
}

fn folder_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
}
