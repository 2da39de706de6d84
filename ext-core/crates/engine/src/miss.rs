//! How an attempt on a page ends, if it does not succeed.

use page::{Node, States};
use tab::Tab;
use wire::{Code, Error, FreeForm, NodeId};

pub type Attempt<T> = std::result::Result<T, Miss>;

#[derive(Debug, Clone)]
pub enum Miss {
    /// The page is not as the attempt needs it, and may yet become so.
    Blocked(Obstacle, Error),
    /// It has waited for approval, so its element must be found and checked again.
    Approved,
    Failed(Error),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Absent,
    Ambiguous,
    /// The element has left the page, or become another.
    Replaced,
    Hidden,
    Covered,
    Disabled,
    Moving,
    NoOption,
    /// A condition does not hold.
    Unmet,
    /// The page is going to another document.
    Navigated,
}

impl Obstacle {
    pub fn miss(self, message: impl Into<String>) -> Miss {
        let code = match self {
            Self::Absent => Code::TargetNotFound,
            Self::Ambiguous => Code::AmbiguousTarget,
            Self::Replaced => Code::StaleTarget,
            Self::Hidden => Code::TargetHidden,
            Self::Covered => Code::TargetCovered,
            Self::Disabled => Code::TargetDisabled,
            Self::Moving => Code::TargetUnstable,
            Self::NoOption => Code::OptionNotFound,
            Self::Unmet => Code::AssertionFailed,
            Self::Navigated => Code::UnexpectedNavigation,
        };
        Miss::Blocked(self, code.error(message))
    }
}

impl Miss {
    pub fn failed(code: Code, message: impl Into<String>) -> Self {
        Self::Failed(code.error(message))
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Self::Blocked(obstacle, _) = self { Some(*obstacle) } else { None }
    }

    pub fn is(&self, obstacle: Obstacle) -> bool {
        self.obstacle() == Some(obstacle)
    }

    pub fn map(self, change: impl FnOnce(Error) -> Error) -> Self {
        match self {
            Self::Blocked(obstacle, error) => Self::Blocked(obstacle, change(error)),
            Self::Failed(error) => Self::Failed(change(error)),
            Self::Approved => self,
        }
    }

    pub fn with(self, key: &str, detail: impl Into<FreeForm>) -> Self {
        self.map(|error| error.with(key, detail))
    }

    /// Input may have reached the page, so no obstacle is waited out.
    pub fn uncertain(self) -> Self {
        Self::Failed(Error::from(self).uncertain())
    }

    pub fn is_uncertain(&self) -> bool {
        matches!(self, Self::Failed(error) if error.uncertain)
    }
}

impl From<Error> for Miss {
    /// A navigation can cut short any question to a page.
    fn from(error: Error) -> Self {
        if error.code == Code::UnexpectedNavigation && !error.uncertain {
            Self::Blocked(Obstacle::Navigated, error)
        } else {
            Self::Failed(error)
        }
    }
}

impl From<Miss> for Error {
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::Blocked(_, error) | Miss::Failed(error) => error,
            Miss::Approved => Code::ApprovalRequired.error("The approved element must be checked again."),
        }
    }
}

pub fn with_candidates(tab: &Tab, miss: Miss, nodes: &[NodeId]) -> Miss {
    miss.map(|error| tab.with_candidates(error, nodes))
}

/// A blank tab may be about to get a page.
pub fn require_page(tab: &Tab) -> Attempt<()> {
    tab.top_document()
        .map(drop)
        .map_err(|error| if tab.is_blank() { Miss::Blocked(Obstacle::Absent, error) } else { error.into() })
}

pub fn left_page(tab: &Tab, node: NodeId) -> Miss {
    Obstacle::Replaced.miss(format!("{} has left the page. Look again.", tab.words_for(node)))
}

pub fn concealed(words: &str) -> Miss {
    Obstacle::Hidden.miss(format!("{words} is hidden. Open or reveal what holds it first."))
}

/// What lies behind a modal dialog is out of the tree, as hidden things are.
pub fn hidden(tab: &Tab, words: &str) -> Miss {
    let is_modal = |node: &&Node| node.states.contains(States::MODAL);
    match tab.read(|tree| tree.iter().filter(is_modal).last().map(|node| node.id)) {
        Some(modal) => Obstacle::Covered.miss(format!(
            "{words} is out of reach while {} is open. Deal with that first.",
            tab.words_for(modal)
        )),
        None => concealed(words),
    }
}
