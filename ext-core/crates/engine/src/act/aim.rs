//! Brings an element within reach.

use std::rc::Rc;

use chrome::input::mouse;
use chrome::probe::{self, Aim, AimOptions, Intent, Reach};
use page::{Node, States};

use tab::Tab;
use wire::text::quote;
use wire::{NodeId, Point};

use crate::locate::element::Located;
use crate::miss::{self, Attempt, Miss, Obstacle};

/// Not above it, which shops take for a wish to leave.
const BESIDE_THE_PAGE: Point = Point { x: -5.0, y: 200.0 };
const ALIGNMENTS: [Option<u8>; 4] = [None, Some(0), Some(1), Some(2)];

pub struct Aimed {
    pub tab: Rc<Tab>,
    pub node: NodeId,
    /// In the top frame.
    pub point: Point,
    /// Of what lies at the point, which may be a control inside the element.
    pub intent: Option<Intent>,
}

/// Scrolls the element into view, and finds a point at which nothing in any frame covers it.
pub async fn aim(tab: &Rc<Tab>, located: Located, reach: Reach) -> Attempt<Aimed> {
    let node = located.node;
    if let Some((point, _)) = located.point {
        let intent = tab.peek(probe::intent(node)).await?;
        let control = intent.as_ref().map(|intent| NodeId { local: intent.control, ..node });
        if let Some(control) = control.filter(|id| reach.enabled && tab.has_state(*id, States::DISABLED)) {
            return Err(in_the_way(tab, control, node.document, Aim::Disabled));
        }
        return Ok(Aimed { tab: tab.clone(), node, point, intent });
    }
    let owners = tab.model().owners(node.document);
    let mut obstacle = in_the_way(tab, node, node.document, Aim::Offscreen);
    'alignments: for alignment in ALIGNMENTS {
        let options = AimOptions { reach, alignment };
        let (mut point, intent) = match tab.probe(probe::aim(node, options)).await? {
            Aim::Ready { point, intent } => (point, intent),
            other => {
                // A tooltip or a menu that the last step left open goes when the pointer does.
                if reach.enabled && matches!(other, Aim::Covered { may_follow_pointer: true, .. }) {
                    tab.input(mouse::move_to(BESIDE_THE_PAGE, None)).await?;
                }
                return Err(in_the_way(tab, node, node.document, other));
            }
        };
        for owner in &owners {
            match tab.probe(probe::through(*owner, point)).await? {
                Aim::Ready { point: outer, .. } => point = outer,
                other => {
                    obstacle = in_the_way(tab, node, owner.document, other);
                    continue 'alignments;
                }
            }
        }
        return Ok(Aimed { tab: tab.clone(), node, point, intent });
    }
    Err(obstacle)
}

/// `document` is where the obstacle lies.
fn in_the_way(tab: &Tab, node: NodeId, document: u32, aim: Aim) -> Miss {
    let words = tab.words_for(node);
    match aim {
        Aim::Covered { by, markup, .. } => {
            let cover = tab.read(|tree| {
                let is_around = |other: &Node| {
                    tree.get(node).is_some_and(|it| tree.ancestors(it).any(|up| up.id == other.id))
                };
                let layers = by.iter().filter_map(|local| tree.get(NodeId { document, local: *local }));
                let layers: Vec<&Node> = layers.take_while(|layer| !is_around(layer)).collect();
                layers.iter().find(|layer| layer.role.is_dialog()).or(layers.last()).map(|layer| layer.id)
            });
            let is_control =
                tab.read(|tree| cover.and_then(|it| tree.get(it)).is_some_and(|it| it.role.is_control()));
            let advice = if is_control {
                "Use that instead, or get it out of the way"
            } else {
                "Close or dismiss that first"
            };
            let cover =
                cover.map_or(format!("the element {}", quote(&markup, 60)), |cover| tab.words_for(cover));
            Obstacle::Covered.miss(format!("{words} is covered by {cover}. {advice}."))
        }
        Aim::Crowded { by } => {
            let message =
                format!("Each part of {words} is a control of its own. Choose the one that you mean.");
            let controls: Vec<NodeId> = by.into_iter().map(|local| NodeId { document, local }).collect();
            miss::with_candidates(tab, Obstacle::Ambiguous.miss(message), &controls)
        }
        Aim::Hidden => miss::concealed(&words),
        Aim::Untouchable => Obstacle::Disabled
            .miss(format!("{words} ignores the pointer, as disabled things do. Do first what enables it.")),
        Aim::Disabled => Obstacle::Disabled.miss(format!("{words} is disabled. Do first what enables it.")),
        Aim::Moving => Obstacle::Moving.miss(format!("{words} keeps moving. Wait, with timeoutMs.")),
        Aim::Detached => miss::left_page(tab, node),
        Aim::Offscreen | Aim::Ready { .. } => Obstacle::Hidden
            .miss(format!("{words} cannot be scrolled into view. Open or reveal what holds it first.")),
    }
}
