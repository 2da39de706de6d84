//! A tab's frames, and the probe's world in each.

use std::collections::BTreeMap;

use chrome::cdp;
use chrome::cdp::page::FrameTree;
use chrome::cdp::runtime::Context;
use chrome::probe::World;
use rustc_hash::FxHashMap;
use wire::times::tabs::NAVIGATION_WISH_MS;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Navigation {
    RequestedAt(f64),
    Started,
}

#[derive(Debug, Default)]
pub struct Frame {
    pub parent: Option<String>,
    pub url: String,
    pub is_pdf: bool,
    pub world: Option<World>,
    /// The probe has been offered to this document, which may have refused it.
    pub was_injected: bool,
    pub navigation: Option<Navigation>,
    /// Chromium may make the world before the probe is in it.
    empty_world: Option<World>,
    pub page_context: Option<(Option<String>, i64)>,
    /// Each process counts its contexts from one, so only this id is safe to send during a navigation.
    pub unique_page_context: Option<String>,
}

#[derive(Default)]
pub struct Frames {
    pub top: String,
    by_id: BTreeMap<String, Frame>,
    /// By the world's unique id, which a new attachment finds unchanged. So refs outlive an attachment.
    documents: FxHashMap<String, u32>,
    last_document: u32,
}

impl Frames {
    pub fn entry(&mut self, id: &str) -> &mut Frame {
        self.by_id.entry(id.to_owned()).or_default()
    }

    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.by_id.get(id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Frame> {
        self.by_id.get_mut(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Frame)> {
        self.by_id.iter()
    }

    pub fn url_of(&self, id: &str) -> String {
        self.get(id).map(|frame| frame.url.clone()).unwrap_or_default()
    }

    pub fn world_in(&self, frame: &str) -> Option<&World> {
        self.get(frame)?.world.as_ref()
    }

    pub fn world_of(&self, document: u32) -> Option<&World> {
        self.by_id.values().filter_map(|frame| frame.world.as_ref()).find(|world| world.document == document)
    }

    /// The id and the URL of the frame whose own scripts run in that context.
    pub fn of_page_context(&self, session: Option<&str>, context: i64) -> Option<(String, String)> {
        let wanted = Some((session.map(str::to_owned), context));
        let (id, frame) = self.by_id.iter().find(|(_, frame)| frame.page_context == wanted)?;
        Some((id.clone(), frame.url.clone()))
    }

    pub fn describe(&mut self, described: &cdp::page::Frame) {
        let frame = self.entry(&described.id);
        frame.url = described.address();
        frame.is_pdf = described.is_pdf();
        frame.parent = described.parent_id.clone().or(frame.parent.take());
    }

    pub fn describe_tree(&mut self, tree: &FrameTree) {
        let mut stack = vec![tree];
        while let Some(FrameTree { frame, child_frames }) = stack.pop() {
            self.describe(frame);
            // A sandboxed `srcdoc` frame does not wait for the debugger, so its commit may have gone unheard.
            if frame.url == "about:srcdoc" {
                self.entry(&frame.id).navigation = None;
            }
            stack.extend(child_frames);
        }
    }

    /// Removes what lies below a frame, and with `itself` the frame too.
    pub fn remove(&mut self, id: &str, itself: bool) {
        let mut parents = vec![id.to_owned()];
        while let Some(parent) = parents.pop() {
            let is_child = |_: &String, frame: &mut Frame| frame.parent.as_ref() == Some(&parent);
            parents.extend(self.by_id.extract_if(.., is_child).map(|(id, _)| id));
        }
        if itself {
            self.by_id.remove(id);
        }
    }

    pub fn add_context(&mut self, session: Option<&str>, context: &Context, extension: &str) {
        let Some(frame_id) = &context.aux_data.frame_id else { return };
        let (session, unique_context) = (session.map(str::to_owned), context.unique_id.clone());
        if context.aux_data.is_default {
            let frame = self.entry(frame_id);
            frame.page_context = Some((session, context.id));
            frame.unique_page_context = Some(unique_context);
            frame.was_injected = false;
        } else if context.origin.strip_prefix("chrome-extension://") == Some(extension) {
            let known = self.documents.get(&unique_context).copied();
            let (document, frame) = (known.unwrap_or(0), frame_id.clone());
            let world = Some(World { document, frame, session, context: context.id, unique_context });
            let frame = self.entry(frame_id);
            (frame.world, frame.empty_world) = if known.is_some() { (world, None) } else { (None, world) };
        }
    }

    /// The probe calls the binding once it is in place.
    pub fn on_binding_call(&mut self, session: Option<&str>, context: i64) {
        let is_caller = |world: &mut World| world.session.as_deref() == session && context == world.context;
        for frame in self.by_id.values_mut() {
            if let Some(world) = frame.empty_world.take_if(is_caller) {
                self.last_document += 1;
                self.documents.insert(world.unique_context.clone(), self.last_document);
                frame.world = Some(World { document: self.last_document, ..world });
            }
        }
    }

    pub fn drop_worlds(&mut self, is_lost: impl Fn(&World) -> bool) {
        for frame in self.by_id.values_mut() {
            frame.empty_world.take_if(|world| is_lost(world));
            if let Some(world) = frame.world.take_if(|world| is_lost(world)) {
                self.documents.remove(&world.unique_context);
                frame.was_injected = false;
            }
        }
    }

    pub fn mark_injected(&mut self, ids: &[String]) {
        self.by_id.iter_mut().filter(|(id, _)| ids.contains(id)).for_each(|(_, it)| it.was_injected = true);
    }

    /// Of those frames, the web pages that still have no probe. Says whether there was one.
    pub fn forget_injection(&mut self, ids: &[String]) -> bool {
        let frames = self.by_id.iter_mut().filter(|(id, _)| ids.contains(id)).map(|(_, frame)| frame);
        let missed = frames.filter(|it| it.world.is_none() && it.url.starts_with("http"));
        let mut any = false;
        missed.for_each(|it| (it.was_injected, any) = (false, true));
        any
    }

    pub fn cancel_navigations(&mut self) {
        self.by_id.values_mut().for_each(|frame| frame.navigation = None);
    }

    pub fn is_navigating(&self, id: &str, now: f64) -> bool {
        self.get(id).and_then(|frame| frame.navigation).is_some_and(|navigation| match navigation {
            Navigation::RequestedAt(time) => now - time < NAVIGATION_WISH_MS,
            Navigation::Started => true,
        })
    }

    pub fn forget_attachment(&mut self) {
        let live = self.by_id.values().filter_map(|frame| frame.world.as_ref());
        let live: FxHashMap<_, _> =
            live.map(|world| (world.unique_context.clone(), world.document)).collect();
        if !live.is_empty() {
            self.documents = live;
        }
        self.by_id.clear();
    }
}
