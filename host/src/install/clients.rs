//! The clients, and where each keeps its configuration.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::{
    config::Format,
    machine::{Machine, System},
};
use crate::home;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    /// OpenCode, through a plugin
    Opencode,
    /// OpenCode, through MCP
    OpencodeMcp,
    Codex,
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    Windsurf,
    Vscode,
    /// Gemini CLI
    Gemini,
    /// The skill, for each client that reads Agent Skills
    Skills,
}

impl Client {
    /// Its name for `--client`.
    pub fn id(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    pub fn format(self) -> Format {
        if self == Self::Codex { Format::Toml } else { Format::Json }
    }

    /// The top-level key that holds our entry.
    pub fn section(self) -> &'static str {
        match self {
            Self::Opencode => "plugin",
            Self::OpencodeMcp => "mcp",
            Self::Codex => "mcp_servers",
            Self::Vscode => "servers",
            _ => "mcpServers",
        }
    }

    /// The user's files that it reads, the strongest first. For the skill, the folders of skills.
    pub fn files(self, machine: &Machine) -> Vec<PathBuf> {
        let in_home = |path| machine.home.join(path);
        match self {
            Self::Opencode | Self::OpencodeMcp => ["opencode.jsonc", "opencode.json", "config.json"]
                .map(|name| machine.xdg_config().join("opencode").join(name))
                .into(),
            Self::Codex => vec![machine.folder_or("CODEX_HOME", ".codex").join("config.toml")],
            Self::ClaudeDesktop => vec![claude_desktop_folder(machine).join("claude_desktop_config.json")],
            Self::ClaudeCode => vec![machine.folder_or("CLAUDE_CONFIG_DIR", "").join(".claude.json")],
            Self::Gemini => vec![machine.folder_or("GEMINI_CLI_HOME", "").join(".gemini/settings.json")],
            Self::Cursor => vec![in_home(".cursor/mcp.json")],
            // It is now called Devin Desktop, and has a folder of that name.
            Self::Windsurf => {
                let is_windows = machine.system == System::Windows;
                let settings = if is_windows { machine.settings() } else { machine.xdg_config() };
                vec![settings.join("devin/mcp_config.json"), in_home(".codeium/windsurf/mcp_config.json")]
            }
            Self::Vscode => vec![machine.settings().join("Code/User/mcp.json")],
            // Codex reads the first beside its own, and would list a copy in both twice.
            Self::Skills => {
                vec![
                    in_home(".agents/skills"),
                    machine.folder_or("CLAUDE_CONFIG_DIR", ".claude").join("skills"),
                ]
            }
        }
    }

    /// The files that it reads in a project's folder.
    pub fn project_files(self) -> &'static [&'static str] {
        match self {
            Self::Opencode | Self::OpencodeMcp => &["opencode.jsonc", "opencode.json"],
            Self::Codex => &[".codex/config.toml"],
            Self::ClaudeCode => &[".mcp.json"],
            Self::Gemini => &[".gemini/settings.json"],
            Self::Cursor => &[".cursor/mcp.json"],
            Self::Vscode => &[".vscode/mcp.json"],
            Self::ClaudeDesktop | Self::Windsurf | Self::Skills => &[],
        }
    }

    pub fn is_present(self, machine: &Machine) -> bool {
        let command = match self {
            Self::Skills => {
                return [Self::Opencode, Self::Codex, Self::ClaudeCode]
                    .iter()
                    .any(|it| it.is_present(machine));
            }
            Self::Opencode | Self::OpencodeMcp => "opencode",
            Self::Codex => "codex",
            Self::ClaudeDesktop => "claude-desktop",
            Self::ClaudeCode => "claude",
            Self::Cursor => "cursor",
            Self::Windsurf => "windsurf",
            Self::Vscode => "code",
            Self::Gemini => "gemini",
        };
        let has_own_folder = |file: &Path| file.parent().is_some_and(|it| it != machine.home && it.is_dir());
        self.files(machine).iter().any(|file| file.exists() || has_own_folder(file))
            || which::which(command).is_ok()
    }
}

impl fmt::Display for Client {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Opencode | Self::OpencodeMcp => "OpenCode",
            Self::Codex => "Codex",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::Windsurf => "Windsurf",
            Self::Vscode => "VS Code",
            Self::Gemini => "Gemini CLI",
            Self::Skills => "the skill",
        })
    }
}

/// As a Windows package, it reads a private copy of the roaming folder, if it has made one.
fn claude_desktop_folder(machine: &Machine) -> PathBuf {
    let packages = (machine.system == System::Windows).then(|| machine.local_app_data().join("Packages"));
    let is_claude =
        |it: &PathBuf| it.file_name().is_some_and(|it| it.to_string_lossy().starts_with("Claude_"));
    let packages = packages.iter().flat_map(|folder| home::entries(folder)).filter(is_claude);
    let mut folders = packages.map(|package| package.join("LocalCache/Roaming/Claude"));
    folders.find(|folder| folder.is_dir()).unwrap_or_else(|| machine.settings().join("Claude"))
}
