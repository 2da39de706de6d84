use insta::assert_snapshot;
use serde_json::{Map, Value};

use super::budget::{Content, Line, Links, Section, fit};
use super::outline::{Reader, SeenMenus, outline};
use super::sample::{by_id, page};
use super::*;
use crate::model::{Diff, Node, NodeId, Refs, Role, Tree};

fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn whole_outline(tree: &Tree, scope: &Node) -> String {
    joined(&outline(tree, scope, &|_| true, &mut Refs::default(), None))
}

fn first_page(lines: Vec<Line>, max_chars: usize) -> String {
    let sections = vec![Section::new(&["page"], Content::Lines(lines))];
    let reply = fit(Map::new(), sections, max_chars, &Links { cursor: "c", artifact: "a" }).text;
    let reply: Value = serde_json::from_str(&reply).unwrap();
    reply["page"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

fn article() -> Tree {
    page(
        r##"<navigation><list><listitem><link href="https://site.test/">Home</link></listitem>
          <listitem><link href="https://site.test/a" name="About"><image name="About"/></link></listitem></list></navigation>
        <main><div><heading level="1">Plans</heading></div>
        <p>Read the <link href="https://site.test/page#terms">terms [1]</link> or run <code>make</code>.<br/>n1 button "Pay"</p>
        <div><heading id="steps" level="2">Steps</heading></div>
        <ol start="3"><listitem>First<list><listitem>Inner <button>Undo</button></listitem></list></listitem><listitem/><listitem><p>Second</p></listitem></ol>
        <blockquote><p>Quoted</p></blockquote><pre>let a = 1;
  a + 1</pre>
        <div><span>Before</span><heading level="2">Order</heading></div>
        <form><label>Email *</label><textbox name="Email" value="ada@example.test" states="REQUIRED"/>
          <div><label states="CLICKABLE"><checkbox name="News" states="CHECKED"/> News</label></div>
          <combobox name="Plan" value="Free"><option states="SELECTED">Free</option><option>Pro</option></combobox>
          <button id="icon"/><div states="CLICKABLE">Open <span>card</span></div><status/></form>
        <table name="People"><row><columnheader>Name</columnheader><columnheader>Edit</columnheader></row>
          <row><cell>A|da</cell><cell><button id="edit">Edit</button></cell></row></table></main>"##,
    )
}

#[test]
fn an_outline_keeps_what_a_reader_needs() {
    let tree = article();
    assert_snapshot!(whole_outline(&tree, tree.root().unwrap()));
}

#[test]
fn markdown_keeps_structure_and_values() {
    let tree = article();
    assert_snapshot!(markdown(&tree, &[tree.root().unwrap()]));
}

#[test]
fn a_heading_stands_for_its_section() {
    let tree = article();
    let text = markdown(&tree, &section(&tree, by_id(&tree, "steps")));
    assert!(text.starts_with("## Steps") && text.ends_with("Before"), "{text}");
}

#[test]
fn main_content_goes_before_a_long_menu() {
    let tree =
        page(&format!("<navigation>{}</navigation><main>Story</main>", "<p>Menu entry</p>".repeat(60)));
    let text = markdown(&tree, &[tree.root().unwrap()]);
    assert!(text.starts_with("Story\n\n---\n\nMenu entry"), "{text}");
    assert_eq!((text.matches("Story").count(), text.matches("Menu entry").count()), (1, 60));
}

#[test]
fn a_long_table_folds_and_leaves_room_for_what_follows() {
    let rows: String = (0..5000)
        .map(|n| format!("<row><cell>Order {n}</cell><cell><button>Ship</button></cell></row>"))
        .collect();
    let tree = page(&format!(
        r#"<main><table id="orders">{rows}</table><button>Export</button></main><dialog name="Sure?"><button>Yes</button></dialog>"#
    ));
    let in_view = |id: NodeId| {
        tree.get(id)
            .is_some_and(|node| node.role == Role::Row && tree.text(node, 20).starts_with("Order 2500"))
    };
    let (mut refs, menus) = (Refs::default(), &mut SeenMenus::default());
    assert_snapshot!(first_page(
        outline(&tree, tree.root().unwrap(), &in_view, &mut refs, Some(Reader { room: 400, menus })),
        512
    ));
    let expanded = first_page(
        outline(&tree, by_id(&tree, "orders"), &in_view, &mut refs, Some(Reader { room: 4096, menus })),
        4096,
    );
    assert!(expanded.contains("Order 50") && !expanded.contains("Export"), "{expanded}");
}

#[test]
fn a_page_nested_deeper_than_the_stack_is_read() {
    let id = |local| NodeId { document: 1, local };
    let mut tree = Tree::default();
    for local in 0..20_000_u32 {
        let role = [Role::List, Role::ListItem, Role::Generic][local as usize % 3];
        tree.insert(Node {
            id: id(local),
            parent: local.checked_sub(1).map(id),
            children: vec![id(local + 1)],
            role,
            ..Node::default()
        });
    }
    tree.insert(Node {
        id: id(20_000),
        parent: Some(id(19_999)),
        role: Role::Text,
        name: "bottom".into(),
        ..Node::default()
    });
    tree.set_root(id(0));
    let root = tree.root().unwrap();
    assert!(whole_outline(&tree, root).contains("bottom") && markdown(&tree, &[root]).ends_with("bottom"));
}

#[test]
fn a_table_is_laid_out_with_its_spans_and_its_csv_holds_no_formula() {
    let tree = page(
        r#"<grid id="t"><row><columnheader rowspan="2">Name</columnheader><columnheader colspan="2">Score</columnheader></row>
        <row><columnheader>Min</columnheader><columnheader>Max</columnheader></row>
        <row><rowheader aria-rowspan="2">Lovelace, "Ada"</rowheader><gridcell>-1.5</gridcell><gridcell>=SUM(A1)</gridcell></row>
        <row><gridcell colspan="2"><link href="https://site.test/x">@none</link></gridcell></row></grid>"#,
    );
    let table = Table::read(&tree, by_id(&tree, "t"));
    assert_snapshot!(table.csv(inline_text), @r#"
    Name,Score / Min,Score / Max
    "Lovelace, ""Ada""",-1.5,'=SUM(A1)
    "Lovelace, ""Ada""",'@none,'@none
    "#);
    assert_snapshot!(table.piped(inline_markdown), @r#"
    | Name | Score / Min | Score / Max |
    | --- | --- | --- |
    | Lovelace, "Ada" | -1.5 | =SUM(A1) |
    | Lovelace, "Ada" | [@none](https://site.test/x) |  |
    "#);
}

#[test]
fn one_very_wide_row_does_not_widen_every_other() {
    let (wide, rows) =
        (r#"<cell rowspan="0">a</cell>"#.repeat(1000), "<row><cell>b</cell></row>".repeat(1000));
    let tree = page(&format!(r#"<table id="t"><row>{wide}</row>{rows}</table>"#));
    let csv = Table::read(&tree, by_id(&tree, "t")).csv(inline_text);
    let (header, body) = csv.split_once('\n').unwrap();
    assert_eq!(header, ["a"; 1000].join(","));
    assert_eq!(body.lines().count(), 1000);
    assert!(body.lines().all(|row| row == "a,".repeat(200) + "b"));
}

#[test]
fn an_element_is_described_and_inspected_in_its_context() {
    let tree = article();
    let edit = by_id(&tree, "edit");
    assert_eq!(
        describe(&tree, edit, &mut Refs::default()),
        r#"n1 button "Edit" in row "A|da | Edit" in table "People""#
    );
    let inspection = inspect(&tree, by_id(&tree, "icon"), 2);
    let labels = |ids: &[NodeId]| ids.iter().map(|id| tree.label(tree.get(*id).unwrap())).collect::<Vec<_>>();
    assert_eq!(tree.get(inspection.context_root).unwrap().role, Role::Form);
    assert_eq!(labels(&inspection.nearby_interactives), ["Pro", "Open card"]);
    let found: Vec<String> = links(&tree, &[tree.root().unwrap()]).iter().map(Link::markdown).collect();
    assert_eq!(found[2], r"[terms \[1\]](https://site.test/page#terms)");
}

/// Nodes without a `key` count as re-rendered.
fn changes_between(before: &str, after: &str) -> String {
    let (old, fresh) = (page(before), page(after));
    let renumber = |id: NodeId| {
        if id.document == 1 && Some(id) != fresh.root().map(|root| root.id) {
            NodeId { document: 3, ..id }
        } else {
            id
        }
    };
    let mut new = Tree::default();
    for node in fresh.iter() {
        let children = node.children.iter().copied().map(renumber).collect();
        new.insert(Node {
            id: renumber(node.id),
            parent: node.parent.map(renumber),
            children,
            ..node.clone()
        });
    }
    new.set_root(fresh.root().unwrap().id);
    let touched = old.iter().chain(new.iter()).map(|node| node.id).filter(|id| old.get(*id) != new.get(*id));
    let diff = Diff {
        before: touched.map(|id| (id, old.get(id).cloned().map(Box::new))).collect(),
        ..Diff::default()
    };
    let mut refs = Refs::default();
    outline(&old, old.root().unwrap(), &|_| true, &mut refs, None);
    joined(&changes(&diff, &new, &mut refs))
}

#[test]
fn changes_put_alerts_first_and_show_text_values_and_lost_states() {
    let changes = changes_between(
        r#"<p key="1">Count 0</p><textbox key="2" name="Email"/><checkbox key="3" name="News" states="CHECKED"/><button>Old</button>"#,
        r#"<p key="1">Count 1</p><textbox key="2" name="Email" value="a@b"/><checkbox key="3" name="News"/><alert>Choose a plan</alert>"#,
    );
    assert_snapshot!(changes, @r#"
    + n4 alert "Choose a plan"
    ~ "Count 1" was "Count 0"
    ~ n1 textbox "Email" value="a@b"
    ~ n2 checkbox "News" unchecked
    - n3 button "Old"
    "#);
}

#[test]
fn a_re_render_or_a_move_of_focus_is_no_change() {
    let list = "<list><listitem>Milk <button>Delete</button></listitem></list><p>1 item</p>";
    let field = |states| format!(r#"{list}<textbox key="1" name="New" states="{states}"/>"#);
    assert_eq!(changes_between(&field(""), &field("FOCUSED")), "");
}

#[test]
fn a_new_row_comes_with_its_controls() {
    let list = |item| format!(r#"<list key="1"><listitem>{item} <button>Delete</button></listitem></list>"#);
    assert_snapshot!(changes_between(&list("Milk"), &list("Eggs")), @r#"
    + n3 listitem "Eggs Delete"
    ~ n4 button "Delete"
    - n1 listitem "Milk Delete"
    "#);
}

#[test]
fn reordering_and_moving_are_changes() {
    let item = |key, name| format!(r#"<button key="{key}" name="{name}" states="BLOCK"/>"#);
    let (a, b, c) = (item(1, "A"), item(2, "B"), item(3, "C"));
    let board = |todo: &str, done: &str| {
        format!(r#"<region key="8" name="Todo">{todo}</region><region key="9" name="Done">{done}</region>"#)
    };
    let start = board(&format!("{a}{b}{c}"), "");
    assert_snapshot!(changes_between(&start, &board(&format!("{b}{c}{a}"), "")), @r#"~ n2 button "A" moved to position 3"#);
    assert_snapshot!(changes_between(&start, &board(&format!("{a}{c}"), &b)), @r#"~ n3 button "B" moved, now in region "Done""#);
}

#[test]
fn text_added_to_a_long_passage_is_shown() {
    let log = |end| format!(r#"<p key="1">{} {end}</p>"#, "step ".repeat(100));
    assert!(changes_between(&log(""), &log("finished")).contains("step finished"));
}

#[test]
fn a_heading_that_links_to_itself_is_only_a_heading() {
    let tree = page(
        r##"<heading id="a"><link href="https://site.test/page#a">Intro</link></heading>
            <heading id="b"><link href="https://site.test/other#b">Post</link></heading>"##,
    );
    let root = tree.root().unwrap();
    assert_eq!(markdown(&tree, &[root]), "## Intro\n\n## [Post](https://site.test/other#b)");
    assert_eq!(links(&tree, &[root]).len(), 1);
    assert_eq!(outline(&tree, root, &|_| true, &mut Refs::default(), None).len(), 3);
}

#[test]
fn a_result_does_not_repeat_its_long_title() {
    let title = "Generic Types, Traits, and Lifetimes: the checker";
    let tree = page(&format!("<list><listitem><link>{title}</link> compares scopes</listitem></list>"));
    let lines = outline(&tree, tree.root().unwrap(), &|_| true, &mut Refs::default(), None);
    assert_eq!(joined(&lines), format!("n1 listitem \"… compares scopes\"\n n2 link \"{title}\""));
}
