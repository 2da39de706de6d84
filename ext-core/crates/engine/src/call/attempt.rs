//! The one wait loop: an attempt is repeated while its obstacle may pass.

use tab::Tab;
use tab::state::loading::Readiness;
use wire::times::steps::{BACKOFF_MS, LOOK_EVERY_MS, PATIENCE_MS, PATIENCE_WHILE_LOADING_MS};

use crate::call::gate::Call;
use crate::miss::{Attempt, Miss, Obstacle};

/// An attempt that has sent input is never repeated.
pub fn retry<T>(call: &Call, attempt: impl AsyncFnMut() -> Attempt<T>) -> impl Future<Output = Attempt<T>> {
    retry_for(call, None, attempt)
}

/// Looks until it finds something. It waits for `usual_ms`, unless the operation says how long.
pub async fn until<T>(
    call: &Call,
    usual_ms: Option<f64>,
    mut look: impl AsyncFnMut() -> Attempt<Option<T>>,
) -> Attempt<Option<T>> {
    match retry_for(call, usual_ms, async || look().await?.ok_or_else(|| Obstacle::Unmet.miss(""))).await {
        Err(miss) if miss.is(Obstacle::Unmet) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// As `retry`, for `usual_ms` unless the operation says how long.
pub async fn retry_for<T>(
    call: &Call,
    usual_ms: Option<f64>,
    mut attempt: impl AsyncFnMut() -> Attempt<T>,
) -> Attempt<T> {
    let (started, writes) = (call.clock(), call.writes.get());
    let mut backoff = BACKOFF_MS.into_iter();
    loop {
        let (obstacle, error) = match attempt().await {
            Err(Miss::Approved) => continue,
            Err(Miss::Blocked(obstacle, error)) if call.writes.get() == writes => (obstacle, error),
            outcome => return outcome,
        };
        let patience = match obstacle {
            Obstacle::Navigated if call.memory.borrow().steady.is_some() => 0.0,
            // A page that renders all the time may replace the element in mid-attempt.
            Obstacle::Replaced if backoff.len() > 0 => f64::INFINITY,
            Obstacle::Replaced | Obstacle::Ambiguous => 0.0,
            _ if call.is_patient() => f64::INFINITY,
            _ if usual_ms.is_none() && call.bound_tab().is_some_and(|tab| is_loading(&tab, started)) => {
                PATIENCE_WHILE_LOADING_MS
            }
            _ => usual_ms.unwrap_or(PATIENCE_MS),
        };
        if call.clock() - started >= patience || call.time_left() <= 0.0 {
            return Err(Miss::Blocked(obstacle, error));
        }
        call.sleep(backoff.next().unwrap_or(LOOK_EVERY_MS)).await;
    }
}

fn is_loading(tab: &Tab, since: f64) -> bool {
    let loading = &tab.state.borrow().loading;
    let recently = since - PATIENCE_WHILE_LOADING_MS;
    tab.is_navigating() || loading.readiness == Readiness::Committed || loading.has_requests_since(recently)
}
