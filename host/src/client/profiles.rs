//! Chooses the profile for a call, and keeps a link to each one that was chosen.

use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tokio::sync::OnceCell;
use tokio::time::sleep;
use wire::frames::Caller;
use wire::{Code, Result};

use super::bindings::Binding;
use super::link::Link;
use super::listing::{answers_to, listing};
use super::obstacles;
use super::promises::Promises;
use super::settings::Settings;
use crate::bridge::{self, Connection, Greeting};
use crate::install::extension;
use crate::managed::{self, Launch, Lease};
use crate::util;

/// How long a browser that is starting, or an extension that is reconnecting, is waited for.
const ARRIVAL: Duration = Duration::from_millis(1500);
const RETURN: Duration = Duration::from_secs(5);
/// A stopped worker comes back by an alarm that rings every 30 seconds.
const REJOIN: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(40);

pub struct Links {
    settings: Arc<Settings>,
    caller: Caller,
    promises: Promises,
    open: Mutex<Vec<Arc<Link>>>,
    lease: OnceCell<Lease>,
}

/// A link, and what the reply must say about how it was come by.
type Chosen = (Arc<Link>, Option<String>);

impl Links {
    pub fn new(settings: Arc<Settings>, caller: Caller, promises: Promises) -> Arc<Self> {
        Arc::new(Self { settings, caller, promises, open: Mutex::default(), lease: OnceCell::new() })
    }

    pub async fn choose(self: &Arc<Self>, asked: Option<&str>, bound: Option<Binding>) -> Result<Chosen> {
        let pinned = self.settings.profile.as_deref();
        let (link, notice) = match (&bound, pinned.or(asked)) {
            (Some(binding), _) => self.bound(binding).await?,
            (None, Some(name)) => self.named(name).await?,
            (None, None) => self.implicit().await?,
        };
        for name in [pinned, asked].into_iter().flatten().filter(|name| !answers_to(&link.greeting, name)) {
            // The label may have changed since the link was opened.
            let id = &link.greeting.profile.profile_id;
            if self.named(name).await?.0.greeting.profile.profile_id != *id {
                return Err(Code::InvalidRequest.error(match bound {
                    Some(_) => {
                        format!("This session lives in profile {id}. Use another sessionId for {name:?}.")
                    }
                    None => format!("This server is pinned to profile {id} by --profile. Leave profile out."),
                }));
            }
        }
        Ok((link, notice))
    }

    pub async fn all(self: &Arc<Self>) -> Vec<Result<Arc<Link>>> {
        let pinned = self.settings.profile.as_deref();
        let found = self.discover().await.into_iter();
        found
            .filter(|it| pinned.is_none_or(|name| answers_to(&it.greeting, name)))
            .map(|it| self.adopt(it))
            .collect()
    }

    async fn bound(self: &Arc<Self>, binding: &Binding) -> Result<Chosen> {
        if let Some(link) = self.live(&binding.profile_id) {
            return Ok((link, None));
        }
        if binding.managed && self.settings.managed.launch != Launch::Never {
            return self.managed().await;
        }
        let is_it = |greeting: &Greeting| greeting.profile.profile_id == binding.profile_id;
        let (matching, others) = self.wait_for(RETURN, is_it).await;
        let Some(connection) = matching.into_iter().next() else {
            let id = &binding.profile_id;
            let message = format!(
                "This session's profile {id} is not connected. Ask the person to open that browser, or use \
                 another sessionId."
            );
            return Err(listing(Code::ProfileDisconnected.error(message), &others));
        };
        Ok((self.adopt(connection)?, None))
    }

    async fn named(self: &Arc<Self>, name: &str) -> Result<Chosen> {
        if self.settings.managed.launch == Launch::Always {
            self.managed().await?;
        }
        let (mut matching, others) = self.wait_for(ARRIVAL, |greeting| answers_to(greeting, name)).await;
        if matching.iter().any(|it| !it.greeting.managed) {
            obstacles::second_copy(matching.iter().chain(&others).map(|it| &it.greeting))
                .map_or(Ok(()), Err)?;
        }
        if matching.len() > 1 {
            let message = format!("Several profiles are labelled {name:?}. Pass a profileId as profile.");
            return Err(listing(Code::ProfileLabelAmbiguous.error(message), &matching));
        }
        match matching.pop() {
            Some(connection) if connection.greeting.managed => self.managed().await,
            Some(connection) => Ok((self.adopt(connection)?, None)),
            None => {
                let message =
                    format!("Profile {name:?} is not connected. Ask the person to open that browser.");
                Err(listing(Code::ProfileDisconnected.error(message), &others))
            }
        }
    }

    async fn implicit(self: &Arc<Self>) -> Result<Chosen> {
        let launch = self.settings.managed.launch;
        let is_registered =
            extension::is_unpacked(&self.settings.home) || self.settings.ports.bridge.is_some();
        let in_use = util::lock(&self.open).iter().any(|link| link.greeting.managed);
        let patience =
            if is_registered && launch != Launch::Always && !in_use { ARRIVAL } else { Duration::ZERO };
        let (mut personal, _) = self.wait_for(patience, |greeting| !greeting.managed).await;
        obstacles::second_copy(personal.iter().map(|it| &it.greeting)).map_or(Ok(()), Err)?;
        if personal.len() > 1 {
            let message = "Several browser profiles are connected. Pass the id or label of one as profile.";
            return Err(listing(Code::ProfileSelectionRequired.error(message), &personal));
        }
        match personal.pop() {
            Some(connection) => Ok((self.adopt(connection)?, None)),
            None if launch != Launch::Never => self.managed().await,
            None => Err(obstacles::of_registered_browsers(&self.settings.home).unwrap_or_else(|| {
                Code::NoBrowserProfile.error(if is_registered {
"No browser is connected. Ask the person to open theirs and check the tabwright extension's \
                 popup, or start this server with --launch auto."
} else {
"No browser is connected. Run `tabwright install` and load the extension that it unpacks, or \
                 start this server with --launch auto."
})
            })),
        }
    }

    async fn managed(self: &Arc<Self>) -> Result<Chosen> {
        let Settings { home, managed, .. } = &*self.settings;
        let lease = self.lease.get_or_try_init(|| Lease::take(home)).await?;
        let (connection, notice) = managed::ensure(home, managed, lease).await?;
        Ok((self.adopt(connection)?, Some(notice)))
    }

    async fn discover(&self) -> Vec<Connection> {
        let mut found = bridge::discover(&self.settings.home).await;
        found.retain(|connection| match self.settings.managed.launch {
            Launch::Auto => true,
            Launch::Always => connection.greeting.managed,
            Launch::Never => !connection.greeting.managed,
        });
        found
    }

    /// The connections that are wanted and those that are not, as soon as one is wanted.
    async fn wait_for(
        &self,
        patience: Duration,
        is_wanted: impl Fn(&Greeting) -> bool,
    ) -> (Vec<Connection>, Vec<Connection>) {
        let started = Instant::now();
        loop {
            let (wanted, others): (Vec<_>, _) =
                self.discover().await.into_iter().partition(|it| is_wanted(&it.greeting));
            if !wanted.is_empty() || started.elapsed() >= patience {
                return (wanted, others);
            }
            sleep(POLL).await;
        }
    }

    fn live(&self, profile_id: &str) -> Option<Arc<Link>> {
        let mut open = util::lock(&self.open);
        open.retain(|link| !link.closed().is_cancelled());
        open.iter().find(|link| link.greeting.profile.profile_id == profile_id).cloned()
    }

    fn adopt(self: &Arc<Self>, connection: Connection) -> Result<Arc<Link>> {
        let profile_id = connection.greeting.profile.profile_id.clone();
        if let Some(link) = self.live(&profile_id) {
            return Ok(link);
        }
        let link = Arc::new(Link::open(
            connection,
            self.caller.clone(),
            self.settings.clone(),
            self.promises.clone(),
        )?);
        util::lock(&self.open).push(link.clone());
        let (links, closed) = (Arc::downgrade(self), link.closed().clone());
        tokio::spawn(async move {
            closed.cancelled().await;
            rejoin(links, &profile_id).await
        });
        Ok(link)
    }
}

impl Drop for Links {
    /// Wakes the tasks that wait to rejoin, which then find nobody to do it for.
    fn drop(&mut self) {
        util::lock(&self.open).iter().for_each(|link| link.closed().cancel());
    }
}

/// Takes the client's own session back without waiting for a call, so that it still ends with the client.
async fn rejoin(links: Weak<Links>, profile_id: &str) -> Option<Arc<Link>> {
    let started = Instant::now();
    while started.elapsed() < REJOIN {
        sleep(POLL * 5).await;
        let links = links.upgrade()?;
        if let Some(found) =
            links.discover().await.into_iter().find(|it| it.greeting.profile.profile_id == profile_id)
        {
            return links.adopt(found).ok();
        }
    }
    None
}
