//! Trusted input, and the page's word on where it arrived.

use chrome::input::Input;
use chrome::probe::{Arrival, Gesture, Verdict};
use futures::FutureExt;
use futures::future::{join_all, try_join_all};
use tab::Tab;
use tab::network::egress::{self, Gift};
use wire::times::steps::VERDICT_MS;
use wire::{Code, NodeId, Result};

use crate::act::clipboard;
use crate::act::guard::Guard;
use crate::call::gate::{Call, Write};
use crate::miss::{Attempt, Obstacle};
use crate::person::stepping_in;

const WHOLE: Arrival = Arrival { verdict: Verdict::Reached, clicked: true, slipped: false };

/// Sends events that the page withholds unless the first of them reaches `node`.
pub async fn deliver(
    call: &Call,
    tab: &Tab,
    node: NodeId,
    gesture: Gesture,
    events: Vec<Input>,
) -> Attempt<Arrival> {
    clipboard::lend(call, tab, node.document, &events).await?;
    deliver_past(call, Guard::arm(tab, node, gesture).await?, events, || ()).await
}

/// `meanwhile` runs once the page has had the events, before the guard has said so.
pub(crate) async fn deliver_past(
    call: &Call,
    mut guard: Guard<'_>,
    mut events: Vec<Input>,
    meanwhile: impl FnOnce(),
) -> Attempt<Arrival> {
    let Guard { tab, node, gesture, .. } = guard;
    tab.read_with_refs(|tree, refs| refs.note_action(tree, node));

    let (commits, mut write) = (tab.commits(), None);
    let mut send = async |events: Vec<Input>| {
        make_ready(call, tab, &events).await?;
        // A hover can be repeated.
        write = write.take().or_else(|| (gesture != Gesture::Hover).then(|| call.begin_write()));
        dispatch(tab, events).await
    };
    // A pop-up often closes at a click, and takes with it any answer that is still on its way.
    let release = events.pop_if(|event| tab.holding.opener.is_some() && event.is_release());
    let mut sent = send(events).await;
    if let (Some(release), Ok(())) = (release, &sent) {
        call.browser().within(VERDICT_MS, guard.verdict.clone()).await;
        sent = send(vec![release]).await;
    }
    let disarming = join_all(guard.disarm());
    if sent.is_ok() {
        meanwhile();
    }
    let answers = tab.unless_navigating(disarming.map(Ok)).await.unwrap_or_default();
    let early_verdict = guard.verdict.clone().now_or_never().flatten();

    let mut verdicts = answers.iter().flatten().map(|answer| answer.verdict).chain(early_verdict);
    if verdicts.any(|verdict| verdict == Verdict::Withheld) {
        write.into_iter().for_each(Write::withheld);
        return Err(Obstacle::Moving.miss(format!(
            "{} moved, changed or was covered just as the input arrived, so the input was withheld. Look again.",
            tab.words_for(node)
        )));
    }

    // A withheld gesture reaches no handler, so one that ended the document or opened a dialog arrived.
    let had_effect = tab.dialog().is_some()
        || tab.is_navigating()
        || tab.commits() != commits
        || (sent.is_ok() && tab.world(node.document).is_err());
    let closed_tab = tab.is_gone() && early_verdict == Some(Verdict::Reached);
    match answers.into_iter().next() {
        Some(Ok(delivery)) => Ok(Arrival { clicked: delivery.clicked || had_effect, ..delivery }),
        _ if had_effect || closed_tab => Ok(WHOLE),
        _ if early_verdict == Some(Verdict::Reached) && tab.closes_soon().await => Ok(WHOLE),
        Some(Err(error)) => Err(error.into()),
        None => Ok(sent.map(|()| Arrival { verdict: early_verdict.unwrap_or(Verdict::Unseen), ..WHOLE })?),
    }
}

/// For input whose arrival is all that can be checked.
pub fn require_seen(tab: &Tab, node: NodeId, arrival: Arrival) -> Result<()> {
    if arrival.verdict == Verdict::Reached {
        return Ok(());
    }
    let words = tab.words_for(node);
    let message = format!(
        "The input was sent, but was not seen to reach {words}: the page or a frame may have taken it. Look at the page."
    );
    Err(Code::NoEffect.error(message).uncertain())
}

/// Sends events wherever they may arrive.
pub async fn send_input(call: &Call, tab: &Tab, events: Vec<Input>) -> Result<()> {
    make_ready(call, tab, &events).await?;
    call.will_write();
    dispatch(tab, events).await
}

async fn make_ready(call: &Call, tab: &Tab, events: &[Input]) -> Result<()> {
    egress::brace_for(
        tab,
        if events.iter().any(Input::may_enter_text) { Gift::Content } else { Gift::Gesture },
    )
    .await?;
    stepping_in::clear_input(call, tab, events).await?;
    tab.obstruction().map_or(Ok(()), Err)
}

/// All go out at once: a press makes Chromium deliver the move before it without waiting for a frame.
async fn dispatch(tab: &Tab, events: Vec<Input>) -> Result<()> {
    try_join_all(Vec::from_iter(events.into_iter().map(|event| tab.input(event)))).await.map(drop)
}
