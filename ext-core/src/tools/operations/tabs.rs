//! The operations on profiles, sessions and tabs.

use page::view::budget::Content;
use serde_json::{Value, json};
use wire::diagnostics::Environment;
use wire::frames::HostRequest;
use wire::text::{clip, quote};
use wire::{Code, Result, redact};

use super::declaration::{Does, Granular, declare, own};
use crate::engine::Cx;
use crate::engine::reply::Output;
use crate::tools::arguments::conform;
use crate::tools::{parse, schema};

pub const ALL: &[Granular] = &[
    declare("status", "", "The profile, and the session's tabs and environment.", own!(Read, status)),
    declare("capabilities", "pack", "Describes a pack of capabilities.", own!(Read, capabilities)),
    declare("list_profiles", "", "The connected browser profiles.", own!(Read, list_profiles))
        .also(&["diagnostics.profiles"]),
    declare("selected_profile", "", "The session's profile.", own!(Read, profile)),
    declare(
        "select_profile",
        "profileId*",
        "Chooses the profile of a session that has none yet.",
        own!(Read, profile),
    ),
    declare("name_profile", "label* profileId", "Labels the session's profile.", own!(Write, name_profile)),
    declare("name_session", "name*", "Titles the session's tab group.", own!(Read, name_session)),
    declare("list_tabs", "scope=user/session", "The person's tabs, or the session's.", own!(Read, list_tabs))
        .also(&["diagnostics.tabs"]),
    declare("selected_tab", "", "The session's current tab.", own!(Read, current_tab)),
    declare("get_tab", "tabId*", "A tab's title and address.", own!(Read, get_tab)),
    declare("new_tab", "", "Opens a blank tab in the background.", own!(Write, new_tab)),
    declare("claim_tab", "tabId*", "Takes one of the person's tabs into the session.", own!(Read, claim_tab)),
    declare(
        "configure",
        "tabId environment*",
        "Emulates a device or a network in the session's tabs.",
        own!(Write, configure),
    ),
    declare(
        "turn_end",
        "",
        "Detaches from the session's tabs until they are next used.",
        own!(Read, turn_end),
    ),
    declare(
        super::FINALIZE,
        "keep keepEnvironment",
        "Ends the session. It must be the only step.",
        own!(Write, finalize),
    ),
    declare(
        "history",
        "query limit from to",
        "Searches the browsing history, if the person has allowed that.",
        own!(Read, history),
    ),
];

async fn status(cx: &Cx, _: Value) -> Result<Output> {
    let mut output = Output::of(json!(cx.engine.profile())).with("connected", true);
    output.fields.extend(cx.shown_environment().map(|shown| ("environment".to_owned(), shown)));
    Ok(output.with_content("tabs", Content::Items(cx.list_tabs(false).await?)))
}

async fn capabilities(_: &Cx, input: Value) -> Result<Output> {
    super::describe(input["pack"].as_str())
}

async fn list_profiles(cx: &Cx, _: Value) -> Result<Output> {
    Ok(Output::default().with("profiles", cx.ask_host(HostRequest::ListProfiles).await?))
}

/// The host has chosen the profile by `profileId`, if it could.
async fn profile(cx: &Cx, input: Value) -> Result<Output> {
    let profile = cx.engine.profile();
    let is_own = |asked: &str| {
        asked == profile.profile_id
            || profile
                .profile_label
                .as_ref()
                .is_some_and(|label| label.to_lowercase() == asked.to_lowercase())
    };
    match input["profileId"].as_str().map(str::trim).filter(|asked| !is_own(asked)) {
        Some(other) => Err(Code::InvalidRequest.error(format!(
            "This session lives in profile {}. Use another sessionId for {}.",
            profile.profile_id,
            quote(other, 60)
        ))),
        None => Ok(Output::of(json!(profile))),
    }
}

async fn name_profile(cx: &Cx, input: Value) -> Result<Output> {
    profile(cx, input.clone()).await?;
    cx.engine.set_label(input["label"].as_str().unwrap_or_default()).await?;
    profile(cx, Value::Null).await
}

async fn name_session(cx: &Cx, input: Value) -> Result<Output> {
    cx.name_session(input["name"].as_str().unwrap_or_default()).await;
    Ok(Output::default())
}

async fn list_tabs(cx: &Cx, input: Value) -> Result<Output> {
    Ok(Output::default()
        .with_content("tabs", Content::Items(cx.list_tabs(input["scope"] != "session").await?)))
}

async fn get_tab(cx: &Cx, input: Value) -> Result<Output> {
    let found = cx.list_tabs(true).await?.into_iter().find(|tab| tab["id"] == input["tabId"]);
    found
        .map(Output::of)
        .ok_or_else(|| Code::TabClosed.error(format!("There is no tab {}. List the tabs.", input["tabId"])))
}

async fn current_tab(cx: &Cx, _: Value) -> Result<Output> {
    get_tab(cx, json!({"tabId": cx.chosen_tab()?.id})).await
}

async fn new_tab(cx: &Cx, _: Value) -> Result<Output> {
    Ok(Output::default().with("id", cx.new_tab().await?.id))
}

async fn claim_tab(cx: &Cx, input: Value) -> Result<Output> {
    cx.claim(parse(input["tabId"].clone())?).await?;
    cx.begin_recording().await;
    get_tab(cx, input).await
}

async fn configure(cx: &Cx, input: Value) -> Result<Output> {
    let given = conform(&schema::of::<Environment>(), input["environment"].clone(), "environment")?;
    Ok(Output::default().with("environment", cx.configure(&parse(given)?).await?))
}

async fn turn_end(cx: &Cx, _: Value) -> Result<Output> {
    Ok(Output::default().with("detached", cx.detach_idle_tabs()))
}

async fn finalize(_: &Cx, _: Value) -> Result<Output> {
    Err(Code::InvalidRequest.error("finalize must be the only step of its call."))
}

async fn history(cx: &Cx, input: Value) -> Result<Output> {
    let (browser, origins) = (&cx.engine.browser, cx.rules().origins);
    let mut wanted =
        json!({"text": input["query"].as_str().unwrap_or_default(), "startTime": 0, "maxResults": 1000});
    for (name, key, time_of_day) in [("from", "startTime", "00:00:00"), ("to", "endTime", "23:59:59")] {
        let Some(given) = input[name].as_str().map(str::trim) else { continue };
        let time = given.parse().or_else(|_| format!("{given}T{time_of_day}Z").parse::<jiff::Timestamp>());
        let invalid = |_| {
            Code::InvalidRequest.error(format!("{name} must be like 2025-01-31 or 2025-01-31T09:00:00Z."))
        };
        wanted[key] = time.map_err(invalid)?.as_millisecond().into();
    }
    if browser.api("permissions.contains", json!([{"permissions": ["history"]}])).await? != true {
        return Err(Code::PermissionDenied.error(
            "The person has not let agents search their history. They can allow it in tabwright's popup.",
        ));
    }
    let found = browser.api("history.search", json!([wanted])).await?;
    let visit = |item: &Value| {
        let url = item["url"].as_str().filter(|url| origins.check(url).is_ok())?;
        let time = jiff::Timestamp::from_millisecond(item["lastVisitTime"].as_f64()? as i64).ok()?;
        // A page with no title has its address for one.
        let title = redact::url(item["title"].as_str().unwrap_or_default());
        Some(
            json!({"url": clip(&redact::url(url), 300), "title": clip(&title, 100), "lastVisitAt": time.to_string()}),
        )
    };
    let limit = input["limit"].as_u64().unwrap_or(25) as usize;
    let visits = found.as_array().into_iter().flatten().filter_map(visit).take(limit).collect();
    Ok(Output::default().with_content("items", Content::Items(visits)))
}
