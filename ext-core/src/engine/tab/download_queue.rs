//! Chromium allows one download for each input. A second waits behind a prompt, and so does every later one.
//! So downloads take turns here, and a key that the page never sees renews the allowance for each.

use std::rc::Rc;

use futures::lock::Mutex;
use serde_json::json;

use super::Tab;

/// The prompt is there to keep a page from flooding the disk.
const DOWNLOADS_PER_INPUT: u32 = 10;
/// One that has not begun by then has used up its allowance all the same. On a busy machine, less would let two
/// share one allowance.
const BEGINNING_MS: f64 = 5000.0;
const KEY_MS: f64 = 5000.0;
/// Blink silently drops a frame's eleventh download within a second (`LocalFrame::ShouldThrottleDownload`).
const PACE_MS: f64 = 200.0;

#[derive(Default)]
pub struct DownloadQueue {
    turn: Rc<Mutex<()>>,
    begun: u32,
    /// Since the last input, with the first that the hooks let pass.
    asked: u32,
    begun_before_input: u32,
}

impl DownloadQueue {
    pub fn note_input(&mut self) {
        (self.asked, self.begun_before_input) = (0, self.begun);
    }

    pub fn note_beginning(&mut self) {
        self.begun += 1;
    }
}

impl Tab {
    /// Calls `release` when it is a download's turn, with whether it may start.
    pub(in crate::engine) fn queue_download(
        self: &Rc<Self>,
        follows_another: bool,
        release: impl FnOnce(bool) + 'static,
    ) {
        let (number, turn) = {
            let queue = &mut self.state.borrow_mut().downloads;
            queue.asked = queue.asked.max(follows_another.into()).saturating_add(1);
            (queue.asked, queue.turn.clone())
        };
        if number > DOWNLOADS_PER_INPUT {
            self.notices.add(format!(
                "The page began more than {DOWNLOADS_PER_INPUT} downloads for one step, and the rest were refused."
            ));
            return release(false);
        }
        if number == 2 {
            self.notices.add("The page is downloading several files. The mode downloads lists them.".into());
        }
        let tab = self.clone();
        self.browser.spawn(async move {
            let _turn = turn.lock().await;
            let begun_after = |count: u32| {
                let tab = &tab;
                tab.within(
                    BEGINNING_MS,
                    tab.changed.until(move || (tab.state.borrow().downloads.begun > count).then_some(())),
                )
            };
            if number == 2 {
                let before = tab.state.borrow().downloads.begun_before_input;
                begun_after(before).await;
            }
            let begun = tab.state.borrow().downloads.begun;
            if number > 1 || begun > 0 {
                tab.browser.sleep(PACE_MS).await;
                let key = json!({"type": "rawKeyDown", "key": "Fn"});
                tab.within(KEY_MS, tab.command(None, "Input.dispatchKeyEvent", key)).await;
            }
            release(true);
            begun_after(begun).await;
        });
    }
}
