//! The files that are made from the Rust source. With `UPDATE=1` these tests write them.

use std::collections::BTreeMap;
use std::fmt::Write;

use chrome::{api, hooks, presence, probe};
use engine::control::{ControlRequest, ControlState};
use serde_json::Value;
use ts_rs::{Config, TS, TypeVisitor};
use wire::chunks::Chunk;
use wire::frames::{ClientMessage, CoreMessage};

fn is_fresh(path: &str, text: &str) {
    let path = format!("{}/../../../{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let lines = |text: &str| text.replace("\r\n", "\n");
    assert!(
        lines(&std::fs::read_to_string(&path).unwrap()) == lines(text),
        "{path} is out of date. Run make generate."
    );
}

struct Declarations<'c>(&'c Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations<'_> {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a declared type has a path.
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(self.0));
            if let Some(known) = self.1.insert(T::ident(self.0), declaration.clone()) {
                return assert_eq!(known, declaration, "two types have one name");
            }
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
fn the_typescript_types_are_fresh() {
    let config = Config::new().with_large_int("number");
    let mut types = Declarations(&config, BTreeMap::new());
    let functions = probe::signatures(&config, &mut types).join(";\n  ");
    types.visit::<(probe::Announcement, hooks::HookReport, api::About, api::Fetched, api::Alert, Chunk)>();
    types.visit::<(presence::Order, presence::Answers, presence::HeardInput, presence::Typist)>();
    types.visit::<(ClientMessage, CoreMessage, ControlRequest, ControlState)>();
    let text = format!(
        "// What crosses to the Rust core. `make generate` writes this file.\n\ntype Awaitable<T> = T | Promise<T>;\n\nexport interface Probe {{\n  {functions};\n}}\n\n{}",
        Vec::from_iter(types.1.into_values()).join("\n")
    );
    is_fresh(
        "extension/src/generated/core.ts",
        &Vec::from_iter(text.split('\n').map(str::trim_end)).join("\n"),
    );
}

#[test]
fn the_shells_manual_is_fresh() {
    is_fresh("docs/shell.md", &front::shell::manual());
}

fn argument(name: &str, shape: &Value, is_required: bool) -> String {
    let choices =
        shape["enum"].as_array().map(|all| Vec::from_iter(all.iter().filter_map(Value::as_str)).join(", "));
    let choices = choices.map(|choices| format!(" ({choices})")).unwrap_or_default();
    if is_required { format!("**`{name}`**{choices}") } else { format!("`{name}`{choices}") }
}

#[test]
fn the_reference_is_fresh() {
    let mut text = "# Reference\n\n<!-- `make generate` writes this file. -->\n\nEach operation with its arguments; the required ones are bold. [actions.md](actions.md) and [tools.md](tools.md)\nsay how they behave, and what every step takes beside these.\n\n| Operation | Is a | Tier | Arguments | Does |\n|---|---|---|---|---|\n".to_owned();
    for entry in front::catalog::all() {
        let (spec, schema) = (entry.spec, entry.schema());
        let forms =
            [(spec.step.is_some(), "step"), (spec.is_mode, "mode"), (spec.is_capability, "capability")];
        let forms =
            Vec::from_iter(forms.into_iter().filter_map(|(is_one, form)| is_one.then_some(form))).join(", ");
        let is_required = |name: &str| front::schema::required(schema).any(|required| required == name);
        let arguments = Vec::from_iter(
            front::schema::properties(schema).map(|(name, shape)| argument(name, shape, is_required(name))),
        );
        if !forms.is_empty() {
            writeln!(
                text,
                "| `{}` | {forms} | {} | {} | {} |",
                spec.name,
                <&str>::from(spec.tier),
                arguments.join(", "),
                spec.summary
            )
            .unwrap();
        }
    }
    is_fresh("docs/reference.md", &text);
}
