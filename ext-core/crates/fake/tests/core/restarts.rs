//! What a new worker takes over, and what it does not.

use engine::control::{self, ControlRequest};
use serde_json::{Value, json};

use crate::rig::{NEXT, Rig, URL, click};

fn first_ref(rig: &mut Rig) -> Value {
    let reply = rig.call("browser_observe", json!({"mode": "outline"}));
    reply["result"]["outline"][0].as_str().unwrap().split(' ').next().into()
}

#[test]
fn a_session_keeps_its_tab_and_no_ref_is_given_twice() {
    let mut rig = Rig::on_page();
    let old = first_ref(&mut rig);
    rig.rest(1000.0);
    rig.restart();
    assert_ne!(first_ref(&mut rig), old);
    assert_eq!(rig.run(json!([{"action": "click", "target": {"nodeId": old}}]))["status"], "stale_target");
    assert_eq!(rig.run(json!([click("Next")]))["status"], "completed");
    assert_eq!((rig.browser.urls(), &rig.browser.clicked[..]), (vec![URL], &[NEXT][..]));
}

#[test]
fn a_step_that_was_under_way_is_not_repeated_and_its_token_is_void() {
    let mut rig = Rig::on_page();
    let paused = rig.run(json!([click("Next"), click("Delete")]));
    rig.restart();
    let reply = rig.call("browser_run", json!({"approvalToken": paused["approvalToken"]}));
    assert_eq!(reply["status"], "approval_token_invalid");
    assert_eq!(rig.browser.clicked, [NEXT]);
}

#[test]
fn stop_outlasts_it() {
    let mut rig = Rig::on_page();
    let engine = rig.bridge.engine.clone();
    rig.finish(async move { control::control(&engine, ControlRequest::Stop).await.map(drop) }).unwrap();
    rig.restart();
    assert_eq!(rig.run(json!([click("Next")]))["status"], "stopped_by_user");
}

#[test]
fn a_bookmark_keeps_its_stored_form() {
    let mut rig = Rig::on_page();
    let old = json!([{"shell.bookmark.old": {"version": 1, "value": "~/tabs/mail"}}]);
    rig.browser.call("storage.local.set", &old).unwrap();
    rig.call("domshell_execute", json!({"command": "bookmark new ~/tabs/shop"}));
    rig.restart();
    let listed = rig.call("domshell_execute", json!({"command": "bookmark"}));
    assert!(listed.as_str().unwrap().starts_with("@new  ~/tabs/shop\n@old  ~/tabs/mail\n"), "{listed}");
    let stored = rig.browser.call("storage.local.get", &json!(["shell.bookmark.new"])).unwrap();
    assert_eq!(stored["shell.bookmark.new"], json!({"version": 1, "value": "~/tabs/shop"}));
}
