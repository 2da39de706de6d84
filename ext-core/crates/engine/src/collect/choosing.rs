//! Which of a page's lists is meant.

use std::rc::Rc;

use chrome::probe::{self, FoundList};
use tab::Tab;
use tab::state::model::Depth;
use wire::{Locator, NodeId};

use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element;
use crate::miss::{Attempt, Obstacle};

const ARRIVING_MS: f64 = 3000.0;
/// Of the best list's score.
const RIVALRY: f64 = 0.15;
const MAX_NAMED: usize = 3;

pub struct Chosen {
    pub document: u32,
    pub recipe: String,
    pub lists: Vec<String>,
}

pub async fn choose(call: &Call, target: Option<&Locator>) -> Attempt<(Rc<Tab>, Chosen)> {
    let started = call.clock();
    let look = async || {
        let tab = call.page(Depth::Quick).await?;
        let is_loading = tab.is_unfinished() || tab.state.borrow().loading.has_requests_since(call.began_at);
        if is_loading && call.clock() - started < ARRIVING_MS / 2.0 {
            return Err(Obstacle::Absent.miss("The page is still loading."));
        }
        let scopes = match target {
            None => tab.model().documents().into_iter().map(|it| (it, None)).collect(),
            Some(target) => {
                let node = element::locate(call, target, Want::READ).await?.node;
                vec![
                    tab.model()
                        .document_in(node)
                        .map_or((node.document, Some(node.local)), |inner| (inner, None)),
                ]
            }
        };
        let mut found: Vec<(u32, FoundList)> = Vec::new();
        for (document, scope) in scopes {
            found.extend(
                tab.peek(probe::find_lists(document, scope)).await?.into_iter().map(|it| (document, it)),
            );
        }
        found.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
        let absent =
            || Obstacle::Absent.miss("There is no table, grid or list of like items there. Use extract.");
        let (document, best) = found.first().cloned().ok_or_else(absent)?;
        found.retain(|(_, it)| it.score >= RIVALRY * best.score);
        let words = |(document, list): &(u32, FoundList)| {
            let holder =
                tab.locator_of(NodeId { document: *document, local: list.holder }).and_then(|it| it.node_id);
            format!("{} {}", holder.unwrap_or_default(), list.about).trim().to_owned()
        };
        let lists = found.iter().take(if found.len() > 1 { 1 + MAX_NAMED } else { 0 }).map(words).collect();
        Ok((tab.clone(), Chosen { document, recipe: best.recipe, lists }))
    };
    attempt::retry_for(call, Some(ARRIVING_MS), look).await
}
