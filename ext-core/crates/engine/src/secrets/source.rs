//! Where a secret comes from: the person's store, once they allow it, or their own hand.

use policy::sites::SecretGrant;
use rustc_hash::FxHashMap;
use wire::frames::HostRequest;
use wire::secrets::SecretInfo;
use wire::text::quote;
use wire::{Code, Result};

use crate::call::approval;
use crate::call::asking::{self, Decider};
use crate::call::gate::Call;
use crate::person::permissions;
use crate::state::question::{Answer, Asking, Detail, Topic};

const MAX_NAMED: usize = 20;

/// What the person typed for a session, each for one use: by name, its origin and its value.
#[derive(Default)]
struct Typed(FxHashMap<String, (String, String)>);

pub struct Secret {
    pub info: SecretInfo,
    /// It may be a password or a code.
    pub is_typed: bool,
}

impl Secret {
    pub async fn named(call: &Call, name: &str) -> Result<Self> {
        let name = name.trim();
        if let Some((origin, _)) = call.session.slots.get::<Typed>().borrow().0.get(name) {
            let info =
                SecretInfo { name: name.to_owned(), sites: vec![origin.clone()], ..SecretInfo::default() };
            return Ok(Self { info, is_typed: true });
        }
        if let Some(info) = call.stored_secrets.iter().find(|it| it.name == name) {
            return Ok(Self { info: info.clone(), is_typed: false });
        }
        // With no origin it gives no value, and says if its file is broken.
        let said = call
            .ask_host(HostRequest::RevealSecret { name: name.to_owned(), origin: String::new() })
            .await
            .err();
        let names = Vec::from_iter(call.stored_secrets.iter().take(MAX_NAMED).map(|it| it.name.as_str()));
        let unknown = || {
            let message = format!(
                "There is no secret {}, so nothing was typed. The person can store one with `tabwright secret add`, or give one to the step ask.",
                quote(name, 64)
            );
            Code::SecretUnavailable.error(message).with("secrets", names.clone())
        };
        Err(said
            .filter(|it| it.code == Code::SecretUnavailable && !it.message.contains("none of that name"))
            .unwrap_or_else(unknown))
    }

    /// The first use by a client needs a yes.
    pub async fn allow(&self, call: &Call, origin: &str) -> Result<()> {
        let SecretInfo { name, sites, .. } = &self.info;
        let client = call.responder().name.clone().unwrap_or_else(|| "unnamed".into());
        let grant = SecretGrant { name: name.clone(), client, sites: sites.clone() };
        let is_granted = call.engine.lasting.borrow().granted.secrets.contains(&grant)
            || call.session.sites.visits.borrow().granted.secrets.contains(&grant);
        let Some(decider) = approval::decider(call, origin).filter(|_| !is_granted && !self.is_typed) else {
            return Ok(());
        };
        let asking = Asking {
            topic: Topic::Secret,
            origin: origin.to_owned(),
            reasons: vec![format!("to sign in with your secret {}, which it will not see", quote(name, 64))],
            details: vec![Detail { label: "Its sites", text: sites.join(", ") }],
            choices: vec![
                Answer::Task.called("For this task"),
                Answer::Always.called("Always"),
                Answer::No.called("Deny"),
            ],
            tab_id: call.tab_id(),
            ..Asking::default()
        };
        match asking::ask(call, asking, decider).await? {
            Answer::No => {
                return Err(Code::ApprovalDenied
                    .error("The person refused the use of this secret. Do not try it another way."));
            }
            Answer::Always => permissions::change_grants(&call.engine, |it| it.secrets.push(grant)).await?,
            _ => call.session.sites.visits.borrow_mut().granted.secrets.push(grant),
        }
        call.engine.save();
        Ok(())
    }

    /// From here on it is hidden in all that leaves the core.
    pub async fn reveal(&self, call: &Call, origin: &str) -> Result<String> {
        let (name, origin) = (self.info.name.clone(), origin.to_owned());
        let value = match self.is_typed {
            true => call.session.slots.get::<Typed>().borrow_mut().0.remove(&name).map(|(_, value)| value),
            false => call
                .off_the_clock(call.ask_host(HostRequest::RevealSecret { name, origin }))
                .await?
                .as_str()
                .map(str::to_owned),
        };
        let value = value.ok_or_else(|| {
            Code::SecretUnavailable.error("The secret has been used up, or this client has no store.")
        })?;
        call.engine.surroundings.vault.remember_stored(&value, &call.session.id, call.chosen_tab()?.id);
        Ok(value)
    }
}

/// Has the person type one into the extension's own field, and keeps it under a name for one use.
pub async fn ask_for(call: &Call, name: &str, origin: &str, wish: &str) -> Result<()> {
    if !call.engine.has_window() {
        return Err(Code::PermissionDenied
            .error("This browser has no window to ask in. The person can run `tabwright secret add`."));
    }
    let asking = Asking {
        topic: Topic::Entry,
        origin: origin.to_owned(),
        reasons: vec![
            "for a password or code. It goes once into a field of this site, and the agent will not see it"
                .into(),
        ],
        details: vec![Detail { label: "It says", text: wish.to_owned() }],
        choices: vec![Answer::No.called("Deny")],
        tab_id: call.tab_id(),
        ..Asking::default()
    };
    let entered = asking.entered.clone();
    asking::ask(call, asking, Decider::PersonInBrowser).await?;
    let value = entered.take().ok_or_else(|| {
        Code::ApprovalDenied.error("The person gave no secret. Do not ask for it in the chat.")
    })?;
    call.session
        .slots
        .get::<Typed>()
        .borrow_mut()
        .0
        .insert(name.trim().to_owned(), (origin.to_owned(), value));
    Ok(())
}
