//! Guesses from the names of a page's cookies whether it is signed in.

use engine::read::cookies::{self, Cookie};
use page::words::requests::SIGN_IN_WORDS;
use wire::redact;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct WhoAmI {}

impl Op for WhoAmI {
    const SPEC: &'static Spec = &Spec::new(
        "whoami",
        Tier::Sensitive,
        Effect::None,
        "Guess from cookie names whether the page is signed in.",
    );
    type Output = Standing;

    async fn run(&self, call: &Call) -> Result<Standing> {
        let tab = call.page(Depth::Quick).await?;
        let (url, cookies) = (redact::url(&tab.url()).into_owned(), cookies::of_page(&tab).await?);
        let means_signed_in = |cookie: &&Cookie| {
            let name = cookie.name.to_lowercase();
            SIGN_IN_WORDS.iter().any(|word| name.contains(word))
                && !name.contains("csrf")
                && !name.contains("xsrf")
        };
        let proof = cookies.iter().find(means_signed_in).map(|cookie| Proof {
            name: cookie.name.clone(),
            value: call.rules().expose_cookies.then(|| cookie.value.clone()),
            expires: jiff::Timestamp::from_second(cookie.expires as i64)
                .ok()
                .filter(|_| cookie.expires > 0.0)
                .map(|time| time.to_string()),
        });
        Ok(Standing { url, proof, cookies: cookies.len() })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Standing {
    pub url: String,
    pub proof: Option<Proof>,
    pub cookies: usize,
}

impl Output for Standing {}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Proof {
    pub name: String,
    /// Only with `--expose-cookies`.
    pub value: Option<String>,
    pub expires: Option<String>,
}
