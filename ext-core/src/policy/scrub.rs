//! Redaction of free text, by the names of the fields in it.

use regex_lite::{Captures, Regex};

use super::redact::{REDACTED, is_secret_name};

/// Text without the secret fields of any JSON, form data or URL in it. All else stays as it is.
pub fn text(text: &str) -> String {
    thread_local! {
        static PATTERNS: Vec<Regex> = [
            // Each gives what comes before the value, the name within that, and the value.
            r#"("([\w.\[\]-]{1,60})"\s*:\s*)("(?:[^"\\]|\\.)*"?|-?\d[\d.]*|\[[^\[\]]*\]|\{[^{}]*\})"#,
            r#"(\\"([\w.\[\]-]{1,60})\\"\s*:\s*\\")([^\\]*)"#,
            r#"(; name="([^"\r\n]{1,60})"\r?\n\r?\n)([^\r\n]*)"#,
            r#"((?:^|[?&#;])([\w.%\[\]-]{1,60})=)([^&#\s"'<>]*)"#,
            r#"(://[^/:@\s]+(:))([^/@\s]+@)"#,
        ]
        .into_iter()
        .filter_map(|pattern| Regex::new(pattern).ok())
        .collect();
    }
    if !text.contains(['=', '"', '@']) {
        return text.to_owned();
    }
    PATTERNS.with(|patterns| patterns.iter().fold(text.to_owned(), |text, pattern| hide(pattern, &text)))
}

fn hide(pattern: &Regex, text: &str) -> String {
    let replace = |found: &Captures| {
        let part = |index| found.get(index).map_or("", |part| part.as_str());
        let (before, name, value) = (part(1), part(2), part(3));
        let is_json = before.starts_with('"');
        match name {
            ":" => format!("{before}{REDACTED}@"),
            _ if is_secret_name(name) && is_json => format!("{before}\"{REDACTED}\""),
            _ if is_secret_name(name) => format!("{before}{REDACTED}"),
            // It holds no further brackets of its own kind, so this goes only a few levels deep.
            _ if is_json && value.starts_with(['{', '[']) => format!("{before}{}", hide(pattern, value)),
            _ => part(0).to_owned(),
        }
    };
    pattern.replace_all(text, replace).into_owned()
}

#[cfg(test)]
mod tests {
    use super::text;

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
}
