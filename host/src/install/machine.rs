//! The system and the folders in which other programs keep their settings.

use std::{ffi::OsString, path::PathBuf};

use crate::home::user_home;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    Mac,
    Windows,
}

/// A value, so that every system's paths can be tested on any one.
pub struct Machine {
    pub system: System,
    pub home: PathBuf,
    pub variable: fn(&str) -> Option<OsString>,
}

impl Machine {
    pub fn this() -> anyhow::Result<Self> {
        let system = match std::env::consts::OS {
            "macos" => System::Mac,
            "windows" => System::Windows,
            _ => System::Linux,
        };
        Ok(Self { system, home: user_home()?, variable: |name| std::env::var_os(name) })
    }

    /// The folder that a variable names.
    pub fn folder(&self, variable: &str) -> Option<PathBuf> {
        (self.variable)(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
    }

    pub fn folder_or(&self, variable: &str, below_home: &str) -> PathBuf {
        self.folder(variable).unwrap_or_else(|| self.home.join(below_home))
    }

    /// Where desktop programs keep their settings.
    pub fn settings(&self) -> PathBuf {
        match self.system {
            System::Linux => self.xdg_config(),
            System::Mac => self.home.join("Library/Application Support"),
            System::Windows => self.folder_or("APPDATA", r"AppData\Roaming"),
        }
    }

    pub fn xdg_config(&self) -> PathBuf {
        self.folder_or("XDG_CONFIG_HOME", ".config")
    }

    pub fn local_app_data(&self) -> PathBuf {
        self.folder_or("LOCALAPPDATA", r"AppData\Local")
    }
}
