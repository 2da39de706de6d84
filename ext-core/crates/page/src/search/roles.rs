//! The words by which people ask for a kind of element.

use crate::model::{Node, Role, States};
use crate::view::line::kind;

/// The roles that a folded word stands for; none if it is no such word.
pub fn roles_called(word: &str) -> &'static [Role] {
    use Role::*;
    match word {
        "button" | "buttons" | "btn" | "ボタン" | "按钮" => &[Button],
        "link" | "links" | "anchor" | "hyperlink" | "リンク" => &[Link],
        "field" | "fields" | "input" | "inputs" | "欄" => &[Textbox, Searchbox, Combobox, SpinButton],
        "box" | "bar" => &[Textbox, Searchbox, Combobox, SpinButton, Checkbox],
        "textbox" | "textarea" | "editor" => &[Textbox, Searchbox],
        "searchbox" | "searchbar" => &[Searchbox],
        "dropdown" | "select" | "picker" | "selector" | "combobox" | "listbox" => &[Combobox, Listbox],
        "checkbox" | "checkboxes" | "tickbox" => &[Checkbox, MenuItemCheckbox, Switch],
        "toggle" | "switch" => &[Switch, Checkbox],
        "radio" => &[Radio, MenuItemRadio],
        "option" => &[Option, Radio],
        "slider" => &[Slider],
        "tab" => &[Tab],
        "menu" => &[Menu, Menubar, MenuItem, Combobox],
        "item" | "menuitem" => &[MenuItem, MenuItemCheckbox, MenuItemRadio, ListItem, TreeItem, Option],
        "heading" | "headings" | "section" => &[Heading],
        "image" | "picture" | "img" => &[Image],
        "table" | "grid" => &[Table, Grid, TreeGrid],
        "row" => &[Row],
        "list" => &[List, Listbox],
        "form" => &[Form],
        "dialog" | "modal" | "popup" => &[Dialog, AlertDialog],
        "alert" => &[Alert, AlertDialog],
        "frame" | "iframe" => &[Iframe],
        "nav" | "navigation" => &[Navigation],
        "sidebar" => &[Complementary],
        "header" => &[Banner],
        "footer" => &[ContentInfo],
        _ => &[],
    }
}

/// The role that an element has in the eyes of a person.
pub fn apparent_role(node: &Node) -> Role {
    match node.role {
        Role::Generic if node.states.contains(States::EDITABLE) => Role::Textbox,
        Role::Generic if node.states.contains(States::CLICKABLE) => Role::Button,
        role => role,
    }
}

/// Whether an element passes a role filter: a role, the kind that its line shows, or a word such as `field`.
pub fn has_role(node: &Node, filter: &str) -> bool {
    let filter = filter.trim();
    kind(node).eq_ignore_ascii_case(filter)
        || match filter.parse::<Role>() {
            Ok(Role::Textbox) => matches!(node.role, Role::Textbox | Role::Searchbox),
            Ok(role) => node.role == role,
            Err(_) => roles_called(&filter.to_lowercase()).contains(&apparent_role(node)),
        }
}

/// Whether `has_role` knows the word.
pub fn is_role_filter(filter: &str) -> bool {
    let filter = filter.trim().to_lowercase();
    filter.parse::<Role>().is_ok()
        || !roles_called(&filter).is_empty()
        || matches!(filter.as_str(), "canvas" | "video" | "audio" | "scrollable" | "clickable")
}
