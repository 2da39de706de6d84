//! What holds of every operation.

use std::rc::Rc;

use engine::{Call, Event, Manner, Op, Spec};
use futures::FutureExt;
use ops::List;
use policy::Tier;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::policy::Policy;
use wire::{Code, Result};

use crate::rig::Rig;

/// A value for each property of a schema.
fn sample(schema: &Value) -> Value {
    let least = |keyword: &str| schema[keyword].as_u64().unwrap_or(0).max(1);
    match schema["type"].as_str() {
        _ if schema["enum"].is_array() => schema["enum"].as_array().unwrap().last().unwrap().clone(),
        Some("object") => front::schema::properties(schema.as_object().unwrap())
            .map(|(name, shape)| (name.clone(), sample(shape)))
            .collect::<serde_json::Map<_, _>>()
            .into(),
        Some("array") => vec![sample(&schema["items"]); least("minItems") as usize].into(),
        Some("boolean") => true.into(),
        Some("integer") => least("minimum").into(),
        Some("number") => 1.5.into(),
        _ => "text".into(),
    }
}

/// Whether all that `part` says is in `whole`.
fn holds(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(fields) => fields.iter().all(|(name, field)| holds(&whole[name], field)),
        Value::Array(items) => items.iter().enumerate().all(|(at, item)| holds(&whole[at], item)),
        _ => whole == part,
    }
}

/// The operation with a handler that never ends, so that a cancellation finds it running.
#[derive(serde::Serialize)]
struct Stalled<O>(O);

impl<O: Op> Op for Stalled<O> {
    const SPEC: &'static Spec = O::SPEC;
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        let _ = self.0.run(call).await;
        std::future::pending().await
    }
}

fn events(rig: &Rig) -> Vec<Event> {
    rig.bridge.engine.session("own").unwrap().log.events().into_iter().map(|logged| logged.event).collect()
}

#[derive(Default)]
struct Walk {
    names: Vec<&'static str>,
}

impl List for Walk {
    fn add<O: Op + Default + Serialize + DeserializeOwned + JsonSchema>(&mut self) {
        let name = O::SPEC.name;
        assert!(!self.names.contains(&name), "two operations are called {name}");
        self.names.push(name);
        arguments_come_back::<O>(name);
        passes_only_as_far_as_the_policy_allows::<O>(name);
        is_logged_when_cancelled::<O>(name);
    }
}

fn arguments_come_back<O: Serialize + DeserializeOwned + JsonSchema>(name: &str) {
    let given = sample(&front::schema::of::<O>().into());
    let written =
        json!(serde_json::from_value::<O>(given.clone()).unwrap_or_else(|error| panic!("{name}: {error}")));
    assert!(holds(&written, &given), "{name} made {written} of {given}");
    assert_eq!(json!(serde_json::from_value::<O>(written.clone()).unwrap()), written, "{name}");
}

fn passes_only_as_far_as_the_policy_allows<O: Op + Default>(name: &str) {
    let mut rig = Rig::new(Policy { write: false, script: false, ..Policy::default() });
    let ((exchange, _), op, waits) = (rig.exchange(), Rc::new(O::default()), rig.waits);
    let own = op.clone();
    let outcome =
        rig.finish(async move { engine::perform(&exchange, &*own, &Manner::default()).await.map(drop) });
    if op.tier() == Tier::Read {
        assert_eq!(rig.audit.last().unwrap().tier, "read", "{name}");
        return;
    }
    assert_eq!(outcome.unwrap_err().code, Code::PermissionDenied, "{name}");
    assert_eq!(events(&rig), [Event::Started, Event::Finished("permission_denied")], "{name}");
    assert_eq!(rig.waits, waits, "{name} reached the browser");
}

fn is_logged_when_cancelled<O: Op + Default>(name: &str) {
    let mut rig = Rig::new(Policy { sensitive: true, ..Policy::default() });
    let (exchange, call) = rig.exchange();
    let mut running = rig
        .spawn(async move { engine::perform(&exchange, &Stalled(O::default()), &Manner::default()).await });
    rig.until(|rig| events(rig).contains(&Event::Started).then_some(()));
    rig.cancel(call);
    assert_eq!(rig.until(|_| (&mut running).now_or_never()).unwrap_err().code, Code::Cancelled, "{name}");
    assert_eq!(events(&rig).last(), Some(&Event::Finished("cancelled")), "{name}");
    let record = rig.audit.last().unwrap();
    assert_eq!((record.operation.as_str(), record.outcome.as_str()), (name, "cancelled"));
}

#[test]
fn each_operation_is_gated_and_logged_and_keeps_its_arguments() {
    let mut walk = Walk::default();
    ops::list(&mut walk);
    assert!(walk.names.contains(&"click") && walk.names.contains(&"history"));
}

#[test]
fn a_read_only_caller_is_refused_each_step_that_changes_anything() {
    let mut rig = Rig::new(Policy { write: false, ..Policy::default() });
    let allowed: Vec<&str> = front::catalog::all()
        .map(|entry| entry.spec)
        .filter(|spec| spec.step.is_some() && spec.tier == Tier::Read)
        .map(|spec| spec.name)
        .collect();
    assert_eq!(allowed, ["screenshot", "find", "assert"]);
    assert_eq!(rig.run(json!([{"action": "navigate", "url": "shop.test"}]))["status"], "permission_denied");
    assert!(
        rig.call("domshell_execute", json!({"command": "open shop.test"}))
            .as_str()
            .unwrap()
            .contains("read-only")
    );
    assert_eq!(rig.call("browser_new_tab", json!({}))["status"], "permission_denied");
    assert!(rig.browser.urls().is_empty());
}

#[test]
fn a_click_leaves_its_whole_course_in_the_log() {
    let mut rig = Rig::on_page();
    rig.run(json!([crate::rig::click("Next")]));
    let log = rig.bridge.engine.session("own").unwrap().log.events();
    let course: Vec<_> = log
        .iter()
        .filter(|it| it.operation == "click")
        .map(|it| (it.event.clone(), it.element.as_deref()))
        .collect();
    let button = Some("button \"Next\"");
    assert_eq!(
        course,
        [
            (Event::Started, None),
            (Event::Resolved, button),
            (Event::Sent, button),
            (Event::Finished("ok"), button)
        ]
    );
}
