use super::interpreter::takes_rest;
use super::{commands, lookup, manual, syntax};

#[test]
fn the_tool_description_fits_what_clients_show() {
    let length = manual::tool_description(commands::all()).encode_utf16().count();
    assert!(length < 2048, "{length}");
}

#[test]
fn taught_options_exist() {
    for command in commands::all() {
        let first_flags: Vec<_> = command.options().map(|option| option.flags[0]).collect();
        assert!(command.taught.iter().all(|flag| first_flags.contains(flag)), "{}", command.name);
    }
}

#[test]
fn examples_use_commands_and_options_that_exist() {
    for example in commands::all().iter().map(|command| command.example).filter(|example| !example.is_empty())
    {
        for stage in syntax::parse(example, |words| takes_rest(commands::all(), words)).unwrap().concat() {
            let command = lookup::find(commands::all(), &stage.words[0].text()).unwrap();
            for flag in stage.words.iter().filter(|word| word.dashed) {
                assert!(command.option(&flag.text()).is_some(), "{example}");
            }
        }
    }
}
