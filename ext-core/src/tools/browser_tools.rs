use super::{Definition, Tool, Toolset, schema};
use crate::protocol::requests::*;

pub fn declare() -> Vec<Tool> {
    let tool = |name: &str, input_schema| Tool {
        toolset: Some(Toolset::Core),
        definition: Definition {
            name: name.into(),
            description: name.into(),
            input_schema,
            read_only: false,
        },
        repeated: &[],
    };
    vec![
        tool("browser_run", schema::of::<Addressed<Run>>()),
        tool("browser_observe", schema::of::<Addressed<Observe>>()),
        tool("browser_session", schema::of::<Addressed<ManageSession>>()),
        tool("browser_finalize", schema::of::<Addressed<Finalize>>()),
    ]
}
