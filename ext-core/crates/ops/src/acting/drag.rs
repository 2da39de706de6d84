//! drag: from one element to another, or along a path.

use engine::act::drag;
use wire::Point;
use wire::choices::Button;

use crate::prelude::*;

const WORDS: &[Word] = &[Word("name", "target", "The element."), Word("to", "to", "Where to drop it.")];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Drag {
    pub target: Option<Locator>,
    /// drag: the target to drop on.
    pub to: Option<Locator>,
    #[schemars(length(min = 2, max = 100))]
    pub path: Option<Vec<Point>>,
    #[serde(default)]
    pub button: Button,
}

impl Op for Drag {
    const SPEC: &'static Spec = &Spec::write("drag", Effect::MayNavigate, "Drag one element onto another.")
        .step("target and to, or path")
        .shell(ShellForm::new("Act", "drag", WORDS, "Dragged {target} to {to}"));
    type Output = ();

    fn check(&self) -> Result<()> {
        self.source().map(drop)
    }

    async fn run(&self, call: &Call) -> Result<()> {
        let path = self.path.as_deref().unwrap_or_default();
        Ok(drag::drag(call, &self.source()?, self.to.as_ref(), path, self.button).await?)
    }
}

impl Drag {
    fn source(&self) -> Result<Locator> {
        match (&self.target, &self.to, self.path.as_deref()) {
            (Some(target), Some(_), None) => Ok(target.clone()),
            (None, None, Some([start, _, ..])) => Ok(Locator::at(*start)),
            _ => Err(Code::InvalidRequest.error("drag needs either target and to, or a path of points.")),
        }
    }
}
