//! Commands to Chromium and calls of the probe. None of them waits on a page that cannot answer.

use chrome::cdp::{self, Command};
use chrome::input::Input;
use chrome::probe::{Function, Returned, World, document_gone, objects};
use chrome::{Task, first};
use futures::FutureExt;
use serde::de::DeserializeOwned;
use wire::times::tabs::{FAILURE_CAUSE_MS, FRAME_MS};
use wire::{Code, Error, Result};

use crate::state::live::{Link, State};
use crate::tab::Tab;

impl Tab {
    /// Goes out at once, whatever state the page is in.
    pub fn command<T: 'static>(
        &self,
        session: Option<&str>,
        command: Command<T>,
    ) -> Task<'static, Result<T>> {
        self.last_look.take();
        self.browser().call(command.to(self.id, session))
    }

    /// As `command`, where neither the answer nor a failure matters.
    pub fn fire<T>(&self, session: Option<&str>, command: Command<T>) {
        self.last_look.take();
        self.browser().fire(command.to(self.id, session));
    }

    /// Goes out at once, and fails as soon as a dialog opens or the tab is lost.
    pub fn send<T: 'static>(&self, session: Option<&str>, command: Command<T>) -> Task<'_, Result<T>> {
        self.send_by(|| self.command(session, command))
    }

    /// As `command`. It is noted, so that its events are not taken for the person's.
    pub fn force_input(&self, input: Input) -> Task<'static, Result<()>> {
        let browser = self.browser().clone();
        let acknowledged_at = self.sent_input.borrow_mut().note(input.causes(), browser.now());
        self.command(None, input.command()).inspect(move |_| acknowledged_at.set(browser.now())).boxed_local()
    }

    /// As `send`.
    pub fn input(&self, input: Input) -> Task<'_, Result<()>> {
        self.send_by(|| self.force_input(input))
    }

    fn send_by<T: 'static>(&self, send: impl FnOnce() -> Task<'static, Result<T>>) -> Task<'_, Result<T>> {
        let sent = self.obstruction().map_or_else(|| Ok(send()), Err);
        Box::pin(async move {
            match self.unless_obstructed(sent?).await {
                Err(error) if error.code == Code::BrowserOperationFailed => Err(self.explain(error).await),
                outcome => outcome,
            }
        })
    }

    async fn explain(&self, error: Error) -> Error {
        // chrome.debugger gives only words for these.
        let is_lost = ["Detached while", "not attached", "No tab with", "Cannot access", "Target crashed"];
        if !is_lost.iter().any(|words| error.message.contains(words)) {
            return error;
        }
        if self.browser().within(FAILURE_CAUSE_MS, self.changed.until(|| self.obstruction())).await.is_none()
        {
            self.lose_attachment(Link::ThrownOff);
        }
        self.obstruction().unwrap_or(error)
    }

    pub(crate) fn lose_attachment(&self, link: Link) {
        self.journal.borrow_mut().note_detached(self.browser().now());
        self.watch.borrow_mut().held.clear();
        self.share.borrow_mut().holds_request = false;
        self.update(|state| {
            (state.link, state.is_awake, state.has_crashed) = (link, false, false);
            state.holds_choosers = false;
            // A frame that is still loading lets the debugger attach again, and then throws it off again.
            state.evicts_extension_frames |= link == Link::ThrownOff && self.holding.created;
            (state.dialog, state.chooser, state.early_injection) = (None, None, None);
            state.children.clear();
            state.workers.clear();
            state.frames.forget_attachment();
            state.loading.forget_requests();
        });
    }

    pub fn world(&self, document: u32) -> Result<World> {
        self.state.borrow().frames.world_of(document).cloned().ok_or_else(document_gone)
    }

    pub fn top_world(&self) -> Option<World> {
        let frames = &self.state.borrow().frames;
        frames.world_in(&frames.top).cloned()
    }

    /// Goes out at once.
    pub fn probe<T: DeserializeOwned + 'static>(&self, function: Function<T>) -> Task<'_, Result<T>> {
        let document = function.document;
        let sent =
            self.world(document).map(|world| self.send(world.session.as_deref(), function.in_world(&world)));
        let lost = self.changed.until(move || self.world(document).err().map(Err));
        async move { Returned::read(first(sent?, lost).await) }.boxed_local()
    }

    /// As `probe`, for a function that changes nothing in the page.
    pub fn peek<T: DeserializeOwned + 'static>(&self, function: Function<T>) -> Task<'_, Result<T>> {
        let look = self.last_look.get();
        let asked = self.probe(function);
        self.last_look.set(look);
        asked
    }

    /// Answers with a node's object in that world. `release_objects` frees it.
    pub fn resolve_node(&self, world: &World, backend_node: i64) -> Task<'_, Result<String>> {
        self.send(
            world.session.as_deref(),
            cdp::dom::resolve_node(backend_node, world.context, objects::GROUP),
        )
    }

    pub fn release_objects(&self, world: &World) {
        self.fire(world.session.as_deref(), cdp::runtime::release_group(objects::GROUP));
    }

    pub async fn unless_obstructed<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        first(work, self.changed.until(|| self.obstruction().map(Err))).await
    }

    /// Fails as soon as the top frame begins to leave, as Chromium then holds back every command.
    pub async fn unless_navigating<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let leaving =
            || Err(Code::UnexpectedNavigation.error("The page is going elsewhere. Look at it again."));
        first(work, self.changed.until(|| self.is_navigating().then(leaving))).await
    }

    /// For a question to a frame that may be stuck, or leaving.
    pub async fn within_frame_time<T>(&self, asked: impl Future<Output = Result<T>>) -> Option<T> {
        self.browser().within(FRAME_MS, asked).await?.ok()
    }

    /// Waits for at most `ms`, and says whether the condition came true.
    pub async fn wait_until(&self, ms: f64, holds: impl Fn(&State) -> bool) -> Result<bool> {
        let seen = self.changed.until(|| holds(&self.state.borrow()).then_some(Ok(())));
        Ok(self.within(ms, self.unless_obstructed(seen)).await.transpose()?.is_some())
    }

    /// `None` if the time ran out first. It begins again after a request has waited for approval.
    pub async fn within<T>(&self, ms: f64, work: impl Future<Output = T>) -> Option<T> {
        let mut work = Box::pin(work);
        loop {
            let decided = self.watch.borrow().decided;
            let outcome = self.browser().within(ms, &mut work).await;
            if outcome.is_some() || self.watch.borrow().decided == decided {
                return outcome;
            }
        }
    }

    /// Chromium holds back all commands for a frame while it navigates. Says whether that is over.
    pub async fn wait_for_commit(&self, frame: &str, ms: f64) -> Result<bool> {
        let (mut deadline, mut decided) = (self.browser().now() + ms, self.watch.borrow().decided);
        let is_over = |state: &State| !state.frames.is_navigating(frame, self.browser().now());
        while !self.wait_until((deadline - self.browser().now()).min(100.0), is_over).await? {
            if std::mem::replace(&mut decided, self.watch.borrow().decided) != decided {
                deadline = self.browser().now() + ms;
            }
            if self.browser().now() >= deadline {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
