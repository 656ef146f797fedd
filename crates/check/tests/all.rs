//! One program holds all the tests of this crate, because each program takes long to link.

mod arithmetic;
mod false_statements;
mod limits;
mod program;
