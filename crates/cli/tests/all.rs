//! One program holds all the tests of this crate, because each program takes long to link.

mod architecture;
mod checkpoints;
mod command;
mod common;
mod compatibility;
mod contests;
mod help;
mod kinds;
mod manual;
mod output;
mod serve;
mod signals;
mod surveys;
