//! The figures of one page in a trace, and what they mean.

use serde_json::{Value, json};
use wire::Result;
use wire::text::{clip, counted};

use super::page::{Page, most_shifted, worst_window};
use super::timeline::{Resource, Span, Timeline, covered};

const LONG_TASK_MS: f64 = 50.0;
const NAMED: usize = 3;

/// Of the last page that was loaded, or the last whose URL holds `url`.
pub fn report(timeline: &Timeline, url: Option<&str>) -> Result<Value> {
    let page = Page::find(timeline, url)?;
    let since_start = |at: f64| page.navigation.map(|navigation| at - navigation.at);
    let first_paint = page.first_paint();
    let (lcp, lcp_element, lcp_image) =
        page.largest_paint().map_or((None, None, None), |(at, it, image)| (since_start(at), Some(it), image));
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
    let shifted = Vec::from_iter(most_shifted(&shifts).into_iter().take(NAMED));
    let cached = having(&|it| it.is_cached).len();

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
        "cachedResources": (cached > 0).then_some(cached),
        "transferBytes": bytes(&page.resources),
        "imageCount": images.len(),
        "imageLoadMs": ms(image_ms),
        "renderBlockingCount": blockers.len(),
        "layoutShiftCount": shifts.len(),
    });
    summary.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));

    let image = lcp_image.map(|url| format!(", which shows {}", clip(url, 200))).unwrap_or_default();
    let painted =
        lcp.zip(lcp_element).map(|(at, it)| (at > 2500.0, format!("{} ms, for {it}{image}.", ms(at))));
    let answered = inp.map(|(time, kind)| (time > 200.0, format!("{} ms, for a {kind}.", ms(time))));
    let arrived = document_ms.map(|time| (time > 2000.0, format!("{} ms until its last byte.", ms(time))));
    let blocked = page
        .navigation
        .map(|_| (!blockers.is_empty(), largest(counted(blockers.len(), "resource"), &blockers)));
    let tasks = match long_tasks.len() {
        0 => "None.".into(),
        count => format!(
            "{}, of up to {} ms; {} ms of blocking after the first paint.",
            counted(count, "long task"),
            ms(worst_task),
            ms(tbt)
        ),
    };
    let moved = listing(format!("CLS {cls:.3} from {}", counted(shifts.len(), "shift")), shifted.into_iter());
    let files = page.script_files.iter().map(|(url, time)| format!("{} ({} ms)", clip(url, 100), ms(*time)));
    let ran = listing(format!("{} ms on the main thread", ms(js_ms)), files);
    let pictured =
        largest(format!("{}, {} KiB", counted(images.len(), "image"), bytes(&images) >> 10), &images);
    let third_party = largest(format!("{} KiB from other sites", bytes(&foreign) >> 10), &foreign);
    let findings = [
        ("lcp", "Largest contentful paint", painted),
        ("inp", "Interaction to next paint", answered),
        ("slow-document-request", "Document request", arrived),
        ("render-blocking-resources", "Render-blocking resources", blocked),
        ("long-tasks", "Long tasks", Some((tbt > 200.0, tasks))),
        ("layout-shifts", "Layout shifts", Some((cls > 0.1, moved))),
        ("large-javascript", "JavaScript time", Some((js_ms > 500.0, ran))),
        ("image-loading", "Images", Some((images.len() > 19, pictured))),
        ("third-party-cost", "Third parties", Some((bytes(&foreign) > 500 << 10, third_party))),
    ];
    let insight = |(id, title, finding): (&str, &str, Option<(bool, String)>)| {
        let (warns, detail) = finding?;
        Some(
            json!({"id": id, "title": title, "severity": if warns { "warning" } else { "ok" }, "detail": detail}),
        )
    };
    let mut insights: Vec<Value> = findings.into_iter().filter_map(insight).collect();
    insights.sort_by_key(|insight| insight["severity"] == "ok");
    Ok(json!({"traceEventCount": timeline.event_count, "summary": summary, "insights": insights}))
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
