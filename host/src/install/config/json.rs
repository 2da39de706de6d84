//! Splices in JSON with comments, in the style of the lines around them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ast};
use serde::{Deserialize, Serialize};
use serde_json::ser::PrettyFormatter;
use serde_json::{Value, json};

use super::fault::Fault;
use super::lines::{self, BLANKS};

const ROOT: &str = "";

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Name(&'a str),
    Index(usize),
}

/// An object or an array.
struct Container {
    is_object: bool,
    open: usize,
    close: usize,
    members: Vec<Member>,
}

struct Member {
    name: Option<String>,
    whole: Range<usize>,
    value: Range<usize>,
}

pub fn read(text: &str) -> Result<Value, Fault> {
    // Text pasted from a web page has no-break spaces, which the parser takes for spaces and clients do not.
    if text.contains('\u{a0}') {
        parse(text, &readable(text).replace('\u{a0}', "§"))?;
    }
    with_root(text, |root| Ok(root.map_or(json!({}), |root| ast::Value::Object(root).into())))
}

/// Adds a named member to the object `section`, or an item to the list `section`.
pub fn add(
    text: &str,
    section: &str,
    name: Option<&str>,
    value: &Value,
    traces: &mut Traces,
) -> Result<String, Fault> {
    let mut text = text.to_owned();
    let wrapped = name.map_or_else(|| json!([value]), |name| json!({ name: value }));
    let (parent, gap) = match (container(&text, &[])?, container(&text, &[section])?) {
        (None, _) => {
            traces.added.extend([ROOT.into(), section.into()]);
            return Ok(lines::append(&text, &format!("{:#}", json!({ section: wrapped }))));
        }
        (Some(root), None) => {
            traces.added.insert(section.into());
            (ROOT, insert(&mut text, &root, Some(section), &wrapped))
        }
        (_, Some(found)) if found.is_object == name.is_some() => {
            (section, insert(&mut text, &found, name, value))
        }
        (_, Some(found)) => {
            let kind = if name.is_some() { "an object" } else { "a list" };
            return Err(Fault::at(&text, found.open, format!("{section:?} should be {kind}")));
        }
    };
    traces.gaps.extend(gap.map(|gap| (parent.into(), gap)));
    Ok(text)
}

/// Rewrites only the fields that differ, so that comments on the others stay.
pub fn update(text: &str, section: &str, name: &str, old: &Value, new: &Value) -> Result<String, Fault> {
    let mut text = text.to_owned();
    let (Some(old), Some(new)) = (old.as_object(), new.as_object()) else {
        return put(&mut text, &[section], name, new).map(|()| text);
    };
    for (field, value) in new.iter().filter(|(field, value)| old.get(*field) != Some(value)) {
        put(&mut text, &[section, name], field, value)?;
    }
    for field in old.keys().filter(|field| !new.contains_key(*field)) {
        take_out(&mut text, &[section, name], Place::Name(field))?;
    }
    Ok(text)
}

/// Also takes out the containers that [`add`] made, once they hold nothing, not even a comment.
pub fn remove(text: &str, section: &str, place: Place, traces: &mut Traces) -> Result<String, Fault> {
    let mut text = text.to_owned();
    take_out(&mut text, &[section], place)?;
    for (name, path) in [(section, &[section][..]), (ROOT, &[])] {
        let Some(found) = container(&text, path)?.filter(|found| found.members.is_empty()) else { break };
        let (was_added, gap) = (traces.added.remove(name), traces.gaps.remove(name));
        let content_end = text[..found.close].trim_end().len();
        let last_line = &text[lines::start(&text, content_end).max(found.open)..content_end];
        if was_added && content_end == found.open + 1 {
            match name {
                ROOT => lines::cut(&mut text, found.open..found.close + 1),
                _ => take_out(&mut text, &[], Place::Name(section))?,
            }
        } else if let Some(gap) = gap.filter(|_| !last_line.contains("//")) {
            text.replace_range(content_end..found.close, &gap);
        }
    }
    Ok(text)
}

fn with_root<T>(
    text: &str,
    use_it: impl FnOnce(Option<ast::Object>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    use_it(parse(text, &readable(text))?)
}

/// Parses `copy`, which has the offsets of `text`.
fn parse<'a>(text: &str, copy: &'a str) -> Result<Option<ast::Object<'a>>, Fault> {
    // What OpenCode and VS Code accept, and no more: a file that they refuse must not be called configured.
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_extended_string_escapes: false,
        allow_non_finite_numbers: false,
    };
    let parsed = jsonc_parser::parse_to_ast(copy, &CollectOptions::default(), &options)
        .map_err(|error| Fault::in_syntax(text, error.range().start, error.kind()))?;
    match parsed.value {
        None => Ok(None),
        Some(ast::Value::Object(root)) => Ok(Some(root)),
        Some(other) => Err(Fault::at(text, other.start(), "the file should hold an object")),
    }
}

/// A copy with the same offsets, without two things that JavaScript reads and the parser does not: a
/// comment that ends at a lone CR, and half of a surrogate pair, which Claude Code's history can hold.
fn readable(text: &str) -> Cow<'_, str> {
    let is_half = |bytes: &[u8], digits: &[u8]| matches!(bytes, [b'\\', b'u', b'd' | b'D', digit, _, _, ..] if digits.contains(digit));
    let (high, low) = (b"89abAB", b"cdefCDEF");
    let mut bytes = Cow::from(text.as_bytes());
    let mut at = 0;
    while at < bytes.len() {
        match &bytes[at..] {
            [b'\r', next, ..] if *next != b'\n' => bytes.to_mut()[at] = b'\n',
            [b'\\', b'\\', ..] => at += 1,
            rest if is_half(rest, high) && is_half(&rest[6..], low) => at += 6,
            rest if is_half(rest, high) || is_half(rest, low) => bytes.to_mut()[at + 2] = b'e',
            _ => {}
        }
        at += 1;
    }
    match bytes {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

/// Of members with one name the last counts, as it does for the clients.
fn container(text: &str, path: &[&str]) -> Result<Option<Container>, Fault> {
    let span = |node: &dyn Ranged| node.start()..node.end();
    with_root(text, |root| {
        let mut node = root.map(ast::Value::Object);
        for name in path {
            let Some(ast::Value::Object(object)) = node else { return Ok(None) };
            node = object.properties.into_iter().rfind(|it| it.name.as_str() == *name).map(|it| it.value);
        }
        let Some(node) = node else { return Ok(None) };
        let members = match &node {
            ast::Value::Object(object) => Vec::from_iter(object.properties.iter().map(|it| Member {
                name: Some(it.name.as_str().into()),
                whole: span(it),
                value: span(&it.value),
            })),
            ast::Value::Array(array) => Vec::from_iter(array.elements.iter().map(|it| Member {
                name: None,
                whole: span(it),
                value: span(it),
            })),
            other => {
                let cause = format!("{:?} cannot hold entries; remove it, or correct it", path.join("."));
                return Err(Fault::at(text, other.start(), cause));
            }
        };
        let is_object = matches!(node, ast::Value::Object(_));
        Ok(Some(Container { is_object, open: node.start(), close: node.end() - 1, members }))
    })
}

impl Container {
    fn position(&self, place: Place) -> Option<usize> {
        match place {
            Place::Name(name) => self.members.iter().rposition(|it| it.name.as_deref() == Some(name)),
            Place::Index(index) => (index < self.members.len()).then_some(index),
        }
    }

    fn comma_after(&self, text: &str, index: usize) -> Option<usize> {
        let from = self.members.get(index)?.whole.end;
        let gap = readable(&text[from..self.members.get(index + 1).map_or(self.close, |it| it.whole.start)]);
        let mut scanner = Scanner::new(&gap, &Default::default());
        while scanner.scan().ok()?? != Token::Comma {}
        Some(from + scanner.token_start())
    }
}

fn put(text: &mut String, path: &[&str], name: &str, value: &Value) -> Result<(), Fault> {
    let parent = container(text, path)?.ok_or(Fault::Layout)?;
    match parent.position(Place::Name(name)) {
        None => drop(insert(text, &parent, Some(name), value)),
        Some(index) => {
            let old = parent.members[index].value.clone();
            let is_spread = lines::end(text, old.start) < old.end;
            let new = render(text, value, is_spread.then(|| lines::indent(text, old.start)));
            text.replace_range(old, &new);
        }
    }
    Ok(())
}

/// Adds a last member. Returns the space that it replaced, if it spread an empty container over lines.
fn insert(text: &mut String, parent: &Container, name: Option<&str>, value: &Value) -> Option<String> {
    let content_end = text[..parent.close].trim_end().len();
    let line_end = lines::end(text, content_end);
    let (newline, outer) = (lines::newline(text), lines::indent(text, parent.open));
    let last = parent.members.last();
    let has_trailing_comma = last.is_some() && parent.comma_after(text, parent.members.len() - 1).is_some();
    let member = |indent| {
        let label = name.map_or(String::new(), |name| format!("{}: ", json!(name)));
        format!("{label}{}{}", render(text, value, indent), if has_trailing_comma { "," } else { "" })
    };
    let indent = match last.filter(|last| lines::begins_line(text, last.whole.start)) {
        Some(last) => lines::indent(text, last.whole.start).to_owned(),
        None => format!("{outer}{}", indent_unit(text)),
    };
    let own_line = format!("{newline}{indent}{}", member(Some(&indent)));
    let (place, new, gap) = if line_end < parent.close {
        (line_end..line_end, own_line, None)
    } else if last.is_some() {
        (content_end..content_end, format!(" {}", member(None)), None)
    } else if name.is_none() || text[lines::start(text, parent.open)..parent.open].contains('{') {
        (content_end..content_end, member(None), None)
    } else {
        let gap = text[content_end..parent.close].to_owned();
        (content_end..parent.close, format!("{own_line}{newline}{outer}"), Some(gap))
    };
    text.replace_range(place, &new);
    if let Some(last) = last.filter(|_| !has_trailing_comma) {
        text.insert(last.whole.end, ',');
    }
    gap
}

/// A name goes as often as it occurs.
fn take_out(text: &mut String, path: &[&str], place: Place) -> Result<(), Fault> {
    let mut parent = container(text, path)?.ok_or(Fault::Layout)?;
    loop {
        cut_member(text, &parent, parent.position(place).ok_or(Fault::Layout)?);
        parent = container(text, path)?.ok_or(Fault::Layout)?;
        if matches!(place, Place::Index(_)) || parent.position(place).is_none() {
            return Ok(());
        }
    }
}

/// The inverse of [`insert`].
fn cut_member(text: &mut String, parent: &Container, index: usize) {
    let Range { start, end } = parent.members[index].whole;
    let own_comma = parent.comma_after(text, index);
    let earlier_comma = index.checked_sub(1).and_then(|earlier| parent.comma_after(text, earlier));
    if let Some(comma) = own_comma {
        text.remove(comma);
    }
    let before_blanks = text[..start].trim_end_matches(BLANKS).len();
    let after_blanks = text.len() - text[end..].trim_start_matches(BLANKS).len();
    let taken = match lines::break_before(text, before_blanks) {
        Some(line_break) if lines::break_at(text, after_blanks).is_some() => line_break..end,
        Some(_) => start..after_blanks,
        None => before_blanks..end,
    };
    text.replace_range(taken, "");
    if let (None, Some(comma)) = (own_comma, earlier_comma) {
        text.remove(comma);
    }
}

/// Spread over lines that start with `indent`, or else on one line.
fn render(text: &str, value: &Value, indent: Option<&str>) -> String {
    let Some(indent) = indent else { return value.to_string() };
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent_unit(text).as_bytes());
    // Writing a value to memory cannot fail.
    let _ = value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter));
    String::from_utf8_lossy(&bytes).replace('\n', &format!("{}{indent}", lines::newline(text)))
}

/// The indent of the first line that starts with a name.
fn indent_unit(text: &str) -> &str {
    let first = text.split(['\r', '\n']).find(|line| line.trim_start_matches(BLANKS).starts_with('"'));
    first.map_or("  ", |line| lines::indent(line, 0))
}

/// What the edited text cannot tell about the text before, by section. The root's name is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Traces {
    /// The containers that were added to hold an entry.
    added: BTreeSet<String>,
    /// The space inside an empty container, which gave way to line breaks.
    gaps: BTreeMap<String, String>,
}
