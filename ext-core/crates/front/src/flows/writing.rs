//! Makes a flow of recorded steps: fingerprints in place of refs, parameters in place of values, and no password.

use std::rc::Rc;

use engine::call::sightings::{Sighting, Sightings};
use engine::flows::aftermath::Ending;
use engine::flows::recording::Trace;
use engine::{Effect, Op};
use ops::acting::click::Click;
use ops::acting::fill::Fill;
use ops::navigation::navigate::Navigate;
use page::Ref;
use policy::origin_of;
use serde_json::{Map, Value, json};
use wire::flows::{Expected, FLOW_VERSION, Flow, Inputs, plain_name};
use wire::locator::given;
use wire::{Code, Locator, Result, TabId, redact};

use super::expectation;
use super::parameters::Parameters;
use super::template::{self, has_parameter};
use crate::conforming;

const LOCATORS: [&str; 3] = ["target", "to", "next"];
const VALUES: [&str; 6] = ["value", "find", "files", "promptText", "code", "saveAs"];

/// Without what is null, and what only says that the usual is meant.
fn pruned(value: Value) -> Value {
    let Value::Object(mut fields) = value else { return value };
    fields.retain(|key, it| {
        let is_usual = matches!(
            (key.as_str(), it.as_str()),
            ("button", Some("left")) | ("waitUntil", Some("domcontentloaded"))
        );
        !(it.is_null() || is_usual || *it == false || *it == json!([]) || *it == json!({}))
    });
    fields
        .into_iter()
        .map(|(key, it)| if LOCATORS.contains(&key.as_str()) { (key, pruned(it)) } else { (key, it) })
        .collect()
}

fn is_fleeting(it: &Locator) -> bool {
    let is_ref = |words: &Option<String>| given(words).and_then(Ref::parse).is_some();
    given(&it.node_id).or(given(&it.from_step)).or(given(&it.path)).is_some()
        || it.route.is_some()
        || is_ref(&it.within)
        || is_ref(&it.row)
}

/// Of a box or a switch that was plainly clicked.
fn state_after_click(trace: &Trace) -> Option<bool> {
    let click: Click =
        conforming::parse(trace.arguments.clone()).ok().filter(|_| trace.spec.name == Click::SPEC.name)?;
    let is_plain =
        click.modifiers.is_empty() && click.button == Default::default() && !trace.aftermath.has_loaded;
    trace.sightings.of(&click.target)?.is_checked.filter(|_| is_plain).map(|before| !before)
}

pub struct Writer {
    parameters: Parameters,
    /// The inputs, and all else that was typed.
    values: Vec<String>,
    /// The parameters that stand for typed passwords.
    pub withheld: Vec<String>,
    /// Steps that were written with their parameters have values only where values were meant.
    is_of_session: bool,
}

impl Writer {
    pub fn new(inputs: &Inputs, is_of_session: bool) -> Self {
        let parameters = Parameters::of(inputs);
        Self { values: parameters.values(), parameters, withheld: Vec::new(), is_of_session }
    }

    /// `written` has its parameters. `None` if it cannot be found again.
    pub fn target(&self, written: &Locator, sighting: Option<&Sighting>, is_read: bool) -> Option<Value> {
        let text = |it: &Option<String>| {
            given(it).map(|it| if self.is_of_session { self.parameters.in_text(it) } else { it.to_owned() })
        };
        // A button that is called as a value happens to be says what it does.
        let is_its_job = sighting.is_some_and(|it| {
            it.portrait.role == "button"
                && it.portrait.fingerprint.marks.r#type != "button"
                && !it.portrait.fingerprint.marks.form.is_empty()
        });
        let own = Locator {
            name: if is_its_job { written.name.clone() } else { text(&written.name) },
            within: text(&written.within),
            row: text(&written.row),
            selector: text(&written.selector),
            query: text(&written.query),
            ..written.clone()
        };
        let is_of_data = has_parameter(&json!([own.name, own.selector, own.query]));
        let stands = !is_fleeting(&own) && (is_of_data || is_read || given(&own.column).is_some());
        let Some(Sighting { portrait, is_control, .. }) =
            sighting.filter(|it| !stands && (it.is_control || is_fleeting(&own)))
        else {
            return (!is_fleeting(&own)).then(|| pruned(json!(own)));
        };
        let lasting = |words: &Option<String>| words.clone().filter(|it| Ref::parse(it).is_none());
        let of_row = portrait
            .row_words
            .iter()
            .find(|it| self.parameters.in_text(it) != **it)
            .or(portrait.row_words.first());
        let (within, row) =
            (lasting(&own.within).or(of_row.map(|it| self.parameters.in_text(it))), lasting(&own.row));
        let name = if is_its_job || (given(&own.name).is_some() && !is_fleeting(&own)) {
            portrait.name.clone()
        } else {
            self.parameters.in_text(&portrait.name)
        };
        let mut seen = portrait.fingerprint.clone();
        for marks in seen.twins.iter_mut().chain([&mut seen.marks]) {
            let texts = [&mut marks.section, &mut marks.lead].into_iter().chain(&mut marks.dialog);
            texts.for_each(|it| *it = self.parameters.in_text(it));
        }
        let is_known = *is_control && name == portrait.name;
        if !is_known && name.is_empty() {
            let id = Some(&seen.marks.id).filter(|it| !it.is_empty())?;
            return Some(json!({"selector": format!("[id={}]", json!(id))}));
        }
        let role = Some(portrait.role.to_owned()).filter(|it| !it.is_empty());
        let mut target = pruned(json!(Locator { name: Some(name), role, within, row, ..Locator::default() }));
        if is_known {
            target["seen"] = json!(seen);
        }
        Some(target)
    }

    fn withhold(&mut self, value: &mut Value, label: &str) {
        if value.as_str().is_some_and(|it| !it.is_empty() && !has_parameter(value)) || value.is_number() {
            let plain = label.to_lowercase().replace(|it: char| !it.is_alphanumeric(), " ");
            let name =
                Some(Vec::from_iter(plain.split_whitespace().take(4)).join("_")).filter(|it| !it.is_empty());
            let name = name.unwrap_or_else(|| "password".into());
            *value = format!("{{{{{name}}}}}").into();
            self.withheld.extend((!self.withheld.contains(&name)).then_some(name));
        }
    }

    fn fields(
        &mut self,
        step: &mut Map<String, Value>,
        sightings: &Sightings,
        finds_values: bool,
    ) -> Option<()> {
        let Some(Value::Object(written)) = step.get("fields").cloned() else { return Some(()) };
        let earlier = step.shift_remove("targets").unwrap_or_default();
        let (mut fields, mut targets) = (Map::new(), Map::new());
        for ((key, mut value), (_, used)) in written.into_iter().zip(&sightings.fields) {
            let sighting = sightings.of(used);
            if finds_values {
                self.parameters.in_value(&mut value);
            }
            let label = sighting.map(|it| it.portrait.name.as_str()).unwrap_or_default();
            if sighting.is_some_and(|it| it.is_secret) {
                self.withhold(&mut value, label);
            }
            let is_of_data = has_parameter(&key.as_str().into());
            let own = conforming::parse::<Locator>(earlier[&key].clone()).unwrap_or_else(|_| used.clone());
            let target = if is_of_data { None } else { Some(self.target(&own, sighting, false)?) };
            let mut key = if Ref::parse(&key).is_some() {
                Some(label).filter(|it| !it.is_empty()).unwrap_or("field").to_owned()
            } else {
                key
            };
            while fields.contains_key(&key) {
                key.push('+');
            }
            targets.extend(target.map(|it| (key.clone(), it)));
            fields.insert(key, value);
        }
        step.extend([("fields".to_owned(), fields.into()), ("targets".to_owned(), targets.into())]);
        Some(())
    }

    fn step(&mut self, trace: &Trace) -> Option<Map<String, Value>> {
        let written = trace.written.clone().filter(|it| it["action"] == trace.spec.name);
        let finds_values = written.is_none() || self.is_of_session;
        let mut step = Map::from_iter([("action".to_owned(), trace.spec.name.into())]);
        step.extend(
            written
                .unwrap_or_else(|| pruned(trace.arguments.clone()))
                .as_object()
                .cloned()
                .unwrap_or_default(),
        );
        step.retain(|key, _| !["id", "then", "tab"].contains(&key.as_str()));
        step.iter_mut()
            .filter(|(key, _)| finds_values && VALUES.contains(&key.as_str()))
            .for_each(|(_, it)| self.parameters.in_value(it));
        if let Some(Value::String(url)) = step.get_mut("url") {
            *url = if finds_values { self.parameters.in_url(url) } else { url.clone() };
            let is_secret = redact::url(url) != *url;
            step.iter_mut()
                .filter(|(key, _)| is_secret && *key == "url")
                .for_each(|(_, it)| self.withhold(it, "address"));
        }
        let mut secret_field = (trace.types_secret && trace.arguments["target"].is_null()).then(String::new);
        for key in LOCATORS {
            let Some(used) =
                conforming::parse::<Locator>(trace.arguments[key].clone()).ok().filter(|it| !it.is_blank())
            else {
                step.shift_remove(key);
                continue;
            };
            let (sighting, written) =
                (trace.sightings.of(&used), conforming::parse(step.get(key)?.clone()).ok()?);
            secret_field =
                secret_field.or(sighting.filter(|it| it.is_secret).map(|it| it.portrait.name.clone()));
            let is_read = trace.spec.effect == Effect::None || trace.spec.is_terse;
            step.insert(key.to_owned(), self.target(&written, sighting, is_read)?);
        }
        if let Some((label, value)) = secret_field.zip(step.get_mut("value")) {
            self.withhold(value, &label);
        }
        if step.get("settle").is_some_and(|it| {
            conforming::parse::<Locator>(it["target"].clone()).is_ok_and(|it| is_fleeting(&it))
        }) {
            step.shift_remove("settle");
        }
        self.fields(&mut step, &trace.sightings, finds_values).map(|()| step)
    }

    fn expected(&mut self, trace: &Trace, step: &Map<String, Value>, is_last: bool) -> Expected {
        let typed = trace.arguments["fields"]
            .as_object()
            .into_iter()
            .flat_map(Map::values)
            .chain([&trace.arguments["value"]]);
        self.values.extend(typed.filter_map(Value::as_str).map(str::to_owned));
        let (after, values) = (&trace.aftermath, &self.values);
        if trace.spec.name == Navigate::SPEC.name
            || (trace.spec.effect != Effect::MayNavigate && !is_last)
            || trace.spec.is_terse
        {
            return Expected::default();
        }
        let target = step.get("target").unwrap_or(&Value::Null);
        let (is_link, has_moved) = (target["role"] == "link", after.from != after.to);
        // A page that is only opened may read by POST.
        let request = after
            .requests
            .iter()
            .rfind(|it| it.ending.is_good() && !(is_link && has_moved && it.ending == Ending::Status(200)));
        let redirected = after.requests.iter().find(|it| matches!(it.ending, Ending::Status(300..400)));
        let leads_to_record = request.is_none()
            && has_parameter(&json!([target["name"], target["within"], target["row"], target["selector"]]));
        let has_address = (has_moved || request.is_some()) && !leads_to_record;
        let message = expectation::message_of(&after.news, values);
        Expected {
            address: if has_address {
                expectation::address_after(&after.from, &after.to, values)
            } else {
                String::new()
            },
            request: redirected.or(request).map(|it| expectation::request_of(it, values)).unwrap_or_default(),
            message: if request.is_some() || (is_last && !has_moved) { message } else { String::new() },
        }
    }

    /// `declared` are the names that are parameters, beside those that it makes.
    pub fn flow(&mut self, traces: &[Rc<Trace>], declared: &Inputs) -> Result<Flow> {
        let (mut flow, mut tabs) =
            (Flow { version: FLOW_VERSION, ..Flow::default() }, Vec::<Option<TabId>>::new());
        let last_write = traces.iter().rposition(|it| it.spec.effect != Effect::None);
        for (index, trace) in traces.iter().enumerate() {
            if index == 0 && trace.spec.name != Navigate::SPEC.name && trace.before.url.starts_with("http") {
                let mut url = Value::from(self.parameters.in_url(&trace.before.url));
                if redact::url(&trace.before.url) != trace.before.url {
                    self.withhold(&mut url, "address");
                }
                flow.steps.push(Map::from_iter([
                    ("action".to_owned(), Navigate::SPEC.name.into()),
                    ("url".to_owned(), url),
                ]));
            }
            let mut step = self.step(trace).ok_or_else(|| {
                Code::TargetUnsuitable.error(format!(
                    "The {} that was step {index} has a target without a name or an id, so no flow was saved. Target it by selector.",
                    trace.spec.name
                ))
            })?;
            tabs.extend((!tabs.contains(&trace.tab)).then_some(trace.tab));
            step.extend(
                tabs.iter()
                    .position(|it| *it == trace.tab)
                    .filter(|it| *it > 0)
                    .map(|tab| ("tab".to_owned(), tab.into())),
            );
            let then = match state_after_click(trace) {
                // On another record the box may be ticked already.
                Some(is_checked) => {
                    step.extend([
                        ("action".to_owned(), Fill::SPEC.name.into()),
                        ("value".to_owned(), is_checked.to_string().into()),
                    ]);
                    Expected::default()
                }
                None => self.expected(trace, &step, Some(index) == last_write),
            };
            step.extend((then != Expected::default()).then(|| ("then".to_owned(), json!(then))));
            flow.steps.push(step);
            for site in [&trace.aftermath.from, &trace.aftermath.to]
                .into_iter()
                .skip(usize::from(trace.spec.name == Navigate::SPEC.name))
            {
                flow.sites.extend(
                    Some(origin_of(site)).filter(|it| it.starts_with("http") && !flow.sites.contains(it)),
                );
            }
        }
        template::names_in(&json!(flow.steps), &mut flow.inputs);
        flow.inputs.retain(|name| {
            self.withheld.contains(name) || declared.keys().any(|it| plain_name(it) == plain_name(name))
        });
        Ok(flow)
    }
}
