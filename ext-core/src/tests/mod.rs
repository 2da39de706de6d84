//! The exported core as WebAssembly in a browser, on pages that the browser has parsed and laid out.

mod client;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use wire::policy::Policy;

use self::client::Client;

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

async fn run(client: &mut Client, step: Value) -> Value {
    client.call("browser_run", json!({"steps": [step]})).await.parse().unwrap()
}

async fn open(client: &mut Client, url: &str) -> Value {
    run(client, json!({"action": "navigate", "url": url})).await
}

async fn on_page(html: &str) -> (Client, Value) {
    let mut client = Client::join(Policy::default()).await;
    show(html);
    client.browser.borrow_mut().page = capture();
    let opened = open(&mut client, "https://site.test/").await;
    (client, opened)
}

/// The results of a read and of each page after it, measured and parsed by JavaScript, as a client would.
async fn pages(client: &mut Client, mode: &str, max_chars: u32) -> Vec<Value> {
    let (mut pages, mut asked) = (Vec::new(), json!({"mode": mode, "maxChars": max_chars}));
    loop {
        let reply = client.call("browser_observe", asked.clone()).await;
        assert!(js_sys::JsString::from(reply.as_str()).length() <= max_chars, "{reply}");
        js_sys::JSON::parse(&reply).unwrap();
        let reply: Value = reply.parse().unwrap();
        pages.push(reply["result"].clone());
        match &reply["cursor"] {
            Value::Null => return pages,
            cursor => asked["cursor"] = cursor.clone(),
        }
    }
}

#[wasm_bindgen_test]
async fn an_outline_lists_what_is_shown_with_roles_names_and_refs() {
    let expected = [
        "n1 main",
        r#" n2 heading "Sign up" h1"#,
        r#" "It is free.""#,
        r#" n3 textbox "Email" required"#,
        r#" n4 button "送信""#,
        r#" n5 link "Terms""#,
    ];
    assert_eq!(on_page(FORM).await.1["page"], json!(expected));
}

#[wasm_bindgen_test]
async fn a_click_arrives_and_its_reply_holds_only_what_changed() {
    let (mut client, _) = on_page(FORM).await;
    type_into("input", "ada@example.test");
    replace("a", "<h2>Choose a plan</h2>");
    client.browser.borrow_mut().page = capture();
    let reply = run(&mut client, json!({"action": "click", "target": {"name": "Email"}})).await;
    let expected = [
        r#"~ n3 textbox "Email" value="ada@example.test" required"#,
        r#"+ n6 heading "Choose a plan" h2"#,
        r#"- n5 link "Terms""#,
    ];
    assert_eq!((&reply["changes"], client.browser.borrow().clicked.len()), (&json!(expected), 1), "{reply}");
}

#[wasm_bindgen_test]
async fn search_reads_every_script_and_skips_what_is_hidden() {
    let (mut client, _) = on_page(FORM).await;
    for (query, labels) in [("送信", &["送信"][..]), ("delete account", &[])] {
        let reply: Value =
            client.call("browser_observe", json!({"mode": "search", "query": query})).await.parse().unwrap();
        assert_eq!(
            Vec::from_iter(reply["result"]["results"].as_array().unwrap().iter().map(|hit| &hit["label"])),
            labels,
            "{reply}"
        );
    }
}

#[wasm_bindgen_test]
async fn a_long_outline_pages_within_its_budget_and_gives_each_line_once() {
    let (mut client, _) =
        on_page(&String::from_iter((0..300).map(|index| format!("<button>😀 \"{index}\"</button>")))).await;
    let expected = Vec::from_iter((0..300).map(|index| format!(r#"n{} button "😀 \"{index}\"""#, index + 1)));
    for max_chars in [512, 777, 4096] {
        let pages = pages(&mut client, "outline", max_chars).await;
        assert_eq!(
            json!(Vec::from_iter(pages.iter().flat_map(|page| page["outline"].as_array().unwrap()))),
            json!(expected)
        );
    }
}

#[wasm_bindgen_test]
async fn long_text_pages_without_splitting_a_surrogate_pair() {
    let text = "😀".repeat(3000);
    let (mut client, _) = on_page(&format!("<p>{text}</p>")).await;
    let pages = pages(&mut client, "extract", 513).await;
    assert_eq!(String::from_iter(pages.iter().map(|page| page["text"].as_str().unwrap())), text);
}

#[wasm_bindgen_test]
async fn a_malformed_capture_is_an_error_and_a_later_one_still_works() {
    let (mut client, _) = on_page("<button>Go</button>").await;
    client.browser.borrow_mut().page = "c\tone".into();
    let broken = pages(&mut client, "outline", 4096).await;
    assert!(broken[0]["outline"].is_null(), "{broken:?}");
    client.browser.borrow_mut().page = capture();
    let outline = pages(&mut client, "outline", 4096).await[0]["outline"].to_string();
    assert!(outline.ends_with(r#" button \"Go\""]"#), "{outline}");
}

#[wasm_bindgen_test]
async fn globs_match_the_parsed_origin_and_a_block_beats_an_allow() {
    let allowed_origins = vec!["*.shop.test".into(), "https://bücher.test".into()];
    let mut client = Client::join(Policy {
        allowed_origins,
        blocked_origins: vec!["admin.shop.test".into()],
        ..Policy::default()
    })
    .await;
    client.browser.borrow_mut().page = capture();
    for url in ["https://WWW.Shop.test/cart", "https://xn--bcher-kva.test:443/"] {
        assert_eq!(open(&mut client, url).await["status"], "completed", "{url}");
    }
    for url in [
        "https://www.shop.test@other.test/",
        "http://bücher.test/",
        "https://other.test/a.shop.test",
        "https://ADMIN.shop.test./",
    ] {
        assert_eq!(open(&mut client, url).await["ok"], false, "{url}");
    }
    assert_eq!(client.browser.borrow().urls(), ["https://xn--bcher-kva.test/"]);
}
