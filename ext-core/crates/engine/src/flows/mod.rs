//! What flows and runs over rows need of the engine: a record of steps, what follows them, and the host's files.

pub mod aftermath;
pub mod batch;
pub mod recording;
pub mod store;
