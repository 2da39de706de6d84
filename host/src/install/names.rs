//! What browsers and clients know this program by.

pub const HOST_NAME: &str = "com.tabwright.host";

pub const SERVER_NAME: &str = "tabwright";
