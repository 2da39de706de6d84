//! scroll: the page, the region around an element, or by wheel at a point.

use engine::act::scroll::{self, Distance};
use wire::Point;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scroll {
    pub target: Option<Locator>,
    pub scroll_x: Option<f64>,
    pub scroll_y: Option<f64>,
    /// The shell counts in these.
    #[schemars(skip)]
    pub screens: Option<Point>,
}

impl Op for Scroll {
    const SPEC: &'static Spec = &Spec::write("scroll", Effect::Stays, "Scroll by screens, or to an element.")
        .step("by scrollX and scrollY pixels, or to target");
    type Output = Scrolled;

    async fn run(&self, call: &Call) -> Result<Scrolled> {
        let distance = match (self.screens, self.scroll_x, self.scroll_y) {
            (Some(screens), ..) => Distance::Screens(screens),
            (None, None, None) => Distance::Usual,
            (None, x, y) => Distance::Pixels(Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0) }),
        };
        let Some(at) = scroll::scroll(call, self.target.as_ref(), distance).await? else {
            return Ok(Scrolled::default());
        };
        let (scroll_x, max_scroll_x) = (at.max_x > 0).then_some((at.x, at.max_x)).unzip();
        Ok(Scrolled { scroll_y: Some(at.y), max_scroll_y: Some(at.max_y), scroll_x, max_scroll_x })
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scrolled {
    pub scroll_y: Option<i64>,
    pub max_scroll_y: Option<i64>,
    pub scroll_x: Option<i64>,
    pub max_scroll_x: Option<i64>,
}

impl Output for Scrolled {}
