//! Chromium allows one download for each input. A second waits behind a prompt, and so does every later one.
//! So downloads take turns here, and a key that the page never sees renews the allowance for each.

use std::rc::Rc;

use chrome::input::keys;
use wire::times::tabs::{DOWNLOAD_BEGINNING_MS, DOWNLOAD_KEY_MS, DOWNLOAD_PACE_MS};

use crate::tab::Tab;

/// The prompt is there to keep a page from flooding the disk.
const DOWNLOADS_PER_INPUT: u32 = 10;

/// Calls `release` when it is a download's turn, with whether it may start.
pub fn queue_download(tab: &Rc<Tab>, follows_another: bool, release: impl FnOnce(bool) + 'static) {
    let (number, turn) = {
        let queue = &mut tab.state.borrow_mut().downloads;
        queue.asked = queue.asked.max(follows_another.into()).saturating_add(1);
        (queue.asked, queue.turn.clone())
    };
    if number > DOWNLOADS_PER_INPUT {
        tab.notices.add(format!(
            "The page began more than {DOWNLOADS_PER_INPUT} downloads for one step, and the rest were refused."
        ));
        return release(false);
    }
    if number == 2 {
        tab.notices.add("The page is downloading several files. The mode downloads lists them.".into());
    }
    let (tab, browser) = (tab.clone(), tab.browser());
    browser.spawn(async move {
        let _turn = turn.lock().await;
        let begun_after = |count: u32| {
            let tab = &tab;
            tab.browser().within(
                DOWNLOAD_BEGINNING_MS,
                tab.changed.until(move || (tab.state.borrow().downloads.begun > count).then_some(())),
            )
        };
        if number == 2 {
            let before = tab.state.borrow().downloads.begun_before_input;
            begun_after(before).await;
        }
        let begun = tab.state.borrow().downloads.begun;
        if number > 1 || begun > 0 {
            tab.browser().sleep(DOWNLOAD_PACE_MS).await;
            tab.browser().within(DOWNLOAD_KEY_MS, tab.force_input(keys::unseen())).await;
        }
        release(true);
        begun_after(begun).await;
    });
}
