//! One program holds all the tests of this crate, because each program takes long to link.

mod octal;
mod subtraction;
mod trail;
