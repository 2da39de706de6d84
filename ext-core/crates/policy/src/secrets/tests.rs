use base64::prelude::*;
use serde_json::json;

use super::Secrets;
use super::pattern::Source;

fn hidden(secret: &str, text: &str, source: Source) -> String {
    Secrets::new([secret]).hide(text, source).replace("[REDACTED]", "#")
}

#[test]
fn hides_each_spelling() {
    let secret = r#"p&s "w%41\é/😀"#;
    for form in [
        secret,
        "p%26s%20%22w%2541%5C%C3%A9%2F%F0%9F%98%80",
        "p%26s+%22w%2541%5c%c3%a9/%f0%9f%98%80",
        "p%2526s%2520%2522w%252541%255C%25C3%25A9%252F%25F0%259F%2598%2580",
        r#"p\u0026s \"w%41\\\u00e9\/\ud83d\ude00"#,
        r#"p&s \\\"w%41\\\\é/😀"#,
        r"p&amp;s&nbsp;&quot;w%41\&#233;&#x2F;😀",
    ] {
        assert_eq!(hidden(secret, &format!("a{form}z"), Source::Reply), "a#z", "{form}");
    }
    assert_eq!(hidden("4242424242424242", "4242 4242-4242+4242.", Source::Page), "#.");
    assert_eq!(hidden("one\ntwo three", "one \r\n two  three", Source::Page), "#");
}

#[test]
fn hides_base64_wherever_the_secret_lies_in_it() {
    for engine in [BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD] {
        for user in ["", "a:", "ada:", "alice:"] {
            let shown = hidden("s3cr?>~~et", &engine.encode(format!("{user}s3cr?>~~et")), Source::Page);
            assert!(shown.contains('#') && shown.len() <= user.len() * 4 / 3 + 3, "{shown}");
        }
    }
}

#[test]
fn hides_what_a_cut_or_each_key_leaves() {
    assert_eq!(hidden("Password-1234", "is Passw… or …d-1234.", Source::Reply), "is #… or …#.");
    assert_eq!(hidden("Password-1234", "Password", Source::Page), "Password");
    assert_eq!(hidden("hunter2", "hun hunte hunted hunters", Source::Log), "# # hunted #s");
}

#[test]
fn a_short_secret_is_hidden_only_where_it_stands_alone() {
    let text = "127 n127 1270 127.0.0.1 a%20127 (127)";
    assert_eq!(hidden("127", text, Source::Reply), "# n127 1270 127.0.0.1 a%20# (#)");
    assert_eq!(hidden("new", "a new tab ?k=new", Source::Reply), "a new tab ?k=#");
    assert_eq!(hidden("new", "new news", Source::Page), "# news");
    assert_eq!(hidden("1", "1/1 done", Source::Page), "1/1 done");
    assert_eq!(hidden("REDACTED", "[REDACTED]", Source::Page), "#");
}

#[test]
fn structure_stays() {
    let secrets = Secrets::new(["password", "completed"]);
    let capture = "1\t0\ne\t2\t0\tinput\ttype\tpassword\ttitle\tpassword\nt\t3\t0\ta password";
    assert_eq!(
        secrets.hide_in_capture(capture.into()),
        "1\t0\ne\t2\t0\tinput\ttype\tpassword\ttitle\t[REDACTED]\nt\t3\t0\ta [REDACTED]"
    );
    let mut reply = json!({"status": "completed", "title": "completed"});
    secrets.hide_in_json(&mut reply, Source::Reply);
    assert_eq!(reply, json!({"status": "completed", "title": "[REDACTED]"}));
}

#[test]
fn a_short_cookie_is_hidden_only_beside_its_name() {
    let cookies = super::Cookies::new(&[("n", "1"), ("theme", "system"), ("sid", "abc%3Adef")]);
    let shown = cookies.hide(r#"n=1; theme=system; {"n":"1"} 1 system in=1 n=12 abc:def"#);
    assert_eq!(shown.replace("[REDACTED]", "#"), r##"n=#; theme=#; {"n":"#"} 1 system in=1 n=12 #"##);
}
