//! Whether a target is there for a person to see. Where that cannot be told, the answer says so.

use page::refs::Lookup;
use page::{Gap, NodeId, Ref, Role};
use wire::step::Target;
use wire::text::{one_line, quote};
use wire::{Code, Error, Result};

use super::matches::given;
use super::tab::Look;
use super::target::{Earlier, Want};
use super::{Cx, Tab};

pub enum Presence {
    Seen(NodeId),
    /// It is rendered, and does not show.
    Unseen(NodeId),
    /// With why no element was found.
    Absent(Error),
    /// It may be there. With why that cannot be told.
    Unknown(Error),
}

fn unknown(message: String) -> Presence {
    Presence::Unknown(Code::AssertionFailed.error(message))
}

impl Cx {
    /// Among what was captured. Of several matches, the first that shows.
    pub async fn presence(&self, target: &Target) -> Result<Presence> {
        use Code::*;
        let tab = self.page(Look::Quick).await?;
        let located = self.locate(target, Want::READ).await;
        let rivals = std::mem::take(&mut self.slots.get::<Earlier>().borrow_mut().matches);
        let (matches, missing) = match located {
            Ok(found) if rivals.is_empty() || target.index.is_some() => (vec![found.node], None),
            Ok(_) => (rivals, None),
            Err(error) if error.code == AmbiguousTarget && rivals.is_empty() => {
                return Ok(Presence::Unknown(error));
            }
            Err(error) if error.code == AmbiguousTarget => (rivals, None),
            Err(error)
                if matches!(error.code, TargetNotFound | TargetHidden | TargetCovered | StaleTarget) =>
            {
                (Vec::new(), Some(error))
            }
            Err(error) => return Err(error),
        };
        if let Some(node) = tab.first_seen(&matches).await? {
            return Ok(Presence::Seen(node));
        }
        if let Some(presence) = tab.presence_outside_tree(target).await? {
            return Ok(presence);
        }
        Ok(match (matches.first(), missing) {
            (Some(node), _) => Presence::Unseen(*node),
            (None, error) => {
                Presence::Absent(error.unwrap_or_else(|| TargetNotFound.error("Nothing matches.")))
            }
        })
    }
}

impl Tab {
    /// What an outline leaves out may still be in sight: behind a dialog, in an editor, or as decoration.
    async fn presence_outside_tree(&self, target: &Target) -> Result<Option<Presence>> {
        let Some(name) = given(&target.name) else { return Ok(None) };
        let others = [&target.node_id, &target.selector, &target.query, &target.path, &target.from_step];
        if others.into_iter().any(|field| given(field).is_some())
            || target.index.is_some()
            || target.x.is_some()
        {
            return Ok(None);
        }
        let role = given(&target.role).filter(|role| *role != "text");
        let (mut near, mut behind) = (Vec::new(), Vec::new());
        for saying in self.model().page.sayings(name) {
            let has_role = |role: &str| role.parse().is_ok_and(|role| saying.roles.contains(&role));
            match saying.is_behind {
                true if role.is_none_or(has_role) => behind.push(saying.node),
                false if role.is_none() => near.push(saying.node),
                _ => {}
            }
        }
        let wanted = one_line(name);
        self.read(|tree, _| {
            let editors = tree.iter().filter(|node| role.is_none() && node.attribute("editor").is_some());
            let has_line = |value: &str| value.lines().any(|line| one_line(line) == wanted);
            near.extend(
                editors.filter(|node| node.value.as_deref().is_some_and(has_line)).map(|node| node.id),
            );
        });
        if let Some(node) = self.first_seen(&near).await? {
            return Ok(Some(Presence::Seen(node)));
        }
        let message = || {
            format!(
                "{} is on the page, but out of reach, as behind a dialog. Close that first.",
                quote(name, 80)
            )
        };
        Ok(self.first_seen(&behind).await?.map(|_| unknown(message())))
    }

    /// Why a target that was not found may be there all the same.
    pub async fn doubt_of_absence(&self, target: &Target) -> Result<Option<String>> {
        if let Some(given) = given(&target.node_id).and_then(Ref::parse) {
            return self.doubt_of_ref(given).await;
        }
        let mut is_no_row =
            given(&target.role).and_then(|role| role.parse().ok()).is_some_and(|role: Role| {
                role.is_dialog()
                    || role.is_landmark()
                    || matches!(role, Role::Alert | Role::Status | Role::Tooltip)
            });
        if let Some(selector) = given(&target.selector) {
            let selection = self.select(selector).await?;
            if let Some(cap) = selection.cap(selector) {
                return Ok(Some(format!("{cap}. Narrow it")));
            }
            if selection.misses_a_frame {
                return Ok(Some("a frame did not answer".to_owned()));
            }
            // An id names one element, so one that has been met is nowhere else.
            let is_name =
                |id: &&str| id.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
            if let Some(id) = selector.strip_prefix('#').filter(is_name) {
                if selection.shown.len() + selection.hidden.len() > 0 {
                    return Ok(None);
                }
                is_no_row |= self.model().page.unfinished().saw_leave(id);
            }
        }
        if self.is_being_parsed() {
            return Ok(Some("the page is still loading".to_owned()));
        }
        let is_text =
            given(&target.role).is_none_or(|role| role == "text") && given(&target.selector).is_none();
        let mut places = Vec::new();
        let gaps = self.model().gaps();
        for gap in &gaps {
            let is_editor = |id| self.read(|tree, _| tree.get(id).is_some_and(|node| node.value.is_some()));
            match *gap {
                Gap::Cut => return Ok(Some(self.words_for_gap(Gap::Cut))),
                Gap::Window(id) if is_no_row || (is_editor(id) && !is_text) => {}
                Gap::Frame(id) | Gap::Window(id) => places.push(id),
            }
        }
        let seen = self.first_seen(&places).await?;
        let gap = gaps
            .into_iter()
            .find(|gap| seen.is_some_and(|id| [Gap::Frame(id), Gap::Window(id)].contains(gap)));
        Ok(gap.map(|gap| {
            format!("{}. Filter or scroll it, or check a ref or a role outside it", self.words_for_gap(gap))
        }))
    }

    async fn doubt_of_ref(&self, given: Ref) -> Result<Option<String>> {
        let (node, former) = match self.read(|tree, refs| refs.look_up(tree, given)) {
            Lookup::Unknown => {
                return Ok(Some(format!("{given} is not a ref of this page. Use a name or a selector")));
            }
            Lookup::Same(_) | Lookup::Rebound(_) => return Ok(None),
            Lookup::Stale { node, shown, .. } => (node, shown),
        };
        let (may_be_undrawn, is_in_tree, is_relabelled) = {
            let page = &self.model().page;
            let now = page.tree().get(node);
            let is_relabelled =
                now.is_some_and(|now| page.tree().label(now) != former.label && !now.name.is_empty());
            (page.unfinished().may_be_undrawn(page.tree(), node), now.is_some(), is_relabelled)
        };
        // A row that is used for another record keeps its buttons, and the ref's own is gone.
        let may_show = self.world(node.document).is_ok() && (is_relabelled || !is_in_tree);
        Ok(match may_show && self.first_seen(&[node]).await?.is_some() {
            true if is_in_tree => Some(format!("{given} is now {}", self.words_for(node))),
            true => Some(format!("{given} is on the page, but out of reach, as behind a dialog")),
            false => {
                may_be_undrawn.then(|| format!("{given} was in a list that draws only the rows in view"))
            }
        })
    }
}
