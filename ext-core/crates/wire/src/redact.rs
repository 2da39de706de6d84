//! Keeps credentials out of replies and logs. It goes by the field that holds a value, not by the value.

use std::borrow::Cow;

pub const REDACTED: &str = "[REDACTED]";

const SECRET_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passcode",
    "passphrase",
    "pwd",
    "secret",
    "token",
    "apikey",
    "signature",
    "sessionid",
    "authorization",
    "cookie",
    "credential",
    "credentials",
    "cardnumber",
    "ccnumber",
    "cvv",
    "cvc",
];
const SECRET_NAMES: &[&str] =
    &["pass", "pw", "otp", "totp", "pin", "sig", "auth", "jwt", "card", "cc", "csc"];

/// These only say where a list goes on.
const PAGING_ENDINGS: &[&str] = &["pagetoken", "nexttoken", "continuationtoken", "skiptoken"];

/// Whether a parameter, header or JSON field of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace("%5d", "");
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    let has_one_of = |endings: &[&str]| endings.iter().any(|ending| letters.ends_with(ending));
    SECRET_NAMES.contains(&&*letters) || (has_one_of(SECRET_ENDINGS) && !has_one_of(PAGING_ENDINGS))
}

/// The URL without its password, and without the values of secret parameters.
pub fn url(url: &str) -> Cow<'_, str> {
    if !url.contains(['=', '@']) {
        return url.into();
    }
    let (address, parameters) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let mut clean = without_password(address).unwrap_or_else(|| address.to_owned());
    clean.push_str(&pairs(parameters));
    clean.into()
}

/// Form-encoded text without the values of its secret fields.
pub fn pairs(text: &str) -> String {
    let separators = ['?', '&', '#'];
    let clean = |piece: &str| match piece.split_once('=') {
        Some((name, value)) if is_secret_name(name) || is_access_key(name, value) => {
            let separator = value.trim_start_matches(|letter| !separators.contains(&letter));
            format!("{name}={REDACTED}{separator}")
        }
        _ => piece.to_owned(),
    };
    text.split_inclusive(separators).map(clean).collect()
}

/// A short `key` names a record.
fn is_access_key(name: &str, value: &str) -> bool {
    name == "key" && value.chars().take_while(char::is_ascii_alphanumeric).count() >= 32
}

fn without_password(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_once("://")?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (user_info, host) = authority.rsplit_once('@')?;
    let (user, _) = user_info.split_once(':')?;
    Some(format!("{scheme}://{user}:{REDACTED}@{host}{path}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn hides_secret_parameters_and_keeps_the_rest() {
        assert_eq!(
            super::url("https://ada:pw@a.test/@b?q=password&user%5Bpassword%5D=x&page=2#access_token=y"),
            "https://ada:[REDACTED]@a.test/@b?q=password&user%5Bpassword%5D=[REDACTED]&page=2#access_token=[REDACTED]"
        );
    }
}
