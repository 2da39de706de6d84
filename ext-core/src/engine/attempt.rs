//! The one attempt loop: find the element, bring it within reach, and have the action approved.

use std::rc::Rc;

use page::{Node, NodeId, States};
use policy::risk::{Control, Risk};
use serde::Deserialize;
use serde_json::json;
use wire::step::{Point, Step, Target};
use wire::text::quote;
use wire::{Code, Error, Result};

use super::input::mouse;
use super::tab::Readiness;
use super::target::{Located, Want, hidden};
use super::{Concern, Cx, Tab};

/// An obstacle that lasts longer is there to stay, unless the step says how long to wait.
const PATIENCE_MS: f64 = 800.0;
const PATIENCE_WHILE_LOADING_MS: f64 = 5000.0;
const BACKOFF_MS: [f64; 4] = [0.0, 20.0, 50.0, 100.0];
/// Not above it, which shops take for a wish to leave.
const BESIDE_THE_PAGE: Point = Point { x: -5.0, y: 200.0 };
const ALIGNMENTS: [Option<u8>; 4] = [None, Some(0), Some(1), Some(2)];

/// What an action does to its element, and how its risk is judged.
#[derive(Clone, Copy)]
pub struct Act {
    pub verb: &'static str,
    pub risk: fn(&Control) -> Option<(Risk, &'static str)>,
}

/// See `AimOptions` in `extension/src/probe/act/aim.ts`.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    pub enabled: bool,
    pub typing: bool,
    pub still: bool,
}

impl Reach {
    pub const CLICK: Self = Self { enabled: true, typing: false, still: true };
    pub const HOVER: Self = Self { enabled: false, typing: false, still: false };
    pub const TYPE: Self = Self { enabled: true, typing: true, still: false };
}

pub struct Aimed {
    pub tab: Rc<Tab>,
    pub node: NodeId,
    /// In the top frame.
    pub point: Point,
    /// Of what lies at the point, which may be a control inside the element.
    pub intent: Option<Intent>,
}

/// See `Intent` in `extension/src/probe/act/inspect.ts`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Intent {
    pub control: u32,
    text: String,
    secret: bool,
    submits: bool,
    posts: bool,
    in_search: bool,
    takes_text: bool,
    pub toggle: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum Aim {
    Ready {
        point: Point,
        intent: Option<Intent>,
    },
    #[serde(rename_all = "camelCase")]
    Covered {
        by: Vec<u32>,
        markup: String,
        may_follow_pointer: bool,
    },
    /// Controls inside it take every point.
    Crowded {
        by: Vec<u32>,
    },
    Detached,
    Hidden,
    Offscreen,
    Disabled,
    Untouchable,
    Moving,
}

impl Cx {
    /// Repeats an attempt while its obstacle may pass. One that has sent input is never repeated.
    pub(super) fn patiently<T>(
        &self,
        step: &Step,
        attempt: impl AsyncFnMut() -> Result<T>,
    ) -> impl Future<Output = Result<T>> {
        self.with_patience(step.timeout_ms.map(|_| f64::INFINITY), attempt)
    }

    /// As `patiently`, for that long and not the usual time.
    pub(super) async fn with_patience<T>(
        &self,
        patience_ms: Option<f64>,
        mut attempt: impl AsyncFnMut() -> Result<T>,
    ) -> Result<T> {
        use Code::*;
        let (started, writes) = (self.clock(), self.progress.writes.get());
        let mut backoff = BACKOFF_MS.into_iter();
        loop {
            let error = match attempt().await {
                Err(error) if error.code == ApprovalRequired => continue,
                Err(error) if self.progress.writes.get() == writes => error,
                outcome => return outcome,
            };
            let patience = match error.code {
                UnexpectedNavigation if self.progress.steady.get().is_some() => 0.0,
                // A page that renders all the time may replace the element in mid-attempt.
                StaleTarget if backoff.len() > 0 => f64::INFINITY,
                TargetNotFound | TargetHidden | TargetCovered | TargetDisabled | TargetUnstable
                | OptionNotFound | AssertionFailed | UnexpectedNavigation => match patience_ms {
                    Some(ms) => ms,
                    None if self.bound_tab().is_some_and(|tab| tab.is_loading(started)) => {
                        PATIENCE_WHILE_LOADING_MS
                    }
                    None => PATIENCE_MS,
                },
                _ => 0.0,
            };
            if self.clock() - started >= patience || self.time_left() <= 0.0 {
                return Err(error);
            }
            self.engine.browser.sleep(backoff.next().unwrap_or(100.0)).await;
        }
    }

    /// As `locate`, for a step that is about to change the page.
    pub(super) async fn locate_to_act(&self, target: &Target, want: Want) -> Result<(Rc<Tab>, Located)> {
        let located = self.locate(target, want).await;
        let tab = self.chosen_tab()?;
        self.refuse_if_moved_on(&tab)?;
        Ok((tab, located?))
    }

    /// A chain that was written for one document must not go on in another.
    pub(super) fn refuse_if_moved_on(&self, tab: &Tab) -> Result<()> {
        match self.progress.steady.get() {
            Some((id, commits)) if id == tab.id && commits != tab.commits() => Err(Code::UnexpectedNavigation.error(
                "The page went to another document after a step that should not navigate, so this step did not \
                 run. Look at the new page.",
            )),
            _ => Ok(()),
        }
    }

    /// Has the action approved, if it needs that. After a wait it fails, so that `patiently` finds and
    /// checks the element again.
    pub(super) async fn ask_about(
        &self,
        tab: &Tab,
        node: NodeId,
        intent: Option<&Intent>,
        act: Act,
    ) -> Result<()> {
        let intent = intent.ok_or_else(|| tab.left_page(node))?;
        let control_id = NodeId { local: intent.control, ..node };
        let (words, concern) = tab.read(|tree, _| {
            let own = tree.get(control_id);
            let above =
                own.into_iter().flat_map(|own| tree.ancestors(own)).take(3).find(|it| it.is_interactive());
            let node = own.filter(|own| own.is_interactive()).or(above).or(own);
            let name = node.map(|node| tree.label(node)).unwrap_or_default();
            let judge = |label: &str| {
                let Intent { secret, submits, posts, in_search, takes_text, .. } = *intent;
                let (role, href) =
                    (node.map(|it| it.role).unwrap_or_default(), node.and_then(|it| it.attribute("href")));
                let (risk, effect) = (act.risk)(&Control {
                    role,
                    label,
                    href,
                    secret,
                    submits,
                    posts,
                    in_search,
                    takes_text,
                })?;
                let kind = node.map_or("element", page::view::line::kind);
                Some(Concern { risk, reason: format!("{} {kind} {} {effect}", act.verb, quote(label, 80)) })
            };
            // A page may name a control one thing and show another.
            let shown = Some(intent.text.as_str()).filter(|text| !intent.takes_text && !text.is_empty());
            let concern = judge(if name.is_empty() { shown.unwrap_or_default() } else { &name });
            let concern = concern.or_else(|| judge(shown?));
            (format!("{name}\n{}", shown.unwrap_or_default()), concern)
        });
        match self.approve_element(control_id, words, concern).await? {
            true => Err(Code::ApprovalRequired.error("The approved element must be checked again.")),
            false => Ok(()),
        }
    }
}

impl Tab {
    fn is_loading(&self, since: f64) -> bool {
        let loading = &self.state.borrow().loading;
        let recently = since - PATIENCE_WHILE_LOADING_MS;
        self.is_navigating()
            || loading.readiness == Readiness::Committed
            || loading.has_requests_since(recently)
    }

    pub(super) async fn intent(&self, node: NodeId) -> Result<Option<Intent>> {
        self.peek(node.document, "intent", json!([node.local])).await
    }

    /// Scrolls the element into view, and finds a point at which nothing in any frame covers it.
    pub(super) async fn aim(self: &Rc<Self>, located: Located, reach: Reach) -> Result<Aimed> {
        let node = located.node;
        if let Some((point, _)) = located.point {
            let intent = self.intent(node).await?;
            let control = intent.as_ref().map(|intent| NodeId { local: intent.control, ..node });
            if let Some(control) = control.filter(|id| reach.enabled && self.has_state(*id, States::DISABLED))
            {
                return Err(self.obstacle(control, node.document, Aim::Disabled));
            }
            return Ok(Aimed { tab: self.clone(), node, point, intent });
        }
        let owners = self.model().owners(node.document);
        let mut obstacle = self.obstacle(node, node.document, Aim::Offscreen);
        'alignments: for alignment in ALIGNMENTS {
            let Reach { enabled, typing, still } = reach;
            let options =
                json!({"enabled": enabled, "typing": typing, "still": still, "alignment": alignment});
            let (mut point, intent) =
                match self.probe(node.document, "aim", json!([node.local, options])).await? {
                    Aim::Ready { point, intent } => (point, intent),
                    other => {
                        // A tooltip or a menu that the last step left open goes when the pointer does.
                        if enabled && matches!(other, Aim::Covered { may_follow_pointer: true, .. }) {
                            let (method, event) = mouse::move_to(BESIDE_THE_PAGE, None);
                            self.send(None, method, event).await?;
                        }
                        return Err(self.obstacle(node, node.document, other));
                    }
                };
            for owner in &owners {
                match self.probe(owner.document, "through", json!([owner.local, point])).await? {
                    Aim::Ready { point: outer, .. } => point = outer,
                    other => {
                        obstacle = self.obstacle(node, owner.document, other);
                        continue 'alignments;
                    }
                }
            }
            return Ok(Aimed { tab: self.clone(), node, point, intent });
        }
        Err(obstacle)
    }

    /// `None` if something in a frame around `document` lies over the point.
    pub(super) async fn in_top_frame(&self, document: u32, mut point: Point) -> Result<Option<Point>> {
        let owners = self.model().owners(document);
        for owner in owners {
            match self.probe(owner.document, "through", json!([owner.local, point])).await? {
                Aim::Ready { point: outer, .. } => point = outer,
                _ => return Ok(None),
            }
        }
        Ok(Some(point))
    }

    pub(super) fn has_state(&self, node: NodeId, states: States) -> bool {
        self.read(|tree, _| tree.get(node).is_some_and(|node| node.states.intersects(states)))
    }

    pub(super) fn left_page(&self, node: NodeId) -> Error {
        Code::StaleTarget.error(format!("{} has left the page. Look again.", self.words_for(node)))
    }

    /// `document` is where the obstacle lies.
    fn obstacle(&self, node: NodeId, document: u32, aim: Aim) -> Error {
        let words = self.words_for(node);
        match aim {
            Aim::Covered { by, markup, .. } => {
                let cover = self.read(|tree, _| {
                    let is_around = |other: &Node| {
                        tree.get(node).is_some_and(|it| tree.ancestors(it).any(|up| up.id == other.id))
                    };
                    let layers = by.iter().filter_map(|local| tree.get(NodeId { document, local: *local }));
                    let layers: Vec<&Node> = layers.take_while(|layer| !is_around(layer)).collect();
                    layers.iter().find(|layer| layer.role.is_dialog()).or(layers.last()).map(|layer| layer.id)
                });
                let is_control = self
                    .read(|tree, _| cover.and_then(|it| tree.get(it)).is_some_and(|it| it.role.is_control()));
                let advice = if is_control {
                    "Use that instead, or get it out of the way"
                } else {
                    "Close or dismiss that first"
                };
                let cover = cover
                    .map_or(format!("the element {}", quote(&markup, 60)), |cover| self.words_for(cover));
                Code::TargetCovered.error(format!("{words} is covered by {cover}. {advice}."))
            }
            Aim::Crowded { by } => {
                let message =
                    format!("Each part of {words} is a control of its own. Choose the one that you mean.");
                let controls: Vec<NodeId> = by.into_iter().map(|local| NodeId { document, local }).collect();
                self.with_candidates(Code::AmbiguousTarget.error(message), &controls)
            }
            Aim::Hidden => hidden(&words),
            Aim::Untouchable => Code::TargetDisabled.error(format!(
                "{words} ignores the pointer, as disabled things do. Do first what enables it."
            )),
            Aim::Disabled => {
                Code::TargetDisabled.error(format!("{words} is disabled. Do first what enables it."))
            }
            Aim::Moving => Code::TargetUnstable.error(format!("{words} keeps moving. Wait, with timeoutMs.")),
            Aim::Detached => self.left_page(node),
            Aim::Offscreen | Aim::Ready { .. } => Code::TargetHidden
                .error(format!("{words} cannot be scrolled into view. Open or reveal what holds it first.")),
        }
    }
}
