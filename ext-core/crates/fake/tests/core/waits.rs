//! How often a step waits for the browser, and that a shell's target is waited for.

use serde_json::json;

use crate::rig::{NEXT, Rig, click, page};

#[test]
fn a_click_waits_three_times() {
    for target in [json!({"name": "Next"}), json!({"nodeId": "n1"})] {
        let mut rig = Rig::on_page();
        // As long as a model thinks, after which the tab has gone to rest.
        rig.rest(5000.0);
        let before = rig.waits;
        let call = rig.begin("browser_run", json!({"steps": [{"action": "click", "target": target}]}));
        rig.until(|rig| rig.browser.clicked.first().map(drop));
        rig.browser.page = page("Done", "Delete");
        let reply = rig.reply_to(call);
        assert!(reply["changes"][0].as_str().unwrap().contains("Done"), "{reply}");
        assert_eq!((rig.waits - before, &rig.browser.clicked[..]), (3, &[NEXT][..]));
    }
}

#[test]
fn a_path_and_a_name_both_wait_for_an_element_that_is_late() {
    for (tool, arguments) in [
        ("domshell_execute", json!({"command": "click later_btn"})),
        ("browser_run", json!({"steps": [click("Later")]})),
    ] {
        let mut rig = Rig::on_page();
        let call = rig.begin(tool, arguments);
        rig.rest(400.0);
        rig.browser.page = page("Later", "Delete");
        let reply = rig.reply_to(call);
        assert_eq!(rig.browser.clicked, [NEXT], "{reply}");
    }
}
