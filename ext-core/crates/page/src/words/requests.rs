//! What the address of a request, or the name of a cookie, says that it is for.

#[rustfmt::skip]
pub const ANALYTICS_SITES: &[&str] = &[
    "google-analytics.com", "analytics.google.com", "googletagmanager.com", "doubleclick.net",
    "googlesyndication.com", "googleadservices.com", "segment.io", "segment.com", "mixpanel.com",
    "amplitude.com", "heapanalytics.com", "posthog.com", "plausible.io", "hotjar.com", "hotjar.io",
    "fullstory.com", "clarity.ms", "sentry.io", "bugsnag.com", "nr-data.net", "browser-intake-datadoghq.com",
    "browser-intake-datadoghq.eu", "cloudflareinsights.com", "bat.bing.com", "events.data.microsoft.com",
    "applicationinsights.azure.com", "ads.linkedin.com", "omtrdc.net", "demdex.net", "mc.yandex.ru",
    "hm.baidu.com", "optimizely.com", "launchdarkly.com", "pendo.io", "criteo.com",
];

/// As the first label of another host, or the end of a path. `events` and `logs` are often a user's own data.
#[rustfmt::skip]
pub const ANALYTICS_WORDS: &[&str] = &[
    "analytics", "telemetry", "collect", "collector", "beacon", "track", "tracking", "metrics", "rum",
    "vitals", "pixel", "pageview", "heartbeat", "keepalive", "ping", "gen_204", "matomo.php", "piwik.php",
    "csp-report", "envelope",
];

pub const RECORD_VERBS: &[&str] = &["collect", "track", "tracking", "metrics", "ping"];

pub const VISIT_WORDS: &[&str] = &[
    "event", "page", "url", "path", "session", "metric", "time", "refer", "action", "type", "client",
    "agent", "value",
];

pub const BATCH_WORDS: &[&str] = &["event", "events", "batch", "hit", "log", "v1", "v2"];

pub const POLL_WORDS: &[&str] = &["poll", "polling", "longpoll", "long-poll", "long_poll"];

/// Parts of the names of cookies that tend to mean that somebody is signed in.
pub const SIGN_IN_WORDS: &[&str] = &["sess", "auth", "token", "sid", "login", "logged", "jwt", "user"];
