//! Small trees for tests, written as XML in which an element's name is its role or a plain HTML tag:
//! `<main><heading level="1">Hi</heading><textbox name="Email" states="REQUIRED"/></main>`.
//! A `key` attribute gives an element the same id in two trees.

use crate::model::{Node, NodeId, Role, States, Tree};

pub fn page(xml: &str) -> Tree {
    let xml = format!(r#"<document name="Sample" url="https://site.test/page">{xml}</document>"#);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let id = |source: roxmltree::Node| match source.attribute("key") {
        Some(key) => NodeId { document: 2, local: key.parse().unwrap() },
        None => NodeId { document: 1, local: source.id().get() },
    };
    let mut tree = Tree::default();
    for source in document.root_element().descendants() {
        let mut node = if source.is_text() {
            let is_code = source.ancestors().any(|outer| outer.has_tag_name("pre"));
            let states = if is_code { States::PREFORMATTED } else { States::empty() };
            Node { role: Role::Text, name: source.text().unwrap().to_owned(), states, ..Node::default() }
        } else {
            element(source)
        };
        node.id = id(source);
        node.parent = source.parent_element().map(id);
        node.children = source.children().map(id).collect();
        tree.insert(node);
    }
    tree.set_root(id(document.root_element()));
    tree
}

fn element(source: roxmltree::Node) -> Node {
    let tag = source.tag_name().name();
    let role = match tag {
        "p" => Role::Paragraph,
        "ol" => Role::List,
        _ => tag.parse().unwrap_or(Role::Generic),
    };
    let is_list = matches!(role, Role::Combobox | Role::Listbox);
    let content =
        || source.descendants().filter(|inner| inner.is_text()).filter_map(|text| text.text()).collect();
    let named_by_content = (role.is_control() && !is_list) || role == Role::Heading;
    let mut states: States = bitflags::parser::from_str(source.attribute("states").unwrap_or("")).unwrap();
    let is_inline = role.is_control() || matches!(tag, "span" | "label" | "code" | "image" | "br");
    states.set(States::BLOCK, !is_inline);
    states.set(States::EDITABLE, matches!(role, Role::Textbox | Role::Searchbox));
    let name = source.attribute("name").map(str::to_owned);
    let attributes = source
        .attributes()
        .filter(|attribute| !["name", "key", "value", "states"].contains(&attribute.name()));
    Node {
        role,
        name: name.or_else(|| named_by_content.then(content)).unwrap_or_default(),
        value: source.attribute("value").map(str::to_owned),
        states,
        level: source.attribute("level").map(|level| level.parse().unwrap()),
        tag: if is_list { "select" } else { tag }.to_owned(),
        attributes: attributes
            .map(|attribute| (attribute.name().to_owned(), attribute.value().to_owned()))
            .collect(),
        ..Node::default()
    }
}

/// The element with this `id` attribute.
pub fn by_id<'t>(tree: &'t Tree, id: &str) -> &'t Node {
    tree.iter().find(|node| node.attribute("id") == Some(id)).unwrap()
}
