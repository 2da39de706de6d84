//! Builds what the binary carries into `$OUT_DIR`: the extension, and the OpenCode plugin.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use wasm_bindgen_cli_support::Bindgen;

const WASM: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let extension = out_dir.join("extension");
    if extension.exists() {
        fs::remove_dir_all(&extension)?;
    }
    fs::create_dir_all(&extension)?;
    let plugin = out_dir.join("opencode.js");
    fs::write(&plugin, "")?;
    // Clippy links no binary, and cargo keeps its build-script output apart from a real build's.
    if cfg!(clippy) {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }

    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = package.parent().context("the host package is not inside the workspace")?;
    watch_sources(root)?;

    let (target, wasm) = (target_for_wasm(&out_dir)?, out_dir.join("wasm"));
    let mut bundle = tool("node", "Install Node.js 20 or later")?;
    install_packages(&root.join("extension"))?;
    build_wasm(root, &target, &wasm)?;
    bundle.current_dir(root).arg("extension/build.mjs").arg("--wasm").arg(wasm).arg("--out").arg(&extension);
    run(&mut bundle)?;
    compress_files(&extension)?;
    build_plugin(&root.join("pkg"), &plugin)
}

/// In place, under the same names.
fn compress_files(path: &Path) -> Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| compress_files(&entry?.path()));
    }
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(&fs::read(path)?)?;
    Ok(fs::write(path, packed.finish()?)?)
}

fn build_plugin(package: &Path, out: &Path) -> Result<()> {
    install_packages(package)?;
    let outfile = format!("--outfile={}", out.display());
    run(npm()?.current_dir(package).args(["run", "--silent", "plugin", "--", &outfile]))
}

fn watch_sources(root: &Path) -> Result<()> {
    let of_core = ["ext-core/src", "ext-core/crates", "ext-core/Cargo.toml", "Cargo.toml"];
    let of_plugin = ["pkg/src", "pkg/package.json", "pkg/package-lock.json"];
    let mut sources: Vec<_> = of_core.iter().chain(&of_plugin).map(|path| root.join(path)).collect();
    for entry in fs::read_dir(root.join("extension"))? {
        let path = entry?.path();
        if !path.ends_with("node_modules") && !path.ends_with("dist") {
            sources.push(path);
        }
    }
    for source in sources {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    Ok(())
}

fn install_packages(folder: &Path) -> Result<()> {
    let modified = |path| fs::metadata(folder.join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") >= modified("package-lock.json") {
        return Ok(());
    }
    run(npm()?.current_dir(folder).args(["ci", "--include=dev", "--no-audit", "--no-fund"]))
}

/// The outer cargo locks its own folder. `OUT_DIR` is `<target>/[<triple>/]<profile>/build/<package>/out`.
fn target_for_wasm(out_dir: &Path) -> Result<PathBuf> {
    let triple = env::var("TARGET")?;
    let outer = out_dir.ancestors().skip(4).find(|folder| !folder.ends_with(&triple));
    Ok(outer.context("OUT_DIR is not in a target folder")?.join("extension"))
}

fn build_wasm(root: &Path, target: &Path, out: &Path) -> Result<()> {
    // The flags were meant for the native target, but for those that keep the builder's folders out.
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let flags: Vec<_> = flags.split('\x1f').filter(|flag| flag.starts_with("--remap-path-prefix=")).collect();
    let profile = if env::var("PROFILE")? == "release" { "wasm" } else { "wasm-dev" };
    run(Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["build", "--locked", "--package", "ext-core", "--target", WASM, "--profile", profile])
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env_remove("RUSTFLAGS"))
    .with_context(|| format!("The extension's core did not build. It needs `rustup target add {WASM}`."))?;
    let core = target.join(WASM).join(profile).join("ext_core.wasm");
    Bindgen::new()
        .input_path(core)
        .no_modules(true)?
        .typescript(false)
        .remove_name_section(profile == "wasm")
        .generate(out)
}

fn npm() -> Result<Command> {
    tool("npm", "Install Node.js 20 or later, with npm")
}

fn tool(name: &str, fix: &str) -> Result<Command> {
    let path = which::which(name).with_context(|| format!("The extension's build needs {name}. {fix}."))?;
    Ok(Command::new(path))
}

fn run(command: &mut Command) -> Result<()> {
    // Cargo reads a build script's stdout as instructions.
    let status = command.stdout(std::io::stderr()).status()?;
    ensure!(status.success(), "{} failed; its output is above", command.get_program().display());
    Ok(())
}
