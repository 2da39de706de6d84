//! The places of each system, of which the end-to-end tests can see only one.

use std::path::{Path, PathBuf};

use super::{
    browsers::Browser::{self, *},
    clients::Client,
    machine::{Machine, System},
    registration::Registration,
};
use crate::home::Home;

fn machine(system: System) -> Machine {
    Machine { system, home: "/u".into(), variable: |_| None }
}

fn plain(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn registration(browser: Browser) -> Registration {
    Registration { browser: Some(browser), user_data_dir: None }
}

fn manifests(system: System, browser: Browser) -> Vec<String> {
    let paths = registration(browser).manifests(&machine(system), &Home::at("/u/.tabwright".into()));
    paths.iter().map(|path| plain(path)).collect()
}

#[test]
fn each_browser_gets_its_manifest_on_linux_and_macos() {
    for (browser, linux, mac) in [
        (Chrome, "google-chrome", &["Google/Chrome"][..]),
        (Chromium, "chromium", &["Chromium"]),
        (Edge, "microsoft-edge", &["Microsoft Edge"]),
        (Brave, "BraveSoftware/Brave-Browser", &["BraveSoftware/Brave-Browser", "Google/Chrome"]),
        (Vivaldi, "vivaldi", &["Vivaldi"]),
    ] {
        let within =
            |root, folder| format!("/u/{root}/{folder}/NativeMessagingHosts/com.tabwright.host.json");
        assert_eq!(manifests(System::Linux, browser), [within(".config", linux)]);
        let on_mac: Vec<_> = mac.iter().map(|folder| within("Library/Application Support", folder)).collect();
        assert_eq!(manifests(System::Mac, browser), on_mac);
        assert!(registration(browser).registry_keys(&machine(System::Mac)).is_empty());
    }
}

#[test]
fn each_browser_gets_its_registry_keys_on_windows() {
    for (browser, vendors) in [
        (Chrome, &[r"Google\Chrome"][..]),
        (Chromium, &["Chromium"]),
        (Edge, &[r"Microsoft\Edge"]),
        (Brave, &[r"BraveSoftware\Brave-Browser", r"Google\Chrome"]),
        (Vivaldi, &["Vivaldi", r"Google\Chrome"]),
    ] {
        let keys = vendors.iter().map(|it| format!(r"Software\{it}\NativeMessagingHosts\com.tabwright.host"));
        assert_eq!(registration(browser).registry_keys(&machine(System::Windows)), keys.collect());
        assert_eq!(manifests(System::Windows, browser), ["/u/.tabwright/com.tabwright.host.json"]);
    }
}

#[test]
fn desktop_clients_follow_the_system_and_others_do_not() {
    let file = |client, system| {
        plain(&super::editing::targets(client, &Home::at("/u/.tabwright".into()), &machine(system))[0])
    };
    for (system, settings) in
        [(System::Mac, "Library/Application Support"), (System::Windows, "AppData/Roaming")]
    {
        assert_eq!(file(Client::Vscode, system), format!("/u/{settings}/Code/User/mcp.json"));
        assert_eq!(
            file(Client::ClaudeDesktop, system),
            format!("/u/{settings}/Claude/claude_desktop_config.json")
        );
        assert_eq!(file(Client::Opencode, system), "/u/.config/opencode/opencode.json");
    }
}

#[test]
fn claude_desktop_as_a_windows_package_has_a_folder_of_its_own() {
    let home: PathBuf = std::env::temp_dir().join(crate::util::random_id(12));
    let machine = Machine { home: home.clone(), ..machine(System::Windows) };
    let folder = machine.local_app_data().join("Packages/Claude_abc/LocalCache/Roaming/Claude");
    std::fs::create_dir_all(&folder).unwrap();
    let files = Client::ClaudeDesktop.files(&machine);
    std::fs::remove_dir_all(home).unwrap();
    assert_eq!(files, [folder.join("claude_desktop_config.json")]);
}
