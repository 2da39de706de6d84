//! Signing in with secrets that the agent never sees.

pub mod basic_auth;

pub mod entering;

mod source;
