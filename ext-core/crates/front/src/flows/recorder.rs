//! Makes a flow of a recording from Chrome DevTools' Recorder.

use policy::origin_of;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::flows::{FLOW_VERSION, Flow, Inputs};
use wire::{Code, Result, redact};

use super::expectation;
use super::parameters::Parameters;
use super::template;

const MODIFIERS: [&str; 4] = ["Control", "Meta", "Alt", "Shift"];
/// What they do to a field is in its next `change`.
const EDITING_KEYS: [&str; 7] = ["Backspace", "Delete", "CapsLock", "Home", "End", "ArrowLeft", "ArrowRight"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Recording {
    title: String,
    steps: Vec<Recorded>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Recorded {
    r#type: String,
    url: String,
    value: String,
    key: String,
    button: String,
    /// `main`, or the address of another tab.
    target: Option<String>,
    /// Each is a selector, or a chain of them from the outside in.
    selectors: Vec<Value>,
    visible: Option<bool>,
    count: Option<usize>,
    asserted_events: Vec<Map<String, Value>>,
}

pub struct Imported {
    pub flow: Flow,
    /// What the person should know.
    pub remarks: Vec<String>,
}

impl Recorded {
    fn chains(&self) -> impl Iterator<Item = Vec<&str>> {
        self.selectors.iter().map(|it| {
            it.as_array()
                .map_or(vec![it], |chain| chain.iter().collect())
                .into_iter()
                .filter_map(Value::as_str)
                .collect()
        })
    }

    fn is_of_password(&self) -> bool {
        let words = json!(self.selectors).to_string().to_lowercase();
        ["passw", "pwd", "passphrase", "kennwort", "mot de passe", "contraseña", "#pass\""]
            .iter()
            .any(|it| words.contains(it))
    }

    fn locator(&self) -> Option<Value> {
        let is_css =
            |it: &&str| !["aria/", "xpath/", "text/", "pierce/"].iter().any(|kind| it.starts_with(kind));
        let css = self.chains().find_map(|chain| chain.last().copied().filter(is_css));
        let named = |part: &&str| {
            let text = part.strip_prefix("aria/")?;
            let (name, role) = text
                .split_once("[role=\"")
                .map_or((text, None), |(name, role)| (name, role.split('"').next()));
            (!name.trim().is_empty()).then(|| (name.trim().to_owned(), role.map(str::to_owned)))
        };
        let mut names = self
            .chains()
            .map(|chain| Vec::from_iter(chain.iter().filter_map(named)))
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let text = || {
            self.chains()
                .find_map(|chain| chain.last()?.strip_prefix("text/"))
                .filter(|_| self.r#type != "change")
        };
        let Some((name, role)) = names.pop() else {
            return css.map(|it| json!({"selector": it})).or_else(|| Some(json!({"name": text()?})));
        };
        let mut target = json!({"name": name});
        if let Some(role) = role.as_deref().filter(|it| it.parse::<page::Role>().is_ok()) {
            target["role"] = role.into();
        }
        if let Some((outer, _)) = names.pop() {
            target["within"] = outer.into();
        }
        let id = css
            .and_then(|it| it.strip_prefix('#'))
            .filter(|it| it.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)));
        let is_control = role
            .and_then(|it| it.parse::<page::Role>().ok())
            .map_or(self.r#type == "change", page::Role::is_control);
        if is_control {
            target["seen"] = id.map_or(json!({}), |id| json!({"id": id}));
        }
        Some(target)
    }
}

/// `inputs` are the values that become parameters.
pub fn import(recording: &Recording, inputs: &Inputs) -> Result<Imported> {
    let (parameters, mut remarks) = (Parameters::of(inputs), Vec::new());
    let mut flow = Flow { version: FLOW_VERSION, description: recording.title.clone(), ..Flow::default() };
    let (mut held, mut address, mut tabs, mut values) =
        (Vec::<&str>::new(), String::new(), vec!["main"], parameters.values());
    let mut declared = Vec::from_iter(inputs.keys().cloned());
    for (index, it) in recording.steps.iter().enumerate() {
        let refuse = |problem: &str| {
            Code::InvalidRequest.error(format!("Step {} of the recording {problem}.", index + 1))
        };
        let target = || {
            let mut target = it.locator().ok_or_else(|| refuse("has no name and no CSS selector"))?;
            for key in ["name", "within"] {
                target.get_mut(key).into_iter().for_each(|it| parameters.in_value(it));
            }
            target
                .as_object_mut()
                .filter(|it| it.get("name").is_some_and(template::has_parameter))
                .map(|it| it.shift_remove("seen"));
            Ok::<_, wire::Error>(target)
        };
        let is_input = |next: &&Recorded| !matches!(next.r#type.as_str(), "keyDown" | "keyUp");
        let next_change =
            recording.steps.iter().skip(index + 1).find(is_input).filter(|next| next.r#type == "change");
        let is_changed_next = next_change.is_some_and(|next| {
            next.locator().is_some() && next.chains().any(|own| it.chains().any(|other| own == other))
        });
        let mut step = match it.r#type.as_str() {
            "navigate" => json!({"action": "navigate", "url": parameters.in_url(&it.url)}),
            "click" | "doubleClick" if is_changed_next => continue,
            "click" if it.button == "secondary" => {
                json!({"action": "click", "target": target()?, "button": "right"})
            }
            "click" | "doubleClick" | "hover" => json!({"action": it.r#type, "target": target()?}),
            "change"
                if is_changed_next
                    && recording
                        .steps
                        .iter()
                        .skip(index + 1)
                        .take_while(|it| !is_input(it))
                        .all(|it| it.key != "Enter") =>
            {
                continue;
            }
            "change" if it.is_of_password() && !parameters.is_value(&it.value) => {
                declared.push("password".into());
                remarks.push("The password was left out, and is the input password. The recording itself still holds it.".into());
                json!({"action": "fill", "target": target()?, "value": "{{password}}"})
            }
            "change" => {
                values.push(it.value.clone());
                json!({"action": "fill", "target": target()?, "value": parameters.in_text(&it.value)})
            }
            "keyDown" if MODIFIERS.contains(&it.key.as_str()) => {
                held.push(&it.key);
                continue;
            }
            "keyUp" => {
                held.retain(|key| *key != it.key);
                continue;
            }
            "keyDown"
                if next_change.is_some()
                    && (it.key.chars().count() == 1
                        || it.key == "Tab"
                        || EDITING_KEYS.contains(&it.key.as_str())) =>
            {
                continue;
            }
            "keyDown" => json!({"action": "press", "key": ([&held[..], &[&it.key]].concat().join("+"))}),
            "waitForElement" => {
                let (is_gone, mut target) = (it.visible == Some(false) || it.count == Some(0), target()?);
                target.as_object_mut().map(|it| it.shift_remove("seen"));
                json!({"action": "assert", "target": target, "condition": if is_gone { "not-exists" } else { "exists" }, "timeoutMs": 5000})
            }
            "close" => json!({"action": "close"}),
            "setViewport" | "scroll" | "emulateNetworkConditions" => continue,
            other => return Err(refuse(&format!("is a {other:.40}, which a flow cannot hold. Take it out"))),
        };
        if it.r#type == "navigate" && redact::url(&it.url) != it.url {
            remarks.push(format!(
                "The address of step {} holds a token. Look before you commit the file.",
                flow.steps.len()
            ));
        }
        let tab = it.target.as_deref().unwrap_or("main");
        tabs.extend((!tabs.contains(&tab)).then_some(tab));
        if tab != "main" {
            step["tab"] = json!(tabs.iter().position(|it| *it == tab));
        }
        let arrival = it
            .asserted_events
            .iter()
            .find_map(|event| event.get("url")?.as_str())
            .filter(|it| it.starts_with("http"));
        if let Some(to) =
            arrival.filter(|_| it.r#type != "navigate" && !template::has_parameter(&step["target"]))
        {
            step["then"] = json!({"address": expectation::address_after(&address, to, &values)});
        }
        address = arrival
            .or(Some(&it.url).filter(|it| it.starts_with("http")).map(String::as_str))
            .map_or(address, str::to_owned);
        flow.sites.extend(
            Some(origin_of(&address)).filter(|it| it.starts_with("http") && !flow.sites.contains(it)),
        );
        flow.steps.extend(step.as_object().cloned());
    }
    template::names_in(&json!(flow.steps), &mut flow.inputs);
    flow.inputs.retain(|name| declared.contains(name));
    remarks.dedup();
    match inputs.keys().find(|name| !flow.inputs.contains(name)) {
        Some(unused) => {
            Err(Code::InvalidRequest.error(format!("The recording does not have the value of {unused}.")))
        }
        None if flow.steps.is_empty() => Err(Code::InvalidRequest.error("The recording has no step.")),
        None => Ok(Imported { flow, remarks }),
    }
}
