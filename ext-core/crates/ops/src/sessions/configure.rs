//! Changes what all of the session's tabs emulate, or none.

use engine::act::environment;
use wire::FreeFields;
use wire::diagnostics::Environment;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Configure {
    pub environment: Environment,
}

impl Op for Configure {
    const SPEC: &'static Spec = &Spec::write("configure", Effect::None, "Emulate a device or a network.");
    type Output = Configured;

    async fn run(&self, call: &Call) -> Result<Configured> {
        environment::configure(call, &self.environment).await?;
        Ok(Configured { environment: environment::shown(&call.session).unwrap_or(FreeFields::new().into()) })
    }
}

#[derive(Serialize)]
pub struct Configured {
    environment: FreeForm,
}

impl Output for Configured {}
