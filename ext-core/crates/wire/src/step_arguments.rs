//! Which arguments a step was given, so that none of them is silently ignored.

use super::step::{
    Button, Condition, Delivery, ImageFormat, Settle, SettleCondition, Step, Target, WaitUntil,
};
use super::{Code, Result};

/// A field of [`Step`] that only some actions use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Arg {
    Target,
    To,
    Value,
    Find,
    Markdown,
    Url,
    WaitUntil,
    BypassCache,
    Key,
    Button,
    Fields,
    ScrollX,
    ScrollY,
    Path,
    Condition,
    Files,
    PromptText,
    FullPage,
    Format,
    Quality,
    Delivery,
    Capability,
    Input,
}

impl Step {
    /// Refuses an argument that is not in `takes`. Some models fill every field, so one that is empty, zero,
    /// false or its default asks for nothing.
    pub fn limited_to(mut self, takes: &[Arg]) -> Result<Self> {
        let settled = self.settle.as_mut().map(|settle| &mut settle.target);
        for target in [&mut self.target, &mut self.to].into_iter().chain(settled) {
            target.take_if(|target| target.is_blank());
            target.as_ref().map_or(Ok(()), Target::check)?;
        }
        let unused: Vec<&str> = self.given().filter(|it| !takes.contains(it)).map(Into::into).collect();
        if !unused.is_empty() {
            let taken: Vec<&str> = takes.iter().map(Into::into).collect();
            let taken = if taken.is_empty() { "no argument of its own".to_owned() } else { taken.join(", ") };
            let (action, unused) = (&self.action, unused.join(", "));
            let message = format!("{action} does not use {unused}, so nothing ran. It takes {taken}.");
            return Err(Code::InvalidRequest.error(message));
        }
        if matches!(self.condition, Some(Condition::Exists | Condition::NotExists))
            && takes.contains(&Arg::Condition)
            && has_text(&self.value)
        {
            return Err(
                Code::InvalidRequest.error("This condition does not use value. Use contains or equals.")
            );
        }
        self.settle.as_ref().map_or(Ok(()), Settle::refuse_unused)?;
        Ok(self)
    }

    fn given(&self) -> impl Iterator<Item = Arg> {
        // With no `..`, a new field does not compile until it is listed.
        let Self {
            action: _,
            id: _,
            timeout_ms: _,
            settle: _,
            on_error: _,
            retry: _,
            screens: _,
            clip: _,
            target,
            to,
            value,
            find,
            markdown,
            url,
            wait_until,
            bypass_cache,
            key,
            button,
            fields,
            scroll_x,
            scroll_y,
            path,
            condition,
            files,
            prompt_text,
            full_page,
            format,
            quality,
            delivery,
            capability,
            input,
        } = self;
        let arguments = [
            (Arg::Target, target.is_some()),
            (Arg::To, to.is_some()),
            (Arg::Value, has_text(value)),
            (Arg::Find, has_text(find)),
            (Arg::Markdown, differs(markdown, false)),
            (Arg::Url, has_text(url)),
            (Arg::WaitUntil, differs(wait_until, WaitUntil::default())),
            (Arg::BypassCache, differs(bypass_cache, false)),
            (Arg::Key, has_text(key)),
            (Arg::Button, differs(button, Button::default())),
            (Arg::Fields, fields.as_ref().is_some_and(|it| !it.is_empty())),
            (Arg::ScrollX, differs(scroll_x, 0.0)),
            (Arg::ScrollY, differs(scroll_y, 0.0)),
            (Arg::Path, path.iter().flatten().any(|point| *point != Default::default())),
            (Arg::Condition, differs(condition, Condition::Exists)),
            (Arg::Files, files.iter().flatten().any(|file| !file.is_empty())),
            (Arg::PromptText, has_text(prompt_text)),
            (Arg::FullPage, differs(full_page, false)),
            (Arg::Format, differs(format, ImageFormat::default())),
            (Arg::Quality, differs(quality, 0)),
            (Arg::Delivery, differs(delivery, Delivery::Inline)),
            (Arg::Capability, has_text(capability)),
            (Arg::Input, input.as_ref().is_some_and(|it| !it.is_empty())),
        ];
        arguments.into_iter().filter_map(|(argument, is_given)| is_given.then_some(argument))
    }
}

impl Settle {
    fn refuse_unused(&self) -> Result<()> {
        let problem = match self.condition {
            SettleCondition::DomQuiet if self.target.is_some() => "target. Use exists",
            SettleCondition::Contains => return Ok(()),
            _ if has_text(&self.value) => "value. Use contains",
            _ => return Ok(()),
        };
        Err(Code::InvalidRequest.error(format!("This settle condition does not use {problem}.")))
    }
}

fn has_text(field: &Option<String>) -> bool {
    field.as_deref().is_some_and(|text| !text.is_empty())
}

fn differs<T: PartialEq>(field: &Option<T>, usual: T) -> bool {
    field.as_ref().is_some_and(|given| *given != usual)
}
