//! Redaction of headers, bodies and free text, by the names of the fields in them.

use std::borrow::Cow;
use std::ops::Range;

use wire::redact::{REDACTED, is_secret_name};

const MAX_NAME_BYTES: usize = 60;

pub fn header<'v>(name: &str, value: &'v str) -> Cow<'v, str> {
    let name = name.to_ascii_lowercase();
    let is_secret_word =
        |word: &str| matches!(word, "auth" | "authentication" | "key" | "session" | "csrf" | "xsrf" | "jwt");
    let is_secret = is_secret_name(&name) || name.split(['-', '_']).any(is_secret_word);
    match name.as_str() {
        "access-control-allow-credentials" => value.into(),
        // Browsers cannot set Authorization on a WebSocket, so tokens travel as its subprotocol.
        "sec-websocket-protocol" => REDACTED.into(),
        _ if is_secret => REDACTED.into(),
        _ => text(value).into(),
    }
}

/// Text without the secret fields of any JSON, form data, URL or log line in it. All else stays as it is.
pub fn text(text: &str) -> String {
    let (mut clean, mut copied) = (String::new(), 0);
    for (at, separator) in text.match_indices([':', '=']) {
        let (Some(before), Some(after)) = (text.get(copied..at), text.get(at + 1..)) else { continue };
        let found = match separator {
            ":" => {
                json_value(before, after).or_else(|| url_password(after)).or_else(|| labelled(before, after))
            }
            _ => parameter_value(before, after).or_else(|| part_value(before, after)),
        };
        if let Some((value, quote)) = found {
            clean.extend([
                before,
                separator,
                after.get(..value.start).unwrap_or_default(),
                quote,
                REDACTED,
                quote,
            ]);
            copied = at + 1 + value.end;
        }
    }
    clean + text.get(copied..).unwrap_or_default()
}

/// Text without the secrets in its addresses.
pub fn addresses(text: &str) -> String {
    let pieces = text.split_inclusive(|it: char| "\"'<>\\".contains(it) || it.is_whitespace());
    let clean = |piece: &str| match piece.contains("://") || piece.contains(['?', '#']) {
        true => self::text(piece),
        false => piece.to_owned(),
    };
    pieces.map(clean).collect()
}

/// Where a secret lies after a separator, and the quote to put around what replaces it.
type Found = Option<(Range<usize>, &'static str)>;

/// Splits off the name with which `before` ends, if it is that of a secret.
fn secret_name(before: &str) -> Option<&str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.%[]".contains(byte);
    let length = before.bytes().rev().take(MAX_NAME_BYTES).take_while(is_in_name).count();
    let (rest, name) = before.split_at_checked(before.len() - length)?;
    is_secret_name(name).then_some(rest)
}

fn json_value(before: &str, after: &str) -> Found {
    let key = before.trim_end().strip_suffix('"')?;
    secret_name(key.trim_end_matches('\\'))?;
    let value = after.trim_start();
    let start = after.len() - value.len();
    // JSON within a JSON string.
    if let Some(inner) = value.strip_prefix("\\\"") {
        let unescaped = inner.match_indices("\\\"").find(|(at, _)| !inner[..*at].ends_with('\\'));
        return Some((start + 2..start + 2 + unescaped.map_or(inner.len(), |(at, _)| at), ""));
    }
    if !value.starts_with(|first: char| first.is_ascii_digit() || "\"[{-".contains(first)) {
        return None;
    }
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let ends = |byte: u8| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 0 => depth -= 1,
            _ => return depth == 0 && (b",]}".contains(&byte) || byte.is_ascii_whitespace()),
        }
        false
    };
    let length = value.bytes().position(ends).unwrap_or(value.len());
    Some((start..start + length, if key.ends_with('\\') { "\\\"" } else { "\"" }))
}

/// As in `password: 'x'` or `Authorization: Bearer x`. A plain word stays, as in `Unexpected token: export`.
fn labelled(before: &str, after: &str) -> Found {
    secret_name(before.strip_suffix('\'').unwrap_or(before))?;
    let value = after.trim_start_matches(' ');
    if let Some(quote) = value.chars().next().filter(|first| "'\"".contains(*first)) {
        let (start, inner) = (after.len() - value.len() + 1, &value[1..]);
        let length = inner.find([quote, '\n']).unwrap_or(inner.len());
        // In `"Password:", "next"` the quote ends a label, and opens nothing.
        let opens = !inner.starts_with(|first: char| ",;:)]}>/".contains(first) || first.is_whitespace());
        return (opens && length > 1).then_some((start..start + length, ""));
    }
    let credential = ["Bearer ", "Basic "].into_iter().find_map(|scheme| value.strip_prefix(scheme));
    let value = credential.unwrap_or(value);
    let word = value.split(|it: char| ",;'\"\\<>(){}[]".contains(it) || it.is_whitespace()).next()?;
    let is_opaque = word.len() > 3 && word.contains(|it: char| it.is_ascii_digit()) && after.starts_with(' ');
    let start = after.len() - value.len();
    (credential.is_some() || is_opaque).then_some((start..start + word.len(), ""))
}

fn url_password(after: &str) -> Found {
    let authority = after.strip_prefix("//")?;
    let end =
        authority.find(|it: char| "/?#\"'".contains(it) || it.is_whitespace()).unwrap_or(authority.len());
    let user_info = authority[..end].rsplit_once('@')?.0;
    Some((user_info.find(':')? + 3..user_info.len() + 2, ""))
}

fn parameter_value(before: &str, after: &str) -> Found {
    secret_name(before).filter(|rest| rest.is_empty() || rest.ends_with(['?', '&', '#', ';', ' ']))?;
    let end = after.find(|it: char| "&#\"'<>".contains(it) || it.is_whitespace());
    Some((0..end.unwrap_or(after.len()), ""))
}

/// A field of `multipart/form-data`.
fn part_value(before: &str, after: &str) -> Found {
    let (name, rest) = after.strip_prefix('"').filter(|_| before.ends_with("; name"))?.split_once('"')?;
    let value = rest.strip_prefix("\r\n\r\n").filter(|_| is_secret_name(name))?;
    let start = after.len() - value.len();
    Some((start..start + value.find("\r\n--").unwrap_or(value.len()), ""))
}

#[cfg(test)]
mod tests {
    use super::{header, text};

    #[test]
    fn hides_secret_fields_and_keeps_every_other_byte() {
        assert_eq!(
            text(r#"{"a": {"list":[{"Password" : "x\"y"}], "pin":12}, "n": 1.50, "s":"{\"token\":\"t\"}"}"#),
            r#"{"a": {"list":[{"Password" : "[REDACTED]"}], "pin":"[REDACTED]"}, "n": 1.50, "s":"{\"token\":\"[REDACTED]\"}"}"#
        );
        assert_eq!(text("pw=1&user=ada&otp=2"), "pw=[REDACTED]&user=ada&otp=[REDACTED]");
        assert_eq!(
            text("fetch at 'http://a:b@c/?api_key=k' failed"),
            "fetch at 'http://a:[REDACTED]@c/?api_key=[REDACTED]' failed"
        );
        assert_eq!(
            text("form-data; name=\"cvv\"\r\n\r\n123\r\n--"),
            "form-data; name=\"cvv\"\r\n\r\n[REDACTED]\r\n--"
        );
    }

    #[test]
    fn hides_labelled_secrets_in_log_lines() {
        assert_eq!(
            text("Authorization: Bearer abc, got token: a1b2c3 {'password': 'x y'}"),
            "Authorization: Bearer [REDACTED], got token: [REDACTED] {'password': '[REDACTED]'}"
        );
        for plain in [
            "Unexpected token: export",
            "Unexpected token: '<'",
            "Auth: 401",
            "http://auth:8080/",
            "pin: é",
            r#"["Password: ", "a"] <i title="Password:" id="b">"#,
        ] {
            assert_eq!(text(plain), plain);
        }
    }

    #[test]
    fn hides_credential_headers() {
        for name in ["Set-Cookie", "Proxy-Authorization", "X-Auth", "X-Api-Key", "X-CSRF-Token"] {
            assert_eq!(header(name, "v"), "[REDACTED]");
        }
        assert_eq!(header("Location", "/a?token=t&b=1"), "/a?token=[REDACTED]&b=1");
    }
}
