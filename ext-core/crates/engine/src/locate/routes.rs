//! The element at the end of a shell path.

use page::files::route::{self, RouteEnd};
use tab::Tab;
use wire::Code;
use wire::locator::Route;

use crate::miss::{self, Attempt, Miss, Obstacle};

/// The tab's model must be up to date.
pub fn follow(tab: &Tab, route: &Route) -> Attempt<RouteEnd> {
    miss::require_page(tab)?;
    tab.files(|files| route::end(files, route)).map_err(|error| match error.code {
        Code::TargetNotFound => Miss::Blocked(Obstacle::Absent, error),
        Code::AmbiguousTarget => Miss::Blocked(Obstacle::Ambiguous, error),
        Code::StaleTarget => Miss::Blocked(Obstacle::Replaced, error),
        _ => error.into(),
    })
}
