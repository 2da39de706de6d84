//! A browser in memory. It answers what the worker would pass on to Chromium and the probe, by the wire's
//! own names, and has none of Chromium's quirks.

mod browser;
mod tab;

pub use browser::FakeBrowser;
