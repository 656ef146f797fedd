//! One program holds all the tests of this crate, because each program takes long to link.

mod arguments;
mod arithmetic;
mod certificates;
mod common;
mod contests;
mod exports;
mod families;
mod fast_paths;
mod lists;
mod meaning;
mod outside;
mod periods;
mod play;
mod primes;
mod programs;
mod random_rules;
mod reach;
mod referee;
mod segments;
mod spellings;
mod sums;
mod theorems;
mod windows;
mod wording;
