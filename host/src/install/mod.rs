//! `tabwright install`: unpacks the extension and tells browsers where the native host is.

pub mod browsers;
pub mod extension;
#[expect(dead_code)]
pub mod plugin;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use browsers::Browser;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::home::{self, Home};

pub const HOST_NAME: &str = "com.tabwright.host";

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The browser to register with [default: every one that is installed]
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    browser: Vec<Browser>,
    /// The folder given to the browser as --user-data-dir, if it is not the default one
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Another id under which the extension may connect, such as a store's
    #[arg(long, value_name = "ID", value_parser = extension::parse_id)]
    extension_id: Vec<String>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Installed {
    ok: bool,
    extension_dir: PathBuf,
    extension_id: String,
    binary: PathBuf,
    browsers: Vec<Browser>,
    manifests: Vec<PathBuf>,
}

pub fn install(home: &Home, options: &Options) -> anyhow::Result<Installed> {
    let mut browsers = options.browser.clone();
    if browsers.is_empty() {
        let present = |browser: &&Browser| {
            browser.program().is_some() || browser.data_dir().is_ok_and(|folder| folder.is_dir())
        };
        browsers.extend(Browser::value_variants().iter().filter(present));
    }
    let data_dirs = match &options.user_data_dir {
        Some(folder) => vec![std::path::absolute(folder)?],
        None => browsers.iter().map(|browser| browser.data_dir()).collect::<Result<_, _>>()?,
    };
    ensure!(
        !data_dirs.is_empty(),
        "No Chrome, Chromium, Edge, Brave or Vivaldi was found. Install one, or name it with --browser."
    );

    let binary = home.installed_binary();
    copy_program(&binary).with_context(|| format!("Cannot copy this program to {}", binary.display()))?;
    let extension_dir = home.join("extension");
    extension::unpack(&extension_dir)?;
    let manifests = data_dirs
        .iter()
        .map(|folder| write_manifest(folder, &binary, &options.extension_id))
        .collect::<Result<Vec<_>, _>>()?;
    #[cfg(windows)]
    for (browser, manifest) in browsers.iter().zip(manifests.iter().cycle()) {
        point_registry_at(*browser, manifest)?;
    }
    Ok(Installed { ok: true, extension_dir, extension_id: extension::id()?, binary, browsers, manifests })
}

fn copy_program(destination: &Path) -> std::io::Result<()> {
    let source = std::env::current_exe()?;
    destination.parent().map_or(Ok(()), home::create_private_dir)?;
    home::replace(destination, |draft| {
        fs::copy(source, draft)?;
        // Windows lets a running program be renamed, but not replaced.
        if cfg!(windows) {
            let _ = fs::rename(destination, destination.with_extension("old"));
        }
        Ok(())
    })
}

/// Returns the manifest's path.
pub fn write_manifest(data_dir: &Path, binary: &Path, other_ids: &[String]) -> anyhow::Result<PathBuf> {
    let origins: Vec<_> = extension::origins(other_ids)?.into_iter().map(|origin| origin + "/").collect();
    let manifest = json!({
        "name": HOST_NAME,
        "description": "Connects the tabwright extension to programs on this machine",
        "path": binary.to_str().context("A browser cannot start a program whose path is not UTF-8.")?,
        "type": "stdio",
        "allowed_origins": origins,
    });
    let path = data_dir.join("NativeMessagingHosts").join(format!("{HOST_NAME}.json"));
    home::write_atomically(&path, format!("{manifest:#}\n").as_bytes())
        .with_context(|| format!("Cannot write {}", path.display()))?;
    Ok(path)
}

/// On Windows a browser finds the manifest only through the registry.
#[cfg(windows)]
pub fn point_registry_at(browser: Browser, manifest: &Path) -> anyhow::Result<()> {
    let key = windows_registry::CURRENT_USER.create(browser.registry_key())?;
    Ok(key.set_string("", manifest.to_string_lossy())?)
}

impl fmt::Display for Installed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for manifest in &self.manifests {
            writeln!(out, "Registered the native host: {}", manifest.display())?;
        }
        writeln!(out, "extensionDir: {}", self.extension_dir.display())?;
        write!(
            out,
            "Next, open chrome://extensions, turn on Developer mode, choose \"Load unpacked\" and pick that \
             folder. If the extension is already there, reload it."
        )
    }
}
