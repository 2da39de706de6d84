//! What a request does, as far as its method, its address and the name of its action tell.

use page::words::consequences::{DELETING, Words};
use url::{Url, form_urlencoded};
use wire::FreeForm;

use super::kind::Risk;
use super::wording::Text;

const ACTION_FIELDS: [&str; 10] =
    ["action", "action2", "_action", "op", "do", "cmd", "task", "_method", "operationName", "intent"];
const LOOKING: &str = "get|list|search|filter|query|fetch|check|load|preview|validate|lock";
/// A longer part of an address is the title of an article.
const MAX_WORDS: usize = 3;

pub struct Request<'r> {
    pub method: &'r str,
    pub url: &'r Url,
    pub body: &'r str,
    pub writes: bool,
    /// The site knows the person, so even a bare address such as `/account/delete` may act.
    pub is_signed_in: bool,
}

pub fn of_request(request: &Request) -> Option<Risk> {
    let Request { method, url, body, writes, is_signed_in } = *request;
    if method.eq_ignore_ascii_case("DELETE") {
        return Some(Risk::Delete);
    }
    let list: fn(&Words) -> &'static str = if writes { |it| it.in_writes } else { |it| it.in_reads };
    let is_id = |part: &&str| {
        part.contains(|it: char| it.is_ascii_digit())
            && !part.eq_ignore_ascii_case("2fa")
            && !part.contains("-2fa")
    };
    let parts = Vec::from_iter(url.path().split('/').filter(|part| !part.is_empty()));
    let last = parts.iter().rfind(|part| !is_id(part)).filter(|part| !part.ends_with(".html") || writes);
    let last = last.map(|part| Text::of_identifier(part.trim_end_matches(".php").trim_end_matches(".json")));
    let names_thing = parts.iter().rev().take(2).any(is_id) || url.query().is_some_and(|it| !it.is_empty());
    let by_path = last.and_then(|name| {
        // A folder of that name is only opened, and a record in a collection is only saved.
        let is_view = !writes && (name.words().eq(["trash"]) || !(names_thing || is_signed_in));
        let is_save = writes
            && (method != "POST" || parts.last().is_some_and(is_id))
            && name.words().all(|it| it.ends_with('s'));
        risk_of(&name, list).filter(|risk| !is_view && (!is_save || *risk == Risk::Access))
    });
    let of_fields = || actions(url, body).iter().find_map(|name| risk_of(&Text::of_identifier(name), list));
    // As Adminer's `?delete=7`.
    let by_key = || url.query_pairs().any(|(key, _)| key == "delete" && is_signed_in).then_some(Risk::Delete);
    by_path.or_else(of_fields).or_else(by_key)
}

/// Such as a search that is posted.
pub fn only_looks_up(url: &Url) -> bool {
    url.path()
        .rsplit('/')
        .find(|part| !part.is_empty())
        .is_some_and(|last| Text::of_identifier(last).has(LOOKING))
}

/// The verb of a name comes first or last.
fn risk_of(name: &Text, list: fn(&Words) -> &'static str) -> Option<Risk> {
    let words = Vec::from_iter(name.words());

    if words.len() > MAX_WORDS || name.has(LOOKING) {
        return None;
    }
    let joined = words.iter().rev().take(2).rev().copied().collect::<String>();
    let ends = Text::new(&[words.first().copied()?, words.last().copied()?, &joined].join(" "));
    if ends.has(list(&DELETING)) { Some(Risk::Delete) } else { ends.risk(list) }
}

/// What the address and the body call their action.
fn actions(url: &Url, body: &str) -> Vec<String> {
    let is_action = |key: &str| ACTION_FIELDS.contains(&key);
    let pairs = url.query_pairs().chain(form_urlencoded::parse(body.as_bytes()));
    let mut names =
        Vec::from_iter(pairs.filter(|(key, _)| is_action(key)).map(|(_, name)| name.into_owned()));
    let calls = match serde_json::from_str(body) {
        Ok(FreeForm::Array(batch)) => batch,
        one => Vec::from_iter(one),
    };
    for call in &calls {
        let named = ACTION_FIELDS.iter().chain(&["method"]).filter_map(|key| call[key].as_str());
        let mutation = call["query"].as_str().filter(|it| it.trim_start().starts_with("mutation"));
        let field = mutation.and_then(|it| it.split_once('{')?.1.split(['(', '{', '}']).next());
        names.extend(named.chain(field).map(str::to_owned));
    }
    names
}
