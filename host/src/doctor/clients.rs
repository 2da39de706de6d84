//! Each client's entry: whether it reaches a server, and what else offers the same tools.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde_json::Value;

use super::check::Check;
use super::handshake::{self, Failure};
use super::program;
use crate::home::Home;
use crate::install::clients::Client;
use crate::install::entry::{Entry, program_name};
use crate::install::ledger::Ledger;
use crate::install::machine::Machine;
use crate::install::{SERVER_NAME, editing, mentions_us, plugin};
use crate::terminal::quoted;
use crate::{token, util};

/// Each is a word by which an entry shows it, and the tool's name.
const REPLACED: [(&str, &str); 3] = [
    ("opencode-chromium", "opencode-chromium"),
    ("opencode-browser-plugin", "opencode-chromium"),
    ("domshell", "DOMShell"),
];

/// A server or a plugin in some client's file.
struct Listed {
    client: Client,
    file: PathBuf,
    name: String,
    entry: Value,
    /// A project's files are read, but what they name is never run: they may be a stranger's.
    is_the_persons: bool,
}

pub async fn check(home: &Home, machine: &Machine, ledger: &Ledger) -> Vec<Check> {
    let (mut checks, mut ours) = (Vec::new(), Vec::new());
    for &client in Client::value_variants().iter().filter(|client| **client != Client::Skills) {
        for (file, is_the_persons) in files(client, machine, ledger) {
            match list(client, &file, is_the_persons) {
                Ok(all) => {
                    let (own, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.is_ours(home));
                    checks.extend(others.iter().filter_map(Listed::replaced));
                    ours.extend(own);
                }
                Err(error) => {
                    let detail = format!("{client} cannot read {}: {error:#}", file.display());
                    let check =
                        Check::broken("client", "config-invalid", detail, "Correct it, or restore a backup.");
                    let check = check.softened_if(!mentions_us(client, &file));
                    if !checks.contains(&check) {
                        checks.push(check);
                    }
                }
            }
        }
    }
    for listed in ours.iter().filter(|it| it.is_the_persons) {
        checks.push(listed.reach(home, machine).await);
    }
    if ours.is_empty() {
        let fix =
            "Run `tabwright install --client NAME`, or give another client the command `tabwright mcp`.";
        checks.push(Check::warning("client", "no-client", "No client that tabwright knows lists it.", fix));
    }
    checks.extend(duplicates(&ours));
    checks.extend(replaced_skills(machine));
    checks
}

/// Each with whether it is the person's own.
fn files(client: Client, machine: &Machine, ledger: &Ledger) -> BTreeMap<PathBuf, bool> {
    let in_project = client.project_files().iter().filter_map(|file| std::path::absolute(file).ok());
    // DOMShell writes here.
    let misplaced = (client == Client::Windsurf).then(|| machine.home.join(".windsurf/mcp.json"));
    let own = ledger.files_of(client, machine).into_iter();
    in_project.chain(misplaced).map(|file| (file, false)).chain(own.map(|file| (file, true))).collect()
}

fn list(client: Client, file: &Path, is_the_persons: bool) -> anyhow::Result<Vec<Listed>> {
    let Some(config) = editing::read(client, file)? else { return Ok(Vec::new()) };
    let has_servers = config.value().get(client.section()).is_some();
    anyhow::ensure!(
        !has_servers || !editing::is_too_loose(client, &config),
        "it has comments or trailing commas"
    );
    let listed = |name: &str, entry: &Value| Listed {
        client,
        file: file.into(),
        name: name.into(),
        entry: entry.clone(),
        is_the_persons,
    };
    let (root, here) = (config.value(), std::env::current_dir().unwrap_or_default());
    let section = &root[client.section()];
    // OpenCode 2 nests its servers, and Claude Code keeps each project's in the person's file.
    let tables =
        [section, &section["servers"], &root["projects"][&*here.to_string_lossy()][client.section()]];
    let servers = tables.into_iter().filter_map(Value::as_object).flatten();
    let of_version_2 = if client == Client::Opencode { config.items("plugins") } else { &[] };
    let plugins = config.items(client.section()).iter().chain(of_version_2);
    let plugins = plugins.map(|item| listed(Entry(item).words().first().unwrap_or(&""), item));
    Ok(servers.map(|(name, entry)| listed(name, entry)).chain(plugins).collect())
}

impl Listed {
    fn is_ours(&self, home: &Home) -> bool {
        self.name == SERVER_NAME
            || plugin::is_ours(&self.entry, home)
            || Entry(&self.entry).starts_tabwright()
    }

    fn replaced(&self) -> Option<Check> {
        let entry = Some(Entry(&self.entry)).filter(|entry| entry.is_enabled())?;
        let words = format!("{} {}", self.name, entry.words().join(" ")).to_lowercase();
        let (_, tool) = REPLACED.iter().find(|(word, _)| words.contains(word))?;
        let detail =
            format!("{} also lists {tool}, whose tools have the same names as tabwright's.", self.client);
        let fix = format!("Remove {:?} from {}.", self.name, self.file.display());
        Some(Check::warning("client", "replaced-tool", detail, fix))
    }

    async fn reach(&self, home: &Home, machine: &Machine) -> Check {
        let (client, entry, file) = (self.client, Entry(&self.entry), self.file.display());
        let mut command = format!("tabwright install --client {}", client.id());
        if !client.files(machine).contains(&self.file) {
            command += &format!(" --config {}", quoted(&self.file));
        }
        if !entry.is_enabled() {
            let detail = format!("{client} has {:?} switched off.", self.name);
            return Check::warning("client", "client-disabled", detail, format!("Switch it on in {file}."));
        }
        let first = entry.words().first().copied().unwrap_or_default();
        let plugin = plugin::folder_of(&self.entry).filter(|_| client == Client::Opencode);
        if let Some(module) = plugin.as_ref().map(|it| it.join(plugin::MODULE)).filter(|it| !it.is_file()) {
            let detail = format!("OpenCode's plugin, {}, is missing.", module.display());
            return Check::broken("client", "plugin-missing", detail, format!("Run: {command}"));
        }
        let program = if plugin.is_some() { home.installed_binary() } else { first.into() };
        // Only the client knows what its `${userHome}` or `{env:HOME}` stands for.
        let has_placeholder = entry.words().iter().any(|word| word.contains("${") || word.contains("{env:"));
        let is_direct = plugin.is_some()
            || client != Client::Opencode && program_name(first) == SERVER_NAME && !has_placeholder;
        if is_direct
            && let Some(fault) = program::fault("client", &program, &client.to_string(), &command).await
        {
            return fault;
        }
        let token = entry.token().or_else(|| token::stored(home).filter(|_| entry.is_proxy()));
        let tools = match entry.url() {
            Some(url) => match handshake::by_http(&url, token).await {
                Err(Failure::Silent { port }) => {
                    let detail = format!("{client}'s entry in {file} reaches no server on port {port}.");
                    let token = quoted(home.token());
                    let option = token::stored(home).map(|_| format!(" --auth-token-file {token}"));
                    let fix = format!(
                        "Start it: tabwright mcp --transport http --port {port}{}",
                        option.unwrap_or_default()
                    );
                    return Check::broken("client", "server-unreachable", detail, fix);
                }
                Err(Failure::Refused { port }) if entry.token().is_some() => {
                    let detail = format!("The server on port {port} turns away {client}'s entry in {file}.");
                    let fix = format!(
                        "Give it that server's token: {command} --transport http --port {port} --token TOKEN"
                    );
                    return Check::broken("client", "token-refused", detail, fix);
                }
                Err(Failure::Refused { port }) if entry.lacks_credentials() => {
                    let detail = format!(
                        "The server on port {port} wants a token, and {client}'s entry in {file} has none."
                    );
                    let fix = format!("Run: {command} --transport http --port {port}");
                    return Check::broken("client", "token-refused", detail, fix);
                }
                outcome => outcome.ok(),
            },
            None if is_direct && plugin.is_none() => match handshake::by_stdio(entry).await {
                Ok(tools) => Some(tools),
                Err(error) => {
                    let detail = format!("The server that {client} starts fails: {error:#}");
                    return Check::broken(
                        "client",
                        "server-fails",
                        detail,
                        format!("Correct its arguments in {file}."),
                    );
                }
            },
            None => None,
        };
        Check::fine(
            "client",
            match tools {
                Some(count) => format!("{client}'s entry in {file} gets {count} tools."),
                None if plugin.is_some() => {
                    format!("OpenCode's plugin, listed in {file}, is there, and its program runs.")
                }
                None => format!("{client} has an entry in {file}, of a kind that is not tried."),
            },
        )
    }
}

/// Entries of one name replace each other, and so are no duplicates.
fn duplicates(ours: &[Listed]) -> Vec<Check> {
    let mut surfaces = BTreeMap::<_, BTreeMap<_, _>>::new();
    for listed in ours.iter().filter(|it| Entry(&it.entry).is_enabled()) {
        for toolset in toolsets(Entry(&listed.entry)) {
            let names = surfaces.entry((listed.client.to_string(), toolset)).or_default();
            names.insert(&listed.name, &listed.file);
        }
    }
    let twice = surfaces.into_iter().filter(|(_, names)| names.len() > 1);
    let check = |((client, toolset), names): ((String, String), BTreeMap<&String, &PathBuf>)| {
        let places =
            Vec::from_iter(names.iter().map(|(name, file)| format!("{name:?} in {}", file.display())));
        let detail =
            format!("{client} gets the {toolset} tools more than once: from {}.", places.join(" and "));
        Check::warning("client", "duplicate-tools", detail, "Keep one of these entries.")
    };
    twice.map(check).collect()
}

fn toolsets(entry: Entry) -> BTreeSet<String> {
    let named: BTreeSet<_> =
        entry.option("--toolset").iter().flat_map(|list| util::list_items(list)).collect();
    let default = if entry.own_arguments().is_some_and(|it| it[0] == "domshell") { "shell" } else { "core" };
    if named.is_empty() { [default.into()].into() } else { named }
}

fn replaced_skills(machine: &Machine) -> impl Iterator<Item = Check> {
    let of_codex = machine.folder_or("CODEX_HOME", ".codex").join("skills");
    let folders = Client::Skills.files(machine).into_iter().chain([of_codex]);
    folders.map(|skills| skills.join("opencode-browser-plugin")).filter(|it| it.is_dir()).map(|skill| {
        let detail = "opencode-chromium's skill is still installed.";
        Check::warning("client", "replaced-tool", detail, format!("Delete {}.", skill.display()))
    })
}
