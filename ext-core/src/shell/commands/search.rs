//! The command that ranks a page's elements by their words and their meaning.

use page::files::listing::{Extras, Filter};
use page::search::{Found, Query};
use serde_json::{Value, json};
use wire::requests::SearchStrategy;
use wire::text::quote;

use super::list::{META, TYPE};
use super::prelude::*;
use crate::engine::finding::{self, Ran};
use crate::engine::tab::Look;

const LABEL_CHARS: usize = 200;

pub const COMMANDS: &[Command] = &[Command::new(
    "search",
    Tier::Read,
    "Rank controls, headings and passages by words and meaning, the best first.",
    handler!(search),
)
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

async fn search(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let named = arguments.given("strategy").to_lowercase();
    let strategy: SearchStrategy = serde_json::from_value(named.as_str().into()).map_err(|_| {
        Code::InvalidRequest
            .error(format!("{named:.20}: no such strategy. Use lexical, auto, snowflake or deep."))
    })?;
    let (text, role) = (arguments.given("query"), arguments.text("type"));
    Filter::new(None, role.clone(), false)?;
    let path = shell.page_path(arguments.text("path").as_deref()).await?;
    let scope = shell.look_at(&path, |_, at| Ok(at.node.parent.map(|_| at.node.id))).await?;
    let (cx, query) = (shell.cx(), Query { text: &text, role: role.as_deref(), scope, ..Query::default() });
    let finding =
        async { cx.find(&*cx.page(Look::Thorough).await?, &query, strategy, arguments.limit()).await };
    let (found, ran) = cx.guarded("search", Tier::Read, finding::timeout_ms(Some(strategy)), finding).await?;

    let extras = Extras { meta: arguments.has("meta"), text: None };
    let listed = shell.look_at(&path, |files, at| {
        let hits = found.hits.iter().filter_map(|hit| Some((hit, files.tree.get(hit.node)?)));
        let hits: Vec<_> = hits.map(|(hit, node)| (hit, files.nearest_listed(node))).collect();
        if !arguments.has("json") {
            let lines = hits.into_iter().map(|(hit, node)| {
                let said = hit.excerpt.as_ref().unwrap_or(&hit.label);
                format!("{} {}", files.match_line(at.cwd, node, extras), quote(said, LABEL_CHARS))
            });
            return Ok(lines.collect());
        }
        let results = hits.into_iter().map(|(hit, node)| {
            let mut result = files.json(at.cwd, node, extras);
            (result["label"], result["score"]) =
                (hit.label.as_str().into(), finding::rounded(hit.score).into());
            result
        });
        let mut whole = json!(ran);
        (whole["match"], whole["results"]) = (found.verdict().into(), Value::from_iter(results));
        Ok(vec![whole.to_string()])
    });
    let lines = listed.await?;
    shell.print_all(lines);
    if !arguments.has("json") {
        shell.remark(summary(&found, &ran));
    }
    Ok(())
}

fn summary(found: &Found, ran: &Ran) -> String {
    let count = match found.order.len() {
        0 => "no matches".to_owned(),
        total => format!("{} of {total}, {}", found.hits.len(), found.verdict()),
    };
    let model = ran.model.as_ref().map(|model| format!(" with {model}")).unwrap_or_default();
    let reason =
        ran.degradation_reason.as_ref().map(|reason| format!(", degraded: {reason}")).unwrap_or_default();
    format!("({count}; {}{model}{reason})", <&str>::from(ran.mode))
}
