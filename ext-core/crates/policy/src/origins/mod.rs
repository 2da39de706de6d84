//! Origin globs, matched against parsed URLs.

use std::collections::BTreeSet;

use url::{Host, Url};
use wire::policy::Policy;
use wire::{Code, Error, Result, redact};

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

    pub fn has_allow_list(&self) -> bool {
        self.allow_lists().next().is_some()
    }

    fn allow_lists(&self) -> impl Iterator<Item = &Vec<Glob>> {
        self.layers.iter().flat_map(|layer| [&layer.allowed, &layer.domains]).filter(|list| !list.is_empty())
    }

    /// Regular expressions for URLs that every allow list has. Of several lists, they may miss some.
    pub fn listed_expressions(&self) -> Option<Vec<String>> {
        let covers = |list: &Vec<Glob>, glob: &Glob| list.iter().any(|wider| wider.covers(glob));
        let is_alone = self.allow_lists().count() == 1;
        let common = self
            .allow_lists()
            .flatten()
            .filter(|glob| is_alone || self.allow_lists().all(|it| covers(it, glob)));
        let expressions: BTreeSet<String> = common.flat_map(Glob::expressions).collect();
        self.has_allow_list().then(|| expressions.into_iter().collect())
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

    /// An allow list applies only once the page is sealed: until then it needs its scripts from elsewhere.
    pub fn check_subresource(&self, url: &str) -> Result<()> {
        let spellings = Spellings::of(&Url::parse(url).map_err(|_| refusal(url, "it is not a URL"))?);
        match self.layers.iter().flat_map(|layer| &layer.blocked).find(|glob| glob.matches(&spellings)) {
            Some(glob) => Err(refusal(url, &format!("it matches --blocked-origin {}", glob.written))),
            None => Ok(()),
        }
    }
}

/// Regular expressions for the canonical URLs that origin globs match.
pub fn expressions_of(globs: &[String]) -> Result<Vec<String>> {
    let globs = globs.iter().map(|text| Glob::parse(text)).collect::<Result<Vec<_>>>()?;
    Ok(globs.iter().flat_map(Glob::expressions).collect())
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
        let digits = port.replace([':', '*'], "");
        if port.starts_with(":0") || (!digits.is_empty() && digits.parse::<u16>().is_err()) {
            return Err(invalid("has a port that no URL has"));
        }
        let host = host.trim_end_matches('.');
        let host = host.strip_prefix('.').map_or(host.to_owned(), |domain| format!("*.{domain}"));
        let host = ascii_host(&host).ok_or_else(|| invalid("has no valid host"))?;
        if !could_be_host(&host) {
            return Err(invalid("can match no host. Remove any quotation marks or other signs"));
        }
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

    /// A star of the other's is taken as a letter, which only a star here matches.
    fn covers(&self, other: &Self) -> bool {
        let authority = other.pattern.rsplit("://").next().unwrap_or_default();
        let host =
            authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(authority, |it| it.0);
        match self.pattern.contains("://") {
            true => matches(&self.pattern, &other.pattern),
            false => matches(&self.pattern, authority) || matches(&self.pattern, host),
        }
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

/// A URL may hold quotation marks and other signs in its host, but no site is named so.
fn could_be_host(ascii: &str) -> bool {
    let is_sign = |letter: char| match letter {
        '-' | '_' | '*' | '\u{b7}' | '\u{200c}' | '\u{200d}' => false,
        '\u{2b9}'..='\u{2ff}'
        | '\u{2010}'..='\u{206f}'
        | '\u{275b}'..='\u{2775}'
        | '\u{3008}'..='\u{301f}' => true,
        _ => letter < '\u{c0}' && !letter.is_ascii_alphanumeric(),
    };
    let is_label = |label: &str| {
        let decoded = label.starts_with("xn--").then(|| url::quirks::domain_to_unicode(label));
        !label.is_empty() && !decoded.as_deref().unwrap_or(label).contains(is_sign)
    };
    ascii.starts_with('[') || ascii.split('.').all(is_label)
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
mod tests;
