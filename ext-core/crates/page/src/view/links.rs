//! The links of a part of a page.

use wire::text::one_line;

use crate::model::{Node, Role, Tree};

#[derive(Debug, PartialEq)]
pub struct Link<'t> {
    pub text: String,
    pub url: &'t str,
}

impl Link<'_> {
    pub fn markdown(&self) -> String {
        let text = self.text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
        format!("[{text}]({})", destination(self.url))
    }
}

pub fn links<'t>(tree: &'t Tree, roots: &[&'t Node]) -> Vec<Link<'t>> {
    let nodes = roots.iter().flat_map(|root| tree.subtree(root)).filter(|node| !is_permalink(tree, node));
    nodes.filter_map(|node| Some(Link { url: address(node)?, text: one_line(&node.name) })).collect()
}

/// Where a link leads, unless it is a script or holds its own data.
pub fn address(node: &Node) -> Option<&str> {
    let href = node.attribute("href").filter(|_| node.role == Role::Link)?;
    (!href.is_empty() && !href.starts_with("javascript:") && !href.starts_with("data:")).then_some(href)
}

/// A link by which an app sorts or filters. Its long query says nothing to a reader.
pub fn is_machinery(node: &Node, page_url: &str) -> bool {
    const LONG_QUERY: usize = 100;
    let origin = |url| str::split(url, '/').take(3);
    let is_long = |url: &str| url.split_once('?').is_some_and(|(_, query)| query.len() > LONG_QUERY);
    address(node).is_some_and(|url| is_long(url) && origin(url).eq(origin(page_url)))
}

/// A link in a heading to that same heading.
pub fn is_permalink(tree: &Tree, node: &Node) -> bool {
    let Some((page, fragment)) = address(node).and_then(|url| url.split_once('#')) else { return false };
    let own_page = tree.root().and_then(|root| root.attribute("url")?.split('#').next());
    own_page == Some(page)
        && tree
            .ancestors(node)
            .take(2)
            .any(|it| it.role == Role::Heading && it.attribute("id") == Some(fragment))
}

/// A URL as Markdown can hold it. Balanced parentheses, as in many article names, may stay.
pub fn destination(url: &str) -> String {
    let depth = url.chars().try_fold(0_usize, |depth, letter| match letter {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    let url = url.replace(char::is_whitespace, "%20");
    if depth == Some(0) { url } else { url.replace('(', "%28").replace(')', "%29") }
}
