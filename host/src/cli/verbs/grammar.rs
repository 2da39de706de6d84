//! A verb's words and options, made from its operation's schema.

use anyhow::{Context, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command};
use front::catalog::{self, Entry};
use front::schema;
use heck::ToKebabCase;
use serde_json::{Map, Value, json};

const TARGET: &str = "target";
/// What coding agents call these operations.
const USUAL_NAMES: [(&str, &str); 2] = [("navigate", "open"), ("extract", "read")];
/// The fields of a target that are options.
const NARROWING: [&str; 8] = ["name", "role", "within", "row", "column", "selector", "query", "index"];

pub struct Verb(&'static Entry);

impl Verb {
    pub fn all() -> impl Iterator<Item = Self> {
        catalog::all().filter(|entry| entry.spec.step.is_some() || entry.spec.is_mode).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|verb| verb.name() == name)
    }

    fn name(&self) -> String {
        let usual = USUAL_NAMES.iter().find(|(own, _)| *own == self.0.spec.name);
        usual.map_or(self.0.spec.name, |(_, usual)| usual).to_kebab_case()
    }

    pub fn command(&self) -> Command {
        let command = Command::new(self.name()).about(self.0.spec.summary.trim_end_matches('.'));
        if self.name() == self.0.spec.name { command } else { command.alias(self.0.spec.name) }
    }

    fn shape(&self, field: &str) -> &'static Value {
        &self.0.schema()["properties"][field]
    }

    /// Those that are required, and those that the shell takes as words.
    fn fields_by_place(&self) -> Vec<&'static str> {
        let mut fields =
            Vec::from_iter(self.0.spec.shell.iter().flat_map(|form| form.words).map(|word| word.1));
        fields.extend(Vec::from_iter(schema::required(self.0.schema()).filter(|it| !fields.contains(it))));
        fields
    }

    /// The fields that follow the target.
    fn words(&self) -> Vec<&'static str> {
        self.fields_by_place().into_iter().filter(|it| *it != TARGET).collect()
    }

    /// With whether each is a field of the target.
    fn options(&self) -> Vec<(&'static str, &'static Value, bool)> {
        let own = schema::properties(self.0.schema()).map(|(name, shape)| (name.as_str(), shape, false));
        let mut options =
            Vec::from_iter(own.filter(|(name, ..)| *name != TARGET && !self.words().contains(name)));
        let is_free = |name: &&str| self.shape(name).is_null();
        let narrowing =
            NARROWING.into_iter().filter(is_free).map(|it| (it, &self.shape(TARGET)["properties"][it], true));
        options.extend(narrowing.filter(|(_, shape, _)| !shape.is_null()));
        options
    }

    fn usage(&self) -> String {
        let target = match self.fields_by_place().contains(&TARGET) {
            true => Some("TARGET".to_owned()),
            false => self.shape(TARGET).is_object().then(|| "[TARGET]".to_owned()),
        };
        let word = |field: &str| match self.shape(field)["type"].as_str() {
            Some("array") => format!("{}…", field.to_uppercase()),
            Some("object") if !self.is_locator(field) => "NAME=VALUE…".to_owned(),
            _ => field.to_uppercase(),
        };
        let words = target.into_iter().chain(self.words().into_iter().map(word));
        words.fold(format!("tabwright {}", self.name()), |usage, word| format!("{usage} {word}"))
    }

    fn is_locator(&self, field: &str) -> bool {
        self.shape(field)["properties"]["nodeId"].is_object()
    }

    pub fn with_arguments(&self, command: Command) -> Command {
        let option = |(name, shape, _): (&'static str, &Value, bool)| {
            let choices = shape["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let help = shape["description"]
                .as_str()
                .map_or_else(|| Vec::from_iter(choices).join(", "), str::to_owned);
            let option = Arg::new(name)
                .long(name.to_kebab_case())
                .help(help)
                .allow_negative_numbers(shape["type"] != "boolean");
            option.action(if shape["type"] == "boolean" { ArgAction::SetTrue } else { ArgAction::Set })
        };
        command
            .override_usage(format!("{} [OPTIONS]", self.usage()))
            .arg(Arg::new("words").num_args(0..).allow_negative_numbers(true).hide(true))
            .args(self.options().into_iter().map(option))
            .arg(Arg::new("maxChars").long("max-chars").help("The size of the reply [default: 4096]"))
    }

    /// The tool and its arguments.
    pub fn call(&self, given: &ArgMatches) -> anyhow::Result<(&'static str, Value)> {
        let (mut fields, mut target) = (Map::new(), Map::new());
        for (name, shape, is_of_target) in self.options() {
            let value = match shape["type"].as_str() {
                Some("boolean") => given.get_flag(name).then_some(true.into()),
                _ => given.get_one::<String>(name).map(|text| typed(name, shape, text)).transpose()?,
            };
            if is_of_target { &mut target } else { &mut fields }
                .extend(value.map(|it| (name.to_owned(), it)));
        }
        let words =
            Vec::from_iter(given.get_many::<String>("words").into_iter().flatten().map(String::as_str));
        let (own, mut words) = (self.words(), words.as_slice());
        if let [first, rest @ ..] = words
            && self.shape(TARGET).is_object()
            && (words.len() > own.len() || (target.is_empty() && self.fields_by_place().contains(&TARGET)))
        {
            target = locator(first).into_iter().chain(target).collect();
            words = rest;
        }
        fields.extend(self.fields_of(&own, words)?);
        fields.extend((!target.is_empty()).then(|| (TARGET.to_owned(), target.into())));
        ensure!(
            schema::required(self.0.schema()).all(|it| fields.contains_key(it)),
            "Usage: {}",
            self.usage()
        );
        let (tool, mut arguments) = match self.0.spec.is_mode {
            true => ("browser_observe", with("mode", self.0.spec.name, fields)),
            false => ("browser_run", json!({"steps": [with("action", self.0.spec.name, fields)]})),
        };
        if let Some(size) = given.get_one::<String>("maxChars") {
            arguments["maxChars"] = size.parse::<usize>().context("--max-chars takes a number")?.into();
        }
        Ok((tool, arguments))
    }

    fn fields_of(&self, own: &[&str], mut words: &[&str]) -> anyhow::Result<Map<String, Value>> {
        let mut fields = Map::new();
        for field in own {
            let Some((first, rest)) = words.split_first() else { break };
            let pair = |word: &&str| {
                // CSS such as [name=q] has an equals sign of its own.
                let from = word
                    .find(']')
                    .filter(|end| word.find('[') < word.find('=') && word.find('=') < Some(*end));
                let at = word.match_indices('=').map(|(at, _)| at).find(|at| Some(*at) > from);
                let (name, value) = word.split_at(at.with_context(|| format!("{word} is not NAME=VALUE"))?);
                anyhow::Ok((name.to_owned(), Value::from(value.strip_prefix('='))))
            };
            let (value, rest) = match self.shape(field)["type"].as_str() {
                _ if self.is_locator(field) => (locator(first).into(), rest),
                Some("object") => {
                    (words.iter().map(pair).collect::<anyhow::Result<Map<_, _>>>()?.into(), &[][..])
                }
                Some("array") => (json!(words), &[][..]),
                _ => (typed(field, self.shape(field), first)?, rest),
            };
            fields.insert((*field).to_owned(), value);
            words = rest;
        }
        if let Some(extra) = words.first() {
            bail!(
                "{extra} is one word too many. Put quotes around a text with spaces. Usage: {}",
                self.usage()
            );
        }
        Ok(fields)
    }
}

fn with(key: &str, name: &str, mut fields: Map<String, Value>) -> Value {
    fields.insert(key.to_owned(), name.into());
    fields.into()
}

fn typed(name: &str, shape: &Value, text: &str) -> anyhow::Result<Value> {
    match shape["type"].as_str() {
        Some("string") => Ok(text.into()),
        Some("array") => Ok(json!([text])),
        _ if shape["properties"]["nodeId"].is_object() => Ok(locator(text).into()),
        kind => serde_json::from_str(text)
            .with_context(|| format!("--{} takes a JSON {}", name.to_kebab_case(), kind.unwrap_or("value"))),
    }
}

/// `--name` and `--selector` say which is meant, where this would guess wrong.
fn locator(word: &str) -> Map<String, Value> {
    let is_ref = |it: &&str| it.strip_prefix('n').is_some_and(|number| number.parse::<u32>().is_ok());
    let starts_name = |it: &str| it.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
    let has_attribute = !word.contains(' ') && word.contains('=') && word.ends_with(']');
    let (field, text) = match Some(word.trim_start_matches('@')).filter(is_ref) {
        Some(given) => ("nodeId", given),
        None if word.strip_prefix(['#', '.']).is_some_and(starts_name) || has_attribute => ("selector", word),
        None => ("name", word),
    };
    Map::from_iter([(field.to_owned(), text.into())])
}
