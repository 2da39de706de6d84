//! Origin globs, matched against parsed URLs.

use std::collections::BTreeSet;

use url::{Host, Url};

use super::redact;
use crate::protocol::policy::Policy;
use crate::protocol::{Code, Error, Result};

const MAX_GLOBS: usize = 10_000;

/// The rules of one or more policies. A URL must pass each of them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OriginRules {
    layers: Vec<Layer>,
}

#[derive(Debug, Clone, PartialEq)]
struct Layer {
    allowed: Vec<Glob>,
    blocked: Vec<Glob>,
    domains: Vec<Glob>,
}

#[derive(Debug, Clone, PartialEq)]
struct Glob {
    /// As the person wrote it, for refusals.
    written: String,
    pattern: String,
}

/// The ways to write one URL's origin: with and without its scheme and its port.
struct Spellings {
    origins: Vec<String>,
    hosts: Vec<String>,
}

impl OriginRules {
    pub fn new(policy: &Policy) -> Result<Self> {
        let parse = |texts: &[String]| -> Result<Vec<Glob>> {
            if texts.len() > MAX_GLOBS {
                return Err(
                    Code::LimitExceeded.error(format!("An origin list takes at most {MAX_GLOBS} rules."))
                );
            }
            texts.iter().filter(|text| !text.trim().is_empty()).map(|text| Glob::parse(text)).collect()
        };
        let layer = Layer {
            allowed: parse(&policy.allowed_origins)?,
            blocked: parse(&policy.blocked_origins)?,
            domains: parse(&policy.domains)?.into_iter().flat_map(Glob::with_subdomains).collect(),
        };
        let restricts = [&layer.allowed, &layer.blocked, &layer.domains].iter().any(|list| !list.is_empty());
        Ok(Self { layers: Vec::from_iter(restricts.then_some(layer)) })
    }

    pub fn and(&self, other: &Self) -> Self {
        let new = other.layers.iter().filter(|layer| !self.layers.contains(layer));
        Self { layers: self.layers.iter().chain(new).cloned().collect() }
    }

    pub fn restricts(&self) -> bool {
        !self.layers.is_empty()
    }

    pub fn blocks_subresources(&self) -> bool {
        self.layers.iter().any(|layer| !layer.blocked.is_empty())
    }

    /// Regular expressions for the canonical URLs that `check_subresource` refuses.
    pub fn blocked_expressions(&self) -> Vec<String> {
        let globs = self.layers.iter().flat_map(|layer| &layer.blocked);
        globs.flat_map(Glob::expressions).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether a tab may show this URL.
    pub fn check(&self, url: &str) -> Result<()> {
        let parsed = Url::parse(url).map_err(|_| refusal(url, "it is not a URL"))?;
        if parsed.scheme() == "about" && parsed.path() == "blank" {
            return Ok(());
        }
        if !matches!(parsed.scheme(), "http" | "https") {
            return Err(refusal(url, "only http, https and about:blank are allowed"));
        }
        self.check_subresource(url)?;
        let spellings = Spellings::of(&parsed);
        for Layer { allowed, domains, .. } in &self.layers {
            for (list, flag) in [(allowed, "--allowed-origin"), (domains, "--domains")] {
                if !list.is_empty() && !list.iter().any(|glob| glob.matches(&spellings)) {
                    let mut written: Vec<&str> = list.iter().take(8).map(|it| it.written.as_str()).collect();
                    written.dedup();
                    return Err(refusal(url, &format!("it matches no {flag} rule ({})", written.join(", "))));
                }
            }
        }
        Ok(())
    }

    /// A frame may also hold what its parent gave it.
    pub fn check_frame(&self, url: &str) -> Result<()> {
        match url.split_once(':') {
            None | Some(("about" | "data" | "javascript", _)) => Ok(()),
            Some(("blob", creator)) if creator.starts_with("null/") => Ok(()),
            Some(("blob", creator)) => self.check(creator),
            _ => self.check(url),
        }
    }

    /// An allow list does not apply: an allowed page needs its scripts and pictures from elsewhere.
    pub fn check_subresource(&self, url: &str) -> Result<()> {
        let spellings = Spellings::of(&Url::parse(url).map_err(|_| refusal(url, "it is not a URL"))?);
        match self.layers.iter().flat_map(|layer| &layer.blocked).find(|glob| glob.matches(&spellings)) {
            Some(glob) => Err(refusal(url, &format!("it matches --blocked-origin {}", glob.written))),
            None => Ok(()),
        }
    }
}

/// Such as `https://example.test:8443`. A URL with no origin gives its scheme.
pub fn origin_of(url: &str) -> String {
    match Url::parse(url) {
        Ok(parsed) if parsed.origin().is_tuple() => parsed.origin().ascii_serialization(),
        Ok(parsed) => format!("{}:", parsed.scheme()),
        Err(_) => String::new(),
    }
}

fn refusal(url: &str, reason: &str) -> Error {
    let url = redact::url(url);
    Code::UrlPolicyBlocked
        .error(format!("{url:.120} is blocked: {reason}. Go on without it, or tell the person."))
}

impl Spellings {
    fn of(url: &Url) -> Self {
        let mut names = Vec::from_iter(url.host_str().map(|host| host.trim_end_matches('.').to_owned()));
        if let Some(Host::Ipv6(address)) = url.host() {
            names.extend(address.to_ipv4_mapped().map(|address| address.to_string()));
        }
        let scheme = url.scheme().replacen("ws", "http", 1);
        let port = url.port_or_known_default().unwrap_or_default();
        let mut spellings = Self { origins: Vec::new(), hosts: Vec::new() };
        for name in names {
            spellings.origins.push(format!("{scheme}://{name}:{port}"));
            spellings.origins.extend(url.port().is_none().then(|| format!("{scheme}://{name}")));
            spellings.hosts.extend([format!("{name}:{port}"), name]);
        }
        spellings
    }
}

impl Glob {
    fn parse(text: &str) -> Result<Self> {
        let written = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let invalid = |problem: &str| {
            Code::InvalidRequest.error(format!(
                "The origin rule {written:?} {problem}. Write it like https://example.com or *.example.com."
            ))
        };
        let lower = written.to_lowercase();
        let (scheme, rest) = lower.split_once("://").map_or((None, &*lower), |(a, b)| (Some(a), b));
        if scheme.is_some_and(|scheme| !["http", "https"].iter().any(|known| matches(scheme, known))) {
            return Err(invalid("has a scheme other than http or https"));
        }
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        if !path.trim_matches('*').is_empty() {
            return Err(invalid("has a path, and rules match whole origins"));
        }
        let (host, port) = match authority.rsplit_once(':') {
            Some((host, port)) if !port.ends_with(']') => (host, format!(":{port}")),
            _ => (authority, String::new()),
        };
        if port == ":" || !port.chars().skip(1).all(|letter| letter == '*' || letter.is_ascii_digit()) {
            return Err(invalid("has a port that is not a number"));
        }
        let host = host.trim_end_matches('.');
        let host = host.strip_prefix('.').map_or(host.to_owned(), |domain| format!("*.{domain}"));
        let host = ascii_host(&host).ok_or_else(|| invalid("has no valid host"))?;
        let scheme = scheme.map(|scheme| format!("{scheme}://")).unwrap_or_default();
        Ok(Self { written: written.to_owned(), pattern: format!("{scheme}{host}{port}") })
    }

    fn with_subdomains(self) -> [Self; 2] {
        let host = self.pattern.rsplit("://").next().unwrap_or_default().trim_start_matches("*.");
        [host.to_owned(), format!("*.{host}")].map(|pattern| Self { written: self.written.clone(), pattern })
    }

    fn expressions(&self) -> Vec<String> {
        let (scheme, authority) = self.pattern.split_once("://").unwrap_or(("", &self.pattern));
        let (host, port) =
            authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((authority, ""));
        let host = regex_lite::escape(host).replace(r"\*", "[^/]*");
        let for_scheme = |(name, secure, usual): (&str, &str, &str)| {
            let port = match port {
                "" if scheme.is_empty() => r"(:\d+)?".to_owned(),
                "" => String::new(),
                _ => {
                    format!("(:{}){}", port.replace('*', r"\d*"), if matches(port, usual) { "?" } else { "" })
                }
            };
            let applies = scheme.is_empty() || matches(scheme, name);
            applies.then(|| format!(r"^(http|ws){secure}://([^/]*@)?{host}\.*{port}/"))
        };
        [("http", "", "80"), ("https", "s", "443")].into_iter().filter_map(for_scheme).collect()
    }

    fn matches(&self, spellings: &Spellings) -> bool {
        let texts = if self.pattern.contains("://") { &spellings.origins } else { &spellings.hosts };
        texts.iter().any(|text| matches(&self.pattern, text))
    }
}

/// The host as a parsed URL would have it, with its stars in place.
fn ascii_host(host: &str) -> Option<String> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "*-_.".contains(letter);
    if !host.contains('*') {
        return Host::parse(host).ok().map(|host| host.to_string()).filter(|host| !host.contains([',', ';']));
    }
    let label = |label: &str| match label {
        _ if label.chars().all(is_plain) => Some(label.to_owned()),
        // Punycode scrambles a label, so no part of one can be matched.
        _ if label.contains('*') => None,
        _ => Host::parse(label).ok().map(|host| host.to_string()).filter(|host| host.chars().all(is_plain)),
    };
    Some(host.split('.').map(label).collect::<Option<Vec<_>>>()?.join("."))
}

/// Anchored at both ends. Taking each piece at its first place never loses a match, so it is linear.
fn matches(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(mut rest) = pieces.next().and_then(|first| text.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn rules(allowed: &[&str], blocked: &[&str], domains: &[&str]) -> Result<OriginRules> {
        let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
        OriginRules::new(&Policy {
            allowed_origins: owned(allowed),
            blocked_origins: owned(blocked),
            domains: owned(domains),
            ..Policy::default()
        })
    }

    #[test]
    fn no_spelling_of_a_blocked_origin_passes() {
        let rules = rules(&[], &[" HTTPS://Bank.Example/ ", "*.bücher.example", "127.0.0.2"], &[]).unwrap();
        for url in [
            "https://BANK.example./x",
            "https://bank.example:443",
            "https://good.example@bank.example/",
            "http://shop.xn--bcher-kva.example:81/",
            "http://0x7f.0.0.2:8080/",
            "http://[::ffff:127.0.0.2]/",
            "file:///etc/passwd",
        ] {
            assert_eq!(rules.check(url).unwrap_err().code, Code::UrlPolicyBlocked, "{url}");
        }
        assert!(rules.check("https://bank.example.org/?https://bank.example").is_ok());
        assert!(rules.check_subresource("wss://bank.example/feed").is_err());
    }

    #[test]
    fn an_allow_list_is_not_fooled_and_a_block_beats_it() {
        let rules = rules(&["https://*.example.test"], &["admin.example.test"], &[]).unwrap();
        assert!(rules.check("https://app.example.test/").is_ok());
        assert!(rules.check("https://evil.test/.example.test").is_err());
        assert!(rules.check("https://app.example.test@evil.test/").is_err());
        assert!(
            rules.check("https://admin.example.test").unwrap_err().message.contains("--blocked-origin admin")
        );
        assert!(rules.check_subresource("https://cdn.test/a.js").is_ok());
    }

    #[test]
    fn a_domain_takes_its_subdomains_and_two_policies_both_apply() {
        let wide = rules(&[], &[], &["example.test"]).unwrap();
        assert!(wide.check("http://example.test:81").is_ok() && wide.check("https://a.example.test").is_ok());
        assert!(wide.check("https://notexample.test").is_err());
        assert!(wide.and(&rules(&["b.*"], &[], &[]).unwrap()).check("https://a.example.test").is_err());
    }

    #[test]
    fn a_rule_that_could_never_match_is_refused() {
        for rule in
            ["https://example.test/admin", "ftp://example.test", "a.test:http", "a b", "a.test,b.test"]
        {
            assert_eq!(rules(&[], &[rule], &[]).unwrap_err().code, Code::InvalidRequest, "{rule}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn a_glob_matches_what_its_regular_expression_does(pattern in "[ab*]{0,7}", text in "[ab]{0,8}") {
            let expression = regex_lite::Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap();
            prop_assert_eq!(matches(&pattern, &text), expression.is_match(&text));
        }

        #[test]
        fn the_expressions_block_what_the_rules_do(
            rule in r"(https?://|\*://)?(\*\.)?[ab]\.[ab](:(80|443|8\*|\*))?",
            url in r"(http|ws)s?://(a\.a@)?([ab]\.){1,2}[ab]\.?(:(80|81|443))?/(a\.a/)?",
        ) {
            let (rules, canonical) = (rules(&[], &[&rule], &[]).unwrap(), Url::parse(&url).unwrap());
            let is_match = |it: &String| regex_lite::Regex::new(it).unwrap().is_match(canonical.as_str());
            prop_assert_eq!(rules.blocked_expressions().iter().any(is_match), rules.check_subresource(&url).is_err());
        }

        #[test]
        fn a_blocked_host_stays_blocked_however_it_is_dressed(
            host in "[a-w]{1,8}\\.[a-w]{2,5}", user in "([a-z.]{1,8}@)?", end in "\\.?(:[1-9][0-9]{0,3})?/\\PC{0,9}",
        ) {
            let url = format!("https://{user}{}{end}", host.to_uppercase());
            prop_assert!(rules(&[], &[&host], &[]).unwrap().check(&url).is_err());
        }
    }
}
