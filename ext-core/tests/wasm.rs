//! The core's exports as WebAssembly in a browser, on pages that the browser has parsed and laid out.
#![cfg(target_arch = "wasm32")]
#![cfg(test)]

use ext_core::exports::{PageViews, origin_refusal};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen(module = "/tests/capture.js")]
extern "C" {
    fn show(html: &str);
    fn capture() -> String;
    #[wasm_bindgen(js_name = type)]
    fn type_into(selector: &str, value: &str);
    fn replace(selector: &str, html: &str);
}

const FORM: &str = r#"<main><h1>Sign up</h1><p>It is <b>free</b>.</p>
    <label>Email <input type="text" required></label>
    <button>送信</button><button hidden>Delete account</button>
    <a href="https://site.test/terms">Terms</a></main>"#;

fn views(html: &str, max_chars: usize) -> PageViews {
    show(html);
    let mut views = PageViews::new(max_chars);
    views.apply(&capture()).unwrap();
    views
}

fn parsed(reply: &str) -> Value {
    serde_json::from_str(reply).unwrap()
}

/// `first` and every page after it, each measured and parsed by JavaScript, as a client would.
fn pages(views: &mut PageViews, first: String, max_chars: usize) -> Vec<Value> {
    let checked = |reply: String| {
        assert!(js_sys::JsString::from(reply.as_str()).length() as usize <= max_chars, "{reply}");
        js_sys::JSON::parse(&reply).unwrap();
        parsed(&reply)
    };
    std::iter::once(first).chain(std::iter::from_fn(|| views.more())).map(checked).collect()
}

#[wasm_bindgen_test]
fn a_snapshot_lists_what_is_shown_with_roles_names_and_refs() {
    let expected = [
        "n1 main",
        r#" n2 heading "Sign up" h1"#,
        r#" "It is free.""#,
        r#" n3 textbox "Email" required"#,
        r#" n4 button "送信""#,
        r#" n5 link "Terms""#,
    ];
    assert_eq!(parsed(&views(FORM, 4096).outline().unwrap()), json!({"page": expected}));
}

#[wasm_bindgen_test]
fn a_summary_holds_only_what_changed() {
    let mut views = views(FORM, 4096);
    views.outline().unwrap();
    type_into("input", "ada@example.test");
    replace("a", r#"<div role="alert">Choose a plan</div>"#);
    views.apply(&capture()).unwrap();
    let expected = [
        r#"+ n6 alert "Choose a plan""#,
        r#"~ n3 textbox "Email" value="ada@example.test" required"#,
        r#"- n5 link "Terms""#,
    ];
    assert_eq!(parsed(&views.changes()), json!({"changes": expected}));
    views.apply(&capture()).unwrap();
    assert_eq!(parsed(&views.changes()), json!({"changes": []}));
}

#[wasm_bindgen_test]
fn search_reads_every_script_and_skips_what_is_hidden() {
    let mut views = views(FORM, 4096);
    assert_eq!(parsed(&views.search("送信"))["results"], json!([{"kind": "button", "label": "送信"}]));
    assert_eq!(parsed(&views.search("delete account"))["results"], json!([]));
}

#[wasm_bindgen_test]
fn a_long_outline_pages_within_its_budget_and_gives_each_line_once() {
    let html: String = (0..300).map(|index| format!("<button>😀 \"{index}\"</button>")).collect();
    for max_chars in [512, 777, 4096] {
        let mut views = views(&html, max_chars);
        let first = views.outline().unwrap();
        let pages = pages(&mut views, first, max_chars);
        assert_eq!(pages[0]["truncated"], true);
        let lines: Vec<&Value> = pages.iter().flat_map(|page| page["page"].as_array().unwrap()).collect();
        let expected: Vec<String> =
            (0..300).map(|index| format!(r#"n{} button "😀 \"{index}\"""#, index + 1)).collect();
        assert_eq!(json!(lines), json!(expected));
    }
}

#[wasm_bindgen_test]
fn long_text_pages_without_splitting_a_surrogate_pair() {
    let text = "😀".repeat(3000);
    let mut views = views(&format!("<p>{text}</p>"), 513);
    let first = views.extract().unwrap();
    let read: String =
        pages(&mut views, first, 513).iter().map(|page| page["text"].as_str().unwrap()).collect();
    assert_eq!(read, text);
}

#[wasm_bindgen_test]
fn a_malformed_capture_is_an_error_and_a_later_one_still_works() {
    let mut views = PageViews::new(4096);
    assert!(views.apply("1\t0\nc\tone").is_err());
    assert!(views.outline().is_err());
    show("<button>Go</button>");
    views.apply(&capture()).unwrap();
    assert_eq!(parsed(&views.outline().unwrap()), json!({"page": [r#"n1 button "Go""#]}));
}

#[wasm_bindgen_test]
fn globs_match_the_parsed_origin_and_a_block_beats_an_allow() {
    let refusal = |url| {
        let allowed = vec!["*.shop.test".to_owned(), "https://bücher.test".to_owned()];
        origin_refusal(allowed, vec!["admin.shop.test".to_owned()], url).unwrap()
    };
    for url in ["https://WWW.Shop.test/cart", "https://xn--bcher-kva.test:443/", "about:blank"] {
        assert_eq!(refusal(url), None, "{url}");
    }
    for url in ["https://www.shop.test@other.test/", "http://bücher.test/", "https://other.test/a.shop.test"]
    {
        assert!(refusal(url).is_some(), "{url}");
    }
    assert!(refusal("https://ADMIN.shop.test./").unwrap().contains("admin.shop.test"));
}
