//! What Chromium's events have told of a tab.

use std::rc::Rc;

use chrome::Task;
use chrome::cdp::Event;
use chrome::cdp::page::{Commit, FrameNews};
use futures::lock::Mutex;
use policy::OriginRules;
use wire::{FreeForm, Result};

use crate::state::dialog::Dialog;
use crate::state::frames::{Frames, Navigation};
use crate::state::loading::{Loading, Readiness};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Detached,
    Attaching,
    Attached,
    ThrownOff,
}

#[derive(Default)]
pub struct State {
    pub frames: Frames,
    pub loading: Loading,
    pub dialog: Option<Dialog>,
    /// The frame and the backend node of an input whose file chooser was held back.
    pub chooser: Option<(String, i64)>,
    /// The data of a drag that the page began.
    pub drag: Option<FreeForm>,
    pub opened: Opened,
    pub downloads: DownloadQueue,
    pub origins: OriginRules,
    pub link: Link,
    /// The CDP sessions of frames in other processes, each with whether it is set up.
    pub children: Vec<(String, bool)>,
    /// The CDP sessions of dedicated workers.
    pub workers: Vec<String>,
    pub is_awake: bool,
    pub holds_choosers: bool,
    pub is_focus_put_off: bool,
    pub is_gone: bool,
    pub has_crashed: bool,
    pub is_unresponsive: bool,
    pub evicts_extension_frames: bool,
    pub early_injection: Option<Task<'static, Result<()>>>,
}

/// The tabs that the page is opening.
#[derive(Default)]
pub struct Opened {
    pub input_at: f64,
    pub allowance: u8,
    pub expected: u32,
    pub in_progress: u32,
    pub was_handed_over: bool,
}

/// The downloads that the page has asked for.
#[derive(Default)]
pub struct DownloadQueue {
    pub turn: Rc<Mutex<()>>,
    pub begun: u32,
    /// Since the last input, with the first that the hooks let pass.
    pub asked: u32,
    pub begun_before_input: u32,
}

impl State {
    pub fn take(&mut self, session: Option<&str>, event: &Event, extension: &str, now: f64) {
        let frames = &mut self.frames;
        match event {
            Event::ContextCreated { context } => frames.add_context(session, context, extension),
            Event::BindingCalled(call) => frames.on_binding_call(session, call.execution_context_id),
            Event::ContextDestroyed { execution_context_unique_id: id } => {
                frames.drop_worlds(|world| world.unique_context == *id)
            }
            Event::ContextsCleared {} => frames.drop_worlds(|world| world.session.as_deref() == session),
            Event::ChildDetached { session_id } => {
                self.children.retain(|(child, _)| child != session_id);
                self.workers.retain(|worker| worker != session_id);
                frames.drop_worlds(|world| world.session.as_ref() == Some(session_id));
            }
            Event::FrameAttached(news) => {
                frames.entry(&news.frame_id).parent.clone_from(&news.parent_frame_id)
            }
            // It has committed in another process.
            Event::FrameDetached(news) if news.reason == "swap" => {
                frames.entry(&news.frame_id).navigation = None
            }
            Event::FrameDetached(news) => frames.remove(&news.frame_id, true),
            Event::Committed(commit) => self.on_commit(commit),
            Event::Parsed {} if session.is_none() => self.loading.readiness = Readiness::Parsed,
            Event::Loaded {} if session.is_none() => self.loading.readiness = Readiness::Loaded,
            Event::DialogOpening(opening) => self.dialog = Some(Dialog::opened(session, opening)),
            Event::DialogClosed { .. } => self.dialog = None,
            Event::FileChooserOpened(news) => {
                self.chooser = Some((news.frame_id.clone(), news.backend_node_id.unwrap_or_default()))
            }
            Event::WindowOpening {} => self.opened.expected += 1,
            Event::DragIntercepted { data } => self.drag = Some(data.clone()),
            Event::Crashed {} if session.is_none() => self.has_crashed = true,
            Event::Network(traffic) => self.loading.on_traffic(traffic, &frames.top, now),
            Event::DownloadBegins(news) => {
                self.downloads.begun += 1;
                self.on_progress(news, event, now);
            }
            Event::NavigationRequested(news)
            | Event::NavigationStarted(news)
            | Event::LoadingStarted(news)
            | Event::MovedWithinDocument(news)
            | Event::LoadingStopped(news) => self.on_progress(news, event, now),
            _ => {}
        }
    }

    fn on_commit(&mut self, commit: &Commit) {
        self.frames.describe(&commit.frame);
        self.frames.entry(&commit.frame.id).navigation = None;
        if !commit.is_top() {
            return;
        }
        self.frames.top.clone_from(&commit.frame.id);
        if !commit.is_restored() {
            self.frames.remove(&commit.frame.id, false);
        }
        (self.chooser, self.is_unresponsive, self.has_crashed) = (None, false, false);
        self.dialog.take_if(|dialog| dialog.leaving.is_some());
        self.loading.on_commit(commit);
    }

    fn on_progress(&mut self, news: &FrameNews, event: &Event, now: f64) {
        let is_top = news.frame_id == self.frames.top;
        let Some(frame) = self.frames.get_mut(&news.frame_id) else { return };
        match event {
            Event::NavigationRequested(_) if news.disposition == "currentTab" => {
                frame.navigation.get_or_insert(Navigation::RequestedAt(now));
            }
            Event::NavigationStarted(_) if !news.navigation_type.ends_with("ameDocument") => {
                frame.navigation = Some(Navigation::Started)
            }
            // Older browsers do not send the event above.
            Event::LoadingStarted(_) if frame.navigation.is_some() => {
                frame.navigation = Some(Navigation::Started)
            }
            Event::MovedWithinDocument(_) => {
                frame.url.clone_from(&news.url);
                frame.navigation.take_if(|navigation| *navigation != Navigation::Started);
                if is_top {
                    self.loading.url.clone_from(&news.url);
                    self.loading.moves += 1;
                }
            }
            Event::DownloadBegins(_) => frame.navigation = None,
            Event::LoadingStopped(_) => {
                frame.navigation.take_if(|navigation| *navigation == Navigation::Started);
                if is_top {
                    self.loading.readiness = Readiness::Loaded;
                }
            }
            _ => {}
        }
    }
}
