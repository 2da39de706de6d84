//! Fits a reply into its budget, which counts the UTF-16 units of the final text, and pages the rest.

mod content;
mod lines;
mod measure;
mod shrink;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value};
use wire::text::{counted, utf16_len};

pub use content::Content;
pub use lines::Line;
pub use measure::escaped_len;

pub use self::measure::json_len;

/// In less, a part of a line or an item would say nothing.
const LEAST_ROOM: usize = 60;

/// Content, and the place in the envelope where it goes.
#[derive(Debug, Clone)]
pub struct Section {
    path: Vec<String>,
    pub content: Content,
    /// Otherwise it is the page, which gets what room is left.
    is_asked: bool,
}

impl Section {
    /// A number in `path` indexes an array that the envelope holds.
    pub fn new(path: &[&str], content: Content) -> Self {
        Self { path: path.iter().map(|key| (*key).to_owned()).collect(), content, is_asked: true }
    }

    /// For an outline or a list of changes that comes unasked.
    pub fn beside(key: &str, lines: Vec<Line>) -> Self {
        Self { is_asked: false, ..Self::new(&[key], Content::Lines(lines)) }
    }

    pub fn is_asked(&self) -> bool {
        self.is_asked
    }

    /// What its messages take, which go before any result.
    fn urgent_need(&self) -> usize {
        match &self.content {
            Content::Lines(lines) if !self.is_asked => lines::urgent_cost(lines),
            _ => 0,
        }
    }
}

/// What a cut reply names, so that the caller can get the rest or the whole.
pub struct Links<'a> {
    pub cursor: &'a str,
    pub artifact: &'a str,
}

pub struct Fitted {
    pub text: String,
    /// Present when `text` names the cursor.
    pub rest: Option<Rest>,
    /// Present when `text` names the artifact.
    pub whole: Option<Whole>,
}

/// What earlier pages left out.
#[derive(Debug, Clone)]
pub struct Rest(Vec<Section>);

impl Rest {
    pub fn into_sections(self) -> Vec<Section> {
        self.0
    }
}

/// The uncut reply, which is written out only when it is asked for.
pub struct Whole {
    envelope: Map<String, Value>,
    sections: Vec<Section>,
}

impl Whole {
    pub fn text(&self) -> String {
        let mut reply = Value::Object(self.envelope.clone());
        for section in &self.sections {
            place(&mut reply, &section.path, section.content.whole());
        }
        reply.to_string()
    }
}

/// The reply as JSON of at most `max_chars`, which must be at least 512.
pub fn fit(envelope: Map<String, Value>, sections: Vec<Section>, max_chars: usize, links: &Links) -> Fitted {
    let whole = Whole { envelope, sections };
    let mut reply = Value::Object(whole.envelope.clone());
    for section in &whole.sections {
        place(&mut reply, &section.path, section.content.empty());
    }
    let needs: Vec<usize> = whole.sections.iter().map(|section| section.content.cost(max_chars)).collect();
    let need: usize = needs.iter().sum();
    if json_len(&reply) + need <= max_chars {
        return Fitted { text: whole.text(), rest: None, whole: None };
    }

    let mut notice = Map::from_iter([("truncated".to_owned(), true.into())]);
    if need > 0 {
        // The remainder can only be shorter than the whole.
        notice.insert("remaining".to_owned(), remainder(&whole.sections).into());
        notice.insert("cursor".to_owned(), links.cursor.into());
    }
    notice.insert("artifact".to_owned(), links.artifact.into());
    let size = |notice: &Map<String, Value>| json_len(&Value::Object(notice.clone()));
    let has_first_word = shrink::FIRST.iter().any(|key| whole.envelope.contains_key(*key));
    // The ways to the page yield to an error or a question.
    for key in ["remaining", "artifact"].into_iter().filter(|_| has_first_word && need > 0) {
        if json_len(&reply) + size(&notice) > max_chars {
            notice.shift_remove(key);
        }
    }
    let available = max_chars.saturating_sub(size(&notice));
    let paths: Vec<&[String]> = whole.sections.iter().map(|section| section.path.as_slice()).collect();
    let asked: usize =
        whole.sections.iter().zip(&needs).filter(|(it, _)| it.is_asked).map(|(_, need)| need).sum();
    let kept = if has_first_word { 0 } else { asked.max(need.min(LEAST_ROOM)).min(available / 3) };
    shrink::shrink(&mut reply, available - kept, &paths);
    let room = available.saturating_sub(json_len(&reply));

    let rest = fill(&mut reply, &whole.sections, &needs, room);
    if rest.is_empty() {
        notice.shift_remove("remaining");
        notice.shift_remove("cursor");
    } else if let Some(remaining) = notice.get_mut("remaining") {
        *remaining = remainder(&rest).into();
    }
    let is_named = notice.contains_key("artifact");
    if let Value::Object(fields) = &mut reply {
        fields.extend(notice);
    }
    Fitted {
        text: reply.to_string(),
        rest: (!rest.is_empty()).then_some(Rest(rest)),
        whole: is_named.then_some(whole),
    }
}

/// Gives `room` to the page's messages, then to what was asked for, the smallest first, and then to the page.
/// Returns what is left of the sections.
fn fill(reply: &mut Value, sections: &[Section], needs: &[usize], mut room: usize) -> Vec<Section> {
    let mut order: Vec<(usize, &Section)> = sections.iter().enumerate().collect();
    order.sort_by_key(|(index, section)| (!section.is_asked, needs.get(*index)));
    let for_messages = sections.iter().map(Section::urgent_need).sum::<usize>().min(room / 2);
    let mut rest = Vec::new();
    let mut progressed = false;
    for (at, (index, section)) in order.iter().copied().enumerate() {
        let waiting = order.iter().skip(at).filter(|(_, other)| other.is_asked == section.is_asked).count();
        // A page that held nothing would make paging endless.
        let share = room.saturating_sub(if section.is_asked { for_messages } else { 0 }) / waiting;
        let (shown, left) = section.content.take(share, waiting == 1 && !progressed && share >= LEAST_ROOM);
        let cost = json_len(&shown) - json_len(&section.content.empty());
        progressed |= cost > 0;
        room = room.saturating_sub(cost);
        place(reply, &section.path, shown);
        rest.extend(
            left.map(|content| (index, Section { path: section.path.clone(), content, is_asked: true })),
        );
    }
    rest.sort_by_key(|(index, _)| *index);
    rest.into_iter().map(|(_, section)| section).collect()
}

fn remainder(sections: &[Section]) -> String {
    let total = |noun| {
        let amounts = sections.iter().map(|section| section.content.amount());
        let count: usize = amounts.filter(|(_, unit)| *unit == noun).map(|(count, _)| count).sum();
        (count > 0).then(|| counted(count, noun))
    };
    ["line", "character", "item"].into_iter().filter_map(total).collect::<Vec<_>>().join(", ")
}

fn place(reply: &mut Value, path: &[String], content: Value) {
    let slot = path.iter().try_fold(reply, |outer, key| {
        let index = key.parse::<usize>().ok().filter(|index| outer.get(index).is_some());
        if let Some(index) = index {
            return outer.get_mut(index);
        }
        if !outer.is_object() {
            *outer = Value::Object(Map::new());
        }
        Some(outer.as_object_mut()?.entry(key).or_insert(Value::Null))
    });
    if let Some(slot) = slot {
        *slot = content;
    }
}

/// The lines of the highest priority that fit in about `room` characters, and the others.
pub fn foremost(lines: &[Line], room: usize) -> (Vec<String>, Vec<String>) {
    let (shown, left) = lines::take(lines, room, false);
    (shown, left.into_iter().map(|line| line.text).collect())
}

/// Cuts plain text to `max_chars`, at the end of a line where it can, and returns the page and the rest.
/// A cut page ends with a note that `more` continues it.
pub fn fit_text(text: &str, max_chars: usize) -> (String, Option<String>) {
    if utf16_len(text) <= max_chars {
        return (text.to_owned(), None);
    }
    let note = |rest: &str| {
        format!(
            "[{}, {} left: run `more`]",
            counted(rest.lines().count(), "line"),
            counted(utf16_len(rest), "character")
        )
    };
    let (page, rest) = measure::split(text, max_chars.saturating_sub(note(text).len() + 1), char::len_utf16);
    let page = page.strip_suffix('\n').unwrap_or(page);
    (format!("{page}\n{}", note(rest)), Some(rest.to_owned()))
}
