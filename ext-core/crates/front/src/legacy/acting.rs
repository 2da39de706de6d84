//! The steps of browser_run, under opencode-chromium's names.

use serde_json::{Value, json};

use crate::legacy::declaration::{Granular, declare, same, target, with};

pub const ALL: &[Granular] = &[
    declare("navigate", "tabId url* waitUntil timeoutMs", "Loads a URL.", "navigate", same)
        .also(&["navigation.navigate"]),
    declare("reload", "tabId bypassCache", "Loads the page again.", "reload", same)
        .also(&["navigation.reload"]),
    declare("back", "tabId", "Goes back.", "back", same).also(&["navigation.back"]),
    declare("forward", "tabId", "Goes forward.", "forward", same).also(&["navigation.forward"]),
    declare("close_tab", "tabId", "Closes a tab of the session.", "close", same),
    declare("click", "tabId x* y* button", "Clicks at a point.", "click", aimed),
    declare("double_click", "tabId x* y* button", "Double-clicks at a point.", "doubleClick", aimed),
    declare("move", "tabId x* y* waitForArrival", "Moves the mouse to a point.", "hover", aimed),
    declare(
        "hover",
        "tabId nodeId selector x y",
        "Moves the mouse over an element or a point.",
        "hover",
        aimed,
    ),
    declare(
        "scroll",
        "tabId x y scrollX scrollY",
        "Scrolls the page, or what is at a point.",
        "scroll",
        aimed,
    ),
    declare("drag", "tabId path* button", "Drags along a path.", "drag", same).also(&["advanced.drag"]),
    declare("type", "tabId text*", "Types into the focused element.", "type", worded).also(&["forms.type"]),
    declare("keypress", "tabId key*", "Presses a key, or a chord such as Control+A.", "press", same)
        .also(&["forms.press"]),
    declare("dom_click", "tabId nodeId*", "Clicks the element of a ref.", "click", aimed),
    declare(
        "dom_type",
        "tabId nodeId* text* mode=append/replace/focus",
        "Types into the element of a ref; appends by default.",
        "type",
        worded,
    ),
    declare(
        "locator_click",
        "tabId selector*",
        "Clicks the element that a CSS selector matches.",
        "click",
        aimed,
    ),
    declare(
        "locator_fill",
        "tabId selector* value* mode=append/replace/focus",
        "Sets a field's value.",
        "fill",
        worded,
    )
    .also(&["forms.fill", "forms.replaceText"]),
    declare("forms.select", "tabId selector* value* mode~", "Chooses an option.", "select", aimed),
    declare(
        "forms.fillForm",
        "tabId fields selector value mode~",
        "Fills fields, given as selector → value.",
        "fillForm",
        as_form,
    ),
    declare(
        "set_file_input",
        "tabId files* selector",
        "Gives files to a file input.",
        "upload",
        to_file_input,
    )
    .also(&["uploads.setFileInput"]),
    declare(
        "handle_dialog",
        "tabId value=accept/dismiss promptText",
        "Answers the open dialog; accepts by default.",
        "handleDialog",
        accepting,
    ),
    declare("clipboard_read_text", "tabId", "Reads the clipboard.", "clipboardRead", same)
        .also(&["clipboard.read"]),
    declare("clipboard_write_text", "tabId text*", "Writes the clipboard.", "clipboardWrite", worded)
        .also(&["clipboard.write"]),
    declare(
        "screenshot",
        "tabId fullPage format quality selector clip timeoutMs",
        "Pictures the viewport, the page or an element.",
        "screenshot",
        aimed,
    )
    .also(&["visual.screenshot"]),
];

fn aimed(input: &Value) -> Value {
    with(input, "target", target(input))
}

fn worded(input: &Value) -> Value {
    let action = input["mode"].as_str().map(|mode| match mode {
        "append" => "type",
        "focus" => "focus",
        _ => "fill",
    });
    json!({"action": action, "target": target(input), "value": input.get("text").unwrap_or(&input["value"])})
}

fn as_form(input: &Value) -> Value {
    let single = input["selector"]
        .as_str()
        .zip(input.get("value"))
        .map(|(selector, value)| json!({ selector: value }));
    json!({"fields": input.get("fields").cloned().or(single)})
}

fn to_file_input(input: &Value) -> Value {
    with(input, "target", json!({"selector": input["selector"].as_str().unwrap_or("input[type=file]")}))
}

fn accepting(input: &Value) -> Value {
    with(input, "value", input["value"].as_str().unwrap_or("accept").into())
}
