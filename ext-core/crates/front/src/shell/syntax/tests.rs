use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn takes_rest(words: &[Word]) -> bool {
    words.len() == 1 && words[0].text() == "js"
}

/// Pipelines of stages of words.
fn read(line: &str) -> Vec<Vec<Vec<String>>> {
    let stage = |stage: &Stage| stage.words.iter().map(Word::text).chain(stage.rest.clone()).collect();
    parse(line, takes_rest).unwrap().iter().map(|pipeline| pipeline.iter().map(stage).collect()).collect()
}

fn expanded(line: &str, bindings: &Bindings) -> Vec<String> {
    let variables = BTreeMap::from([("NAME".to_owned(), "Ada $NAME {}".to_owned())]);
    words(line).unwrap().iter().map(|word| bindings.word(word, &variables).unwrap()).collect()
}

fn awkward() -> impl Strategy<Value = String> {
    let letters: Vec<char> = "an1 \t\n\r'\"`\\|&$#{};:=/-検😀\u{3000}".chars().collect();
    prop::collection::vec(prop::sample::select(letters), 0..24).prop_map(String::from_iter)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn quoted_words_read_back_in_their_stages(
        chain in prop::collection::vec(prop::collection::vec(prop::collection::vec(awkward(), 1..4), 1..3), 1..3),
        space in " {0,2}",
    ) {
        let stage = |words: &Vec<String>| words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        let pipeline = |stages: &Vec<_>| stages.iter().map(stage).collect::<Vec<_>>().join(&format!("{space}|{space}"));
        let line = chain.iter().map(pipeline).collect::<Vec<_>>().join(&format!("{space}&&{space}"));
        prop_assert_eq!(lines(&format!("x {line}")).count(), 1);
        prop_assert_eq!(read(&line), chain);
    }

    #[test]
    fn any_line_is_parsed_or_refused(line in awkward()) {
        if let Ok(pipelines) = parse(&line, takes_rest) {
            prop_assert!(pipelines.iter().flatten().all(|stage| !stage.words.is_empty()));
        }
        prop_assert_eq!(wrapped::own_options(&line, |_| None), (String::new(), wrapped::unquoted(&line)));
        prop_assert!(wrapped::script_lines(&line).concat().len() <= line.len());
        prop_assert!(wrapped::source_and_template(&line).is_none() || line.contains(':'));
    }

    #[test]
    fn code_is_taken_as_written(code in awkward()) {
        prop_assert_eq!(read(&format!("pwd && js {code}")), [[vec!["pwd"]], [vec!["js", code.trim()]]]);
    }

    #[test]
    fn an_item_stays_one_word_and_one_string(item in awkward()) {
        let bindings = Bindings { item: Some(item.clone()), arguments: Vec::new(), ..Bindings::default() };
        prop_assert_eq!(expanded("{} '<{}>'", &bindings), [item.clone(), format!("<{item}>")]);
        let code = bindings.code(r#"["<{}>"]"#).unwrap();
        prop_assert_eq!(serde_json::from_str::<[String; 1]>(&code).unwrap(), [format!("<{item}>")]);
        prop_assert!(!code.contains(['\'', '`', '$']));
    }
}

#[test]
fn words_are_read_as_people_type_them() {
    assert_eq!(read(r#"type it's Bob's 5" nail"#), [[["type", "it's", "Bob's", "5\"", "nail"]]]);
    assert_eq!(read(r"upload f C:\a\b.txt a\ b"), [[["upload", "f", r"C:\a\b.txt", "a b"]]]);
    assert_eq!(read("open x.test/?a=1&b=2#c"), [[["open", "x.test/?a=1&b=2#c"]]]);
    assert_eq!(read(r#"export A="b \"c\"" ''"#), [[["export", "A=b \"c\"", ""]]]);
    assert_eq!(lines("\u{feff}ls\r\n\r\n  # note\r\npwd\rcd").collect::<Vec<_>>(), ["ls", "pwd", "cd"]);
}

#[test]
fn a_broken_line_names_its_fault() {
    for (line, fault) in
        [("type 'a", "not closed"), ("ls |", "each side"), ("a || b", "each side"), ("&& a", "each side")]
    {
        assert!(parse(line, takes_rest).unwrap_err().message.contains(fault), "{line}");
    }
}

#[test]
fn only_defined_names_are_expanded_and_only_once() {
    let outside = expanded(r#"$NAME "${NAME}!" '$NAME' \$NAME $NAMES $5 $# {}"#, &Bindings::default());
    assert_eq!(outside, ["Ada $NAME {}", "Ada $NAME {}!", "$NAME", "$NAME", "$NAMES", "$5", "$#", "{}"]);
    let script = Bindings {
        item: None,
        arguments: vec!["greet".into(), "a b".into(), "7".into()],
        ..Bindings::default()
    };
    assert_eq!(expanded("$0 $1x $3 $#", &script), ["greet", "a bx", "$3", "2"]);
    assert_eq!(script.code("f($1, '$1', $2, $NAME)").unwrap(), r#"f("a\u0020b", 'a\u0020b', 7, $NAME)"#);
}

#[test]
fn wrappers_leave_their_lines_as_written() {
    let sides = |text| wrapped::source_and_template(text).map(<[String; 2]>::from).unwrap();
    assert_eq!(sides(r#""find 'a : b'" : eval x ? 1 : 2"#), ["find 'a : b'", "eval x ? 1 : 2"]);
    assert_eq!(sides("eval x ? 1 : 2 : open {}"), ["eval x ? 1 : 2", "open {}"]);
    let own =
        |text| <[String; 2]>::from(wrapped::own_options(text, |word| (word == "--times").then_some(true)));
    assert_eq!(own("eval a  +  b --times 2"), ["--times 2", "eval a  +  b"]);
    assert_eq!(own(r#"--times=2 "ls --times | wc""#), ["--times=2", "ls --times | wc"]);
    assert_eq!(
        wrapped::script_lines("ls; type 'a ; b' ; js f(); g() ; pwd"),
        ["ls", "type 'a ; b'", "js f(); g()", "pwd"]
    );
}
