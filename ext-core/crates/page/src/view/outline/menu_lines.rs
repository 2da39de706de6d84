//! Words a menu: its links side by side or, if the session knows it, only what is new.

use wire::text::{counted, quote, same_words};

use super::menus::Menu;
use super::page::{Page, options_of};
use super::ranks::Rank;
use super::seen::{Recalled, SeenMenus};
use crate::model::{Node, Role, States};
use crate::view::entry::{Entry, Shape};
use crate::view::line::{body, kind, with_ref};

/// A smaller menu is given as any other part of the page, until it is known.
const MIN_PACKED: usize = 8;
const ITEMS_TO_A_LINE: usize = 10;
const MAX_ITEMS: usize = 600;
const NAMED_GONE: usize = 3;
const NAME_CHARS: usize = 60;
const SIGN_CHARS: usize = 24;

/// Takes the menu that the next entry begins.
pub fn push_menu(page: &mut Page, menu: &Menu, seen: &mut SeenMenus) {
    let items = items_of(page, menu);
    let names: Vec<String> = items.iter().take(MAX_ITEMS).map(|(_, entry)| name_of(entry)).collect();
    let address = page.tree.root().and_then(|root| root.attribute("url")).unwrap_or_default();
    let key = key_of(menu.node, address, &names);
    let recalled = seen.recall(&key, address.split('#').next().unwrap_or(address), menu.is_certain, &names);
    let is_new = |at: usize| recalled.as_ref().is_none_or(|it| it.is_known.get(at) != Some(&true));
    let fresh =
        items.iter().enumerate().filter(|(at, (index, _))| is_new(*at) || page.rank(*index) == Rank::Urgent);
    let fresh: Vec<(usize, &Entry)> = fresh.map(|(_, item)| *item).collect();
    if recalled.is_none() && (items.len() < MIN_PACKED || !menu.is_certain) {
        while page.next() < menu.entries.end {
            page.push_next(true);
        }
    } else {
        let place = page.place();
        let rank =
            if menu.node.role.is_landmark() || recalled.is_none() { Rank::Skeleton } else { Rank::InView };
        let title = title_of(page, menu.node)
            + &recalled.as_ref().map_or_else(
                || format!(" ({})", counted(items.len(), "item")),
                |it| news(it, &items, !fresh.is_empty()),
            );
        let line = page.push(&title, rank, place, Some(""));
        push_items(page, &fresh, (Some(line), place.1 + 1));
        page.pass(menu.entries.clone(), place.0);
    }
    for (_, entry) in fresh.into_iter().take(MAX_ITEMS) {
        let sign = match entry.shape {
            Shape::Passage => {
                entry.label.chars().take_while(|it| !"\"\\\n".contains(*it)).take(SIGN_CHARS).collect()
            }
            _ => format!("{} ", page.refs.of(page.tree, entry.node)),
        };
        seen.offer(&key, name_of(entry), sign);
    }
}

/// Without the wrappers, and without what a link in them says again.
fn items_of<'p, 't>(page: &Page<'p, 't>, menu: &Menu) -> Vec<(usize, &'p Entry<'t>)> {
    let entries = page.entries;
    let holds_link = |index: usize, entry: &Entry| {
        let mut inside = entries
            .iter()
            .skip(index + 1)
            .take(4)
            .take_while(|it| it.container.is_some_and(|outer| outer >= index));
        inside.any(|it| {
            it.shape == Shape::Control
                && (entry.shape != Shape::Passage || same_words(&it.label, &entry.label))
        })
    };
    let is_item = |(index, entry): &(usize, &Entry)| match entry.shape {
        Shape::Container => false,
        Shape::Figure => entry.node.is_interactive(),
        _ if entry.node.role == Role::Option || entry.is_nameless_handle() => false,
        _ => !holds_link(*index, entry) || entry.node.value.is_some() || entry.node.role == Role::Link,
    };
    menu.entries.clone().filter_map(|index| Some((index, entries.get(index)?))).filter(is_item).collect()
}

/// What must stay the same of an item. Which one is the current is told apart.
fn name_of(entry: &Entry) -> String {
    let states = entry.node.states - (States::CURRENT | States::SELECTED | States::FOCUSED);
    body(&Entry { node: &Node { states, children: Vec::new(), ..entry.node.clone() }, ..entry.clone() })
}

fn key_of(node: &Node, address: &str, names: &[String]) -> String {
    let site = Vec::from_iter(address.split('/').take(3)).join("/");
    let own = [node.attribute("id").unwrap_or_default(), &node.name].concat();
    let is_lone = matches!(node.role, Role::Banner | Role::ContentInfo);
    let first = names.first().filter(|_| own.is_empty() && !is_lone).map_or("", String::as_str);
    format!("{site} {} {own} {first}", node.role)
}

fn title_of(page: &mut Page, node: &Node) -> String {
    let kind = if node.role.is_landmark() { kind(node) } else { "menu" };
    let name = Some(node.name.as_str())
        .filter(|it| !it.is_empty())
        .or(node.attribute("id").filter(|_| kind == "menu"));
    let name = name.map(|name| format!(" {}", quote(name, NAME_CHARS))).unwrap_or_default();
    format!("{} {kind}{name}", page.refs.of(page.tree, node))
}

fn news(recalled: &Recalled, items: &[(usize, &Entry)], has_more: bool) -> String {
    let mut news = " as before".to_owned();
    let current = items.iter().rfind(|(_, it)| it.node.states.intersects(States::CURRENT | States::SELECTED));
    news.extend(current.map(|(_, it)| format!(", at {}", quote(&it.label, NAME_CHARS))));
    match recalled.gone.len() {
        0 => {}
        count if count > NAMED_GONE => news += &format!(", without {count} items"),
        _ => news += &format!(", without {}", recalled.gone.join(", ")),
    }
    news + if has_more { ", and:" } else { "" }
}

/// Such as `links: n5 "Posts", n6 "Media" current`.
fn push_items(page: &mut Page, items: &[(usize, &Entry)], place: (Option<usize>, usize)) {
    let is_packed = |entry: &Entry| entry.shape == Shape::Control && entry.node.value.is_none();
    let ranked: Vec<(Rank, usize, &Entry)> =
        items.iter().map(|(index, entry)| (page.rank(*index), *index, *entry)).collect();
    let runs = ranked.chunk_by(|(rank, _, one), (other, _, next)| {
        is_packed(one)
            && is_packed(next)
            && kind(one.node) == kind(next.node)
            && (*rank == Rank::Urgent) == (*other == Rank::Urgent)
    });
    for run in runs.flat_map(|run| run.chunks(ITEMS_TO_A_LINE)) {
        let mut lines: Vec<String> =
            run.iter().map(|(.., entry)| with_ref(page.tree, entry, page.refs)).collect();
        let text = match run {
            [(_, index, _)] => lines.concat() + &options_of(page.entries, *index).unwrap_or_default().0,
            _ => {
                let kind = run.first().map_or("", |(.., entry)| kind(entry.node));
                lines.iter_mut().for_each(|line| *line = line.replacen(&format!(" {kind}"), "", 1));
                format!("{kind}s: {}", lines.join(", "))
            }
        };
        page.push(&text, run.iter().map(|(rank, ..)| *rank).min().unwrap_or(Rank::Menu), place, None);
    }
}
