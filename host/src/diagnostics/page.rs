//! One document's part of a trace, and its web vitals.

use std::collections::{BTreeMap, HashMap};

use wire::text::clip;
use wire::{Code, Result};

use super::timeline::{Mark, MarkKind, Navigation, Resource, Span, Thread, Timeline, covered, without};

const SHIFT_GAP_MS: f64 = 1000.0;
const SHIFT_WINDOW_MS: f64 = 5000.0;
/// INP forgives the worst interaction of each so many.
const INTERACTIONS_PER_OUTLIER: usize = 50;
const NAMED_CLASSES: usize = 3;

pub struct Page<'t> {
    pub navigation: Option<&'t Navigation>,
    pub frame: &'t str,
    pub url: &'t str,
    marks: Vec<&'t Mark>,
    pub tasks: Vec<Span>,
    pub scripts: Vec<Span>,
    /// The time that each file ran for, the longest first.
    pub script_files: Vec<(&'t str, f64)>,
    pub resources: Vec<&'t Resource>,
}

impl<'t> Page<'t> {
    pub fn find(timeline: &'t Timeline, url: Option<&str>) -> Result<Self> {
        let lacking =
            || Code::InvalidRequest.error("The trace holds no such page. Leave url out, or record again.");
        let (frame, process, first_url) = timeline.top_frame.as_ref().ok_or_else(lacking)?;
        let mut loads: Vec<&Navigation> =
            timeline.navigations.iter().filter(|it| it.frame == *frame).collect();
        loads.sort_by(|a, b| a.at.total_cmp(&b.at));
        let is_wanted = |address: &str| url.is_none_or(|part| address.contains(part.trim()));
        let navigation = loads.iter().copied().rfind(|it| is_wanted(&it.url));
        if navigation.is_none() && !is_wanted(first_url) {
            return Err(lacking());
        }
        let start = navigation.map_or(f64::MIN, |it| it.at);
        let period = start..loads.iter().find(|it| it.at > start).map_or(f64::MAX, |next| next.at);
        let first_thread = || timeline.main_threads.iter().copied().find(|thread| thread.0 == *process);
        let thread = navigation.map(|it| it.thread).or_else(first_thread).unwrap_or_default();
        let foreign = timeline.extensions.get(&thread).map(Vec::as_slice).unwrap_or_default();
        let within = |spans: &HashMap<Thread, Vec<Span>>| {
            let own = spans.get(&thread).into_iter().flatten().filter(|it| period.contains(&it.start));
            without(own.copied().collect(), foreign)
        };
        let mut marks: Vec<&Mark> =
            timeline.marks.iter().filter(|it| it.frame == *frame && period.contains(&it.at)).collect();
        marks.sort_by(|a, b| a.at.total_cmp(&b.at));
        let resources =
            timeline.resources.values().filter(|it| !it.url.is_empty() && period.contains(&it.start));
        let files = timeline.script_files.iter().map(|(url, spans)| (url.as_str(), covered(within(spans))));
        let mut script_files: Vec<_> = files.filter(|(_, time)| *time >= 1.0).collect();
        script_files.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Self {
            script_files,
            navigation,
            frame,
            url: navigation.map_or(first_url, |it| &it.url),
            marks,
            tasks: within(&timeline.tasks),
            scripts: within(&timeline.scripts),
            resources: resources.collect(),
        })
    }

    pub fn first_paint(&self) -> Option<f64> {
        self.marks.iter().find(|mark| matches!(mark.kind, MarkKind::FirstPaint)).map(|mark| mark.at)
    }

    /// Its time, its element, and its image if it has one.
    pub fn largest_paint(&self) -> Option<(f64, String, Option<&'t str>)> {
        let image_of = |wanted: u64| {
            self.marks.iter().rev().find_map(|mark| match &mark.kind {
                MarkKind::ImagePaint { url, node } if *node == wanted && url.starts_with("http") => {
                    Some(url.as_str())
                }
                _ => None,
            })
        };
        self.marks.iter().rev().filter(|_| self.navigation.is_some()).find_map(|mark| match &mark.kind {
            MarkKind::LargestPaint { element, node } => {
                Some((mark.at, element_name(element), image_of(*node)))
            }
            _ => None,
        })
    }

    pub fn shifts(&self) -> Vec<Shift<'t>> {
        let shift = |mark: &&'t Mark| match &mark.kind {
            MarkKind::Shift { score, elements } => Some(Shift { at: mark.at, score: *score, elements }),
            _ => None,
        };
        self.marks.iter().filter_map(shift).collect()
    }

    pub fn slowest_interaction(&self) -> Option<(f64, &'t str)> {
        let mut by_id: BTreeMap<u64, (f64, &str)> = BTreeMap::new();
        for mark in &self.marks {
            if let MarkKind::Interaction { id, duration, kind } = &mark.kind {
                let slowest = by_id.entry(*id).or_insert((*duration, kind));
                if *duration >= slowest.0 {
                    *slowest = (*duration, kind);
                }
            }
        }
        let mut interactions: Vec<_> = by_id.into_values().collect();
        interactions.sort_by(|a, b| b.0.total_cmp(&a.0));
        interactions.get(interactions.len() / INTERACTIONS_PER_OUTLIER).copied()
    }
}

pub struct Shift<'t> {
    at: f64,
    score: f64,
    elements: &'t [String],
}

/// CLS: shifts less than a second apart share a window of at most five seconds, and the worst one counts.
pub fn worst_window(shifts: &[Shift]) -> f64 {
    let (mut worst, mut sum, mut opened, mut previous) = (0.0, 0.0, f64::MIN, f64::MIN);
    for Shift { at, score, .. } in shifts {
        if at - previous >= SHIFT_GAP_MS || at - opened >= SHIFT_WINDOW_MS {
            (sum, opened) = (0.0, *at);
        }
        (sum, previous) = (sum + score, *at);
        worst = sum.max(worst);
    }
    worst
}

/// The element that moved most comes first.
pub fn most_shifted(shifts: &[Shift]) -> Vec<String> {
    let mut scores: BTreeMap<&str, f64> = BTreeMap::new();
    for shift in shifts {
        shift.elements.iter().for_each(|element| *scores.entry(element).or_default() += shift.score);
    }
    let mut scores: Vec<_> = scores.into_iter().filter(|(element, _)| !element.is_empty()).collect();
    // Nobody can find a text node by that name.
    if scores.iter().any(|(element, _)| !element.starts_with("#text")) {
        scores.retain(|(element, _)| !element.starts_with("#text"));
    }
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores.into_iter().map(|(element, _)| element_name(element)).collect()
}

/// Chromium's `DIV id='a' class='b c'` as `div#a.b.c`.
fn element_name(described: &str) -> String {
    let attribute = |opening: &str| Some(described.split_once(opening)?.1.split_once('\'')?.0);
    let head = described.split(" id='").next().and_then(|head| head.split(" class='").next());
    let tag = head.and_then(|head| head.split_whitespace().next_back()).unwrap_or("an element");
    let id = attribute(" id='").map(|id| format!("#{id}")).unwrap_or_default();
    let classes = attribute(" class='").unwrap_or_default().split_whitespace().take(NAMED_CLASSES);
    let classes: String = classes.flat_map(|class| [".", class]).collect();
    clip(&format!("{}{id}{classes}", tag.to_lowercase()), 80).into_owned()
}

#[cfg(test)]
mod tests {
    use super::{Shift, worst_window};

    #[test]
    fn cls_is_the_worst_session_window() {
        let at = |times: &[f64]| {
            worst_window(&Vec::from_iter(times.iter().map(|at| Shift { at: *at, score: 1.0, elements: &[] })))
        };
        assert_eq!(at(&[0.0, 900.0, 2000.0, 2100.0, 2200.0, 9000.0]), 3.0);
        assert_eq!(at(&Vec::from_iter((0..20).map(|step| f64::from(step) * 900.0))), 6.0);
    }
}
