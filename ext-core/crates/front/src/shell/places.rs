//! Paths: `~/tabs/<id>/…`, `~/windows/<id>/<tab>/…`, bookmarks, refs, and where they lead.

use engine::PageView;
use ops::files::find_path::{FindPath, PathEnd};
use page::files::{Files, closest, route};
use page::{Node, Ref};
use wire::locator::{Loosely, Route};
use wire::text::quote;
use wire::{Code, Locator, Result, TabId};

use crate::shell::context::Shell;
use crate::shell::place::{self, ENTER_A_TAB, PagePath, Place};
use crate::shell::stored::{self, Shelf};
use crate::shell::{driver, lanes, reporting};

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
    pub target: Locator,
    pub is_secret: bool,
    /// As the caller wrote it, or the path that a loose name turned out to mean.
    pub path: String,
}

/// Follows a path as far as a page. A tab that it names joins the lane.
pub async fn locate(shell: &mut Shell, path: &str) -> Result<Place> {
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let marked = match first.strip_prefix('@') {
        Some(name) => {
            Some(format!("{}/{rest}", stored::fetch::<String>(shell, Shelf::Bookmarks, name).await?))
        }
        None => None,
    };
    let path = marked.as_deref().unwrap_or(path);
    let mut names = path.split('/').filter(|name| !matches!(*name, "" | ".")).peekable();
    let anchor = names.peek().filter(|name| name.starts_with('n')).and_then(|name| Ref::parse(name));
    let mut place = if names.next_if_eq(&"~").is_some() {
        Place::Home
    } else if names.next_if_eq(&"%here%").is_some() {
        let tab = lanes::tab_here(shell).await?;
        driver::adopt(shell, tab).await?;
        Place::Page(PagePath::root(tab))
    } else if path.starts_with('/') {
        let in_page = names.peek().is_some_and(|name| !matches!(*name, "tabs" | "windows"));
        shell.tab().ok().filter(|_| in_page).map_or(Place::Home, |tab| Place::Page(PagePath::root(tab)))
    } else if let Some(anchor) = anchor {
        names.next();
        let tab = PageView::all_of(&shell.exchange.engine, &shell.lane())
            .iter()
            .find(|view| view.knows(anchor))
            .map_or_else(|| shell.tab(), |view| Ok(view.id()))?;
        Place::Page(PagePath { anchor: Some(anchor), ..PagePath::root(tab) })
    } else {
        check_cwd(shell).await?;
        shell.state.cwd.clone()
    };
    for name in names {
        place = descend(shell, place, name).await?;
    }
    Ok(place)
}

async fn descend(shell: &mut Shell, place: Place, name: &str) -> Result<Place> {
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
            let window = driver::tabs(shell)
                .await?
                .into_iter()
                .map(|tab| tab.window)
                .find(|id| id.to_string() == name);
            let missing = || Code::TargetNotFound.error(format!("{name:.60}: no such window. Run windows."));
            Place::Window(window.ok_or_else(missing)?)
        }
        (Place::Tabs, _) => open_tab_path(shell, None, name).await?,
        (Place::Window(window), _) => open_tab_path(shell, Some(window), name).await?,
    })
}

async fn open_tab_path(shell: &mut Shell, window: Option<i64>, name: &str) -> Result<Place> {
    let tab = tab_called(shell, window, name).await?;
    driver::adopt(shell, tab).await?;
    Ok(Place::Page(PagePath { window, ..PagePath::root(tab) }))
}

/// By its id, or by part of its title or URL. The lane's own tabs come first.
async fn tab_called(shell: &mut Shell, window: Option<i64>, name: &str) -> Result<TabId> {
    let mut tabs = driver::tabs(shell).await?;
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
            let listed = several.iter().take(6).map(|tab| format!("{} {}", tab.id, quote(&tab.title, 40)));
            let listed = listed.collect::<Vec<_>>().join(", ");
            Err(Code::AmbiguousTarget.error(format!("{name:.60}: several tabs match. Use an id: {listed}")))
        }
    }
}

/// Goes back to the tab's root if the working directory has left the page.
pub async fn check_cwd(shell: &mut Shell) -> Result<()> {
    let Place::Page(cwd) = shell.state.cwd.clone() else { return Ok(()) };
    if cwd.is_root() {
        return Ok(());
    }
    let is_there =
        |files: &mut Files| Ok(cwd.document == Some(files.root.id) && files.at(&cwd.base).is_some());
    if !driver::view(shell, cwd.tab).await?.files(is_there)? {
        let root = Place::Page(PagePath { window: cwd.window, ..PagePath::root(cwd.tab) });
        shell.notices.push(format!("({} is gone; now in {root})", shell.state.cwd));
        shell.state.cwd = root;
    }
    Ok(())
}

pub async fn page_path(shell: &mut Shell, path: Option<&str>) -> Result<PagePath> {
    match locate(shell, path.unwrap_or(".")).await? {
        Place::Page(path) => Ok(path),
        _ => Err(place::not_in_a_tab()),
    }
}

/// Reads the page at a path, or at the working directory.
pub async fn look<T>(
    shell: &mut Shell,
    path: Option<String>,
    read: impl for<'t> FnOnce(&mut Files<'t>, At<'t>) -> Result<T>,
) -> Result<T> {
    let path = page_path(shell, path.as_deref()).await?;
    look_at(shell, &path, read).await
}

pub async fn look_at<T>(
    shell: &mut Shell,
    path: &PagePath,
    read: impl for<'t> FnOnce(&mut Files<'t>, At<'t>) -> Result<T>,
) -> Result<T> {
    let (route, is_read_by_command) = (route_of(shell, path), shell.is_read_by_command);
    let (scope, result) = driver::view(shell, path.tab).await?.files(|files| {
        let (cwd, start) = (route::cwd(files, &route), route::start(files, &route)?);
        let node = files.follow(start, &path.steps, cwd)?;
        Ok((node.id, read(files, At { node, cwd, is_read_by_command })?))
    })?;
    reporting::note_unread(shell, path.tab, scope);
    Ok(result)
}

/// Paths into another tab than the working directory's are written back as absolute ones.
pub fn route_of(shell: &Shell, path: &PagePath) -> Route {
    let (cwd, prefix) = match &shell.state.cwd {
        Place::Page(cwd) if cwd.tab == path.tab => (cwd.base.clone(), String::new()),
        _ => (Vec::new(), format!("~/tabs/{}/", path.tab)),
    };
    Route {
        base: path.base.clone(),
        anchor: path.anchor.map(|anchor| anchor.to_string()),
        steps: path.steps.clone(),
        cwd,
        prefix,
        ..Route::default()
    }
}

pub async fn aim(shell: &mut Shell, path: &str) -> Result<Aim> {
    aim_loosely(shell, path, Loosely::None).await
}

pub async fn aim_loosely(shell: &mut Shell, written: &str, loosely: Loosely) -> Result<Aim> {
    let in_page = page_path(shell, Some(written)).await?;
    let route = Route { written: written.to_owned(), loosely, ..route_of(shell, &in_page) };
    let PathEnd { target, is_secret, path } = driver::run_in(shell, in_page.tab, &FindPath { route }).await?;
    Ok(Aim { tab: in_page.tab, target, is_secret, path })
}
