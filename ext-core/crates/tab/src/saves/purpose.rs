//! What a request is for, as far as its method, address and body tell.

use page::words::requests::{
    ANALYTICS_SITES, ANALYTICS_WORDS, BATCH_WORDS, POLL_WORDS, RECORD_VERBS, VISIT_WORDS,
};
use url::Url;
use wire::FreeForm;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Write,
    /// A save may follow its answer.
    Read,
    Analytics,
}

impl Purpose {
    pub fn of(method: &str, url: &Url, body: &str, page: &str) -> Self {
        let path = url.path().to_lowercase();
        let mut backwards = path.rsplit('/').filter(|name| !name.is_empty());
        let last = backwards.next().unwrap_or_default();
        let topic = if BATCH_WORDS.contains(&last) { backwards.next().unwrap_or_default() } else { last };
        // As in `/invoices/12/collect`.
        let is_of_record =
            backwards.next().is_some_and(|name| name.starts_with(|it: char| it.is_ascii_digit()));
        let is_about_visits = ANALYTICS_WORDS.contains(&topic)
            && !(RECORD_VERBS.contains(&topic) && (is_of_record || is_users_data(body)));
        match method {
            "PUT" | "PATCH" | "DELETE" => Self::Write,
            _ if is_about_visits || is_analytics_host(url, page) => Self::Analytics,
            "GET" | "HEAD" | "OPTIONS" | "QUERY" | "PROPFIND" | "REPORT" | "SEARCH" => Self::Read,
            _ if POLL_WORDS.contains(&last) || is_graphql_query(body) => Self::Read,
            _ => Self::Write,
        }
    }
}

/// In such a service's own app, requests to it are saves like any other.
fn is_analytics_host(url: &Url, page: &str) -> bool {
    let page = Url::parse(page).ok();
    let (host, own) =
        (url.host_str().unwrap_or_default(), page.as_ref().and_then(Url::host_str).unwrap_or_default());
    let is_in = |host: &str, site: &str| {
        host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    ANALYTICS_SITES.iter().any(|site| is_in(host, site) && !is_in(own, site))
        || (host != own && host.split_once('.').is_some_and(|(label, _)| ANALYTICS_WORDS.contains(&label)))
}

/// A JSON object in which no field speaks of a visit.
fn is_users_data(body: &str) -> bool {
    let Ok(FreeForm::Object(fields)) = serde_json::from_str(body) else { return false };
    let speaks_of_visit = |key: &String| VISIT_WORDS.iter().any(|it| key.to_lowercase().contains(it));
    fields.len() > 1 && !fields.keys().any(speaks_of_visit)
}

/// By its text or, where the server keeps that, by its address.
pub fn is_graphql(url: &Url, body: &str) -> bool {
    (body.contains("\"query\"") && body.contains("mutation")) || url.path().to_lowercase().contains("graphql")
}

/// GraphQL answers a mutation that failed with status 200.
pub fn has_graphql_errors(answer: &str) -> bool {
    let has_errors = |result: &FreeForm| result["errors"].as_array().is_some_and(|errors| !errors.is_empty());
    match serde_json::from_str(answer) {
        Ok(FreeForm::Array(batch)) => batch.iter().any(has_errors),
        result => result.as_ref().is_ok_and(has_errors),
    }
}

fn is_graphql_query(body: &str) -> bool {
    let only_reads = |operation: &FreeForm| {
        let text = operation["query"].as_str().unwrap_or_default().trim();
        ["query", "fragment", "{"].iter().any(|start| text.starts_with(start))
            && text.ends_with('}')
            && !text.contains("mutation")
            // A saved search has a `query` too.
            && operation.as_object().is_some_and(|fields| {
                fields.keys().all(|key| ["query", "variables", "operationName", "extensions"].contains(&key.as_str()))
            })
    };
    body.contains("\"query\"")
        && match serde_json::from_str(body) {
            Ok(FreeForm::Array(batch)) => batch.iter().all(only_reads),
            Ok(operation) => only_reads(&operation),
            Err(_) => false,
        }
}

#[cfg(test)]
mod tests {
    use super::{Purpose, Url};

    #[test]
    fn tells_saves_from_reads_and_analytics() {
        for (url, body, page, expected) in [
            ("https://app.test/api/events", "", "https://app.test", Purpose::Write),
            ("https://app.test/analytics/dashboards", "", "https://app.test", Purpose::Write),
            ("https://app.test/invoices/12/collect", "", "https://app.test", Purpose::Write),
            ("https://app.test/analytics/events", "", "https://app.test", Purpose::Analytics),
            ("https://api.mixpanel.com/e", "", "https://app.test", Purpose::Analytics),
            ("https://api.mixpanel.com/e", "", "https://eu.mixpanel.com", Purpose::Write),
            ("https://app.test/gql", r#"[{"query":"query A { a }"}]"#, "", Purpose::Read),
            ("https://app.test/gql", r#"{"query":"mutation A { a }"}"#, "", Purpose::Write),
            ("https://app.test/saved", r#"{"query":"{ a }","name":"Mine"}"#, "", Purpose::Write),
        ] {
            assert_eq!(Purpose::of("POST", &Url::parse(url).unwrap(), body, page), expected, "{url} {body}");
        }
    }
}
