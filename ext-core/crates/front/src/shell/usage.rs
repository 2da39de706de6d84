//! How a command is called.

use crate::shell::context::Command;
use crate::shell::declaration::{Kind, Parameter, Syntax};

fn placeholder(parameter: &Parameter) -> String {
    match parameter.kind {
        Kind::Path => "PATH".to_owned(),
        Kind::Count | Kind::Number => "N".to_owned(),
        Kind::List => format!("{}…", parameter.name.to_uppercase()),
        _ => parameter.name.to_uppercase(),
    }
}

fn option(parameter: &Parameter, flags: &str) -> String {
    if parameter.kind == Kind::Switch {
        flags.to_owned()
    } else {
        format!("{flags} {}", placeholder(parameter))
    }
}

pub fn signature(command: &Command, shows: impl Fn(&str) -> bool) -> String {
    let positional = |parameter: &Parameter| match parameter.required {
        true => placeholder(parameter),
        false => format!("[{}]", placeholder(parameter)),
    };
    let positionals: Vec<String> = command.positionals().map(positional).collect();
    let positionals = positionals.join(if command.syntax == Syntax::Loop { " : " } else { " " });
    let options = command.options().filter_map(|parameter| {
        parameter
            .flags
            .first()
            .filter(|flag| shows(flag))
            .map(|flag| format!("[{}]", option(parameter, flag)))
    });
    let parts = [command.name.to_owned(), positionals].into_iter().chain(options);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn usage(command: &Command) -> String {
    signature(command, |_| true)
}

pub fn parameter_name(parameter: &Parameter) -> String {
    if parameter.flags.is_empty() {
        placeholder(parameter)
    } else {
        option(parameter, &parameter.flags.join(", "))
    }
}

pub fn parameter_help(parameter: &Parameter) -> String {
    parameter
        .default
        .map_or(parameter.help.to_owned(), |default| format!("{} Default: {default}.", parameter.help))
}
