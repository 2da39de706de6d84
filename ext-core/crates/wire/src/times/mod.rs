//! Each time that the core waits for or goes by.

pub mod person;
pub mod reads;
pub mod saves;
pub mod sessions;
pub mod steps;
pub mod tabs;
