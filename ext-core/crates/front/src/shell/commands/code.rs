//! The commands that run JavaScript.

use engine::act::scripts;
use ops::scripts::evaluate::Evaluate;
use ops::scripts::functions::Functions;
use ops::scripts::run_script::RunScript;
use policy::Rules;
use serde_json::{Value, json};
use wire::policy::Approvals;

use crate::shell::commands::prelude::*;

pub const COMMANDS: &[Command] = &[
    Command::of(RunScript::SPEC, "js", handler!(js))
        .takes(&[Parameter::required("code", Kind::Phrase, "The rest of the line.")])
        .syntax(Syntax::Code)
        .example("js await fetch('/api/me').then((reply) => reply.json())"),
    Command::of(Evaluate::SPEC, "eval", handler!(eval))
        .takes(&[Parameter::required("expression", Kind::Phrase, "The rest of the line.")])
        .syntax(Syntax::Code)
        .example("eval [...document.querySelectorAll('h2')].map((heading) => heading.innerText)"),
    Command::of(Functions::SPEC, "functions", handler!(functions))
        .takes(&[Parameter::optional("pattern", Kind::Text, "Part of a name."), JSON]),
    Command::of(RunScript::SPEC, "call", handler!(call))
        .summary("Call one of the page's functions.")
        .takes(&[
            Parameter::required("functionName", Kind::Text, "Its name, or a path such as app.save."),
            Parameter::optional(
                "args",
                Kind::List,
                "Each is read as JSON, or else as a string. Quotes group words.",
            ),
        ])
        .example("call addToCart '{\"id\":7}' 2"),
];

async fn js(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    run_in_page(shell, &arguments.given("code")).await
}

async fn run_in_page(shell: &mut Shell, code: &str) -> Result<()> {
    let tab = shell.tab()?;
    let result = driver::run_in(shell, tab, &RunScript { code: code.to_owned() }).await?.result;
    shell.print(result);
    if !shell.is_read_by_command {
        reporting::print_changes(shell, tab, false);
    }
    Ok(())
}

/// Where a script would need approval, reading must not.
fn runs_freely(rules: &Rules) -> bool {
    rules.permit("eval", RunScript::SPEC.tier).is_ok() && rules.approvals == Approvals::Off
}

async fn eval(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let code = arguments.given("expression");
    if runs_freely(&shell.exchange.rules()) {
        if !shell.setback.has_failed {
            return run_in_page(shell, &code).await;
        }
        shell
            .notices
            .push("(after a failed line, eval only reads, and does not see the page's variables)".into());
    }
    let result = driver::run_in(shell, shell.tab()?, &Evaluate { code }).await?.result;
    shell.print(result);
    Ok(())
}

async fn functions(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let (mut found, pattern) = (
        driver::run_in(shell, shell.tab()?, &Functions {}).await?.functions,
        arguments.given("pattern").to_lowercase(),
    );
    found.retain(|function| function.name.to_lowercase().contains(&pattern));
    if arguments.has("json") {
        shell.print(json!(found).to_string());
    } else if found.is_empty() {
        shell.remark("(no functions)");
    } else {
        shell.print_all(found.iter().map(|it| wire::text::one_line(&format!("{}({})", it.name, it.params))));
    }
    Ok(())
}

async fn call(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let value = |text: &String| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text.as_str()));
    let values: Vec<Value> = arguments.list("args").iter().map(value).collect();
    run_in_page(shell, &scripts::calling(&arguments.given("functionName"), &values)).await
}
