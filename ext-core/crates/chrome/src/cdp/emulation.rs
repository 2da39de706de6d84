//! The commands that emulate a device, a place or a network. `None` ends the emulation.

use serde::{Deserialize, Serialize};
use serde_json::json;
use wire::diagnostics::{ColorScheme, Geolocation, Viewport};

use super::command::{Command, command};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Conditions {
    pub offline: bool,
    pub latency: f64,
    pub download_throughput: f64,
    pub upload_throughput: f64,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { offline: false, latency: 0.0, download_throughput: -1.0, upload_throughput: -1.0 }
    }
}

pub fn focus() -> Command {
    command("Emulation.setFocusEmulationEnabled", json!({"enabled": true}))
}

pub fn visible_size(width: u64, height: u64) -> Command {
    command("Emulation.setVisibleSize", json!({"width": width, "height": height}))
}

pub fn viewport(viewport: Option<Viewport>) -> Command {
    let Some(it) = viewport else { return command("Emulation.clearDeviceMetricsOverride", json!({})) };
    let metrics = json!({
        "width": it.width, "height": it.height, "mobile": it.mobile.unwrap_or(false),
        "deviceScaleFactor": it.device_scale_factor.unwrap_or(1.0),
    });
    command("Emulation.setDeviceMetricsOverride", metrics)
}

pub fn touch(enabled: bool) -> Command {
    command("Emulation.setTouchEmulationEnabled", json!({ "enabled": enabled }))
}

pub fn network(conditions: &Conditions) -> Command {
    command("Network.emulateNetworkConditions", json!(conditions))
}

pub fn cpu_throttling(rate: Option<f64>) -> Command {
    command("Emulation.setCPUThrottlingRate", json!({"rate": rate.unwrap_or(1.0)}))
}

pub fn color_scheme(scheme: Option<ColorScheme>) -> Command {
    let feature = scheme.map(|value| json!({"name": "prefers-color-scheme", "value": value}));
    command("Emulation.setEmulatedMedia", json!({"features": Vec::from_iter(feature)}))
}

pub fn geolocation(place: Option<Geolocation>) -> Command {
    let Some(place) = place else { return command("Emulation.clearGeolocationOverride", json!({})) };
    command(
        "Emulation.setGeolocationOverride",
        json!(Geolocation { accuracy: place.accuracy.or(Some(1.0)), ..place }),
    )
}

pub fn user_agent(agent: Option<&str>) -> Command {
    command("Emulation.setUserAgentOverride", json!({"userAgent": agent.unwrap_or_default()}))
}
