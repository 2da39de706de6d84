//! Attaching the debugger, keeping a hidden tab responsive, and letting go.

use std::rc::Rc;

use futures::future::{join_all, try_join_all};
use policy::OriginRules;
use serde_json::{Value, json};
use wire::{Code, Error, Result};

use super::frames::{Navigation, address};
use super::{Link, Readiness, State, Tab};
use crate::browser::Task;
use crate::engine::person::Place;
use crate::engine::prompts::document_responses;

const CHILDREN_MS: f64 = 1000.0;
const RELOADING_MS: f64 = 10_000.0;
const CLOSING_MS: f64 = 2000.0;

impl Tab {
    pub(in crate::engine) async fn attach(self: &Rc<Self>, origins: &OriginRules) -> Result<()> {
        if let Some(error) = self.obstruction().filter(|_| self.is_gone()) {
            return Err(error);
        }
        let (link, has_new_rules) = self.update(|state| {
            let stricter = state.origins.and(origins);
            (state.link, std::mem::replace(&mut state.origins, stricter) != state.origins)
        });
        match link {
            Link::Attached if has_new_rules => {
                try_join_all(self.sessions().iter().flat_map(|session| self.intercept(session.as_deref())))
                    .await?;
            }
            Link::Attached => return Ok(()),
            // An attempt that was cut short may have set up only part.
            _ => self.attach_afresh().await.inspect_err(|_| self.detach())?,
        }
        self.raise_fence().await.inspect_err(|_| self.detach())
    }

    async fn attach_afresh(self: &Rc<Self>) -> Result<()> {
        if self.state.borrow().link == Link::Attaching {
            self.detach();
        }
        self.update(|state| state.link = Link::Attaching);
        let found = self.browser.api("tabs.get", json!([self.id]));
        self.open_debugger().await?;
        let found = found.await?;
        self.note_attaching(found["url"].as_str().unwrap_or_default(), self.browser.now());
        let commits = self.commits();
        let mut steps = self.set_up(None);
        if !self.state.borrow().is_focus_put_off {
            steps.push(self.emulate_focus());
        }
        if found["frozen"] == true {
            drop(self.command(None, "Page.setWebLifecycleState", json!({"state": "active"})));
        }
        let is_unloaded = found["discarded"] == true || found["status"] == "unloaded";
        if is_unloaded {
            self.notices
                .add("The browser had discarded this tab to save memory, so it was loaded again.".into());
            self.browser.fire("tabs.reload", json!([self.id]));
        }
        let tree = self.command(None, "Page.getFrameTree", json!({}));
        let (_, tree) =
            self.unless_obstructed(async { futures::try_join!(try_join_all(steps), tree) }).await?;
        self.update(|state| {
            state.link = Link::Attached;
            // The events of a document that came meanwhile may be newer than the tree.
            if state.loading.commits != commits {
                return;
            }
            let top = &tree["frameTree"]["frame"];
            state.frames.describe_tree(&tree["frameTree"]);
            state.frames.top = top["id"].as_str().unwrap_or_default().to_owned();
            state.loading.url = address(top);
            state.loading.shows_error_page = top["unreachableUrl"].is_string();
            state.loading.readiness = Readiness::Loaded;
            if top["url"] == "" && found["pendingUrl"].as_str().is_some_and(|url| url.starts_with("http")) {
                let requested = Navigation::RequestedAt(self.browser.now());
                state.frames.entry(&top["id"]).navigation.get_or_insert(requested);
            }
        });
        if is_unloaded {
            let is_back =
                |it: &State| it.loading.commits != commits && it.loading.readiness >= Readiness::Parsed;
            self.wait_until(RELOADING_MS, |state| is_back(state) || state.loading.failure.is_some()).await?;
        }
        if found["width"] == 0 {
            self.take_windows_size(&found["windowId"]).await?;
        }
        self.wait_until(CHILDREN_MS, |state| state.children.iter().all(|(_, is_set_up)| *is_set_up)).await?;
        self.note_attached();
        Ok(())
    }

    /// A tab that was discarded, or restored at start-up, has no size until it is shown.
    async fn take_windows_size(&self, window: &Value) -> Result<()> {
        let front = self.browser.api("tabs.query", json!([{"active": true, "windowId": window}])).await?;
        let side = |name: &str, usual: u64| front[0][name].as_u64().filter(|it| *it > 0).unwrap_or(usual);
        let size = json!({"width": side("width", 1280), "height": side("height", 720)});
        self.send(None, "Emulation.setVisibleSize", size).await.map(drop)
    }

    async fn open_debugger(&self) -> Result<()> {
        let attach = || self.browser.api("debugger.attach", json!([{"tabId": self.id}, "1.3"]));
        let is_foreign_frame = |error: &Error| error.message.contains("different extension");
        let evict_and_attach = || async {
            self.state.borrow_mut().evicts_extension_frames = true;
            self.browser.within(CHILDREN_MS, self.inject(true)).await;
            attach().await
        };
        // In a tab of the person's, the other extension's frame is theirs to keep.
        let outcome = if self.is_agents_alone() && self.state.borrow().evicts_extension_frames {
            evict_and_attach().await
        } else {
            match attach().await {
                Err(error) if is_foreign_frame(&error) && self.is_agents_alone() => evict_and_attach().await,
                outcome => outcome,
            }
        };
        outcome.map(drop).map_err(|error| {
            let advice = match is_foreign_frame(&error) {
                true => {
                    "Another extension, such as a password manager, has a frame in this page. Ask the person \
                         to close it, or open the page in a new tab"
                }
                false => "Chromium keeps debuggers out of its own pages. Open a new tab",
            };
            Code::DebuggerDetached
                .error(format!("Tab {} cannot be attached ({}). {advice}.", self.id, error.message))
        })
    }

    /// What the top frame and each frame in another process need.
    fn set_up(&self, session: Option<&str>) -> Vec<Task<'static, Result<Value>>> {
        let (has_stand_in, is_guarded) = (self.holding.stand_in.is_some(), self.origins().restricts());
        let hooks = format!(
            "{{ const hasStandInOpener = {has_stand_in}, isGuarded = {is_guarded};\n{}\n}}",
            self.installation.hooks
        );
        let skipped = |kind| json!({"type": kind, "exclude": true});
        let filter = json!([
            skipped("service_worker"),
            skipped("shared_worker"),
            skipped("tab"),
            skipped("browser"),
            {}
        ]);
        let commands = [
            // First: a dialog that opens before it can never be answered.
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({})),
            ("Log.enable", json!({})),
            ("Runtime.addBinding", json!({"name": "tabwrightReport"})),
            ("Page.addScriptToEvaluateOnNewDocument", json!({"source": hooks, "runImmediately": true})),
            (
                "Target.setAutoAttach",
                json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}),
            ),
        ];
        let mut steps: Vec<_> =
            commands.into_iter().map(|(method, with)| self.command(session, method, with)).collect();
        steps.extend(self.set_up_environment(session));
        if is_guarded {
            steps.extend(self.intercept(session));
        } else {
            steps.push(self.command(session, "Fetch.enable", json!({"patterns": [document_responses()]})));
        }
        steps
    }

    pub(super) fn adopt_child(self: &Rc<Self>, event: &Value) {
        let Some(session) = event["sessionId"].as_str().map(str::to_owned) else { return };
        let resume = || drop(self.command(Some(&session), "Runtime.runIfWaitingForDebugger", json!({})));
        if event["targetInfo"]["type"] != "iframe" {
            for method in ["Network.enable", "Runtime.enable"] {
                drop(self.command(Some(&session), method, json!({})));
            }
            self.set_up_worker(&session);
            resume();
            return self.state.borrow_mut().workers.push(session);
        }
        let steps = self.set_up(Some(&session));
        let tree = self.command(Some(&session), "Page.getFrameTree", json!({}));
        if self.state.borrow().holds_choosers {
            self.hold_back_choosers(Some(&session), true);
        }
        resume();
        self.update(|state| state.children.push((session.clone(), false)));
        let tab = self.clone();
        self.browser.spawn(async move {
            let (_, tree) = futures::join!(join_all(steps), tree);
            tab.update(|state| {
                let Some(child) = state.children.iter_mut().find(|(id, _)| *id == session) else { return };
                child.1 = true;
                tree.iter().for_each(|tree| state.frames.describe_tree(&tree["frameTree"]));
            });
        });
    }

    /// The top frame's CDP session, and those of frames in other processes.
    pub fn sessions(&self) -> Vec<Option<String>> {
        let state = self.state.borrow();
        std::iter::once(None).chain(state.children.iter().map(|(id, _)| Some(id.clone()))).collect()
    }

    /// In the form of `sessions`.
    pub(in crate::engine) fn workers(&self) -> Vec<Option<String>> {
        self.state.borrow().workers.iter().cloned().map(Some).collect()
    }

    /// A screencast that sends no frames keeps a hidden tab drawing, which input and screenshots need.
    pub(in crate::engine) fn wake(&self) {
        if !self.is_navigating() {
            self.catch_up_on_focus();
        }
        if !std::mem::replace(&mut self.state.borrow_mut().is_awake, true) {
            let tiny = json!({"format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1_000_000});
            drop(self.command(None, "Page.startScreencast", tiny));
            self.guard_choosers();
        }
    }

    fn emulate_focus(&self) -> Task<'static, Result<Value>> {
        self.command(None, "Emulation.setFocusEmulationEnabled", json!({"enabled": true}))
    }

    /// A real pop-up starts blank in its opener's process. Chromium can crash that process, if the blank
    /// document leaves it while its focus is emulated.
    pub(in crate::engine) fn put_off_focus(&self) {
        self.state.borrow_mut().is_focus_put_off = true;
    }

    pub(super) fn catch_up_on_focus(&self) {
        if std::mem::take(&mut self.state.borrow_mut().is_focus_put_off) {
            drop(self.emulate_focus());
        }
    }

    pub(in crate::engine) fn rest(&self) {
        if !self.is_tracing() && std::mem::take(&mut self.state.borrow_mut().is_awake) {
            drop(self.command(None, "Page.stopScreencast", json!({})));
            self.guard_choosers();
        }
    }

    /// The person may want to choose a file in a tab that they are looking at.
    pub(in crate::engine) fn guard_choosers(&self) {
        let (is_awake, link) = (self.state.borrow().is_awake, self.state.borrow().link);
        let holds = is_awake || self.share.borrow().place != Place::Watched;
        if link == Link::Attached
            && std::mem::replace(&mut self.state.borrow_mut().holds_choosers, holds) != holds
        {
            self.sessions().iter().for_each(|session| self.hold_back_choosers(session.as_deref(), holds));
        }
    }

    fn hold_back_choosers(&self, session: Option<&str>, enabled: bool) {
        drop(self.command(session, "Page.setInterceptFileChooserDialog", json!({ "enabled": enabled })));
    }

    /// Detaching would lift an origin policy or an environment, end a trace, and leave a dialog that nobody can answer.
    pub(in crate::engine) fn may_detach(&self) -> bool {
        let state = self.state.borrow();
        state.link == Link::Attached
            && !state.origins.restricts()
            && state.dialog.is_none()
            && !self.is_emulated()
            && !crate::engine::saves::Saves::are_under_way(self)
            && !self.is_tracing()
    }

    pub(in crate::engine) fn detach(&self) {
        if self.state.borrow().link != Link::Detached {
            self.browser.fire("debugger.detach", json!([{"tabId": self.id}]));
            self.lose_attachment(Link::Detached);
        }
    }

    pub(in crate::engine) fn mark_thrown_off(&self) {
        // A frame that is still loading lets the debugger attach again, and then throws it off again.
        self.state.borrow_mut().evicts_extension_frames |= self.holding.created;
        self.lose_attachment(Link::ThrownOff);
    }

    fn lose_attachment(&self, link: Link) {
        self.note_detached(self.browser.now());
        self.update(|state| {
            (state.link, state.is_awake, state.has_crashed) = (link, false, false);
            state.holds_choosers = false;
            (state.dialog, state.chooser, state.early_injection) = (None, None, None);
            state.children.clear();
            state.workers.clear();
            state.frames.forget_attachment();
            state.loading.forget_requests();
        });
    }

    /// `tabs.remove` would ask the page, and its "Leave site?" takes the person's focus.
    pub(in crate::engine) async fn close(&self) -> Result<()> {
        let quietly = async {
            if self.state.borrow().link != Link::Attached {
                self.open_debugger().await?;
            }
            let target = self.command(None, "Target.getTargetInfo", json!({})).await?;
            let _ = self
                .command(None, "Target.closeTarget", json!({"targetId": target["targetInfo"]["targetId"]}))
                .await;
            while self.exists().await {
                self.browser.sleep(10.0).await;
            }
            Ok::<_, Error>(())
        };
        if !matches!(self.browser.within(CLOSING_MS, quietly).await, Some(Ok(()))) {
            self.browser.within(CLOSING_MS, self.browser.api("tabs.remove", json!([self.id]))).await;
        }
        match self.exists().await {
            true => Err(Code::BrowserOperationFailed
                .error(format!("Tab {} would not close. Tell the person.", self.id))),
            false => Ok(()),
        }
    }

    async fn exists(&self) -> bool {
        self.browser.api("tabs.get", json!([self.id])).await.is_ok()
    }
}
