//! The figures of one page in a trace, and what they mean.

use std::collections::{BTreeMap, HashMap};

use ext_core::protocol::{Code, Result};
use ext_core::view::text::{clip, counted};
use serde_json::{Value, json};

use super::timeline::{Mark, MarkKind, Navigation, Resource, Span, Thread, Timeline, covered, without};

const LONG_TASK_MS: f64 = 50.0;
const SHIFT_GAP_MS: f64 = 1000.0;
const SHIFT_WINDOW_MS: f64 = 5000.0;
/// INP forgives the worst interaction of each so many.
const INTERACTIONS_PER_OUTLIER: usize = 50;
const NAMED: usize = 3;

/// One document's part of a trace.
struct Page<'t> {
    navigation: Option<&'t Navigation>,
    frame: &'t str,
    url: &'t str,
    marks: Vec<&'t Mark>,
    tasks: Vec<Span>,
    scripts: Vec<Span>,
    resources: Vec<&'t Resource>,
}

/// Of the last page that was loaded, or the last whose URL holds `url`.
pub fn report(timeline: &Timeline, url: Option<&str>) -> Result<Value> {
    let page = Page::find(timeline, url)?;
    let since_start = |at: f64| page.navigation.map(|navigation| at - navigation.at);
    let first_paint =
        page.marks.iter().find(|mark| matches!(mark.kind, MarkKind::FirstPaint)).map(|mark| mark.at);
    let (lcp, lcp_element) =
        page.largest_paint().map_or((None, None), |(at, it)| (since_start(at), Some(it)));
    let shifts = page.shifts();
    let cls = worst_window(&shifts);
    let inp = page.slowest_interaction();
    let long_tasks: Vec<&Span> = page.tasks.iter().filter(|task| task.length() > LONG_TASK_MS).collect();
    let blocking =
        |task: &&Span| (task.end - task.start.max(first_paint.unwrap_or(f64::MIN)) - LONG_TASK_MS).max(0.0);
    let tbt: f64 = long_tasks.iter().map(blocking).sum();
    let worst_task = long_tasks.iter().map(|task| task.length()).fold(0.0, f64::max);
    let js_ms = covered(page.scripts.clone());
    let document_ms = page.navigation.and_then(|it| since_start(timeline.resources.get(&it.id)?.end?));
    let having = |wanted: &dyn Fn(&Resource) -> bool| {
        Vec::from_iter(page.resources.iter().copied().filter(|it| wanted(it)))
    };
    let (images, blockers) =
        (having(&|it| it.kind == "Image"), having(&|it| it.blocks_rendering && it.frame == page.frame));
    let foreign = having(&|it| site_of(&it.url).is_some_and(|site| Some(site) != site_of(page.url)));
    let image_ms =
        covered(images.iter().filter_map(|it| Some(Span { start: it.start, end: it.end? })).collect());
    let shifted = most_shifted(&shifts);

    let mut summary = json!({
        "url": clip(page.url, 200),
        "FCP": first_paint.and_then(since_start).map(ms),
        "LCP": lcp.map(ms),
        "CLS": (cls * 10_000.0).round() / 10_000.0,
        "INP": inp.map(|(duration, _)| ms(duration)),
        "TBT": ms(tbt),
        "lcpElement": lcp_element,
        "shiftedElements": (!shifted.is_empty()).then_some(&shifted),
        "longTaskCount": long_tasks.len(),
        "worstLongTaskMs": ms(worst_task),
        "navigationStartMs": page.navigation.map(|it| ms(it.at)),
        "documentDurationMs": document_ms.map(ms),
        "mainThreadMs": ms(covered(page.tasks.clone())),
        "jsMs": ms(js_ms),
        "resources": page.resources.len(),
        "transferBytes": bytes(&page.resources),
        "imageCount": images.len(),
        "imageLoadMs": ms(image_ms),
        "renderBlockingCount": blockers.len(),
        "layoutShiftCount": shifts.len(),
    });
    summary.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));

    let insight = |id: &str, title: &str, warns: bool, detail: String| json!({"id": id, "title": title, "severity": if warns { "warning" } else { "ok" }, "detail": detail});
    let mut insights = Vec::new();
    insights.extend(lcp.map(|lcp| {
        let detail = format!("{} ms, for {}.", ms(lcp), lcp_element.as_deref().unwrap_or("an element"));
        insight("lcp", "Largest contentful paint", lcp > 2500.0, detail)
    }));
    insights.extend(inp.map(|(duration, kind)| {
        insight(
            "inp",
            "Interaction to next paint",
            duration > 200.0,
            format!("{} ms, for a {kind}.", ms(duration)),
        )
    }));
    insights.extend(document_ms.map(|time| {
        insight(
            "slow-document-request",
            "Document request",
            time > 2000.0,
            format!("{} ms until its last byte.", ms(time)),
        )
    }));
    let tasks = format!(
        "{}; {} ms of blocking after the first paint.",
        counted(long_tasks.len(), "long task"),
        ms(tbt)
    );
    let moved =
        listing(format!("CLS {cls:.3} from {}", counted(shifts.len(), "shift")), shifted.iter().cloned());
    let third_party = format!("{} KiB from other sites", bytes(&foreign) >> 10);
    insights.extend([
        insight(
            "render-blocking-resources",
            "Render-blocking resources",
            !blockers.is_empty(),
            largest(counted(blockers.len(), "resource"), &blockers),
        ),
        insight("long-tasks", "Long tasks", tbt > 200.0, tasks),
        insight("layout-shifts", "Layout shifts", cls > 0.1, moved),
        insight(
            "large-javascript",
            "JavaScript time",
            js_ms > 500.0,
            format!("{} ms on the main thread.", ms(js_ms)),
        ),
        insight(
            "image-loading",
            "Images",
            images.len() > 19,
            format!("{}, {} KiB.", counted(images.len(), "image"), bytes(&images) >> 10),
        ),
        insight(
            "third-party-cost",
            "Third parties",
            bytes(&foreign) > 500 << 10,
            largest(third_party, &foreign),
        ),
    ]);
    insights.sort_by_key(|insight| insight["severity"] == "ok");
    Ok(json!({"traceEventCount": timeline.event_count, "summary": summary, "insights": insights}))
}

impl<'t> Page<'t> {
    fn find(timeline: &'t Timeline, url: Option<&str>) -> Result<Self> {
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
        Ok(Self {
            navigation,
            frame,
            url: navigation.map_or(first_url, |it| &it.url),
            marks,
            tasks: within(&timeline.tasks),
            scripts: within(&timeline.scripts),
            resources: resources.collect(),
        })
    }

    fn largest_paint(&self) -> Option<(f64, String)> {
        self.marks.iter().rev().filter(|_| self.navigation.is_some()).find_map(|mark| match &mark.kind {
            MarkKind::LargestPaint { element } => Some((mark.at, element_name(element))),
            _ => None,
        })
    }

    fn shifts(&self) -> Vec<Shift<'t>> {
        let shift = |mark: &&'t Mark| match &mark.kind {
            MarkKind::Shift { score, elements } => Some(Shift { at: mark.at, score: *score, elements }),
            _ => None,
        };
        self.marks.iter().filter_map(shift).collect()
    }

    fn slowest_interaction(&self) -> Option<(f64, &'t str)> {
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

struct Shift<'t> {
    at: f64,
    score: f64,
    elements: &'t [String],
}

/// CLS: shifts less than a second apart share a window of at most five seconds, and the worst one counts.
fn worst_window(shifts: &[Shift]) -> f64 {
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

fn most_shifted(shifts: &[Shift]) -> Vec<String> {
    let mut scores: BTreeMap<&str, f64> = BTreeMap::new();
    for shift in shifts {
        shift.elements.iter().for_each(|element| *scores.entry(element).or_default() += shift.score);
    }
    let mut scores: Vec<_> = scores.into_iter().filter(|(element, _)| !element.is_empty()).collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores.into_iter().take(NAMED).map(|(element, _)| element_name(element)).collect()
}

/// Chromium's `DIV id='a' class='b c'` as `div#a.b.c`.
fn element_name(described: &str) -> String {
    let attribute = |opening: &str| Some(described.split_once(opening)?.1.split_once('\'')?.0);
    let head = described.split(" id='").next().and_then(|head| head.split(" class='").next());
    let tag = head.and_then(|head| head.split_whitespace().next_back()).unwrap_or("an element");
    let id = attribute(" id='").map(|id| format!("#{id}")).unwrap_or_default();
    let classes = attribute(" class='").unwrap_or_default().split_whitespace().take(NAMED);
    let classes: String = classes.flat_map(|class| [".", class]).collect();
    clip(&format!("{}{id}{classes}", tag.to_lowercase()), 80).into_owned()
}

/// The last two labels of the host stand in for its registrable domain, or three as under `co.uk`.
fn site_of(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    let Some(domain) = url.domain() else { return url.host_str().map(str::to_owned) };
    let is_in_sector = matches!(
        Vec::from_iter(domain.rsplit('.')).as_slice(),
        [country, "ac" | "co" | "com" | "edu" | "gov" | "ne" | "net" | "or" | "org", ..] if country.len() == 2
    );
    Some(
        domain
            .rmatch_indices('.')
            .nth(1 + usize::from(is_in_sector))
            .map_or(domain, |(at, _)| &domain[at + 1..])
            .to_owned(),
    )
}

fn largest(headline: String, resources: &[&Resource]) -> String {
    let mut resources = resources.to_vec();
    resources.sort_by_key(|it| (std::cmp::Reverse(it.bytes), &it.url));
    listing(headline, resources.iter().map(|it| clip(&it.url, 100).into_owned()))
}

fn listing(headline: String, names: impl Iterator<Item = String>) -> String {
    match names.take(NAMED).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => format!("{headline}."),
        names => format!("{headline}: {names}"),
    }
}

fn bytes(resources: &[&Resource]) -> u64 {
    resources.iter().fold(0, |total, it| total.saturating_add(it.bytes))
}

fn ms(time: f64) -> i64 {
    time.round() as i64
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
