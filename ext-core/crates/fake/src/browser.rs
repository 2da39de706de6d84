//! The extension APIs: tabs, groups and storage.

use std::collections::{BTreeMap, VecDeque};

use serde_json::{Map, Value, json};

use crate::tab::{EXTENSION, FakeTab};

const WINDOW: i64 = 1;

#[derive(Default)]
pub struct FakeBrowser {
    /// What each page holds, as the lines of a capture after its first.
    pub page: String,
    /// The elements that have had a press, in any tab.
    pub clicked: Vec<u64>,
    /// For the worker to forward, each with its arguments.
    pub events: VecDeque<(&'static str, Value)>,
    tabs: BTreeMap<i64, FakeTab>,
    last_tab: i64,
    storage: BTreeMap<String, Map<String, Value>>,
}

impl FakeBrowser {
    /// In the order in which they were opened.
    pub fn urls(&self) -> Vec<&str> {
        self.tabs.values().map(|tab| tab.url.as_str()).collect()
    }

    pub fn call(&mut self, method: &str, arguments: &Value) -> Result<Value, String> {
        let first = &arguments[0];
        let window = json!({"id": WINDOW, "type": "normal", "focused": true});
        Ok(match method.split('.').collect::<Vec<_>>()[..] {
            ["worker", "about"] => {
                json!({"id": EXTENSION, "version": "0", "brands": [], "platform": "Linux"})
            }
            ["worker", "isWithheld"] => json!(false),
            ["worker", "readFile"] => json!(""),
            ["worker", "tellPresence"] => json!({"answers": [], "isTopSilent": false}),
            ["storage", area, action] => self.store(area, action, first),
            ["windows", "getAll"] => json!([window]),
            ["windows", _] => window,
            ["tabs", "create"] => {
                self.last_tab += 1;
                self.tabs.insert(self.last_tab, FakeTab::new(self.last_tab));
                self.describe(self.last_tab)?
            }
            ["tabs", "get"] => self.describe(first.as_i64().unwrap_or_default())?,
            ["tabs", "query"] if first["active"] == true => json!([]),
            ["tabs", "query"] => self.tabs.keys().map(|id| self.describe(*id)).collect::<Result<_, _>>()?,
            ["tabs", "group"] => json!(1),
            ["tabGroups", "query"]
            | ["declarativeNetRequest", "getSessionRules"]
            | ["debugger", "getTargets"] => json!([]),
            ["scripting", "executeScript"] => self.in_tab(&first["target"], |tab, _| {
                tab.inject();
                Value::Null
            })?,
            ["debugger", "sendCommand"] if arguments[1] == "Target.closeTarget" => {
                self.tabs.retain(|id, _| first["tabId"] != *id);
                self.events.push_back(("tabs.onRemoved", json!([first["tabId"]])));
                Value::Null
            }
            ["debugger", "sendCommand"] => self.in_tab(first, |tab, page| {
                tab.command(arguments[1].as_str().unwrap_or_default(), &arguments[2], page)
            })?,
            _ => Value::Null,
        })
    }

    fn describe(&self, id: i64) -> Result<Value, String> {
        let tab = self.tabs.get(&id).ok_or("No tab with id")?;
        Ok(json!({"id": id, "windowId": WINDOW, "groupId": 1, "url": tab.url, "status": "complete"}))
    }

    fn in_tab(
        &mut self,
        target: &Value,
        work: impl FnOnce(&mut FakeTab, &str) -> Value,
    ) -> Result<Value, String> {
        let tab = target["tabId"].as_i64().and_then(|id| self.tabs.get_mut(&id)).ok_or("No tab with id")?;
        let answer = work(tab, &self.page);
        self.events.extend(tab.events.drain(..).map(|arguments| ("debugger.onEvent", arguments)));
        self.clicked.append(&mut tab.clicked);
        Ok(answer)
    }

    fn store(&mut self, area: &str, action: &str, given: &Value) -> Value {
        let records = self.storage.entry(area.to_owned()).or_default();
        match (action, given) {
            ("set", Value::Object(new)) => records.extend(new.clone()),
            ("remove", Value::String(key)) => drop(records.shift_remove(key)),
            ("getKeys", _) => return records.keys().cloned().collect(),
            _ => {}
        }
        records.clone().into()
    }
}
