//! The copy of this program that browsers and clients start.

use std::path::PathBuf;

use super::installer::Installer;
use super::{extension, plugin};

/// Browsers and clients start this copy, which outlives a package manager's cache.
pub fn install_program(installer: &mut Installer) -> anyhow::Result<PathBuf> {
    let binary = installer.home.installed_binary();
    installer.changes.copy_program(&std::env::current_exe()?, &binary)?;
    // After an upgrade, what is installed beside it must match it.
    if extension::is_unpacked(&installer.home) {
        extension::unpack(&installer.home.extension(), &mut installer.changes)?;
    }
    if plugin::module(&installer.home).exists() {
        plugin::write_plugin(installer)?;
    }
    Ok(binary)
}
