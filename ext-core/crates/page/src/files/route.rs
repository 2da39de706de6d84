//! Where a route through a page's directories leads.

use wire::locator::{Loosely, Route};
use wire::{Code, Result};

use super::directories::Files;
use crate::model::refs::Lookup;
use crate::model::{Node, Ref, Role, States};

/// The element at the end of a route.
pub struct RouteEnd {
    pub given: Ref,
    pub is_secret: bool,
    /// The path that it turned out to mean, unless it was shown at the very one that was written.
    pub path: Option<String>,
}

pub fn start<'t>(files: &mut Files<'t>, route: &Route) -> Result<&'t Node> {
    let Some(anchor) = route.anchor.as_deref().and_then(Ref::parse) else {
        let gone = || Code::StaleTarget.error("The directory is no longer on the page. Run ls.");
        return files.at(&route.base).ok_or_else(gone);
    };
    let found = match files.refs.look_up(files.tree, anchor) {
        Lookup::Same(node) | Lookup::Rebound(node) | Lookup::Stale { node, .. } => files.tree.get(node),
        Lookup::Unknown => None,
    };
    found.ok_or_else(|| {
        Code::StaleTarget.error(format!("{anchor}: not on this page now. Look again with find."))
    })
}

/// The node from which paths are written.
pub fn cwd<'t>(files: &mut Files<'t>, route: &Route) -> &'t Node {
    files.prefix.clone_from(&route.prefix);
    files.at(&route.cwd).unwrap_or(files.root)
}

fn test_of(loosely: Loosely) -> fn(&Node) -> bool {
    match loosely {
        Loosely::None => |_| false,
        Loosely::Field => |node| node.states.contains(States::EDITABLE) || node.role == Role::SpinButton,
        Loosely::List => |node| matches!(node.role, Role::Combobox | Role::Listbox),
        Loosely::Button => |node| node.role == Role::Button,
    }
}

/// A path that was printed stands for the ref that it had then, so that it is checked like any ref.
/// A name that leads nowhere may be the label, or part of the name, of one element below the working directory.
pub fn end(files: &mut Files, route: &Route) -> Result<RouteEnd> {
    let names: Vec<String> = route.base.iter().chain(&route.steps).map(|name| name.to_lowercase()).collect();
    let known = match &route.anchor {
        Some(anchor) => Ref::parse(anchor).filter(|_| route.steps.is_empty()),
        None => files.shown_at(&names),
    };
    if let Some(given) = known {
        // It is not looked up here, as the engine must be the one to see it rebound, and say so.
        let is_secret = files.tree.iter().any(|node| {
            node.states.contains(States::SECRET)
                && files.refs.last_given(node.id).is_none_or(|own| own == given)
        });
        return Ok(RouteEnd { given, is_secret, path: None });
    }
    let (cwd, start) = (cwd(files, route), start(files, route)?);
    let (written, suits) = (route.written.as_str(), test_of(route.loosely));
    let node = match files.follow(start, &route.steps, cwd) {
        // As when `search` is both the landmark's name and part of its field's.
        Ok(node) if !node.is_interactive() => {
            files.loosely(written, cwd, suits).and_then(Result::ok).unwrap_or(node)
        }
        Err(error) => files
            .called(written, cwd, suits)
            .or_else(|| files.loosely(written, cwd, suits))
            .unwrap_or(Err(error))?,
        found => found?,
    };
    let names = files.names_to(node);
    let element = node.parent.filter(|_| node.role == Role::Text).and_then(|id| files.tree.get(id));
    let given = files.shown_at(&names).unwrap_or_else(|| files.refs.of(files.tree, element.unwrap_or(node)));
    Ok(RouteEnd { given, is_secret: node.states.contains(States::SECRET), path: Some(files.path(cwd, node)) })
}
