use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

const LINKS: Links = Links {
    cursor: "c4Fq9xTe2LmA",
    artifact: "browser://sessions/k3Vq9xTe2LmA/artifacts/Zx81LmQp0aTr55sdKe93Ab",
};

fn object(value: Value) -> Map<String, Value> {
    value.as_object().unwrap().clone()
}

/// Every page to the end, each checked against the budget.
fn pages(envelope: &Value, mut sections: Vec<Section>, max_chars: usize) -> Vec<Value> {
    let mut pages = Vec::new();
    loop {
        // Only the first page has the error or the question.
        let mut fields = object(envelope.clone());
        fields.retain(|key, _| pages.is_empty() || !["error", "reasons"].contains(&key.as_str()));
        let fitted = fit(fields, sections, max_chars, &LINKS);
        assert!(fitted.text.encode_utf16().count() <= max_chars, "{}", fitted.text);
        let page: Value = serde_json::from_str(&fitted.text).unwrap();
        assert_eq!(page["cursor"] == LINKS.cursor, fitted.rest.is_some());
        assert_eq!(page["artifact"] == LINKS.artifact, fitted.whole.is_some());
        assert_eq!(page["ok"], envelope["ok"]);
        pages.push(page);
        assert!(pages.len() < 2000, "paging does not end");
        let Some(rest) = fitted.rest else { return pages };
        sections = rest.into_sections();
    }
}

fn gathered<'p>(pages: &'p [Value], pointer: &'p str) -> impl Iterator<Item = &'p Value> {
    pages.iter().filter_map(move |page| page.pointer(pointer)?.as_array()).flatten()
}

fn awkward(max_chars: usize) -> impl Strategy<Value = String> {
    let letters = vec!['a', 'b', ' ', '\n', '"', '\\', '\u{1}', 'é', '検', '😀'];
    prop::collection::vec(prop::sample::select(letters), 0..max_chars).prop_map(String::from_iter)
}

fn envelope() -> impl Strategy<Value = Value> {
    (awkward(900), prop::collection::vec(awkward(200), 0..12), any::<bool>()).prop_map(|(text, candidates, failed)| {
        let mut envelope = json!({"ok": !failed, "status": "observed", "sessionId": "k3Vq9xTe2LmA", "result": {"title": text}});
        if failed {
            envelope["error"] = json!({"code": "AMBIGUOUS_TARGET", "message": text, "candidates": candidates});
        }
        envelope
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn paging_loses_and_repeats_nothing(
        envelope in envelope(),
        text in awkward(2000),
        rows in prop::collection::vec((awkward(12), 0..4_u8, 0..8_usize), 0..80),
        item_count in 0..40_usize,
        max_chars in 512..3000_usize,
    ) {
        let lines: Vec<Line> = (rows.iter().enumerate())
            .map(|(index, (text, priority, up))| Line {
                text: format!("{index:03}{text}"),
                priority: *priority,
                parent: index.checked_sub(*up),
                folds: Some("rows"),
            })
            .collect();
        let items: Vec<Value> = (0..item_count).map(|index| json!({"index": index})).collect();
        let sections = vec![
            Section::beside("page", lines.clone()),
            Section::new(&["result", "text"], Content::Text(text.clone())),
            Section::new(&["result", "results"], Content::Items(items.clone())),
        ];
        let pages = pages(&envelope, sections, max_chars);

        let read: String = pages.iter().filter_map(|page| page["result"]["text"].as_str()).collect();
        prop_assert_eq!(read, text);
        prop_assert_eq!(gathered(&pages, "/result/results").cloned().collect::<Vec<_>>(), items);
        let mut seen: Vec<&str> = gathered(&pages, "/page").map(|line| line.as_str().unwrap().split(" …").next().unwrap()).collect();
        seen.sort_unstable();
        prop_assert_eq!(seen, lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>());
    }

    #[test]
    fn a_line_longer_than_a_page_is_split(text in awkward(3000), max_chars in 512..900_usize) {
        let section = Section::new(&["page"], Content::Lines(vec![Line::plain(&text)]));
        let pages = pages(&json!({"ok": true}), vec![section], max_chars);
        let read: String = gathered(&pages, "/page").map(|piece| piece.as_str().unwrap().trim_matches('…')).collect();
        prop_assert_eq!(read, text);
    }

    #[test]
    fn plain_text_pages_to_its_end(text in awkward(4000), max_chars in 200..1500_usize) {
        let mut read = String::new();
        let mut rest = Some(text.clone());
        while let Some(unread) = rest {
            let page;
            (page, rest) = fit_text(&unread, max_chars);
            prop_assert!(page.encode_utf16().count() <= max_chars);
            let shown = unread.strip_suffix(rest.as_deref().unwrap_or("")).unwrap();
            prop_assert!(!unread.is_empty() <= !shown.is_empty() && page.starts_with(shown));
            read += shown;
        }
        prop_assert_eq!(read, text);
    }
}

#[test]
fn a_reply_of_exactly_the_budget_is_not_cut() {
    let sections = || vec![Section::new(&["page"], Content::Lines(vec![Line::plain("😀\"".repeat(100)); 2]))];
    let whole = fit(Map::new(), sections(), 20_000, &LINKS).text;
    let length = whole.encode_utf16().count();
    assert_eq!(fit(Map::new(), sections(), length, &LINKS).text, whole);
    let cut = fit(Map::new(), sections(), length - 1, &LINKS);
    assert!(cut.text.contains(r#""truncated":true,"remaining":"1 line""#), "{}", cut.text);
    assert_eq!(cut.whole.unwrap().text(), whole);
}

#[test]
fn an_oversized_error_keeps_its_code_and_the_start_of_its_message() {
    let error = json!({"code": "AMBIGUOUS_TARGET", "message": "Two match. ".repeat(900), "candidates": vec!["n1 ".repeat(90); 90]});
    let [page] = &pages(&json!({"ok": false, "error": error}), Vec::new(), 512)[..] else {
        panic!("one page")
    };
    assert_eq!(page["error"]["code"], "AMBIGUOUS_TARGET");
    assert!(page["error"]["message"].as_str().unwrap().starts_with("Two match. Two match."));
    assert_eq!(page["truncated"], true);
}

#[test]
fn an_item_larger_than_a_page_is_shortened() {
    let items = vec![json!({"node_id": "n1", "label": "x".repeat(9000)}), json!({"node_id": "n2"})];
    let pages = pages(&json!({"ok": true}), vec![Section::new(&["results"], Content::Items(items))], 512);
    assert_eq!(gathered(&pages, "/results").map(|item| &item["node_id"]).collect::<Vec<_>>(), ["n1", "n2"]);
}

#[test]
fn a_section_can_go_into_an_array() {
    let envelope = json!({"ok": true, "results": [{"index": 0}, {"index": 1}]});
    let section = Section::new(&["results", "1", "text"], Content::Text("word ".repeat(400)));
    let pages = pages(&envelope, vec![section], 600);
    let read: String = pages.iter().map(|page| page["results"][1]["text"].as_str().unwrap()).collect();
    assert_eq!(read, "word ".repeat(400));
}

#[test]
fn room_goes_to_a_question_then_to_messages_then_to_a_result_and_last_to_the_page() {
    let line = |text: &str, priority| Line { priority, ..Line::plain(text) };
    let page = || {
        Section::beside(
            "page",
            [vec![line("n1 link \"Sidebar\"", 5); 200], vec![line("alert \"Too late\"", 0)]].concat(),
        )
    };
    let reason = "a click on button Pay may pay. ".repeat(14);
    let asking = pages(&json!({"ok": false, "reasons": [reason]}), vec![page()], 600);
    assert_eq!(asking[0]["reasons"][0], reason);

    let result = Section::new(&["result"], Content::Text("word ".repeat(140)));
    let first = &pages(&json!({"ok": true}), vec![page(), result], 1000)[0];
    assert_eq!(first["result"], "word ".repeat(140));
    assert!(first["page"].as_array().unwrap().contains(&json!("alert \"Too late\"")), "{first}");
}
