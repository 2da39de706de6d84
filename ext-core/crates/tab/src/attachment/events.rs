//! Keeps a tab in step with its CDP events.

use std::rc::Rc;

use chrome::cdp::runtime::Exception;
use chrome::cdp::{Event, Notification};
use policy::scrub;
use wire::text::quote;

use crate::attachment::{attach, injection, wakefulness};
use crate::journal::recording;
use crate::network::{egress, interception, openness, screening};
use crate::read::announcing;
use crate::state::live::Link;
use crate::tab::Tab;
use crate::{pdfs, prompts};

/// Returns the event as it came. The tab's own records get it without what was typed into secret fields.
pub fn on_notification(
    tab: &Rc<Tab>,
    session: Option<&str>,
    mut notification: Notification,
) -> Option<Event> {
    let event = notification.read()?;
    if notification.quotes_page() && !tab.secrets().is_empty() {
        tab.secrets().hide_in_event(notification.parameters_mut());
        notification.read().inspect(|cleaned| on_event(tab, session, cleaned));
    } else {
        on_event(tab, session, &event);
    }
    Some(event)
}

fn on_event(tab: &Rc<Tab>, session: Option<&str>, event: &Event) {
    let now = tab.browser().now();
    recording::record(tab, session, event, now);
    egress::watch(tab, session, event);
    openness::follow(tab, event);
    match event {
        Event::ChildAttached(child) => return attach::adopt_child(tab, child),
        Event::RequestPaused(paused) if paused.is_answered() => {
            return prompts::judge_response(tab, session, paused);
        }
        Event::RequestPaused(paused) => return interception::judge_request(tab, session, paused),
        Event::ExceptionThrown { exception_details, .. } => return note_page_error(tab, exception_details),
        Event::Committed(commit) if commit.frame.is_pdf() => pdfs::note_opened(tab),
        Event::FileChooserOpened(_) => prompts::on_file_picker(tab),
        _ => {}
    }
    tab.update(|state| state.take(session, event, &tab.surroundings.installation.borrow().extension_id, now));
    match event {
        Event::DialogOpening(opening)
            if opening.url.starts_with("http")
                && !tab.sites.is_handed_over.get()
                && !tab.may_read(&opening.url) =>
        {
            for dialog in tab.state.borrow_mut().dialog.iter_mut() {
                (dialog.message, dialog.default_text) =
                    ("(from a site that is not allowed)".into(), String::new());
            }
        }
        Event::BindingCalled(call) => announcing::hear(tab, session, call),
        Event::Committed(commit) if commit.is_top() => {
            if tab.url().starts_with("http") {
                wakefulness::catch_up_on_focus(tab);
            }
            egress::fence_new_page(tab);
            screening::begin_page(tab, &commit.frame.domain_and_registry);
            injection::inject_early(tab);
        }
        _ => {}
    }
}

fn note_page_error(tab: &Tab, details: &Exception) {
    // Attaching replays the errors of the past.
    if tab.state.borrow().link == Link::Attached && interception::may_hear(tab) {
        let text = details.exception.description.as_ref().unwrap_or(&details.text);
        tab.notices.add_page_error(quote(&scrub::text(text.lines().next().unwrap_or_default()), 160));
    }
}
