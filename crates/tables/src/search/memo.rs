//! What a search remembers. A key that is one small number has its place in an array, and any other in a hash map.

use lastmove_rules::graph::Key;
use rustc_hash::FxHashMap;

/// The array is for numbers below this, and so takes at most some hundreds of megabytes.
const DENSE_LIMIT: usize = 1 << 24;
/// It grows only while it stays within so many times the positions that are known, so sparse keys cost nothing.
const SPARSITY: usize = 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Knowledge<V> {
    #[default]
    Unknown,
    /// The search is at work on this position.
    Active,
    Known(V),
}

/// For one player to move.
#[derive(Default)]
pub struct Memo<V> {
    dense: Vec<Knowledge<V>>,
    /// None of its keys has a place in the array.
    sparse: FxHashMap<Key, Knowledge<V>>,
    /// How many positions have been entered.
    count: usize,
    /// What the keys in the map hold outside themselves.
    key_bytes: usize,
}

impl<V: Copy + Default> Memo<V> {
    fn place(key: &[i64]) -> Option<usize> {
        if let [number] = key {
            usize::try_from(*number).ok()
        } else {
            None
        }
    }

    #[inline]
    pub fn get(&self, key: &[i64]) -> Knowledge<V> {
        let dense = Self::place(key).and_then(|place| self.dense.get(place));
        dense
            .or_else(|| self.sparse.get(key))
            .copied()
            .unwrap_or_default()
    }

    pub fn set(&mut self, key: &[i64], knowledge: Knowledge<V>) {
        self.count += usize::from(matches!(self.get(key), Knowledge::Unknown));
        if let Some(place) = Self::place(key) {
            if (self.dense.len()..DENSE_LIMIT.min(SPARSITY * self.count)).contains(&place) {
                self.grow_to((place + 1).next_power_of_two());
            }
            if place < self.dense.len() {
                self.dense[place] = knowledge;
                return;
            }
        }
        if let Some(entry) = self.sparse.get_mut(key) {
            *entry = knowledge;
            return;
        }
        let key = Key::from_slice(key);
        self.key_bytes += outside_bytes(&key);
        self.sparse.insert(key, knowledge);
    }

    fn grow_to(&mut self, length: usize) {
        self.dense.resize(length, Knowledge::Unknown);
        self.sparse.retain(|key, knowledge| {
            match Self::place(key).and_then(|place| self.dense.get_mut(place)) {
                Some(entry) => {
                    *entry = *knowledge;
                    false
                }
                None => true,
            }
        });
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The memory that it will hold while the map next doubles.
    pub fn bytes(&self) -> usize {
        let entry = size_of::<(Key, Knowledge<V>)>() + 1;
        size_of_val(&self.dense[..]) + 3 * entry * self.sparse.len() + self.key_bytes
    }

    /// Each position that has its value.
    pub fn known(&self) -> Vec<(Vec<i64>, V)> {
        let dense = (0..)
            .zip(&self.dense)
            .map(|(number, knowledge)| (vec![number], knowledge));
        let sparse = self
            .sparse
            .iter()
            .map(|(key, knowledge)| (key.to_vec(), knowledge));
        let known = |(key, knowledge): (_, &Knowledge<V>)| {
            if let Knowledge::Known(value) = knowledge {
                Some((key, *value))
            } else {
                None
            }
        };
        dense.chain(sparse).filter_map(known).collect()
    }
}

/// What a key holds outside itself, with the allocator's own bytes.
pub fn outside_bytes(key: &Key) -> usize {
    if key.spilled() {
        16 + 8 * key.capacity()
    } else {
        0
    }
}
