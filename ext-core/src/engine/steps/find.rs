//! find: a search whose hits later steps can act on.

use policy::Tier;
use wire::step::{Arg, Step};
use wire::text::quote;
use wire::{Code, Result};

use super::{Effect, Operation, required};
use crate::engine::Cx;
use crate::engine::observe::search::{Asked, search};
use crate::engine::reply::Output;
use crate::engine::target::{Earlier, Found, Want};

const FOUND_LIMIT: usize = 5;

pub const FIND: Operation = Operation {
    name: "find",
    takes: &[Arg::Target, Arg::Value],
    help: "value: words to search for",
    tier: Tier::Read,
    effect: Effect::None,
    prepare: |step| {
        let query = step.target.as_ref().and_then(|it| it.query.as_ref()).filter(|it| !it.is_empty());
        if query.zip(step.value.as_ref()).is_some_and(|(query, value)| !value.is_empty() && query != value) {
            Err(Code::InvalidRequest.error("find takes its words in value or in target.query, not in both."))
        } else if step.value.is_some() {
            Ok(None)
        } else {
            required(step, &step.target, "value or target.query").map(|_| None)
        }
    },
    run: |cx, step| Box::pin(find(cx, step)),
};

async fn find(cx: &Cx, step: &Step) -> Result<Output> {
    let given = step.target.clone().unwrap_or_default();
    let Some(text) = given.query.as_deref().or(step.value.as_deref()).or(given.name.as_deref()) else {
        let located = cx.patiently(step, async || cx.locate(&given, Want::READ).await).await?;
        return Ok(Output::default().with("element", cx.chosen_tab()?.words_for(located.node)));
    };
    let attempt = async || {
        let asked = Asked { text, target: step.target.as_ref(), limit: FOUND_LIMIT, ..Asked::default() };
        let (output, found, ran) = search(cx, asked).await?;
        if found.hits.is_empty() {
            cx.slots.get::<Earlier>().borrow_mut().search = Some(ran);
            return Err(
                Code::TargetNotFound.error(format!("Nothing matches {}. Use other words.", quote(text, 80)))
            );
        }
        Ok((output, found))
    };
    let (output, found) = cx.patiently(step, attempt).await?;
    let tab = cx.chosen_tab()?;
    let doubt = tab.winner(found.pick, text).err();
    let refs = tab.read(|tree, refs| {
        found.hits.iter().filter_map(|hit| Some(refs.of(tree, tree.get(hit.node)?))).collect()
    });
    cx.slots.get::<Earlier>().borrow_mut().latest = Some(Found { refs, doubt });
    Ok(output)
}
