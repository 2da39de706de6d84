//! What was seen to follow a step, and whether it has followed again.

use engine::flows::aftermath::{Aftermath, Ending, SaveOutcome};
use page::recognition::Wording;
use page::recognition::messages::{Hindrance, Message, counts_none, own_words, tells_failure, tells_success};
use page::search::fold;
use page::words::rewording::SIGN_IN_ADDRESSES;
use percent_encoding::percent_decode_str;
use policy::origin_of;
use url::Url;
use wire::flows::Expected;
use wire::text::quote;
use wire::{Code, Error, Result, redact};

/// With the route of an app that keeps it in the fragment.
fn path_of(address: &str) -> String {
    let (address, fragment) = address.split_once('#').unwrap_or((address, ""));
    let own = address.split('?').next().unwrap_or_default();
    let path = Url::parse(own).map_or(own.to_owned(), |url| url.path().to_owned());
    let route = fragment.split('?').next().filter(|it| it.starts_with(['/', '!']));
    format!("{path}{}", route.map(|it| format!("#{it}")).unwrap_or_default())
}

fn letters(text: &str) -> String {
    fold(&percent_decode_str(text).decode_utf8_lossy()).replace(|it: char| !it.is_alphanumeric(), "")
}

/// A segment that has a digit, or that was made of one of the values, is that of a record.
fn pattern_of(address: &str, values: &[String]) -> String {
    let values = Vec::from_iter(values.iter().map(|it| letters(it)).filter(|it| !it.is_empty()));
    let is_of_record = |segment: &str| {
        let own = letters(segment);
        let is_made_of = |value: &String| {
            own == *value
                || (value.len() > 3 && own.contains(value))
                || (own.len() > 15 && value.starts_with(&own))
        };
        segment.contains(|it: char| it.is_ascii_digit())
            || (segment.len() > 24 && !segment.contains('-'))
            || values.iter().any(is_made_of)
    };
    Vec::from_iter(path_of(address).split('/').map(|it| if is_of_record(it) { "*" } else { it })).join("/")
}

fn fits(pattern: &str, address: &str) -> bool {
    let (pattern, path) = (path_of(pattern), path_of(address));
    let segments =
        |path: &str| Vec::from_iter(path.split('/').filter(|it| !it.is_empty()).map(str::to_lowercase));
    let (wanted, found) = (segments(&pattern), segments(&path));
    wanted.len() == found.len()
        && wanted.iter().zip(&found).all(|(wanted, found)| wanted == "*" || wanted == found)
}

/// `from` is the address before the step.
pub(crate) fn address_after(from: &str, to: &str, values: &[String]) -> String {
    let site = if origin_of(from) == origin_of(to) { String::new() } else { origin_of(to) };
    if to.starts_with("http") { site + &pattern_of(to, values) } else { String::new() }
}

pub(crate) fn request_of(outcome: &SaveOutcome, values: &[String]) -> String {
    let (method, address) = outcome.request.split_once(' ').unwrap_or_default();
    format!("{method} {}", pattern_of(address, values))
}

fn is_failure(message: &Message, values: &[String]) -> bool {
    message.is_error || tells_failure(&own_words(&message.text, values))
}

/// The one that tells of a success, or else the last.
pub(crate) fn message_of(news: &[Message], values: &[String]) -> String {
    let texts =
        || news.iter().rev().filter(|it| !is_failure(it, values)).map(|it| own_words(&it.text, values));
    let is_lasting = |it: &String| !it.ends_with('…') && !it.ends_with("...");
    texts().find(|it| tells_success(it)).or_else(|| texts().find(is_lasting)).unwrap_or_default()
}

/// Fails for a write that went wrong. It is uncertain where the server may have taken it.
pub(crate) fn check_requests(after: &Aftermath) -> Result<()> {
    let Some(SaveOutcome { request, ending }) = after.failed_request() else { return Ok(()) };
    let error = Code::UnexpectedOutcome.error(format!("The page's request went wrong: {request} {ending}."));
    let is_refused = matches!(ending, Ending::Status(..=501 | 503) | Ending::WithErrors);
    // The part that went through may be the one that counts.
    Err(if is_refused && !after.requests.iter().any(|it| it.ending.is_good()) {
        error
    } else {
        error.uncertain()
    })
}

/// Fails if the page has answered with an error.
pub(crate) fn check_messages(after: &Aftermath, values: &[String]) -> Result<()> {
    let has_moved = path_of(&after.from) != path_of(&after.to);
    let succeeds = || after.news.iter().any(|it| !it.is_error && tells_success(&own_words(&it.text, values)));
    match after.news.iter().find(|it| is_failure(it, values)) {
        // Such as a standing warning of the page that it led to.
        Some(_) if has_moved && succeeds() => Ok(()),
        Some(message) => {
            let error =
                Code::UnexpectedOutcome.error(format!("The page says {}.", quote(&message.text, 160)));
            let is_taken = after.requests.iter().any(|it| matches!(it.ending, Ending::Status(201..400)));
            Err(if has_moved || is_taken || succeeds() { error.uncertain() } else { error })
        }
        None => Ok(()),
    }
}

/// For the last step, where nothing is known of what should follow it.
pub(crate) fn check_hindrances(after: &Aftermath, values: &[String], has_typed: bool) -> Result<()> {
    let is_silent = after.requests.is_empty() && !after.has_loaded;
    let cause = after.hindrances.iter().find_map(|it| match it {
        Hindrance::InvalidField(name) if is_silent || after.from == after.to => {
            Some(format!("The page marks the field {} as invalid", quote(name, 60)))
        }
        Hindrance::Dialog(text) if is_silent && has_typed && !tells_success(&own_words(text, values)) => {
            Some(format!("Nothing was sent, and the page asks {}", quote(text, 120)))
        }
        Hindrance::PasswordField
            if after.has_loaded && !after.requests.is_empty() && is_sign_in(&after.to) =>
        {
            Some("The site answered with a sign-in page".to_owned())
        }
        _ => None,
    });
    let succeeds = after.news.iter().any(|it| tells_success(&own_words(&it.text, values)));
    cause
        .filter(|_| !succeeds)
        .map_or(Ok(()), |cause| Err(Code::UnexpectedOutcome.error(format!("{cause}.")).uncertain()))
}

fn is_sign_in(address: &str) -> bool {
    let words = letters(address);
    SIGN_IN_ADDRESSES.iter().any(|it| words.contains(it))
}

/// What later rows must show too, from one that was done.
pub(crate) fn model_of(after: &Aftermath, values: &[String]) -> Expected {
    let Some(request) = after.requests.iter().rfind(|it| it.ending.is_good()) else {
        return Expected::default();
    };
    let message = Some(message_of(&after.news, values)).filter(|it| tells_success(it)).unwrap_or_default();
    Expected { request: request_of(request, values), message, ..Expected::default() }
}

/// `earlier` are the writes that no step before has accounted for. Returns a remark, if it passed on other evidence.
pub(crate) fn check(
    then: &Expected,
    after: &Aftermath,
    earlier: &[SaveOutcome],
    values: &[String],
) -> Result<Option<String>> {
    let wanted = Wording::without_numbers(&then.message);
    let is_it = |it: &Message| {
        let own = own_words(&it.text, values);
        !is_failure(it, values)
            && counts_none(&own) == counts_none(&then.message)
            && (own == then.message || Wording::without_numbers(&own).is_akin_to(&wanted))
    };
    let is_told = !then.message.is_empty() && after.news.iter().any(is_it);
    if !is_told && (!then.request.is_empty() || !then.message.is_empty()) {
        check_messages(after, values)?;
    }
    let unexpected = |cause: String| -> Error {
        Code::UnexpectedOutcome.error(format!("{cause} Look at the page.")).uncertain()
    };
    let site = if then.address.starts_with('/') { &after.from } else { &then.address };
    let is_there = then.address.is_empty()
        || (fits(&then.address, &after.to)
            && (after.from.is_empty() || origin_of(site) == origin_of(&after.to)));
    if !is_there && !is_told {
        return Err(unexpected(format!(
            "This step led to {} before, and now to {}.",
            then.address,
            quote(&redact::url(&after.to), 120)
        )));
    }
    let has_arrived = !then.address.is_empty() && is_there && !fits(&then.address, &after.from);
    let (method, path) = then.request.split_once(' ').unwrap_or_default();
    let is_sent = |it: &SaveOutcome| {
        it.request.split_once(' ').is_some_and(|(own, address)| own == method && fits(path, address))
    };
    let is_sent = !then.request.is_empty() && earlier.iter().any(is_sent);
    let mut remark = (!is_there).then(|| format!("The flow's address {} has changed.", then.address));
    if !then.request.is_empty() && !is_sent {
        match after.requests.last().filter(|_| is_told || has_arrived) {
            Some(other) => {
                remark =
                    Some(format!("The flow's request {} is now {}.", then.request, request_of(other, values)))
            }
            None => {
                return Err(unexpected(format!(
                    "The request {} followed this step before, and did not now.",
                    then.request
                )));
            }
        }
    }
    let is_reworded = after.news.iter().any(|it| tells_success(&own_words(&it.text, values)));
    // A message that stands from the row before is not written anew.
    let stands = is_sent && after.news.is_empty() && after.shown.iter().any(is_it);
    match then.message.is_empty()
        || is_told
        || stands
        || is_reworded
        || (has_arrived && (is_sent || then.request.is_empty()))
    {
        true => Ok(remark),
        false => Err(unexpected(format!(
            "The message {} followed this step before, and did not now.",
            quote(&then.message, 100)
        ))),
    }
}
