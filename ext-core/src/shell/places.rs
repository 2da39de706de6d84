//! Paths: `~/tabs/<id>/…`, `~/windows/<id>/<tab>/…`, bookmarks, refs, and where they lead.

use std::fmt;

use page::files::{Files, closest};
use page::refs::Lookup;
use page::{Node, NodeId, Ref, Role, States};
use wire::requests::TabId;
use wire::step::Target;
use wire::text::quote;
use wire::{Code, Error, Result};

use super::Shell;
use super::stored::Shelf;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Place {
    #[default]
    Home,
    Tabs,
    Windows,
    Window(i64),
    Page(PagePath),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PagePath {
    pub tab: TabId,
    /// Set when the way led through `~/windows`.
    window: Option<i64>,
    /// The working directory that the path starts in, and the document that it was in.
    base: Vec<String>,
    document: Option<NodeId>,
    /// A ref that the path starts at instead.
    anchor: Option<Ref>,
    /// The names that are still to be looked up.
    steps: Vec<String>,
}

impl PagePath {
    pub fn root(tab: TabId) -> Self {
        Self { tab, ..Self::default() }
    }

    pub fn is_root(&self) -> bool {
        self.base.is_empty() && self.anchor.is_none() && self.steps.is_empty()
    }

    /// The same tab, at a node that has been looked up.
    pub fn settled<'t>(&self, files: &mut Files<'t>, node: &'t Node) -> Self {
        let (base, document) = (files.names_to(node), Some(files.root.id));
        Self { base, document, anchor: None, steps: Vec::new(), ..*self }
    }

    fn start<'t>(&self, files: &mut Files<'t>) -> Result<&'t Node> {
        let Some(anchor) = self.anchor else {
            let gone = || Code::StaleTarget.error("The directory is no longer on the page. Run ls.");
            return files.at(&self.base).ok_or_else(gone);
        };
        let found = match files.refs.look_up(files.tree, anchor) {
            Lookup::Same(node) | Lookup::Rebound(node) | Lookup::Stale { node, .. } => files.tree.get(node),
            Lookup::Unknown => None,
        };
        found.ok_or_else(|| {
            Code::StaleTarget.error(format!("{anchor}: not on this page now. Look again with find."))
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Home => write!(formatter, "~"),
            Self::Tabs => write!(formatter, "~/tabs"),
            Self::Windows => write!(formatter, "~/windows"),
            Self::Window(window) => write!(formatter, "~/windows/{window}"),
            Self::Page(path) => {
                write!(formatter, "{}/{}", path.window.map_or(Self::Tabs, Self::Window), path.tab)?;
                path.base.iter().chain(&path.steps).try_for_each(|name| write!(formatter, "/{name}"))
            }
        }
    }
}

/// The node that a path led to, and how to write paths so that they lead back from the working directory.
pub struct At<'t> {
    pub node: &'t Node,
    pub cwd: &'t Node,
    /// The output goes to a pipe or a loop.
    pub is_read_by_command: bool,
}

/// What a step is to act on.
pub struct Aim {
    pub tab: TabId,
    pub given: Ref,
    pub is_secret: bool,
    /// As the caller wrote it, or the path that a loose name turned out to mean.
    pub path: String,
}

impl Aim {
    pub fn target(&self) -> Target {
        Target { node_id: Some(self.given.to_string()), ..Target::default() }
    }
}

impl Shell<'_> {
    /// Follows a path as far as a page. A tab that it names joins the lane.
    pub(super) async fn locate(&mut self, path: &str) -> Result<Place> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let marked = match first.strip_prefix('@') {
            Some(name) => Some(format!("{}/{rest}", self.fetch::<String>(Shelf::Bookmarks, name).await?)),
            None => None,
        };
        let path = marked.as_deref().unwrap_or(path);
        let mut names = path.split('/').filter(|name| !matches!(*name, "" | ".")).peekable();
        let anchor = names.peek().filter(|name| name.starts_with('n')).and_then(|name| Ref::parse(name));
        let mut place = if names.next_if_eq(&"~").is_some() {
            Place::Home
        } else if names.next_if_eq(&"%here%").is_some() {
            let tab = self.tab_here().await?;
            self.adopt(tab).await?;
            Place::Page(PagePath::root(tab))
        } else if path.starts_with('/') {
            let in_page = names.peek().is_some_and(|name| !matches!(*name, "tabs" | "windows"));
            self.tab().ok().filter(|_| in_page).map_or(Place::Home, |tab| Place::Page(PagePath::root(tab)))
        } else if let Some(anchor) = anchor {
            names.next();
            let tab = self.tab_with_ref(anchor).map_or_else(|| self.tab(), Ok)?;
            Place::Page(PagePath { anchor: Some(anchor), ..PagePath::root(tab) })
        } else {
            self.check_cwd().await?;
            self.state.cwd.clone()
        };
        for name in names {
            place = self.descend(place, name).await?;
        }
        Ok(place)
    }

    async fn descend(&mut self, place: Place, name: &str) -> Result<Place> {
        Ok(match (place, name) {
            (Place::Home | Place::Tabs | Place::Windows, "..") => Place::Home,
            (Place::Window(_), "..") => Place::Windows,
            (Place::Page(path), "..") if path.is_root() => path.window.map_or(Place::Tabs, Place::Window),
            (Place::Page(mut path), "..") if path.steps.is_empty() && path.anchor.is_none() => {
                path.base.pop();
                Place::Page(path)
            }
            (Place::Page(mut path), _) => {
                path.steps.push(name.to_owned());
                Place::Page(path)
            }
            (Place::Home, "tabs") => Place::Tabs,
            (Place::Home, "windows") => Place::Windows,
            (Place::Home, _) => {
                let known = ["tabs", "windows"].into_iter().map(|known| (known.to_owned(), known));
                let advice = closest(name, known, 1).first().map(|alike| format!("Did you mean {alike}?"));
                let advice = advice.unwrap_or_else(|| format!("You are not in a tab. {ENTER_A_TAB}"));
                return Err(Code::TargetNotFound.error(format!("{name:.60}: not in ~. {advice}")));
            }
            (Place::Windows, _) => {
                let window =
                    self.tabs().await?.into_iter().map(|tab| tab.window).find(|id| id.to_string() == name);
                let missing =
                    || Code::TargetNotFound.error(format!("{name:.60}: no such window. Run windows."));
                Place::Window(window.ok_or_else(missing)?)
            }
            (Place::Tabs, _) => self.open_tab_path(None, name).await?,
            (Place::Window(window), _) => self.open_tab_path(Some(window), name).await?,
        })
    }

    async fn open_tab_path(&mut self, window: Option<i64>, name: &str) -> Result<Place> {
        let tab = self.tab_called(window, name).await?;
        self.adopt(tab).await?;
        Ok(Place::Page(PagePath { window, ..PagePath::root(tab) }))
    }

    /// By its id, or by part of its title or URL. The lane's own tabs come first.
    async fn tab_called(&mut self, window: Option<i64>, name: &str) -> Result<TabId> {
        let mut tabs = self.tabs().await?;
        tabs.retain(|tab| window.is_none_or(|window| tab.window == window));
        if let Some(tab) = tabs.iter().find(|tab| tab.id.to_string() == name) {
            return Ok(tab.id);
        }
        // The id of a closed tab must not match a number in another's address.
        let is_id = name.len() > 4 && name.parse::<TabId>().is_ok();
        tabs.retain(|tab| !is_id && tab.matches(name));
        if tabs.iter().any(|tab| tab.in_lane) {
            tabs.retain(|tab| tab.in_lane);
        }
        match tabs.as_slice() {
            [] => Err(Code::NoTab.error(format!("{name:.60}: no such tab. Run tabs."))),
            [only] => Ok(only.id),
            several => {
                let listed =
                    several.iter().take(6).map(|tab| format!("{} {}", tab.id, quote(&tab.title, 40)));
                let listed = listed.collect::<Vec<_>>().join(", ");
                Err(Code::AmbiguousTarget
                    .error(format!("{name:.60}: several tabs match. Use an id: {listed}")))
            }
        }
    }

    /// The tab of the working directory.
    pub(super) fn tab(&self) -> Result<TabId> {
        match &self.state.cwd {
            Place::Page(path) => Ok(path.tab),
            _ => Err(not_in_a_tab()),
        }
    }

    /// Goes back to the tab's root if the working directory has left the page.
    pub(super) async fn check_cwd(&mut self) -> Result<()> {
        let Place::Page(cwd) = self.state.cwd.clone() else { return Ok(()) };
        if cwd.is_root() {
            return Ok(());
        }
        let is_there =
            |files: &mut Files| Ok(cwd.document == Some(files.root.id) && files.at(&cwd.base).is_some());
        if !self.with_files(cwd.tab, is_there).await? {
            let root = Place::Page(PagePath { window: cwd.window, ..PagePath::root(cwd.tab) });
            self.notices.push(format!("({} is gone; now in {root})", self.state.cwd));
            self.state.cwd = root;
        }
        Ok(())
    }

    /// After the caller's own navigation, the working directory is the new page's root.
    pub(super) fn leave_former_document(&mut self, tab: TabId) {
        let root = self.cx().own_tab(tab).ok().and_then(|tab| tab.read(|tree, _| Some(tree.root()?.id)));
        if let Place::Page(cwd) = &mut self.state.cwd
            && cwd.tab == tab
            && cwd.document != root
        {
            cwd.base.clear();
        }
    }

    pub(super) async fn page_path(&mut self, path: Option<&str>) -> Result<PagePath> {
        match self.locate(path.unwrap_or(".")).await? {
            Place::Page(path) => Ok(path),
            _ => Err(not_in_a_tab()),
        }
    }

    /// Reads the page at a path, or at the working directory.
    pub(super) async fn look<T>(
        &mut self,
        path: Option<String>,
        read: impl for<'t> FnOnce(&mut Files<'t>, At<'t>) -> Result<T>,
    ) -> Result<T> {
        let path = self.page_path(path.as_deref()).await?;
        self.look_at(&path, read).await
    }

    pub(super) async fn look_at<T>(
        &mut self,
        path: &PagePath,
        read: impl for<'t> FnOnce(&mut Files<'t>, At<'t>) -> Result<T>,
    ) -> Result<T> {
        let (home, is_read_by_command) = (self.cwd_in(path.tab), self.is_read_by_command);
        let reading = self.with_files(path.tab, |files| {
            let cwd = home.enter(files);
            let start = path.start(files)?;
            let node = files.follow(start, &path.steps, cwd)?;
            Ok((node.id, read(files, At { node, cwd, is_read_by_command })?))
        });
        let (scope, result) = reading.await?;
        self.note_unread(path.tab, scope);
        Ok(result)
    }

    fn cwd_in(&self, tab: TabId) -> Viewpoint {
        match &self.state.cwd {
            Place::Page(cwd) if cwd.tab == tab => Viewpoint::Inside(cwd.base.clone()),
            _ => Viewpoint::Outside(tab),
        }
    }

    pub(super) async fn aim(&mut self, path: &str) -> Result<Aim> {
        self.aim_loosely(path, |_| false).await
    }

    /// A path that was printed stands for the ref that it had then, so the engine checks it like any ref.
    /// A name that leads nowhere may be part of the name of one element that `suits`.
    pub(super) async fn aim_loosely(&mut self, written: &str, suits: fn(&Node) -> bool) -> Result<Aim> {
        let path = self.page_path(Some(written)).await?;
        let home = self.cwd_in(path.tab);
        let find = |files: &mut Files| {
            let names: Vec<String> =
                path.base.iter().chain(&path.steps).map(|name| name.to_lowercase()).collect();
            let known = match path.anchor {
                Some(anchor) => path.steps.is_empty().then_some(anchor),
                None => files.shown_at(&names),
            };
            if let Some(known) = known {
                // It is not looked up here, as the engine must be the one to see it rebound, and say so.
                let is_secret = files.tree.iter().any(|node| {
                    node.states.contains(States::SECRET)
                        && files.refs.last_given(node.id).is_none_or(|own| own == known)
                });
                return Ok(Aim { tab: path.tab, given: known, is_secret, path: written.to_owned() });
            }
            let (cwd, start) = (home.enter(files), path.start(files)?);
            let node = match files.follow(start, &path.steps, cwd) {
                // As when `search` is both the landmark's name and part of its field's.
                Ok(node) if !node.is_interactive() => {
                    files.loosely(written, cwd, suits).and_then(Result::ok).unwrap_or(node)
                }
                Err(error) => files.loosely(written, cwd, suits).unwrap_or(Err(error))?,
                found => found?,
            };
            let names = files.names_to(node);
            let element = node.parent.filter(|_| node.role == Role::Text).and_then(|id| files.tree.get(id));
            let given =
                files.shown_at(&names).unwrap_or_else(|| files.refs.of(files.tree, element.unwrap_or(node)));
            let is_secret = node.states.contains(States::SECRET);
            Ok(Aim { tab: path.tab, given, is_secret, path: files.path(cwd, node) })
        };
        self.with_files(path.tab, find).await
    }
}

/// Where the working directory is, as seen from a tab that is being read.
enum Viewpoint {
    Inside(Vec<String>),
    Outside(TabId),
}

impl Viewpoint {
    /// The node from which paths are written. Those into another tab are made absolute.
    fn enter<'t>(&self, files: &mut Files<'t>) -> &'t Node {
        match self {
            Self::Inside(names) => files.at(names).unwrap_or(files.root),
            Self::Outside(tab) => {
                files.prefix = format!("~/tabs/{tab}/");
                files.root
            }
        }
    }
}

const ENTER_A_TAB: &str = "Use open URL, or tabs and then cd ~/tabs/ID.";

fn not_in_a_tab() -> Error {
    Code::NoTab.error(format!("Not in a tab. {ENTER_A_TAB}"))
}
