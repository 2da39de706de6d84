//! raw-snapshot: Chromium's own accessibility tree of the top frame.

use engine::call::host;
use engine::read::accessibility;
use wire::Content;

use crate::prelude::*;
use crate::shown::about::About;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct RawSnapshot {
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
}

impl Op for RawSnapshot {
    const SPEC: &'static Spec = &Spec::read("raw-snapshot", "Chromium's own accessibility tree.").mode();
    type Output = Snapshot;

    async fn run(&self, call: &Call) -> Result<Snapshot> {
        let tree = accessibility::tree(call).await?;
        let all = tree["nodes"].as_array().map(Vec::as_slice).unwrap_or_default();
        let preview = |node: &FreeForm| {
            let [role, name, value] = ["role", "name", "value"]
                .map(|key| node[key]["value"].as_str().map(|text| clip(text, 120).into_owned()));
            Preview {
                ax_node_id: node["nodeId"].clone(),
                backend_node: node["backendDOMNodeId"].as_i64(),
                role,
                name,
                value,
            }
        };
        let nodes = all
            .iter()
            .filter(|node| node["ignored"] != true)
            .take(self.limit.unwrap_or(40))
            .map(preview)
            .collect();
        let snapshot =
            host::store_artifact(call, "application/json", Content::Text(tree.to_string())).await?;
        Ok(Snapshot { page: About::of(&*call.chosen_tab()?), total_nodes: all.len(), snapshot, nodes })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    #[serde(flatten)]
    page: About,
    total_nodes: usize,
    snapshot: FreeForm,
    nodes: Vec<Preview>,
}

impl Output for Snapshot {
    const PAGED: &'static [&'static str] = &["nodes"];
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Preview {
    ax_node_id: FreeForm,
    #[serde(rename = "backendDOMNodeId")]
    backend_node: Option<i64>,
    role: Option<String>,
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}
