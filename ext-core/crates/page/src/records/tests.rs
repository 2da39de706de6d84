use super::paging::{Turn, turn_of};
use super::*;
use crate::search::by_name_in;
use crate::view::sample::{by_id, page};

/// The ids of what the name means there.
fn within(xml: &str, words: &str, name: &str) -> Vec<String> {
    let tree = page(xml);
    let found = Anchors::of(&tree, words).search(&tree, &|place| by_name_in(&tree, place, name, None));
    found.iter().map(|id| tree.get(*id).unwrap().attribute("id").unwrap().to_owned()).collect()
}

const SHAPES: [&str; 5] = [
    "<row><cell>NAME</cell><cell>Graz</cell><cell>BUTTON</cell></row>",
    "<listitem>NAME BUTTON</listitem>",
    r#"<div><heading level="3">NAME</heading><p>Graz</p><div>BUTTON</div></div>"#,
    "<div><div>NAME</div><div>Graz</div><div>12 BUTTON</div></div>",
    "<div>NAME BUTTON</div>",
];

fn list(shape: &str, items: &[(&str, Option<&str>)]) -> String {
    let item = |(name, id): &(&str, Option<&str>)| {
        let button = id.map(|id| format!(r#"<button id="{id}">Delete</button>"#));
        shape.replace("NAME", name).replace("BUTTON", &button.unwrap_or_default())
    };
    format!("<main><div>{}</div></main>", items.iter().map(item).collect::<String>())
}

#[test]
fn words_mean_their_own_row_and_an_exact_match_first() {
    for shape in SHAPES {
        let xml = list(
            shape,
            &[
                ("Customer 1", Some("a")),
                ("Customer 17 Ltd", Some("b")),
                ("Customer 17", Some("c")),
                ("Customer 170", Some("d")),
            ],
        );
        assert_eq!(within(&xml, "customer 17", "Delete"), ["c"], "{shape}");
        assert_eq!(within(&xml, "Customer 1", "Delete"), ["a"], "{shape}");
        assert_eq!(within(&xml, "Ltd", "Delete"), ["b"], "{shape}");
        assert_eq!(within(&xml, "Customer", "Delete").len(), 4, "{shape}");
    }
}

#[test]
fn a_row_without_the_control_borrows_none() {
    for shape in SHAPES {
        let xml = list(shape, &[("Customer 17", None), ("Customer 18", Some("a")), ("Customer 19", None)]);
        assert!(within(&xml, "Customer 17", "Delete").is_empty(), "{shape}");
    }
    for shape in &SHAPES[..4] {
        let rows = list(shape, &[("Ada", None), ("Bo", None), ("Cy", None)]);
        let xml = rows.replace("<main>", r#"<main><button id="all">Delete</button>"#);
        assert!(within(&xml, "Bo", "Delete").is_empty(), "{shape}");
    }
}

#[test]
fn words_mean_a_dialog_or_a_heading_s_section() {
    let xml = r#"<main><heading level="2">Billing</heading><p><button id="a">Save</button></p>
        <heading level="2">Delivery</heading><p>None</p><heading level="2">Other</heading><p><button id="b">Save</button></p></main>
        <dialog name="Rename"><p>Give a name</p><div><button id="c">Save</button></div></dialog>"#;
    assert_eq!(within(xml, "Billing", "Save"), ["a"]);
    assert!(within(xml, "Delivery", "Save").is_empty());
    assert_eq!(within(xml, "Rename", "Save"), ["c"]);
    assert_eq!(within(xml, "give a name", "Save"), ["c"]);
}

#[test]
fn a_name_may_leave_out_only_what_its_row_says() {
    let xml = r#"<row><cell>Ada</cell><cell><button id="a" name="Edit Ada"/><button id="b" name="Delete all"/></cell></row>"#;
    assert_eq!(within(xml, "Ada", "Edit"), ["a"]);
    assert!(within(xml, "Ada", "Delete").is_empty());
}

#[test]
fn a_column_is_found_under_a_header_in_a_table_of_its_own() {
    let tree = page(
        r#"<div><table><row><columnheader>SKU</columnheader><columnheader>Qty ▲</columnheader><columnheader>Qty sold</columnheader></row></table>
        <table><row id="row"><cell>A</cell><cell id="qty">1</cell><cell>2</cell></row></table></div>"#,
    );
    assert!(
        matches!(cell_in(&tree, by_id(&tree, "row"), "qty"), Column::Cell(id) if id == by_id(&tree, "qty").id)
    );
    assert!(
        matches!(cell_in(&tree, by_id(&tree, "row"), "Price"), Column::Unknown(titles) if titles.len() == 3)
    );
}

#[test]
fn a_pager_is_known_in_many_languages() {
    let turn = |label: &str| {
        let tree = page(&format!(r#"<link id="it">{label}</link>"#));
        turn_of(&tree, by_id(&tree, "it"))
    };
    for label in [
        "Next »",
        "Go to next page",
        "Nächste Seite",
        "Page suivante",
        "Следующая",
        "次へ",
        "下一页",
        "Next 50",
        "다음",
        "التالي",
    ] {
        assert_eq!(turn(label), Some(Turn::Next), "{label}");
    }
    assert_eq!(
        (turn("Page 3"), turn("Mehr laden"), turn("Next steps for buyers")),
        (Some(Turn::Page(3)), Some(Turn::More), None)
    );
}
