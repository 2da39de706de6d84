//! The whole core on the fake browser and a clock of its own, and the files that are made from its types.

#![cfg(test)]

mod approval;
mod cancelling;
mod generated;
mod operations;
mod platform;
mod restarts;
mod rig;
mod waits;
