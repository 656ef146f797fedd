//! What a game is: its syntax tree, what the tree means, and the families it may belong to.

mod arrays;
pub mod concrete;
mod endings;
mod function;
mod heap_rules;
mod kind;
mod lifted;
mod linear;
mod list_forms;
mod list_rules;
mod lists;
mod normal;
mod normaliser;
pub mod numerations;

mod play;
mod print;
mod setup;
mod shape;
mod terms;
pub mod tree;
pub mod value;

pub use arrays::{Array, Data};
pub use function::Fault;
pub use heap_rules::{HeapRules, TAKEN};
pub use linear::Linear;
pub use list_rules::ListRules;
pub use normal::Normal;
pub use normaliser::{KEYWORDS, MAX_CLAUSES, MAX_NAME_LENGTH, is_keyword};
pub(crate) use normaliser::{vet, vet_names};
pub use play::{Convention, Nimber, Outcome};
pub use print::list;
pub use setup::{MAX_COORDINATES, MAX_SYMMETRIC_COORDINATES, Setup};
pub use shape::{MAX_UNROLLED, Shape, Takes};
pub use tree::*;
