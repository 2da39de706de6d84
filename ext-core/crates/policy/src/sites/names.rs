//! A site is a host, without `www.`, and its port if that is not the usual one.

use std::net::Ipv4Addr;

use url::{Host, Url};
use wire::text::quote;
use wire::{Code, Result};

const PRIVATE_ENDINGS: [&str; 8] =
    ["localhost", "local", "internal", "intranet", "lan", "home", "corp", "arpa"];

/// `None` for what is no web address, such as a blank page.
pub fn site_of(url: &str) -> Option<String> {
    let url = Url::parse(url.strip_prefix("blob:").unwrap_or(url))
        .ok()
        .filter(|it| matches!(it.scheme(), "http" | "https"))?;
    let host = url.host_str()?.trim_end_matches('.');
    let host = host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(host);
    Some(url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}")))
}

/// From a name or an address, as people type and paste them.
pub fn site_named(text: &str) -> Result<String> {
    let name = text.trim_matches(|it: char| it.is_whitespace() || "\"'“”<>\u{feff}".contains(it));
    let whole = if name.contains("://") { name.to_owned() } else { format!("https://{name}") };
    let is_name = |site: &String| site.chars().all(|it| it.is_ascii_alphanumeric() || "-_.:[]".contains(it));
    site_of(&whole).filter(is_name).ok_or_else(|| {
        Code::InvalidRequest.error(format!("{} is not one site. Write it like example.com.", quote(text, 80)))
    })
}

/// Whether it is `outer`, or a subdomain or another port of it.
pub fn is_within(site: &str, outer: &str) -> bool {
    let host = site.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(site, |(host, _)| host);
    [site, host]
        .iter()
        .any(|name| name.strip_suffix(outer).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
}

/// Whether the name alone says that it is on this machine or a private network.
pub fn is_private_address(url: &str) -> bool {
    let is_private = |it: Ipv4Addr| {
        let [first, second, ..] = it.octets();
        it.is_loopback()
            || it.is_private()
            || it.is_link_local()
            || first == 0
            || (first == 100 && (64..128).contains(&second))
    };
    match Url::parse(url.strip_prefix("blob:").unwrap_or(url)).ok().as_ref().and_then(Url::host) {
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, end)| PRIVATE_ENDINGS.contains(&end))
        }
        Some(Host::Ipv4(address)) => is_private(address),
        Some(Host::Ipv6(it)) => {
            it.is_loopback()
                || it.is_unspecified()
                || it.is_unique_local()
                || it.is_unicast_link_local()
                || it.to_ipv4_mapped().is_some_and(is_private)
        }
        None => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_the_same_however_it_is_typed() {
        for typed in [
            "bank.test",
            " https://WWW.Bank.test/login?a=b ",
            "“bank.test”",
            "bank.test.",
            "http://me@bank.test:80",
        ] {
            assert_eq!(site_named(typed).unwrap(), "bank.test", "{typed}");
        }
        assert_eq!(site_named("localhost:3000").unwrap(), "localhost:3000");
        assert!(
            ["", "*.bank.test", "a.test, b.test", "file:///etc"].iter().all(|it| site_named(it).is_err())
        );
    }

    #[test]
    fn a_lookalike_is_not_within_a_site() {
        assert!(is_within("my.bank.test:8443", "bank.test"));
        assert!(!is_within("notbank.test", "bank.test") && !is_within("localhost:3001", "localhost:3000"));
    }

    #[test]
    fn knows_private_addresses_in_each_spelling() {
        for host in [
            "localhost",
            "a.localhost",
            "0x7f.1",
            "10.1.2.3",
            "[::1]",
            "[::ffff:192.168.0.1]",
            "wiki",
            "nas.local.",
            "100.100.1.1",
        ] {
            assert!(is_private_address(&format!("http://{host}/")), "{host}");
        }
        assert!(!is_private_address("https://example.com/") && !is_private_address("http://203.0.114.7/"));
    }
}
