use super::*;
use crate::model::Node;
use crate::view::sample::{by_id, page};

fn shop() -> Tree {
    page(
        r#"<navigation><link id="home" href="https://site.test/">Home</link><link id="login" href="https://site.test/in">Log in</link></navigation>
        <main><heading level="1">Account settings</heading>
        <p id="warning">You cannot undo the removal of an invoice once it has been sent to the customer.</p>
        <form name="Contact"><heading id="email-heading" level="2">Email</heading>
          <label>Email *</label><textbox id="email" name="Email *"/>
          <link id="email-us" href="https://site.test/mail">Email us</link>
          <textbox id="zip" name="" placeholder="Postal code"/>
          <group name="Billing"><textbox id="billing" name="Street"/></group>
          <group name="Shipping"><textbox id="shipping" name="Street"/></group>
          <button id="subscribe">Subscribe</button><button id="save">Save</button><button id="draft">Save draft</button>
        </form>
        <table><row><cell>Ada</cell><cell><button id="ada">Delete</button></cell></row>
          <row><cell>Bob</cell><cell><button id="bob">Delete</button></cell></row></table>
        <div><div><span>Blue mug</span><button id="blue">Buy</button></div><div><span>Red mug</span><button id="red">Buy</button></div></div>
        <div><button id="cafe">Café crème</button><button id="kensaku">商品を検索</button><button id="plus">+</button>
          <button id="close">×</button><link id="dedup" href="https://site.test/d">dedup_by_key</link>
          <link id="camel" href="https://site.test/c">addEventListener</link><button id="notify">Notifications</button></div>
        <div id="card" states="CLICKABLE">Open <span>card</span></div><div id="plain">Just <span>words</span></div></main>
        <contentinfo><link href="https://site.test/">Home</link></contentinfo>"#,
    )
}

fn ids(tree: &Tree, nodes: &[NodeId]) -> String {
    let id = |node: &NodeId| tree.get(*node).unwrap().attribute("id").unwrap_or("?");
    nodes.iter().map(id).collect::<Vec<_>>().join(" ")
}

fn picked(tree: &Tree, text: &str) -> String {
    picked_with(tree, text, None)
}

fn picked_with(tree: &Tree, text: &str, meaning: Option<&Meaning>) -> String {
    let query = Query { text, suits: Some(Node::is_interactive), meaning, ..Query::default() };
    match Index::default().search(tree, &query, 0).pick {
        Pick::Winner(node, _) => ids(tree, &[node]),
        Pick::Tied(nodes) => format!("tied: {}", ids(tree, &nodes)),
        Pick::Weak(_) => "weak".to_owned(),
    }
}

#[test]
fn a_query_picks_what_it_means_or_nothing() {
    let tree = shop();
    let cases = [
        ("email field", "email"),
        ("Email", "email"),
        ("email link", "email-us"),
        ("save", "save"),
        ("the save button", "save"),
        ("saving drafts", "draft"),
        ("login", "login"),
        ("postal code", "zip"),
        ("shipping street", "shipping"),
        ("delete Bob", "bob"),
        ("buy red mug", "red"),
        ("cafe creme", "cafe"),
        ("検索", "kensaku"),
        ("検索ボタン", "kensaku"),
        ("+", "plus"),
        ("× button", "close"),
        ("dedup by key", "dedup"),
        ("event listener", "camel"),
        ("subscirbe", "subscribe"),
        ("notifcations", "notify"),
        ("home", "home"),
        ("open card", "card"),
        ("just words", "plain"),
        ("delete", "tied: ada bob"),
        ("street", "tied: billing shipping"),
        ("zebra xylophone", "weak"),
        ("zebra button", "weak"),
        ("unsubscribe", "weak"),
        ("delete Carol", "weak"),
        ("undo", "weak"),
        ("log out", "weak"),
        ("log on", "weak"),
        ("", "weak"),
    ];
    let wrong: Vec<_> = cases
        .iter()
        .map(|(text, meant)| (text, meant, picked(&tree, text)))
        .filter(|(_, meant, got)| got != **meant)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_short_word_that_only_looks_like_a_name_finds_it_but_does_not_pick_it() {
    let tree = page(r#"<button>Public</button><button>Remote</button><button id="submit">Submit</button>"#);
    for text in ["publish", "remove"] {
        let pick = Index::default().search(&tree, &Query { text, ..Query::default() }, 0).pick;
        assert!(matches!(&pick, Pick::Weak(alike) if alike.len() == 1), "{text}: {pick:?}");
    }
    assert_eq!(picked(&tree, "sumbit"), "submit");
}

#[test]
fn hits_carry_the_exact_name_and_their_place() {
    let tree = shop();
    let found = Index::default().search(&tree, &Query { text: "email", ..Query::default() }, 2);
    let hit = &found.hits[0];
    assert_eq!((hit.label.as_str(), hit.kind.as_str(), hit.interactive), ("Email *", "textbox", true));
    assert_eq!(hit.heading_path, ["Account settings", "Email"]);
    assert_eq!(hit.landmark.as_deref(), Some("form Contact"));
    assert_eq!((found.hits.len(), found.order.len()), (2, 3));
}

#[test]
fn a_role_or_a_scope_narrows_the_hits() {
    let tree = shop();
    let hits = |query| {
        ids(
            &tree,
            &Index::default().search(&tree, &query, 9).hits.iter().map(|hit| hit.node).collect::<Vec<_>>(),
        )
    };
    assert_eq!(hits(Query { text: "email", role: Some("Heading"), ..Query::default() }), "email-heading");
    assert_eq!(
        hits(Query { text: "street", scope: by_id(&tree, "shipping").parent, ..Query::default() }),
        "shipping"
    );
    assert_eq!(hits(Query { text: "invoices removal", ..Query::default() }), "warning");
}

#[test]
fn a_long_passage_is_shown_where_it_matched() {
    let tree = page(&format!("<p>{} needle {}</p>", "hay ".repeat(200), "hay ".repeat(200)));
    let found = Index::default().search(&tree, &Query { text: "Needle", ..Query::default() }, 1);
    assert!(found.hits[0].label.contains("hay needle hay") && found.hits[0].label.len() < 200);
}

#[test]
fn the_index_follows_the_tree() {
    let mut tree = shop();
    let mut index = Index::default();
    let query = Query { text: "publish", ..Query::default() };
    assert_eq!(index.search(&tree, &query, 0).pick, Pick::Weak(Vec::new()));
    let renamed = Node { name: "Publish".to_owned(), ..by_id(&tree, "save").clone() };
    tree.insert(renamed);
    assert_eq!(
        index.search(&tree, &query, 0).pick,
        Pick::Winner(by_id(&tree, "save").id, Grounds::ExactName)
    );
}

#[test]
fn a_name_finds_controls_before_labels_and_text() {
    let tree = shop();
    let named = |name, role| ids(&tree, &by_name(&tree, name, role));
    assert_eq!(named("Email", None), "email");
    assert_eq!(named("Email", Some("heading")), "email-heading");
    assert_eq!(named("  save ", None), "save");
    assert_eq!(named("Delete", Some("button")), "ada bob");
    assert_eq!(named("Postal code", None), "zip");
    assert_eq!(named("Open card", None), "card");
    assert_eq!(named("just words", None), "plain");
    assert_eq!(named("Sav", None), "");
    assert_eq!(named("", None), "");
}

/// As if a model had given these scores, and nothing to every other text.
fn meaning(tree: &Tree, scores: &[(&str, u16)]) -> Meaning {
    let corpus = Index::default().corpus(tree);
    let position = |text: &str| corpus.texts().iter().position(|it| it == text).unwrap();
    let scores: Vec<_> = scores.iter().map(|(text, score)| (position(text), *score)).collect();
    Meaning::new(corpus, scores)
}

#[test]
fn a_name_that_says_the_opposite_is_never_picked() {
    for (name, text) in [
        ("Sign out", "sign in"),
        ("Sign up", "sign in to my account"),
        ("Turn off alerts", "turn on alerts"),
        ("Do not save", "save"),
        ("Don't send", "send button"),
    ] {
        let tree = page(&format!(r#"<button id="it">{name}</button>"#));
        assert_eq!(picked(&tree, text), "weak", "{text}");
        assert_eq!(picked_with(&tree, text, Some(&meaning(&tree, &[(name, 950)]))), "weak", "{text}");
    }
}

#[test]
fn meaning_picks_synonyms_but_not_mere_neighbours() {
    let tree = page(
        r#"<button id="in">Log in</button><button id="off">Sign off</button><button id="day">Tuesday</button>
        <table><row><cell>Ada</cell><cell><button id="ada">Delete</button></cell></row>
          <row><cell>Bob</cell><cell><button id="bob">Delete</button></cell></row></table>"#,
    );
    let pick = |text, scores: &[_]| picked_with(&tree, text, Some(&meaning(&tree, scores)));
    assert_eq!(pick("log out", &[("Log in", 750), ("Sign off", 450)]), "off");
    assert_eq!(pick("logout button", &[("Log in", 750), ("Sign off", 450)]), "off");
    assert_eq!(pick("Monday", &[("Tuesday", 850)]), "weak");
    assert_eq!(pick("remove Bob", &[("Delete", 500)]), "bob");
    assert_eq!(pick("remove Carol", &[("Delete", 500)]), "weak");
    assert_eq!(pick("remove", &[("Delete", 700)]), "tied: ada bob");
}

#[test]
fn an_exact_name_wins_and_a_tie_of_words_stands_whatever_the_model_says() {
    let tree = shop();
    assert_eq!(picked_with(&tree, "save", Some(&meaning(&tree, &[("Save draft", 1000)]))), "save");
    let tree = page(r#"<button id="a">Save draft</button><button id="b">Save copy</button>"#);
    assert_eq!(picked_with(&tree, "save", Some(&meaning(&tree, &[("Save copy", 900)]))), "tied: b a");
}

#[test]
fn a_model_reads_all_of_a_long_passage_and_each_text_once() {
    let sentences: String = (0..60).map(|number| format!("Sentence number {number} says little. ")).collect();
    let tree =
        page(&format!("<p>{sentences}</p><p>{}</p><button>Go</button><button>Go</button>", "語".repeat(900)));
    let corpus = Index::default().corpus(&tree);
    let texts = corpus.texts();
    assert!(texts.iter().all(|text| text.chars().count() <= wire::ranking::MAX_TEXT_CHARS));
    let prose: Vec<&str> =
        texts.iter().map(String::as_str).filter(|text| text.starts_with("Sentence")).collect();
    assert_eq!(prose.join(" "), sentences.trim());
    assert_eq!(texts.iter().filter(|text| *text == "Go").count(), 1);
    assert_eq!(texts[corpus.shortlist(&[], 1)[0]], "Go");
}

#[test]
fn text_nearby_does_not_change_what_a_lone_button_does() {
    let tree = page(r#"<div><p>Invoices are kept.</p><button id="it">Delete account</button></div>"#);
    assert_eq!(picked(&tree, "delete invoice"), "weak");
    let near = meaning(&tree, &[("Delete account", 600)]);
    assert_eq!(picked_with(&tree, "remove invoice", Some(&near)), "weak");
}

#[test]
fn words_that_name_a_row_and_an_action_pick_the_action() {
    let names = [
        r#"<cell states="CLICKABLE" id="name@">Customer @</cell>"#,
        r#"<cell><link id="name@" href="https://site.test/@">Customer @</link></cell>"#,
        r#"<cell id="name@">Customer @</cell>"#,
    ];
    for (name, row) in names.into_iter().flat_map(|name| [(name, "row"), (name, r#"row states="CLICKABLE""#)])
    {
        let actions = r#"<cell><link id="edit@">Edit</link> <link id="delete@">Delete</link></cell>"#;
        let row = |number: u8| {
            format!("<{row}>{actions}{name}<cell>Lima</cell></row>").replace('@', &number.to_string())
        };
        let tree = page(&format!("<table>{}</table>", (1..=25).map(row).collect::<String>()));
        assert_eq!(picked(&tree, "Delete Customer 17"), "delete17", "{name}");
        assert_eq!(picked(&tree, "customer 7 edit"), "edit7", "{name}");
        assert_eq!(picked(&tree, "delete the Lima customer 99"), "weak", "{name}");
    }
}
