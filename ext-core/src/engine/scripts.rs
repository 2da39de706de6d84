//! What every script of the caller's passes, whichever command or method runs it.

use policy::Tier;
use policy::secrets::Cookies;
use serde_json::{Value, json};
use wire::Result;

use super::{Cx, Tab};

impl Cx {
    /// Runs `script`, and returns its outcome with the cookies that must not be shown of it.
    pub async fn watching_cookies<T>(
        &self,
        tab: &Tab,
        script: impl Future<Output = T>,
    ) -> Result<(T, Cookies)> {
        if self.rules().permit("whoami", Tier::Sensitive).is_ok() {
            return Ok((script.await, Cookies::new(&[])));
        }
        // Those of each frame. The script may sign in, or out.
        let read = || tab.command(None, "Network.getCookies", json!({}));
        let before = read().await?;
        let outcome = script.await;
        let after = tab.unless_navigating(tab.unless_obstructed(read())).await.unwrap_or_default();
        let all = [&before, &after].into_iter().filter_map(|found| found["cookies"].as_array()).flatten();
        let mut cookies: Vec<_> = all.filter_map(name_and_value).collect();
        cookies.sort_unstable();
        cookies.dedup();
        Ok((outcome, Cookies::new(&cookies)))
    }
}

fn name_and_value(cookie: &Value) -> Option<(&str, &str)> {
    cookie["name"].as_str().zip(cookie["value"].as_str())
}
