//! The library's one list of theorems.

use super::task::Strategy;
use super::{
    automatic, blocks, cases, code, fraenkel, maximum, pumping, quotient, range, rows, runs,
    saltus, schwenk, smaller, subtraction,
};
use lastmove_rules::heaps::HeapGame;

/// Makes a strategy for one game.
type NewStrategy = for<'g> fn(&'g HeapGame) -> Box<dyn Strategy + 'g>;

/// Makes [`STRATEGIES`], and `with_theorem!(theorem, |hints, model| …)`. That evaluates its body with the theorem's own
/// types, so each later stage needs its trait for each theorem, and the compiler names one that is missing.
///
/// Its first token is a `$`, which the inner macro needs and which cannot be written inside this one.
macro_rules! theorems {
    ($d:tt $($($name:ident)|+ $(=> $strategy:expr)?,)*) => {
        pub const STRATEGIES: &[NewStrategy] = &[$($($strategy,)?)*];

        #[macro_export]
        macro_rules! with_theorem {
            ($d theorem:expr, |$d hints:pat_param, $d model:pat_param| $d body:expr) => {
                match $d theorem.established() {
                    $($(lastmove_check::Established::$name($d hints, $d model) => $d body,)+)*
                }
            };
        }

    };
}

// Each theorem with the strategy that finds it, in the order in which they are tried.
theorems! { $
    Range => range::strategy,
    Subtraction => subtraction::strategy,
    Octal | Window | Segments => code::strategy,
    Quotient => quotient::strategy,
    Factors => smaller::dividing,
    Multiples => smaller::taking_multiples,
    Blocks => blocks::strategy,
    Rows => rows::strategy,
    Pumping => pumping::strategy,
    Cases => cases::strategy,
    Fraenkel => fraenkel::strategy,
    Schwenk => schwenk::strategy,
    Automatic => automatic::strategy,


    Maximum => maximum::strategy,
    Runs => runs::strategy,
    Saltus => saltus::strategy,

    // It is the only one for endless play, and is for no other game.
    Replies,
    // It says nothing of outcomes or nim-values, and `gain::find` looks for it.
    Gain,
}
