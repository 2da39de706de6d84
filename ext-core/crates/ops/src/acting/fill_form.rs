//! fillForm: several fields in turn, and a last look that none has undone another.

use std::collections::BTreeMap;

use engine::act::editing::field;
use engine::act::editing::wish::Entry;
use engine::act::{fill, pending};
use engine::flows::recording;
use engine::locate::choice;
use engine::secrets::entering;
use futures::future::try_join_all;
use page::Ref;
use page::notation::{Notation, Wanted};
use page::search::{by_name, by_name_in};
use wire::FreeFields;

use crate::prelude::*;

const MAX_FIELDS: usize = 100;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct FillForm {
    /// Label, name, ref or CSS → value, or {"secret":NAME}.
    pub fields: FreeFields,
    /// A flow's fingerprint for each key.
    #[serde(default)]
    #[schemars(skip)]
    pub targets: BTreeMap<String, Locator>,
}

impl Op for FillForm {
    const SPEC: &'static Spec =
        &Spec::write("fillForm", Effect::Stays, "Fill several fields.").step("fields");
    type Output = ();

    fn check(&self) -> Result<()> {
        self.texts().map(drop)
    }

    async fn run(&self, call: &Call) -> Result<()> {
        let mut filled = Vec::<Filled>::new();
        let mut fields = self.texts()?.into_iter().enumerate().peekable();
        while let Some((done, (key, value))) = fields.next() {
            let sequel = if fields.peek().is_some() { Sequel::Field } else { call.sequel() };
            let target = match self.targets.get(key) {
                Some(target) => target.clone(),
                None => target_of(call, key).await?,
            };
            recording::note_field(call, key, &target);
            let entering = async {
                pending::commit_before(call, Some(&target)).await?;
                let entry = Entry { is_markdown: false, is_in_form: true, sequel };
                match &value {
                    Given::Text(text) => fill::fill(call, &target, text, entry).await,
                    Given::Secret(name) => entering::fill_secret(call, &target, name, entry).await,
                }
            };
            let node = entering.await.map_err(|error| error.with("field", key).with("fieldsFilled", done))?;
            filled.retain(|earlier| earlier.node != node);
            if fields.peek().is_some() {
                let tab = call.chosen_tab()?;
                let read = field::read(&tab, node).await?;
                filled.extend(read.map(|field| Filled {
                    key,
                    node,
                    words: tab.words_for(node),
                    value: field.value,
                }));
            }
        }
        let tab = call.chosen_tab()?;
        // The last field may have sent the form.
        let reading = try_join_all(filled.iter().map(|it| field::read(&tab, it.node)));
        let held = tab.unless_navigating(reading).await.unwrap_or_default();
        for (earlier, now) in filled.iter().zip(held) {
            let mut error = match now {
                Some(now) if Wanted::new(&earlier.value).is_held(&now.value, &Notation::default()) => {
                    continue;
                }
                Some(now) => field::mismatch(&tab, now.node, &now),
                None => field::unread(&earlier.words),
            };
            error.message +=
                " That was after the focus had left it. If it depends on another field, fill it last.";
            return Err(error.with("field", earlier.key));
        }
        Ok(())
    }
}

impl FillForm {
    fn texts(&self) -> Result<Vec<(&str, Given)>> {
        let fields = &self.fields;
        if !(1..=MAX_FIELDS).contains(&fields.len()) {
            return Err(Code::InvalidRequest.error(format!("fillForm takes from 1 to {MAX_FIELDS} fields.")));
        }
        let text = |key: &str, value: &FreeForm| match value {
            FreeForm::String(text) => Ok(text.clone()),
            FreeForm::Number(_) | FreeForm::Bool(_) => Ok(value.to_string()),
            FreeForm::Array(choices) if choices.iter().all(|it| it.is_string() || it.is_number()) => {
                let text = |it: &FreeForm| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
                Ok(Vec::from_iter(choices.iter().map(text)).join("\n"))
            }
            _ => Err(Code::InvalidRequest.error(format!("The value for {} must be text.", quote(key, 60)))),
        };
        let given = |key: &str, value: &FreeForm| match value["secret"].as_str() {
            Some(name) => Ok(Given::Secret(name.to_owned())),
            None => text(key, value).map(Given::Text),
        };
        fields.iter().map(|(key, value)| Ok((key.as_str(), given(key, value)?))).collect()
    }
}

/// A label comes before a `name` attribute, as it is what the caller has seen.
async fn target_of(call: &Call, key: &str) -> Result<Locator> {
    let tab = call.page(Depth::Quick).await?;
    let is_field_here = |id: &NodeId| tab.read(|tree| tree.get(*id).is_some_and(field::is_field));
    let by_css = |selector: String| Locator { selector: Some(selector), ..Locator::default() };
    if Ref::parse(key).is_some() {
        return Ok(Locator::of_ref(key));
    }
    let selected = choice::by_selector(&tab, key, None, true).await;
    if selected.as_ref().is_ok_and(|found| found.iter().any(is_field_here)) {
        return Ok(by_css(key.to_owned()));
    }
    let by_label = |tree: &page::Tree| {
        by_name_in(tree, &Vec::from_iter(tree.iter().filter(|it| field::is_field(it))), key, None)
    };
    if tab.read(by_label).is_empty() {
        // A JSON string without control characters is a CSS string too.
        let name = FreeForm::from(key.replace(char::is_control, " "));
        for attribute in ["name", "id"] {
            let selector = format!(":is(input:not([type=hidden]),select,textarea)[{attribute}={name}]");
            if choice::by_selector(&tab, &selector, None, true).await.is_ok_and(|found| !found.is_empty()) {
                return Ok(by_css(selector));
            }
        }
    }
    let has_syntax = key.starts_with(['#', '.']) || key.contains(['[', '>']);
    let is_label = || !tab.read(|tree| by_name(tree, key, None)).is_empty();
    Ok(match selected {
        Ok(found) if has_syntax && !(found.is_empty() && is_label()) => by_css(key.to_owned()),
        _ => Locator { name: Some(key.to_owned()), ..Locator::default() },
    })
}

enum Given {
    Text(String),
    Secret(String),
}

struct Filled<'s> {
    key: &'s str,
    node: NodeId,
    words: String,
    value: String,
}
