//! Lists the page's global functions.

use engine::act::scripts::{self, PageFunction};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Functions {}

impl Op for Functions {
    const SPEC: &'static Spec = &Spec::read("functions", "List the page's global functions.");
    type Output = Listed;

    async fn run(&self, call: &Call) -> Result<Listed> {
        Ok(Listed { functions: scripts::page_functions(call).await? })
    }
}

#[derive(Serialize)]
pub struct Listed {
    pub functions: Vec<PageFunction>,
}

impl Output for Listed {
    const PAGED: &'static [&'static str] = &["functions"];
}
