//! The operations that are steps of browser_run under other names.

use serde_json::{Value, json};

use super::declaration::{Does::Step, Granular, declare, target};

pub const ALL: &[Granular] = &[
    declare("navigate", "tabId url* waitUntil timeoutMs", "Loads a URL.", Step("navigate", same))
        .also(&["navigation.navigate"]),
    declare("reload", "tabId bypassCache", "Loads the page again.", Step("reload", same))
        .also(&["navigation.reload"]),
    declare("back", "tabId", "Goes back.", Step("back", same)).also(&["navigation.back"]),
    declare("forward", "tabId", "Goes forward.", Step("forward", same)).also(&["navigation.forward"]),
    declare("close_tab", "tabId", "Closes a tab of the session.", Step("close", same)),
    declare("click", "tabId x* y* button", "Clicks at a point.", Step("click", aimed)),
    declare("double_click", "tabId x* y* button", "Double-clicks at a point.", Step("doubleClick", aimed)),
    declare("move", "tabId x* y* waitForArrival", "Moves the mouse to a point.", Step("hover", aimed)),
    declare(
        "hover",
        "tabId nodeId selector x y",
        "Moves the mouse over an element or a point.",
        Step("hover", aimed),
    ),
    declare(
        "scroll",
        "tabId x y scrollX scrollY",
        "Scrolls the page, or what is at a point.",
        Step("scroll", aimed),
    ),
    declare("drag", "tabId path* button", "Drags along a path.", Step("drag", same)).also(&["advanced.drag"]),
    declare("type", "tabId text*", "Types into the focused element.", Step("type", worded))
        .also(&["forms.type"]),
    declare("keypress", "tabId key*", "Presses a key, or a chord such as Control+A.", Step("press", same))
        .also(&["forms.press"]),
    declare("dom_click", "tabId nodeId*", "Clicks the element of a ref.", Step("click", aimed)),
    declare(
        "dom_type",
        "tabId nodeId* text* mode=append/replace/focus",
        "Types into the element of a ref; appends by default.",
        Step("type", worded),
    ),
    declare(
        "locator_click",
        "tabId selector*",
        "Clicks the element that a CSS selector matches.",
        Step("click", aimed),
    ),
    declare(
        "locator_fill",
        "tabId selector* value* mode=append/replace/focus",
        "Sets a field's value.",
        Step("fill", worded),
    )
    .also(&["forms.fill", "forms.replaceText"]),
    declare("forms.select", "tabId selector* value* mode~", "Chooses an option.", Step("select", aimed)),
    declare(
        "forms.fillForm",
        "tabId fields selector value mode~",
        "Fills fields, given as selector → value.",
        Step("fillForm", as_form),
    ),
    declare(
        "set_file_input",
        "tabId files* selector",
        "Gives files to a file input.",
        Step("upload", to_file_input),
    )
    .also(&["uploads.setFileInput"]),
    declare(
        "handle_dialog",
        "tabId value=accept/dismiss promptText",
        "Answers the open dialog; accepts by default.",
        Step("handleDialog", accepting),
    ),
    declare("clipboard_read_text", "tabId", "Reads the clipboard.", Step("clipboardRead", same))
        .also(&["clipboard.read"]),
    declare("clipboard_write_text", "tabId text*", "Writes the clipboard.", Step("clipboardWrite", worded))
        .also(&["clipboard.write"]),
    declare(
        "screenshot",
        "tabId fullPage format quality selector clip timeoutMs",
        "Pictures the viewport, the page or an element.",
        Step("screenshot", aimed),
    )
    .also(&["visual.screenshot"]),
];

fn same(input: &Value) -> Value {
    input.clone()
}

fn with(input: &Value, key: &str, value: Value) -> Value {
    let mut fields = input.clone();
    fields[key] = value;
    fields
}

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
