//! A consequential step waits for its token, and runs once.

use serde_json::{Value, json};

use crate::rig::{DELETE, NEXT, Rig, click, page};

fn paused() -> (Rig, Value) {
    let mut rig = Rig::on_page();
    let reply = rig.run(json!([click("Next"), click("Delete"), click("Next")]));
    assert_eq!((&reply["status"], &reply["pausedAt"]), (&json!("approval_required"), &json!(1)), "{reply}");
    assert_eq!(rig.browser.clicked, [NEXT]);
    (rig, json!({"approvalToken": reply["approvalToken"]}))
}

#[test]
fn the_token_goes_on_where_the_chain_paused_and_only_once() {
    let (mut rig, token) = paused();
    rig.rest(60_000.0);
    assert_eq!(rig.call("browser_run", token.clone())["status"], "completed");
    assert_eq!(rig.call("browser_run", token)["status"], "approval_token_invalid");
    assert_eq!(rig.browser.clicked, [NEXT, DELETE, NEXT]);
}

#[test]
fn a_token_expires() {
    let (mut rig, token) = paused();
    rig.rest(301_000.0);
    assert_eq!(rig.call("browser_run", token)["status"], "approval_token_invalid");
    assert_eq!(rig.browser.clicked, [NEXT]);
}

#[test]
fn an_approval_is_void_once_its_name_means_another_element() {
    let (mut rig, token) = paused();
    rig.browser.page = page("Delete", "Next");
    assert_eq!(rig.call("browser_run", token)["error"]["code"], "APPROVAL_TOKEN_INVALID");
    assert_eq!(rig.browser.clicked, [NEXT]);
}

#[test]
fn a_click_that_was_aimed_by_the_old_page_goes_by_the_new_one() {
    let mut rig = Rig::on_page();
    rig.browser.page = page("Delete", "Next");
    assert_eq!(rig.run(json!([click("Next")]))["status"], "completed");
    assert_eq!(rig.browser.clicked, [DELETE]);
}

#[test]
fn scripts_for_each_page_need_approval() {
    let mut rig = Rig::on_page();
    let reply =
        rig.call("browser_session", json!({"action": "configure", "environment": {"initScripts": ["0"]}}));
    assert_eq!(reply["status"], "approval_required");
}
