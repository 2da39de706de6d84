//! The token that HTTP wants when the person has given none.

use std::{fs, io, io::Write, path::Path};

use anyhow::Context;

use crate::{
    home::{self, Home},
    util,
};

pub fn parse(text: &str) -> Result<String, &'static str> {
    let token = text.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
    let is_valid = !token.is_empty() && token.bytes().all(|it| it.is_ascii_graphic());
    is_valid.then(|| token.into()).ok_or("a token is one word of ASCII characters")
}

pub fn stored(home: &Home) -> Option<String> {
    parse(&fs::read_to_string(home.token()).ok()?).ok()
}

/// The stored token, which is made if there is none. Says where it is, and not what: clients log stderr.
pub fn stored_or_new(home: &Home) -> anyhow::Result<String> {
    let path = home.token();
    let token = read_or_make(&path).with_context(|| {
        format!("No token can be kept in {}. Give one in AGENT_BROWSER_AUTH_TOKEN", path.display())
    })?;
    util::warn(format_args!("HTTP takes the token in {}, as Authorization: Bearer.", path.display()));
    Ok(token)
}

/// Under a lock, so that servers that start together agree.
fn read_or_make(path: &Path) -> io::Result<String> {
    let mut file = home::open_private(path)?;
    file.lock()?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    let text = io::read_to_string(&mut file)?;
    if !text.trim().is_empty() {
        return parse(&text).map_err(io::Error::other);
    }
    let token = util::new_token();
    writeln!(file, "{token}").map(|()| token)
}
