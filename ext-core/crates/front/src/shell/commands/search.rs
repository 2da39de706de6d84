//! The command that ranks a page's elements by their words and their meaning.

use engine::SearchMethod;
use engine::locate::finding;
use ops::files::rank::{Rank, Ranks};
use page::files::listing::{Extras, Filter};
use page::search::Found;
use serde_json::{Value, json};
use wire::choices::SearchStrategy;
use wire::text::quote;

use crate::shell::commands::list::{self, META, TYPE};
use crate::shell::commands::prelude::*;

const LABEL_CHARS: usize = 200;

pub const COMMANDS: &[Command] = &[Command::of(Rank::SPEC, "search", handler!(search))
    .summary("Rank controls, headings and passages by words and meaning, the best first.")
    .takes(&[
        Parameter::required("query", Kind::Phrase, "What to look for, in your own words."),
        Parameter::option("path", &["--in"], Kind::Path, "Where; a heading stands for its section."),
        TYPE,
        Parameter::limit("At most this many.").or("5"),
        Parameter::option("strategy", &["--strategy"], Kind::Text, "lexical, auto, snowflake or deep.")
            .or("snowflake"),
        META,
        JSON,
    ])
    .example("search log out --type button")];

async fn search(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let named = arguments.given("strategy").to_lowercase();
    let strategy: SearchStrategy = serde_json::from_value(named.as_str().into()).map_err(|_| {
        Code::InvalidRequest
            .error(format!("{named:.20}: no such strategy. Use lexical, auto, snowflake or deep."))
    })?;
    let (text, role) = (arguments.given("query"), arguments.text("type"));
    Filter::new(None, role.clone(), false)?;
    let path = places::page_path(shell, arguments.text("path").as_deref()).await?;
    let scope = places::look_at(shell, &path, |_, at| Ok(at.node.parent.map(|_| at.node.id))).await?;
    let ranking = Rank { text, role, scope, strategy, limit: arguments.limit() };
    let Ranks { found, method } = driver::run_in(shell, path.tab, &ranking).await?;

    let extras = Extras { meta: arguments.has("meta"), text: None };
    let listed = places::look_at(shell, &path, |files, at| {
        let hits = found.hits.iter().filter_map(|hit| Some((hit, files.tree.get(hit.node)?)));
        let hits: Vec<_> = hits.map(|(hit, node)| (hit, files.nearest_listed(node))).collect();
        if !arguments.has("json") {
            let lines = hits.into_iter().map(|(hit, node)| {
                let said = hit.excerpt.as_ref().unwrap_or(&hit.label);
                let row = list::match_row(files, at.cwd, node, extras);
                Row { text: format!("{} {}", row.text, quote(said, LABEL_CHARS)), ..row }
            });
            return Ok(lines.collect());
        }
        let results = hits.into_iter().map(|(hit, node)| {
            let mut result = files.json(at.cwd, node, extras);
            (result["label"], result["score"]) =
                (hit.label.as_str().into(), finding::rounded(hit.score).into());
            result
        });
        let mut whole = json!(method);
        (whole["match"], whole["results"]) = (found.verdict().into(), Value::from_iter(results));
        Ok(vec![whole.to_string().into()])
    });
    let lines = listed.await?;
    shell.print_rows(lines);
    if !arguments.has("json") {
        shell.remark(summary(&found, &method));
    }
    Ok(())
}

fn summary(found: &Found, method: &SearchMethod) -> String {
    let count = match found.order.len() {
        0 => "no matches".to_owned(),
        total => format!("{} of {total}, {}", found.hits.len(), found.verdict()),
    };
    let model = method.model.as_ref().map(|model| format!(" with {model}")).unwrap_or_default();
    let reason =
        method.degradation_reason.as_ref().map(|reason| format!(", degraded: {reason}")).unwrap_or_default();
    format!("({count}; {}{model}{reason})", <&str>::from(method.mode))
}
