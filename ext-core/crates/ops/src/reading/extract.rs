//! extract: Markdown, or an editor's exact text.

use engine::locate::{choice, element};
use engine::read::editors;
use futures::future::try_join_all;
use page::Node;
use page::view::{markdown, section};
use rustc_hash::FxHashMap;
use tab::read::gaps;

use crate::prelude::*;
use crate::shown::{about, lines};

/// Each match of a selector costs a question to the page.
const MAX_EDITORS: usize = 200;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Extract {
    pub target: Option<Locator>,
    /// extract: only these, such as 180-200.
    pub lines: Option<String>,
}

impl Op for Extract {
    const SPEC: &'static Spec =
        &Spec::read("extract", "The text as Markdown, or an editor's exact text.").mode();
    type Output = Extracted;

    async fn run(&self, call: &Call) -> Result<Extracted> {
        let scope = element::scope(call, self.target.as_ref(), Depth::Quick).await?;
        let tab = call.chosen_tab()?;
        // A selector with no index stands for all that it matches.
        let all = self
            .target
            .as_ref()
            .filter(|it| it.index.is_none())
            .and_then(|it| Some((it.selector.as_deref()?, it.role.as_deref())));
        let mut scopes = vec![scope];
        if let Some((selector, role)) = all {
            scopes = choice::by_selector(&tab, selector, role, false).await?;
        }
        let range = self.lines.as_deref().filter(|it| !it.is_empty()).map(lines::parse_lines).transpose()?;
        let exact = match self.target.is_some() && scopes.len() <= MAX_EDITORS {
            true => try_join_all(scopes.iter().map(|id| editors::text_of(&tab, *id))).await?,
            false => Vec::new(),
        };
        let exact: FxHashMap<_, _> =
            scopes.iter().zip(exact).filter_map(|(id, text)| Some((*id, text?))).collect();
        let text = tab.read(|tree| {
            let chosen: rustc_hash::FxHashSet<_> = scopes.iter().collect();
            let is_outermost = |node: &&Node| !tree.ancestors(node).any(|outer| chosen.contains(&outer.id));
            let nodes: Vec<&Node> =
                scopes.iter().filter_map(|id| tree.get(*id)).filter(is_outermost).collect();
            let text_of =
                |node: &&Node| exact.get(&node.id).cloned().unwrap_or_else(|| markdown(tree, &[node]));
            match (nodes.as_slice(), exact.get(&scope)) {
                ([] | [_], Some(text)) => text.clone(),
                ([only], _) if all.is_none() => markdown(tree, &section(tree, only)),
                _ => nodes.iter().map(text_of).collect::<Vec<_>>().join("\n"),
            }
        });
        let (text, lines) = match range {
            Some(range) => lines::excerpt(&text, &range).map(|(part, which)| (part, Some(which)))?,
            None => (text, None),
        };
        Ok(Extracted { lines, partial: about::partial(&tab, &gaps::gaps_in(&tab, &scopes)), text })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Extracted {
    lines: Option<String>,
    partial: Option<Vec<String>>,
    text: String,
}

impl Output for Extracted {
    const PAGED: &'static [&'static str] = &["text"];
}
