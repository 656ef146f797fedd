//! Theorems about lists of every length: a rule is guessed from small lists, and then proved. Start at [`prover`].

pub mod advice;
pub mod claim;
pub mod guess;
pub mod proof;
pub mod prover;
pub mod strategy;
pub mod words;

use lastmove_check::List;
use lastmove_rules::lists::rulebook::Rulebook;

/// Whether the order of the game's list matters. If not, the list is a bag.
fn is_row(book: &Rulebook) -> bool {
    book.kind().is_some_and(|kind| kind.is_row)
}

/// The game's list, by its name.
fn whole_list(book: &Rulebook) -> List {
    List::name(book.game.heap())
}

/// Appends the item unless it is there already.
fn push_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
