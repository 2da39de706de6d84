//! Whether a drag brought its element to its goal, judged once all motion has ended.

use chrome::probe::{self, Dropped};
use page::words::values::REFUSING;
use page::{Node, Role, Tree};
use tab::Tab;
use tab::read::geometry;
use tab::state::model::Depth;
use wire::{Code, NodeId, Point, Rect, Result};

use crate::act::settle::{self, Mark};
use crate::act::successor::Whereabouts;
use crate::call::gate::Call;
use crate::locate::element::Located;

/// A class that comes with the drag may shift a border.
const STILL_PX: f64 = 3.0;
/// The gap between the items of a list.
const BESIDE_PX: f64 = 32.0;
const NAME_CHARS: usize = 60;
const GOAL_CHARS: usize = 5000;

/// The element and its goal before the drag.
pub struct Before {
    source: NodeId,
    goal: Located,
    words: String,
    /// The start of the element's text.
    name: String,
    place: Option<Placement>,
    page: Traces,
    fingerprint: u64,
    /// It moved with the pointer.
    followed: bool,
}

/// Where the element lies as seen from its goal, which scrolling does not change.
#[derive(Clone, Copy)]
struct Placement {
    own: Rect,
    goal: Rect,
    /// How deep their innermost common ancestor lies.
    shared_depth: usize,
}

/// What a drop may add to, apart from the messages with which a page may as well refuse it.
struct Traces {
    mentions: usize,
    shapes: usize,
    goal_text: String,
    goal_size: usize,
    /// Words of refusal in the goal, and in the page's messages.
    refusals: usize,
}

impl Before {
    pub async fn read(tab: &Tab, source: NodeId, goal: Located) -> Result<Self> {
        let (place, ..) = futures::try_join!(
            Placement::of(tab, source, goal),
            Whereabouts::remember(tab, source),
            Whereabouts::remember(tab, goal.node),
            take_drop(tab, goal)
        )?;
        let first_words = |tree: &Tree| {
            let mut texts = tree.subtree(tree.get(source)?).filter(|it| it.role == Role::Text);
            let text = texts.find(|it| it.name.contains(char::is_alphanumeric))?;
            Some(text.name.trim().chars().take(NAME_CHARS).collect::<String>())
        };
        let name = tab.read(|tree| first_words(tree)).unwrap_or_default();
        let page = tab.read(|tree| Traces::read(tree, &name, goal.node));
        let (words, fingerprint) = (tab.words_for(source), tab.fingerprint());
        Ok(Self { source, goal, words, name, place, page, fingerprint, followed: false })
    }

    /// To be called just before the button is let go.
    pub async fn note_carrying(&mut self, tab: &Tab) -> Result<()> {
        let now = Placement::of(tab, self.source, self.goal).await?;
        self.followed = now.zip(self.place).is_some_and(|(now, before)| now.differs_from(&before));
        Ok(())
    }

    pub async fn judge(&self, call: &Call, mark: &Mark, is_html5: bool) -> Result<()> {
        match self.problem(call, mark, is_html5).await {
            Ok(Some(problem)) => {
                Err(Code::NoEffect.error(format!("{} was dragged, but {problem}.", self.words)).uncertain())
            }
            Err(error) if !mark.is_superseded() => Err(error),
            _ => Ok(()),
        }
    }

    async fn problem(&self, call: &Call, mark: &Mark, is_html5: bool) -> Result<Option<&'static str>> {
        let (tab, document) = (&mark.tab, self.source.document);
        let moving = Whereabouts::of(tab, self.source).await?.node().unwrap_or(self.source);
        if !tab.probe(probe::motion_end(document, &[moving.local])).await? {
            return Ok(Some("has not come to rest. Look at the page"));
        }
        // Many lists take the drop only when its animation is over.
        settle::settle(call, mark).await?;
        call.page(Depth::Quick).await?;
        let source = Whereabouts::of(tab, self.source).await?.node();
        let goal = Whereabouts::of(tab, self.goal.node).await?.node().unwrap_or(self.goal.node);
        let page = tab.read(|tree| Traces::read(tree, &self.name, goal));
        let now = match source {
            Some(source) => Placement::of(tab, source, Located { node: goal, ..self.goal }).await?,
            None => None,
        };
        let is_shown = source.is_some_and(|it| tab.read(|tree| tree.get(it).is_some()));
        let has_moved = match now.filter(|_| is_shown).zip(self.place) {
            Some((now, before)) if now.differs_from(&before) && now.has_arrived(&before, self.goal) => {
                return Ok(None);
            }
            Some((now, before)) => now.differs_from(&before),
            // The goal took it in, or went with the drop.
            None if page.mentions != self.page.mentions || self.name.is_empty() || is_shown => {
                return Ok(None);
            }
            None if page.goal_text != self.page.goal_text => return Ok(None),
            None => return Ok(Some("was not found again. Look at the page")),
        };
        let dropped = take_drop(tab, self.goal).await?;
        let is_canvas = |node| tab.read(|tree| tree.get(node).is_some_and(|it| it.tag == "canvas"));
        let is_used = page.gained_from(&self.page, self.followed)
            || (dropped == Dropped::Copy && !has_moved && !page.refuses_more_than(&self.page))
            || is_canvas(self.source)
            || (is_canvas(goal) && !self.followed);
        Ok(Some(match () {
            () if is_html5 && dropped == Dropped::None => {
                "nothing there takes the drop. Choose another place"
            }
            () if is_used => return Ok(None),
            () if has_moved => "came to rest elsewhere. Look at the page",
            () if self.followed => "went back to where it was. See what the page says",
            () if tab.fingerprint() != self.fingerprint || mark.caused_requests() || is_html5 => {
                "is still where it was, and its goal shows nothing of it. See what the page says"
            }
            () => "nothing changed. It may have a handle to drag it by",
        }))
    }
}

/// Since the last call.
async fn take_drop(tab: &Tab, goal: Located) -> Result<Dropped> {
    tab.probe(probe::take_drop(goal.node.document)).await
}

impl Placement {
    async fn of(tab: &Tab, node: NodeId, goal: Located) -> Result<Option<Self>> {
        let (own, other) =
            futures::try_join!(geometry::rect_of(tab, node), geometry::rect_of(tab, goal.node))?;
        let other = goal.point.map(|(Point { x, y }, _)| Rect { x, y, ..Rect::default() }).or(other);
        let around = tab.lineage(goal.node);
        let shared_depth = tab.lineage(node).iter().filter(|it| around.contains(it)).count();
        Ok(own.zip(other).map(|(own, goal)| Self { own, goal, shared_depth }))
    }

    fn offset(&self) -> Point {
        let (own, goal) = (self.own.centre(), self.goal.centre());
        Point { x: own.x - goal.x, y: own.y - goal.y }
    }

    /// Between their nearest edges.
    fn gap(&self) -> f64 {
        let Point { x, y } = self.offset();
        let across = x.abs() - (self.own.width + self.goal.width) / 2.0;
        across.max(y.abs() - (self.own.height + self.goal.height) / 2.0)
    }

    fn differs_from(&self, other: &Self) -> bool {
        let corner = |it: &Self| (it.own.x - it.goal.x, it.own.y - it.goal.y);
        let ((x, y), (other_x, other_y)) = (corner(self), corner(other));
        let growth = (self.own.width - other.own.width).hypot(self.own.height - other.own.height);
        (x - other_x).hypot(y - other_y).max(growth / 2.0) > STILL_PX
            || self.shared_depth > other.shared_depth
    }

    /// It is in, on or beside its goal, has passed it, or has come most of the way, as a slider's thumb does.
    fn has_arrived(&self, before: &Self, goal: Located) -> bool {
        let (now, then) = (self.offset(), before.offset());
        let has_passed = now.x * then.x + now.y * then.y < 0.0;
        let share_left = now.x.hypot(now.y) / then.x.hypot(then.y).max(1.0);
        let is_beside = self.gap() <= BESIDE_PX && before.gap() > BESIDE_PX;
        goal.point.is_some()
            || self.shared_depth > before.shared_depth
            || self.gap() < -STILL_PX
            || is_beside
            || has_passed
            || share_left < 0.3
    }
}

impl Traces {
    fn read(tree: &Tree, name: &str, goal: NodeId) -> Self {
        let is_message = |it: &Node| {
            matches!(it.role, Role::Alert | Role::Status | Role::Log) || it.attribute("aria-live").is_some()
        };
        let is_content = |it: &&Node| !tree.ancestors(it).take(4).any(is_message);
        let mentions =
            tree.iter().filter(|it| it.role == Role::Text && !name.is_empty() && it.name.trim() == name);
        let shapes = tree.iter().filter(|it| ["path", "line", "polyline", "rect"].contains(&it.tag.as_str()));
        let goal = tree.get(goal);
        let spoken = tree.iter().filter(|it| is_message(it)).chain(goal);
        Self {
            refusals: spoken.map(|it| count_refusals(&tree.text(it, GOAL_CHARS))).sum(),
            mentions: mentions.filter(is_content).count(),
            shapes: shapes.filter(is_content).count(),
            goal_text: goal.map(|it| tree.text(it, GOAL_CHARS)).unwrap_or_default(),
            goal_size: goal.map_or(0, |it| tree.subtree(it).count()),
        }
    }

    /// A copy, a line that joins the two, or a count in the goal. Other words there may be a refusal, if the
    /// element was sent home.
    fn gained_from(&self, before: &Self, went_home: bool) -> bool {
        let letters = |text: &str| text.replace(|it: char| !it.is_alphabetic(), "");
        let has_changed = self.goal_text != before.goal_text || self.goal_size != before.goal_size;
        let is_recounted =
            self.goal_text != before.goal_text && letters(&self.goal_text) == letters(&before.goal_text);
        self.mentions > before.mentions
            || is_recounted
            || (!went_home
                && ((has_changed && !self.refuses_more_than(before)) || self.shapes > before.shapes))
    }

    fn refuses_more_than(&self, before: &Self) -> bool {
        self.refusals > before.refusals
    }
}

fn count_refusals(text: &str) -> usize {
    let words = text.split(|it: char| !it.is_alphabetic() && !"'’".contains(it)).map(str::to_lowercase);
    words.filter(|word| REFUSING.split(' ').any(|it| it == word) || word.ends_with("n't")).count()
}
