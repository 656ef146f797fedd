//! What a search remembers. A key that is one small number has its place in an array, and any other in a hash map.

use lastmove_rules::graph::Key;
use rustc_hash::FxHashMap;

/// The array is for numbers below this, and so takes at most some hundreds of megabytes.
const DENSE_LIMIT: usize = 1 << 24;
/// It grows only while it stays within so many times the positions that are known, so sparse keys cost nothing.
const SPARSITY: usize = 16;
/// About what the allocator adds to each block.
const ALLOCATOR_BYTES: usize = 16;

/// What a search knows of one position.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Knowledge<V> {
    #[default]
    Unknown,
    /// The search is at work on this position.
    Active,
    Known(V),
}

impl<V> Knowledge<V> {
    pub fn value(self) -> Option<V> {
        match self {
            Knowledge::Known(value) => Some(value),
            Knowledge::Unknown | Knowledge::Active => None,
        }
    }
}

/// What is known of each position, for one player to move.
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
    /// The index that a key has in the array, if that is long enough. Only a single number from 0 up has one.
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
            let reach = DENSE_LIMIT.min(SPARSITY * self.count);
            if (self.dense.len()..reach).contains(&place) {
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

    /// Lengthens the array, and moves into it the entries of the map that now have a place there.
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
        // The map has a control byte for each entry. While it doubles, it holds the old table and one of twice the size.
        let entry = size_of::<(Key, Knowledge<V>)>() + 1;
        size_of_val(&self.dense[..]) + 3 * entry * self.sparse.len() + self.key_bytes
    }

    /// Each position that has its value.
    pub fn known(&self) -> Vec<(Vec<i64>, V)> {
        let mut known = Vec::new();
        for (number, knowledge) in (0..).zip(&self.dense) {
            if let Some(value) = knowledge.value() {
                known.push((vec![number], value));
            }
        }
        for (key, knowledge) in &self.sparse {
            if let Some(value) = knowledge.value() {
                known.push((key.to_vec(), value));
            }
        }
        known
    }
}

/// What a key holds outside itself, with the allocator's own bytes.
pub fn outside_bytes(key: &Key) -> usize {
    if key.spilled() {
        ALLOCATOR_BYTES + size_of::<i64>() * key.capacity()
    } else {
        0
    }
}
