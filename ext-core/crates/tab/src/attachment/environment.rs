//! An environment: how it is checked, merged and shown, and the CDP commands that bring it about.

#![expect(
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "`network` and `headers` come in several shapes"
)]

use chrome::cdp::emulation::Conditions;
use chrome::cdp::{self, Command};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::diagnostics::{Environment, Geolocation};
use wire::text::quote;
use wire::{Code, Error, Result};

const MAX_LATENCY_MS: f64 = 600_000.0;
const MAX_HEADERS: usize = 50;
const MAX_HEADER_BYTES: usize = 8192;

/// One of these would break a request, or send it elsewhere.
const BROWSERS_OWN_HEADERS: [&str; 10] = [
    "connection",
    "content-length",
    "cookie2",
    "host",
    "keep-alive",
    "set-cookie",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

/// Latency in milliseconds, and bytes a second down and up.
const PRESETS: [(&str, f64, f64, f64); 4] = [
    ("slow-2g", 2000.0, 32_000.0, 6400.0),
    ("slow-3g", 1500.0, 51_200.0, 51_200.0),
    ("fast-3g", 560.0, 209_715.0, 96_000.0),
    ("slow-4g", 170.0, 209_715.0, 96_000.0),
];

/// `given` on top of `present`. A setting at its neutral value is no longer a setting.
pub fn merged(present: &Environment, given: &Environment) -> Result<Environment> {
    let present = if given.reset == Some(true) { Environment::default() } else { present.clone() };
    let given = given.clone();
    if given.user_agent.as_ref().is_some_and(|agent| agent.contains(char::is_control)) {
        return Err(invalid("userAgent cannot hold a line break or another control character.".into()));
    }
    policy::expressions_of(given.header_origins.as_deref().unwrap_or_default())?;
    let network = given.network.map(conditions).transpose()?;
    if network.as_ref().is_some_and(|it| !(0.0..=MAX_LATENCY_MS).contains(&it.latency)) {
        return Err(invalid(format!("network.latency takes 0 to {MAX_LATENCY_MS} milliseconds.")));
    }
    let network = network.map(|it| json!(it));
    Ok(Environment {
        reset: None,
        viewport: given.viewport.or(present.viewport),
        network: network.or(present.network).filter(|it| *it != json!(Conditions::default())),
        cpu_throttling: given.cpu_throttling.or(present.cpu_throttling).filter(|rate| *rate > 1.0),
        color_scheme: given.color_scheme.or(present.color_scheme),
        geolocation: given.geolocation.or(present.geolocation),
        user_agent: given.user_agent.or(present.user_agent).filter(|agent| !agent.is_empty()),
        headers: given.headers.map(headers).transpose()?.or(present.headers).filter(|it| !it.is_empty()),
        header_origins: given.header_origins.or(present.header_origins).filter(|it| !it.is_empty()),
        init_scripts: given.init_scripts.or(present.init_scripts).filter(|it| !it.is_empty()),
    })
}

fn conditions(given: Value) -> Result<Conditions> {
    let refusal = |cause: String| {
        invalid(format!(
            "network {cause}. Give offline, online, slow-2g, slow-3g, fast-3g, slow-4g, or {{offline, latency, \
             downloadThroughput, uploadThroughput}}."
        ))
    };
    let name = match given {
        Value::String(text) if text.trim_start().starts_with('{') => {
            return serde_json::from_str(&text).map_err(|cause| refusal(format!("is not valid ({cause})")));
        }
        Value::String(name) => name.trim().to_lowercase().replace([' ', '_'], "-"),
        other => {
            return serde_json::from_value(other).map_err(|cause| refusal(format!("is not valid ({cause})")));
        }
    };
    match (name.as_str(), PRESETS.into_iter().find(|(preset, ..)| *preset == name)) {
        (_, Some((_, latency, download_throughput, upload_throughput))) => {
            Ok(Conditions { offline: false, latency, download_throughput, upload_throughput })
        }
        ("online" | "offline", _) => Ok(Conditions { offline: name == "offline", ..Conditions::default() }),
        _ => Err(refusal(format!("cannot be {}", quote(&name, 40)))),
    }
}

fn headers(given: Map<String, Value>) -> Result<Map<String, Value>> {
    if given.len() > MAX_HEADERS {
        return Err(Code::LimitExceeded.error(format!("headers takes at most {MAX_HEADERS} entries.")));
    }
    let check = |(name, value): (String, Value)| {
        let name = name.trim().to_owned();
        let lower = name.to_lowercase();
        if BROWSERS_OWN_HEADERS.contains(&lower.as_str()) || lower.starts_with("proxy-") {
            return Err(invalid(format!("The header {lower:.60} is the browser's to set. Leave it out.")));
        }
        let is_name =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte));
        let value = match value {
            Value::String(text) => Some(text.trim().to_owned()),
            Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
            _ => None,
        };
        match value.filter(|value| value.len() <= MAX_HEADER_BYTES && !value.contains(char::is_control)) {
            Some(value) if is_name && !name.is_empty() => Ok((name, value.into())),
            _ => Err(invalid(format!(
                "The header {} needs a name without spaces or colons, and one line of text of at most 8 KiB.",
                quote(&name, 60)
            ))),
        }
    };
    given.into_iter().map(check).collect()
}

fn invalid(problem: String) -> Error {
    Code::InvalidRequest.error(problem)
}

/// Headers by their names alone, and scripts by their number.
pub fn shown(environment: &Environment) -> Value {
    let mut shown = json!(environment);
    shown["headers"] = json!(environment.headers.as_ref().map(|it| it.keys().collect::<Vec<_>>()));
    shown["initScripts"] = json!(environment.init_scripts.as_ref().map(Vec::len));
    shown.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    shown
}

/// With no place, it undoes an earlier one.
pub fn position_script(place: Option<Geolocation>) -> String {
    format!("(() => {{\n{}\nemulatePosition({});\n}})();", include_str!("geolocation.js"), json!(place))
}

/// For each setting that differs: its name and a command. Scripts and headers are not among them.
pub fn commands(before: &Environment, after: &Environment, is_top: bool) -> Vec<(&'static str, Command)> {
    let mut commands = Vec::new();
    if before.viewport != after.viewport && is_top {
        commands.push(("viewport", cdp::emulation::viewport(after.viewport)));
        commands.push((
            "viewport",
            cdp::emulation::touch(after.viewport.is_some_and(|it| it.touch == Some(true))),
        ));
    }
    commands.extend(network_command(before, after).map(|command| ("network", command)));
    if before.cpu_throttling != after.cpu_throttling {
        commands.push(("cpuThrottling", cdp::emulation::cpu_throttling(after.cpu_throttling)));
    }
    if before.color_scheme != after.color_scheme {
        commands.push(("colorScheme", cdp::emulation::color_scheme(after.color_scheme)));
    }
    // For a site that holds the permission, and asks by another way than those of geolocation.js.
    if before.geolocation != after.geolocation && is_top {
        commands.push(("geolocation", cdp::emulation::geolocation(after.geolocation)));
    }
    if before.user_agent != after.user_agent {
        commands.push(("userAgent", cdp::emulation::user_agent(after.user_agent.as_deref())));
    }
    commands
}

pub fn network_command(before: &Environment, after: &Environment) -> Option<Command> {
    let conditions =
        after.network.as_ref().and_then(|it| Conditions::deserialize(it).ok()).unwrap_or_default();
    (before.network != after.network).then(|| cdp::emulation::network(&conditions))
}

/// Each answers with its script's identifier.
pub fn scripts(environment: &Environment) -> impl Iterator<Item = Command<String>> {
    let position =
        environment.geolocation.map(|place| cdp::page::add_script(&position_script(Some(place)), true));
    position
        .into_iter()
        .chain(environment.init_scripts.iter().flatten().map(|source| cdp::page::add_script(source, false)))
}
