//! The commands that are operations: each is made from its operation's shell form and schema.

use engine::{PageView, ShellForm, Word};
use page::{Node, States};
use serde_json::{Map, Value, json};

use crate::catalog::{self, Entry};
use crate::shell::commands::prelude::*;
use crate::shell::lookup;
use crate::{conforming, schema};

pub fn all() -> impl Iterator<Item = Command> {
    catalog::all().filter_map(|entry| {
        let form = entry.spec.shell?;
        let command = Command::of(entry.spec, form.name, handler!(run))
            .takes(parameters(entry, &form).leak())
            .example(form.example);
        Some(Command {
            family: form.family,
            ..command.effect(if form.moves { Effect::Navigates } else { command.effect })
        })
    })
}

/// They are made once, and last as long as the program.
fn parameters(entry: &'static Entry, form: &ShellForm) -> Vec<Parameter> {
    let shape = |field: &str| &entry.schema()["properties"][field];
    let is_required = |Word(_, field, _): &Word| {
        shape(field)["type"] == "object" || schema::required(entry.schema()).any(|it| it == *field)
    };
    let last_required = form.words.iter().rposition(is_required);
    let word = |(position, Word(name, field, help)): (usize, &Word)| {
        let kind = match shape(field)["type"].as_str() {
            Some("object") => Kind::Path,
            Some("array") => Kind::List,
            _ if position + 1 == form.words.len() => Kind::Phrase,
            _ => Kind::Text,
        };
        Parameter { required: Some(position) <= last_required, ..Parameter::optional(name, kind, help) }
    };
    let option = |(name, shape): (&'static String, &'static Value)| {
        let (help, kind) =
            (shape["title"].as_str()?, if shape["type"] == "boolean" { Kind::Switch } else { Kind::Text });
        let flag: String = name
            .chars()
            .flat_map(|it| it.is_uppercase().then_some('-').into_iter().chain(it.to_lowercase()))
            .collect();
        Some(Parameter::option(name, vec![&*format!("--{flag}").leak()].leak(), kind, help))
    };
    form.words
        .iter()
        .enumerate()
        .map(word)
        .chain(schema::properties(entry.schema()).filter_map(option))
        .collect()
}

async fn run(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let command = lookup::find(shell.commands, shell.command)?;
    let own = catalog::all()
        .find_map(|entry| Some((entry, entry.spec.shell.filter(|form| form.name == command.name)?)));
    let (entry, form) = own.ok_or_else(|| Code::InvalidRequest.error("There is no such command."))?;
    let (mut fields, mut done, mut first) = (Map::new(), form.done.to_owned(), None);
    for (parameter, Word(name, field, _)) in
        command.positionals().zip(form.words).filter(|(parameter, _)| arguments.has(parameter.name))
    {
        let value = match parameter.kind {
            Kind::Path => {
                let aim =
                    places::aim_loosely(shell, &arguments.given(name), form.enters_into.unwrap_or_default())
                        .await?;
                done = done.replace(&format!("{{{field}}}"), &aim.path);
                first.get_or_insert((aim.tab, aim.is_secret));
                json!(aim.target)
            }
            Kind::List => arguments.list(name).into(),
            _ => arguments.given(name).into(),
        };
        fields.insert((*field).to_owned(), value);
    }
    for Parameter { name, kind, .. } in command.options().filter(|option| arguments.has(option.name)) {
        let given = if *kind == Kind::Switch { true.into() } else { arguments.given(name).into() };
        let shape = entry.schema()["properties"][name].as_object().cloned().unwrap_or_default();
        fields.insert((*name).to_owned(), conforming::conform(&shape, given, name)?);
    }
    let tab = first.map_or_else(|| shell.tab(), |(tab, _)| Ok(tab))?;
    if form.enters_into.is_some() {
        let is_secret = match first {
            Some((_, is_secret)) => is_secret,
            None => keys_go_to_secret(&driver::view(shell, tab).await?),
        };
        shell.fields.note(is_secret);
    }
    if !form.is_quiet {
        shell.view(tab)?.mark();
    }
    shell.exchange.switch_to(tab)?;
    engine::perform_any(&shell.exchange, &*(entry.read)(fields.into())?, &driver::manner(shell, entry.spec))
        .await?;
    shell.remark(format!("✓ {done}"));
    reporting::print_changes(shell, tab, !form.is_quiet);
    Ok(())
}

fn keys_go_to_secret(view: &PageView) -> bool {
    let gets_keys =
        |node: &Node| node.states.contains(States::FOCUSED) || Some(node.id) == view.parked_field();
    view.read(|tree| tree.iter().any(|it| it.states.contains(States::SECRET) && gets_keys(it)))
}
