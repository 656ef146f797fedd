//! An expression that has been compiled, over numbered slots.

use crate::number::{Flow, Number};

pub type Closure<N, T> = Box<dyn Fn(&[N]) -> Flow<T>>;

/// The commonest expressions are plain data, so that they cost no call.
pub enum Term<N> {
    Constant(N),
    /// A slot plus a constant.
    Shifted(usize, N),
    /// One slot less another.
    Difference(usize, usize),
    Call(Closure<N, N>),
}

impl<N: Number> Term<N> {
    #[inline(always)]
    pub fn value(&self, slots: &[N]) -> Flow<N> {
        match self {
            Term::Constant(value) => Ok(value.clone()),
            Term::Shifted(slot, by) => slots[*slot].plus(by),
            Term::Difference(a, b) => slots[*a].minus(&slots[*b]),
            Term::Call(call) => call(slots),
        }
    }
}
