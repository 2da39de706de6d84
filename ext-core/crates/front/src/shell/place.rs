//! Where in the browser a path leads.

use std::fmt;

use page::files::Files;
use page::{Node, Ref};
use wire::{Code, Error, NodeId, TabId};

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
    pub window: Option<i64>,
    /// The working directory that the path starts in, and the document that it was in.
    pub base: Vec<String>,
    pub document: Option<NodeId>,
    /// A ref that the path starts at instead.
    pub anchor: Option<Ref>,
    /// The names that are still to be looked up.
    pub steps: Vec<String>,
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

pub const ENTER_A_TAB: &str = "Use open URL, or tabs and then cd ~/tabs/ID.";

pub fn not_in_a_tab() -> Error {
    Code::NoTab.error(format!("Not in a tab. {ENTER_A_TAB}"))
}
