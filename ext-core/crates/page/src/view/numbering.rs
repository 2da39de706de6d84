//! The marks of an ordered list's items, as the page shows them.

use crate::model::{Node, Role, Tree};

#[rustfmt::skip]
const ROMAN: [(i64, &str); 13] = [
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"),
    (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
];

pub struct Numbering {
    next: i64,
    stride: i64,
    style: char,
}

fn number(node: &Node, attribute: &str) -> Option<i64> {
    node.attribute(attribute)?.trim().parse().ok()
}

impl Numbering {
    pub fn of(tree: &Tree, list: &Node) -> Option<Self> {
        let is_reversed = list.attribute("reversed").is_some();
        let count = || tree.children(list).filter(|it| it.role == Role::ListItem).count() as i64;
        (list.tag == "ol").then(|| Self {
            next: number(list, "start").unwrap_or_else(|| if is_reversed { count() } else { 1 }),
            stride: if is_reversed { -1 } else { 1 },
            style: list.attribute(":number").and_then(|it| it.chars().next()).unwrap_or('1'),
        })
    }

    pub fn mark(&mut self, item: &Node) -> String {
        let own = number(item, ":number").unwrap_or(self.next);
        self.next = own.saturating_add(self.stride);
        let mark = match (self.style.to_ascii_lowercase(), own) {
            ('a', 1..) => letters(own),
            ('i', 1..4000) => roman(own),
            _ => own.to_string(),
        };
        if self.style.is_ascii_uppercase() { mark.to_uppercase() } else { mark }
    }
}

fn letters(number: i64) -> String {
    let (higher, last) = ((number - 1) / 26, char::from(b'a' + ((number - 1) % 26) as u8));
    if higher > 0 { format!("{}{last}", letters(higher)) } else { last.to_string() }
}

fn roman(number: i64) -> String {
    let first = ROMAN.iter().find(|(worth, _)| *worth <= number);
    first.map_or(String::new(), |(worth, sign)| format!("{sign}{}", roman(number - worth)))
}
