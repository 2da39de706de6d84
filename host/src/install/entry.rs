//! A server's entry, in the shape that each client wants.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::clients::Client;

const SERVING_COMMANDS: [&str; 3] = ["mcp", "domshell", "proxy"];
const CODEX_MODE: (&str, &str) = ("default_tools_approval_mode", "writes");
const PROXY_TOKEN: &str = "DOMSHELL_TOKEN";
const STDIO_FIELDS: &[&str] = &["command", "args", "env", "environment", "env_vars", "envFile", "cwd"];
const HTTP_FIELDS: &[&str] = &[
    "url",
    "serverUrl",
    "httpUrl",
    "headers",
    "http_headers",
    "env_http_headers",
    "bearer_token_env_var",
    "oauth",
];

/// How a client reaches the server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reach {
    Stdio { program: String, arguments: Vec<String> },
    Http { port: u16, token: String },
}

/// Any server's entry, as some client holds it.
#[derive(Clone, Copy)]
pub struct Entry<'a>(pub &'a Value);

impl<'a> Entry<'a> {
    /// The program and its arguments. A plugin's entry is its one word.
    pub fn words(self) -> Vec<&'a str> {
        let parts = [self.0, &self.0["package"], &self.0["command"], &self.0["args"]];
        let items = parts
            .into_iter()
            .flat_map(|part| part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice));
        items.filter_map(Value::as_str).collect()
    }

    /// The HTTP server that it reaches, directly or through `tabwright proxy`.
    pub fn url(self) -> Option<String> {
        if self.is_proxy() {
            let last = |name, default: &str| self.option(name).pop().unwrap_or(default.into());
            return Some(format!("http://{}:{}/mcp", last("--host", "127.0.0.1"), last("--port", "3001")));
        }
        ["url", "serverUrl", "httpUrl"].iter().find_map(|field| self.0[field].as_str()).map(String::from)
    }

    pub fn is_proxy(self) -> bool {
        self.own_arguments().is_some_and(|arguments| arguments[0] == "proxy")
    }

    /// Whether it gives a URL, and nothing that could carry a token. The proxy finds the stored one by itself.
    pub fn lacks_credentials(self) -> bool {
        let headers = ["headers", "http_headers", "env_http_headers"].map(|field| self.0[field].as_object());
        let mut names = headers.into_iter().flatten().flat_map(Map::keys);
        !self.is_proxy()
            && self.url().is_some_and(|url| !url.contains("token="))
            && !names.any(|name| name.eq_ignore_ascii_case("authorization"))
            && ["bearer_token_env_var", "headersHelper"].iter().all(|field| self.0.get(field).is_none())
    }

    /// The token, if the entry spells it out rather than naming a variable.
    pub fn token(self) -> Option<String> {
        let header = [&self.0["headers"], &self.0["http_headers"]]
            .into_iter()
            .find_map(|it| it["Authorization"].as_str());
        let written =
            header.and_then(|it| it.strip_prefix("Bearer ")).or(self.0["env"][PROXY_TOKEN].as_str());
        self.option("--token").pop().or(written.map(String::from)).filter(|token| !token.contains(['$', '{']))
    }

    /// The values that it gives one of tabwright's options.
    pub fn option(self, name: &str) -> Vec<String> {
        let arguments = self.own_arguments().unwrap_or_default();
        let parts = |argument: &str| if argument.starts_with("--") { 2 } else { 1 };
        let words: Vec<_> = arguments.iter().flat_map(|it| it.splitn(parts(it), '=')).collect();
        words.windows(2).filter(|pair| pair[0] == name).map(|pair| pair[1].into()).collect()
    }

    pub fn variables(self) -> impl Iterator<Item = (&'a String, &'a str)> {
        let variables = self.0.get("env").or(self.0.get("environment")).and_then(Value::as_object);
        variables.into_iter().flatten().filter_map(|(name, value)| Some((name, value.as_str()?)))
    }

    pub fn is_enabled(self) -> bool {
        self.0["enabled"] != false && self.0["disabled"] != true
    }

    /// What it passes to tabwright, whether it starts that directly or through a launcher such as npx.
    pub fn own_arguments(self) -> Option<Vec<String>> {
        let words = self.words();
        let arguments = match words.iter().rposition(|word| program_name(word) == "tabwright-mcp") {
            Some(launcher) => [&["mcp"], &words[launcher + 1..]].concat(),
            None => words[words.iter().position(|word| SERVING_COMMANDS.contains(word))?..].to_vec(),
        };
        Some(arguments.into_iter().map(String::from).collect())
    }

    /// Whether it starts tabwright, under whatever name it is listed.
    pub fn starts_tabwright(self) -> bool {
        let words = self.words();
        words.iter().enumerate().any(|(at, word)| match program_name(word).as_str() {
            "tabwright-mcp" => true,
            "tabwright" => at == 0 || words.get(at + 1).is_some_and(|next| SERVING_COMMANDS.contains(next)),
            _ => false,
        })
    }
}

/// Without its folder, its extension or a package's version.
pub fn program_name(word: &str) -> String {
    let stem =
        Path::new(word.split_once("@").filter(|_| !word.contains(['/', '\\'])).map_or(word, |it| it.0));
    stem.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The entry for `reach`. Of a `present` one, it keeps every field that is not about the connection.
pub fn shape(client: Client, reach: &Reach, program: &str, present: Option<&Value>) -> Value {
    let (connection, foreign) = match (client, reach) {
        (Client::OpencodeMcp, Reach::Stdio { program, arguments }) => {
            let command: Vec<_> = [program].into_iter().chain(arguments).collect();
            (json!({ "type": "local", "command": command }), HTTP_FIELDS)
        }
        (Client::ClaudeCode | Client::Cursor | Client::Vscode, Reach::Stdio { program, arguments }) => {
            (json!({ "type": "stdio", "command": program, "args": arguments }), HTTP_FIELDS)
        }
        (_, Reach::Stdio { program, arguments }) => {
            (json!({ "command": program, "args": arguments }), HTTP_FIELDS)
        }
        // Its file takes no URL.
        (Client::ClaudeDesktop, Reach::Http { port, token }) => {
            let arguments = json!(["proxy", "--port", port.to_string()]);
            (json!({ "command": program, "args": arguments, "env": { PROXY_TOKEN: token } }), HTTP_FIELDS)
        }
        (_, Reach::Http { port, token }) => {
            let url = format!("http://127.0.0.1:{port}/mcp");
            let others = present.and_then(|it| it.get("headers").or(it.get("http_headers"))?.as_object());
            let mut headers = others.cloned().unwrap_or_default();
            headers.retain(|name, _| name == "Authorization" || !name.eq_ignore_ascii_case("authorization"));
            headers.insert("Authorization".into(), format!("Bearer {token}").into());
            let connection = match client {
                Client::OpencodeMcp => {
                    json!({ "type": "remote", "url": url, "headers": headers, "oauth": false })
                }
                Client::Codex => json!({ "url": url, "http_headers": headers }),
                Client::Windsurf => json!({ "serverUrl": url, "headers": headers }),
                Client::Gemini => json!({ "httpUrl": url, "headers": headers }),
                Client::Cursor => json!({ "url": url, "headers": headers }),
                _ => json!({ "type": "http", "url": url, "headers": headers }),
            };
            (connection, STDIO_FIELDS)
        }
    };
    let present = present.and_then(Value::as_object);
    let mut entry = present.cloned().unwrap_or_default();
    entry.retain(|field, _| {
        !foreign.contains(&field.as_str()) && (field != "type" || connection.get(field).is_some())
    });
    // The proxy's token is a part of the connection, though it is among the variables.
    if entry.get("env").and_then(Value::as_object).is_some_and(|it| it.keys().eq([PROXY_TOKEN]))
        && Entry(&connection).own_arguments().is_some_and(|it| it[0] == "mcp")
    {
        entry.shift_remove("env");
    }
    entry.extend(fields(connection));
    // With it Codex offers no "always allow", and some versions refuse the whole file.
    if client == Client::Codex && entry.get(CODEX_MODE.0).is_some_and(|it| it == CODEX_MODE.1) {
        entry.shift_remove(CODEX_MODE.0);
    }
    if present.is_none() {
        entry.extend(fields(defaults(client)));
    }
    entry.into()
}

/// A chain of steps may outlast the time that these clients allow by default.
fn defaults(client: Client) -> Value {
    match client {
        Client::OpencodeMcp => json!({ "timeout": 120_000 }),
        Client::Codex => {
            json!({ "startup_timeout_sec": 20, "tool_timeout_sec": 120 })
        }
        _ => json!({}),
    }
}

fn fields(object: Value) -> Map<String, Value> {
    if let Value::Object(fields) = object { fields } else { Map::new() }
}
