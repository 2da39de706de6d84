//! browser_observe.

use page::view::budget::Line;
use serde_json::Value;
use wire::Result;
use wire::requests::{Addressed, Mode, Observe};

use super::{open, parse};
use crate::engine::Request;
use crate::engine::reply::Draft;
use crate::engine::report::View;

/// What changed since the last reply is a footnote to what was asked for.
const LATE_CHANGES: usize = 8;

pub async fn call(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<Observe> { request: observe, session_id, .. } = parse(arguments)?;
    let cx = open(request, session_id, observe.max_chars)?;
    if let Some(cursor) = observe.cursor.as_deref().filter(|cursor| !cursor.is_empty()) {
        return cx.send_next_page(cursor);
    }
    let observed = async {
        observe.tab_id.map(|id| cx.switch_to(id)).transpose()?;
        match observe.view.mode {
            Mode::Capabilities => super::operations::describe(observe.view.pack.as_deref()),
            _ => cx.observe(&observe.view).await,
        }
    };
    let observed = observed.await;
    let mut report = cx.report_without_outline();
    report.view = match report.view {
        Some(View::Changes(mut lines)) if !lines.is_empty() => {
            let more = lines.len().saturating_sub(LATE_CHANGES);
            lines.truncate(LATE_CHANGES);
            lines.extend((more > 0).then(|| Line::plain(format!("… {more} more; read the outline"))));
            Some(View::Changes(lines))
        }
        _ => None,
    };
    let is_error = observed.is_err();
    let mut draft = match observed {
        Ok(output) => {
            report.url.take_if(|_| output.fields.contains_key("url"));
            let mut draft = Draft::new(
                &cx,
                true,
                if observe.view.mode == Mode::Capabilities { "capabilities" } else { "observed" },
            );
            draft.add("result", output);
            draft
        }
        Err(error) => Draft::failed(&cx, &error),
    };
    draft.add_report(report);
    cx.send(draft, is_error);
    Ok(())
}
