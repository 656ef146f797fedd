//! What a game is: its syntax tree, what the tree means, and the families it may belong to.

mod coupled;
mod definition;
mod function;
mod lifted;
mod linear;
mod lists;
pub mod normal;
pub mod options;
mod play;
mod print;
mod shape;
mod terms;
pub mod tree;
pub mod value;

pub use definition::{Defined, Definition};
pub use function::Fault;
pub use linear::Linear;
pub use normal::{Coupled, Normal};
pub use play::{Convention, Nimber, Outcome};
pub use print::list;
pub use shape::{MAX_UNROLLED, Shape, Takes};
pub use tree::*;
