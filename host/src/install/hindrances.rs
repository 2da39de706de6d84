//! What keeps a browser from serving, and no installation can mend: its age, or a policy.

use std::path::Path;

use serde_json::Value;

use super::HOST_NAME;
use super::policies::Policies;

/// The extension's `minimum_chrome_version`.
const OLDEST_VERSION: u32 = 140;
const ASK: &str = "Only the administrator can change it; see chrome://policy.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stops {
    Everything,
    /// The bridge still works.
    NativeHost,
    /// A store's copy may still be allowed.
    UnpackedExtension,
    ManagedBrowser,
    /// In some versions of the browser, everything.
    SomeWork,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hindrance {
    pub code: &'static str,
    pub stops: Stops,
    pub cause: String,
    pub fix: &'static str,
}

/// `version` is Chromium's, such as `139.0.7258.66` or `Chrome/139.0.7258.66`.
pub fn of_version(version: &str) -> Option<Hindrance> {
    let major: u32 = version.trim().rsplit('/').next()?.split('.').next()?.parse().ok()?;
    (major < OLDEST_VERSION).then(|| Hindrance {
        code: "browser-outdated",
        stops: Stops::Everything,
        cause: format!("It is based on Chromium {major}, and the extension needs {OLDEST_VERSION} or later."),
        fix: "Update the browser, and start it again.",
    })
}

/// By the version that last opened a user data folder.
pub fn of_data_dir(data_dir: &Path) -> Option<Hindrance> {
    of_version(&std::fs::read_to_string(data_dir.join("Last Version")).ok()?)
}

pub fn of_policies(policies: &Policies) -> Vec<Hindrance> {
    let value = |name: &str| policies.get(name).unwrap_or(&Value::Null);
    // The registry has no booleans.
    let is = |name, number: u8| *value(name) == number || value(name).as_bool().map(u8::from) == Some(number);
    let lists = |name, item: &str| value(name).as_array().is_some_and(|all| all.iter().any(|it| it == item));
    let blocks_host = ["*", HOST_NAME].iter().any(|it| lists("NativeMessagingBlocklist", it))
        && !lists("NativeMessagingAllowlist", HOST_NAME);
    let blocks_sites = value("ExtensionSettings")["*"]["runtime_blocked_hosts"].get(0).is_some();
    let (debugger, hosts, unpacked) = (
        (Stops::Everything, "forbids the debugger, by which agents work"),
        (Stops::NativeHost, "forbids the native host"),
        (Stops::UnpackedExtension, "forbids unpacked extensions"),
    );
    let managed = (Stops::ManagedBrowser, "forbids the pipe by which the managed browser gets the extension");
    let rules = [
        ("DeveloperToolsAvailability", is("DeveloperToolsAvailability", 2), debugger),
        ("NativeMessagingUserLevelHosts", is("NativeMessagingUserLevelHosts", 0), hosts),
        ("NativeMessagingBlocklist", blocks_host, hosts),
        ("ExtensionInstallBlocklist", lists("ExtensionInstallBlocklist", "*"), unpacked),
        ("ExtensionDeveloperModeSettings", is("ExtensionDeveloperModeSettings", 1), unpacked),
        ("RemoteDebuggingAllowed", is("RemoteDebuggingAllowed", 0), managed),
        ("runtime_blocked_hosts", blocks_sites, (Stops::SomeWork, "keeps extensions out of some sites")),
        ("DisableScreenshots", is("DisableScreenshots", 1), (Stops::SomeWork, "forbids screenshots")),
    ];
    let hindrance = |(name, _, (stops, effect)): (&str, bool, (Stops, &str))| Hindrance {
        code: "policy",
        stops,
        cause: format!("An administrator's policy ({name}) {effect}."),
        fix: ASK,
    };
    rules.into_iter().filter(|(_, holds, _)| *holds).map(hindrance).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn stops(policies: Value) -> Vec<Stops> {
        of_policies(policies.as_object().unwrap()).into_iter().map(|it| it.stops).collect()
    }

    #[test]
    fn a_policy_counts_as_a_file_or_the_registry_spells_it() {
        for off in [json!(false), json!(0)] {
            assert_eq!(stops(json!({"NativeMessagingUserLevelHosts": off})), [Stops::NativeHost]);
        }
        assert_eq!(stops(json!({"NativeMessagingBlocklist": ["*"]})), [Stops::NativeHost]);
        let harmless = json!({
            "NativeMessagingBlocklist": ["*"], "NativeMessagingAllowlist": [HOST_NAME],
            "DeveloperToolsAvailability": 1, "RemoteDebuggingAllowed": true, "ExtensionSettings": 7,
        });
        assert_eq!(stops(harmless), []);
    }

    #[test]
    fn the_oldest_version_is_the_manifests() {
        let manifest: Value = serde_json::from_str(include_str!("../../../extension/manifest.json")).unwrap();
        let oldest: u32 = manifest["minimum_chrome_version"].as_str().unwrap().parse().unwrap();
        assert!(of_version(&format!("Edg/{}.0.1.2", oldest - 1)).is_some());
        assert_eq!(of_version(&format!("{oldest}.0.1.2\r\n")), None);
    }
}
