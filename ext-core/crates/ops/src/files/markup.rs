//! An element's selector and HTML, without secrets.

use tab::read::geometry;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Markup {
    pub node: NodeId,
}

impl Op for Markup {
    const SPEC: &'static Spec = &Spec::read("markup", "Read an element's selector and HTML.");
    type Output = Marked;

    async fn run(&self, call: &Call) -> Result<Marked> {
        let tab = call.page(Depth::AfterAction).await?;
        let described = geometry::describe(&tab, &[self.node], true).await?.pop().flatten();
        Ok(described
            .map(|it| Marked { selector: it.selector, html: it.html.unwrap_or_default() })
            .unwrap_or_default())
    }
}

#[derive(Default, Serialize)]
pub struct Marked {
    pub selector: String,
    pub html: String,
}

impl Output for Marked {}
