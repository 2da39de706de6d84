//! A call that is cut short stops at once, and says whether input went out.

use engine::control::{self, ControlRequest};
use serde_json::{Value, json};

use crate::rig::{NEXT, Rig, click};

/// Begins two clicks, and lets them come as far as a call with that text.
fn stuck_at(text: &'static str) -> (Rig, u64) {
    let mut rig = Rig::on_page();
    rig.rest(1000.0);
    rig.hangs_on = Some(text);
    let call = rig.begin("browser_run", json!({"steps": [click("Next"), click("Next")]}));
    rig.until(|rig| rig.hung.first().map(drop));
    (rig, call)
}

fn fate(reply: &Value) -> (&str, bool) {
    (reply["error"]["code"].as_str().unwrap(), reply["error"]["uncertain"] == true)
}

#[test]
fn before_its_input_it_has_done_nothing() {
    let (mut rig, call) = stuck_at("aimAndArm");
    rig.cancel(call);
    assert_eq!(fate(&rig.reply_to(call)), ("CANCELLED", false));
    assert!(rig.browser.clicked.is_empty());
}

#[test]
fn after_its_input_it_is_uncertain_and_no_later_step_runs() {
    let (mut rig, call) = stuck_at("mouseReleased");
    rig.cancel(call);
    assert_eq!(fate(&rig.reply_to(call)), ("CANCELLED", true));
    assert_eq!(rig.browser.clicked, [NEXT]);
    assert_eq!(rig.audit.last().unwrap().outcome, "cancelled");
}

#[test]
fn a_page_that_does_not_answer_ends_it_at_its_deadline() {
    let (mut rig, call) = stuck_at("settleAndCapture");
    assert_eq!(fate(&rig.reply_to(call)), ("TIMEOUT", true));
    assert_eq!(rig.browser.clicked, [NEXT]);
}

#[test]
fn stop_ends_it_and_refuses_the_next() {
    let (mut rig, call) = stuck_at("aimAndArm");
    let engine = rig.bridge.engine.clone();
    rig.finish(async move { control::control(&engine, ControlRequest::Stop).await.map(drop) }).unwrap();
    assert_eq!(fate(&rig.reply_to(call)), ("STOPPED_BY_USER", false));
    assert_eq!(rig.run(json!([click("Next")]))["status"], "stopped_by_user");
    assert!(rig.browser.clicked.is_empty());
}

#[test]
fn a_client_that_leaves_takes_its_call_and_its_tab_with_it() {
    let (mut rig, _) = stuck_at("aimAndArm");
    rig.disconnect();
    rig.until(|rig| rig.browser.urls().is_empty().then_some(()));
    assert!(rig.browser.clicked.is_empty());
}
