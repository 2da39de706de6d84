//! Decodes a capture into a `Dom`, and notes what it touched.
//!
//! A capture is lines of tab-separated fields, with `\n`, `\t` and `\\` escaped. The first line is the
//! format's version and the capture's number; number 0 starts afresh. Then:
//!
//! - `c parent child…` lists a node's children. New ones begin blank; those left out go, with their subtrees.
//! - `e id flags tag (key value)…` and `t id flags text` give an element's and a text node's facts.
//! - `s focus modal cut` is the document's state, and `v id…` the elements in its viewport.
//!
//! A node never changes parent: it goes and comes back. So the nodes always form a tree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dom::{Dom, DomNode, Facts, Flags, Key, ROOT};
use super::order::DocumentOrder;

const VERSION: &str = "1";
/// The probe stops above this depth.
const MAX_DEPTH: u16 = 1024;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CaptureError {
    #[error("the page's probe is of another version; reload the page")]
    Version,
    #[error("a capture of the page was lost; take a full capture")]
    OutOfSequence,
    #[error("line {0} of the page's capture is malformed; take a full capture")]
    Malformed(usize),
}

/// What one capture did to a `Dom`.
#[derive(Debug, Default)]
pub(super) struct Touched {
    pub restarted: bool,
    /// Made by this capture. One that moved is here too.
    pub created: FxHashSet<u32>,
    pub removed: Vec<u32>,
    /// Older nodes with new facts, and the facts they had.
    pub changed: FxHashMap<u32, Facts>,
    /// Older nodes with a new list of children.
    pub relisted: Vec<u32>,
    /// Keys that now find other elements.
    pub keys: FxHashSet<Key>,
}

/// `next` is the number that the capture must have, unless it starts afresh. After an error `dom` is of no use.
pub(super) fn decode(dom: &mut Dom, next: &mut u32, capture: &str) -> Result<Touched, CaptureError> {
    let mut touched = Touched::default();
    if capture.is_empty() {
        return if *next == 0 { Err(CaptureError::OutOfSequence) } else { Ok(touched) };
    }
    let mut lines = capture.split('\n');
    let Some((VERSION, number)) = lines.next().and_then(|header| header.split_once('\t')) else {
        return Err(CaptureError::Version);
    };
    let number: u32 = number.parse().map_err(|_| CaptureError::Malformed(1))?;
    if number == 0 {
        *dom = Dom::default();
        dom.nodes.insert(ROOT, DomNode { id: ROOT, ..DomNode::default() });
        touched.restarted = true;
        touched.created.insert(ROOT);
    } else if number != *next {
        return Err(CaptureError::OutOfSequence);
    }
    *next = number.wrapping_add(1);
    let mut decoder = Decoder { dom, touched };
    for (line, number) in lines.zip(2..) {
        decoder.line(line).ok_or(CaptureError::Malformed(number))?;
    }
    decoder.tidy_index();
    Ok(decoder.touched)
}

struct Decoder<'d> {
    dom: &'d mut Dom,
    touched: Touched,
}

impl Decoder<'_> {
    fn line(&mut self, line: &str) -> Option<()> {
        let mut fields = line.split('\t');
        let kind = fields.next()?;
        if matches!(kind, "e" | "t") {
            let id = fields.next()?.parse().ok()?;
            let flags = Flags::from_bits(fields.next()?.parse().ok()?)?;
            let first = unescape(fields.next()?);
            if kind == "t" {
                return self.set_facts(id, Facts { flags, text: first, ..Facts::default() });
            }
            let mut attributes = Vec::new();
            while let Some(key) = fields.next() {
                attributes.push((key.into(), unescape(fields.next()?)));
            }
            return self.set_facts(
                id,
                Facts { flags, tag: first, attributes: attributes.into(), ..Facts::default() },
            );
        }
        let mut numbers = fields.map(|field| field.parse().ok()).collect::<Option<Vec<u32>>>()?;
        match (kind, numbers.as_slice()) {
            ("c", [parent, children @ ..]) => return self.set_children(*parent, children),
            ("s", &[focus, modal, cut]) => {
                (self.dom.focus, self.dom.modal, self.dom.cut) = (focus, modal, cut != 0)
            }
            ("v", _) => {
                numbers.sort_unstable();
                self.dom.viewport = numbers;
            }
            _ => return None,
        }
        Some(())
    }

    fn set_facts(&mut self, id: u32, facts: Facts) -> Option<()> {
        let node = self.dom.nodes.get_mut(&id)?;
        let before = std::mem::replace(&mut node.facts, facts);
        if !before.keys().eq(node.facts.keys()) {
            self.touched.keys.extend(before.keys());
            for key in node.facts.keys() {
                self.dom.index.entry(key.clone()).or_default().push(id);
                self.touched.keys.insert(key);
            }
        }
        if !self.touched.created.contains(&id) {
            self.touched.changed.entry(id).or_insert(before);
        }
        Some(())
    }

    fn set_children(&mut self, parent: u32, children: &[u32]) -> Option<()> {
        let node = self.dom.nodes.get_mut(&parent).filter(|node| node.depth < MAX_DEPTH)?;
        let depth = node.depth + 1;
        let before = std::mem::replace(&mut node.children, children.into());
        let mut unclaimed: FxHashSet<u32> = before.iter().copied().collect();
        let new: Vec<u32> = children.iter().copied().filter(|id| !unclaimed.remove(id)).collect();
        let mut gone: Vec<u32> = unclaimed.into_iter().collect();
        while let Some(id) = gone.pop() {
            let node = self.dom.nodes.remove(&id)?;
            self.touched.keys.extend(node.facts.keys());
            self.touched.removed.push(id);
            gone.extend(&node.children);
        }
        for id in new {
            let node = DomNode { id, parent, depth, ..DomNode::default() };
            if id == 0 || self.dom.nodes.insert(id, node).is_some() {
                return None;
            }
            self.touched.created.insert(id);
        }
        if !self.touched.created.contains(&parent) {
            self.touched.relisted.push(parent);
        }
        Some(())
    }

    /// Drops from the index what has gone, and orders the elements that share a key.
    fn tidy_index(&mut self) {
        let Dom { nodes, index, .. } = &mut *self.dom;
        let mut order = DocumentOrder::new(|id| {
            let parent = nodes.get(&nodes.get(&id)?.parent)?;
            Some((parent.id, &*parent.children))
        });
        for key in &self.touched.keys {
            let Some(ids) = index.get_mut(key) else { continue };
            ids.retain(|id| nodes.get(id).is_some_and(|node| node.facts.keys().any(|own| own == *key)));
            order.sort(ids);
            ids.dedup();
            if ids.is_empty() {
                index.remove(key);
            }
        }
    }
}

fn unescape(field: &str) -> Box<str> {
    if !field.contains('\\') {
        return field.into();
    }
    let mut letters = field.chars();
    let text = std::iter::from_fn(|| match letters.next()? {
        '\\' => letters.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        plain => Some(plain),
    });
    text.collect()
}
