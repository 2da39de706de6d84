//! A page's cookies. They are shown only in the sensitive tier, whichever command or script comes by them.

use chrome::cdp;
use policy::Tier;
use policy::secrets::Cookies;
use tab::Tab;
use wire::Result;

use crate::call::gate::Call;

/// Runs `script`, and returns its outcome with the cookies that must not be shown of it.
pub async fn watching_cookies<T>(
    call: &Call,
    tab: &Tab,
    script: impl Future<Output = T>,
) -> Result<(T, Cookies)> {
    if call.rules().permit("whoami", Tier::Sensitive).is_ok() {
        return Ok((script.await, Cookies::new(&[])));
    }
    // Those of each frame. The script may sign in, or out.
    let read = || tab.command(None, cdp::network::cookies(None));
    let before = read().await?;
    let outcome = script.await;
    let after = tab.unless_navigating(tab.unless_obstructed(read())).await.unwrap_or_default();
    let mut cookies: Vec<_> =
        before.iter().chain(&after).map(|it| (it.name.as_str(), it.value.as_str())).collect();
    cookies.sort_unstable();
    cookies.dedup();
    Ok((outcome, Cookies::new(&cookies)))
}

pub use chrome::cdp::network::Cookie;

/// Those that go with the tab's address.
pub async fn of_page(tab: &Tab) -> Result<Vec<Cookie>> {
    tab.send(None, cdp::network::cookies(Some(&tab.url()))).await
}
