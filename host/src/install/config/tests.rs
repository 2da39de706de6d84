use proptest::prelude::*;
use serde_json::{Value, json};

use super::json::Traces;
use super::{Config, Format};

fn entry() -> Value {
    json!({ "command": "C:\\Users\\udo é\\\"t\".exe", "args": ["mcp"] })
}

fn parse(format: Format, text: &str) -> Config {
    Config::parse(format, text.as_bytes()).unwrap_or_else(|fault| panic!("{fault} in {text:?}"))
}

fn text(config: &Config) -> String {
    String::from_utf8(config.to_bytes()).unwrap()
}

/// Returns the text with the entry, having checked that taking it out gives `original` back.
fn round_trip(format: Format, original: &str) -> String {
    let (mut config, mut traces) = (parse(format, original), Traces::default());
    config.set("s", "ours", &entry(), &mut traces).unwrap_or_else(|fault| panic!("{fault}: {original:?}"));
    let edited = text(&config);
    let mut config = parse(format, &edited);
    assert_eq!(config.value()["s"]["ours"], entry());
    config.remove("s", "ours", &mut traces).unwrap();
    assert_eq!(text(&config), original, "by way of {edited:?}");
    assert_eq!(traces, Traces::default());
    edited
}

fn without_ours(format: Format, original: &str) -> String {
    let mut config = parse(format, original);
    config.remove("s", "ours", &mut Traces::default()).unwrap();
    text(&config)
}

fn fault(format: Format, original: &[u8]) -> String {
    let edit = |mut config: Config| config.set("s", "ours", &entry(), &mut Traces::default());
    Config::parse(format, original).and_then(edit).unwrap_err().to_string()
}

fn in_each_saving(texts: &[&str], check: impl Fn(&str)) {
    for text in texts {
        for saved in [text.to_string(), format!("{text}\n"), format!("\u{feff}{text}\n\n")] {
            check(&saved);
            check(&saved.replace('\n', "\r\n"));
        }
    }
}

#[test]
fn json_comes_back_byte_for_byte() {
    let texts = [
        "",
        "// nothing yet",
        "{}",
        "{ }",
        "{\n}",
        r#"{"s":{}}"#,
        "{\n  \"s\": { /* none */ }\n}",
        "{\n  \"s\": {\n    // \"a\": {},\n  }\n}",
        "{\n\t\"s\": {\n\t\t\"a\": 1, // why  \n\t},\n}",
        "{ \"s\": { \"a\": 1 }\n, \"z\": 1e400 }",
        "// old\r{\r \"s\": {\r  \"a\": 1 // a, b\r }\r}",
        r#"{"s": {"a": 1}, "history": "cut \ud83d", "s": {"b": "\ud83d\ude00 \\udead"}}"#,
    ];
    in_each_saving(&texts, |text| drop(round_trip(Format::Json, text)));
}

#[test]
fn toml_comes_back_byte_for_byte() {
    let texts = [
        "",
        "# nothing yet",
        "model = 'a' # why",
        "s.a.command = 'x'\nz = 1\ns.b.command = 'y'",
        "s = {}",
        "s = { a = { command = 'x' } }",
        "[s]\na = { command = 'x' }\n\n[[t]]\nwhen = 1979-05-27",
        "[s.a]\ntext = '''\n[s.ours]\n'''\n\n# the end",
    ];
    in_each_saving(&texts, |text| drop(round_trip(Format::Toml, text)));
}

#[test]
fn an_entry_follows_the_style_around_it() {
    let edited = round_trip(Format::Json, "{\r\n\t\"s\": {\r\n\t\t\"a\": 1 // why\r\n\t}\r\n}");
    assert!(
        edited.starts_with("{\r\n\t\"s\": {\r\n\t\t\"a\": 1, // why\r\n\t\t\"ours\": {\r\n\t\t\t\"command\"")
    );
    assert!(!edited.replace("\r\n", "").contains('\n'));
}

#[test]
fn an_entry_goes_from_wherever_it_was_written() {
    for (before, after) in [
        ("{\"s\": {\n  \"ours\": {},\n  // a\n  \"a\": 1\n}}", "{\"s\": {\n  // a\n  \"a\": 1\n}}"),
        ("{\"s\": {\"a\": 1, // a\n  \"ours\": {}}}", "{\"s\": {\"a\": 1 // a\n  }}"),
        (r#"{"s": { "ours": 1, "a": 1, "ours": 2 }}"#, r#"{"s": { "a": 1 }}"#),
    ] {
        assert_eq!(without_ours(Format::Json, before), after);
    }
    for (before, after) in [
        ("a = 1\n\n[s.'ours']\nx = [\n1]\n\n# b\n[s.b]\n\n[s.ours.env]\ny.z = 1\n", "a = 1\n\n# b\n[s.b]\n"),
        ("[s]\nours.x = 1\na.x = 2\nours.y = [3]\n", "[s]\na.x = 2\n"),
        ("[s]\n\nours = { x = 1 }\na = {}\n", "[s]\n\na = {}\n"),
        ("s = { a = {}, ours = {} }", "s = { a = {} }"),
    ] {
        assert_eq!(without_ours(Format::Toml, before), after);
    }
}

#[test]
fn an_update_keeps_the_entrys_comments() {
    for (format, before) in [
        (Format::Json, "{\"s\": {\"ours\": {\n  \"command\": \"old\", // mine\n  \"args\": [ \"mcp\" ]\n}}}"),
        (Format::Toml, "[s.ours]\ncommand = \"old\" # mine\nargs = [ 'mcp' ]\n[t]\n"),
    ] {
        let mut config = parse(format, before);
        config
            .set("s", "ours", &json!({ "command": "new", "args": ["mcp"] }), &mut Traces::default())
            .unwrap();
        assert_eq!(text(&config), before.replace("old", "new"));
        config
            .set("s", "ours", &json!({ "url": "u", "headers": { "A b": "c" } }), &mut Traces::default())
            .unwrap();
        assert!(!text(&config).contains("command"));
    }
}

#[test]
fn a_fault_names_its_line_and_cause() {
    assert!(fault(Format::Json, b"{\n \"a\": 1\n \"b\": 2\n}").contains("comma"));
    assert_eq!(fault(Format::Json, b"{\n \"s\": []\n}"), "line 2, column 7: \"s\" should be an object");
    assert!(
        fault(Format::Json, "{\"\u{a0}\": 1,\n\u{a0}\"b\": 2}".as_bytes()).ends_with("(at a no-break space)")
    );
    assert!(fault(Format::Json, b"\n[]").starts_with("line 2"));
    assert!(fault(Format::Json, b"{\n\"caf\xe9\": 1}").starts_with("line 2, column 5: it is not UTF-8"));
    assert!(fault(Format::Toml, b"a = 1\nb = \n").starts_with("line 2"));
    assert_eq!(fault(Format::Toml, b"a = 1\ns = 3"), "line 2, column 5: s should be a table");
    assert!(fault(Format::Json, "[".repeat(100_000).as_bytes()).contains("depth"));
    assert!(fault(Format::Toml, format!("a = {}", "[".repeat(100_000)).as_bytes()).starts_with("line 1"));
}

/// `template` with space or a comment wherever it has a space.
fn spaced(templates: &'static [&'static str]) -> impl Strategy<Value = String> {
    let space = prop::sample::select(
        &["", "", " ", "\t", "\n", "\n  ", "\r\n", " // a, }\n", "/* \", */", "\n\n"][..],
    );
    (prop::sample::select(templates), prop::collection::vec(space, 24)).prop_map(|(template, spaces)| {
        template.split(' ').zip(spaces).flat_map(|(token, space)| [token, space]).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn any_spacing_of_an_object_comes_back(original in spaced(&[
        "  { } ", r#" { "s" : { } } "#, r#" { "a" : 1 ,  } "#, r#" { "s" : { "a" : [ ]  } , "z" : 1 } "#,
        r#" { "s" : { "a" : 1 ,  } } "#,
    ])) {
        round_trip(Format::Json, &original);
    }

    #[test]
    fn any_spacing_of_a_list_comes_back(original in spaced(&[
        "  { } ", r#" { "s" : [  ] } "#, r#" { "s" : [ "a"  ] } "#, r#" { "s" : [ [ "a" , { } ] ,  ] } "#,
    ])) {
        let (mut config, mut traces) = (parse(Format::Json, &original), Traces::default());
        config.push("s", &json!("file:///ours"), &mut traces).unwrap();
        config.remove_item("s", config.items("s").len() - 1, &mut traces).unwrap();
        prop_assert_eq!(text(&config), original);
    }
}
