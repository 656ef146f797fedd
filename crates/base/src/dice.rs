//! Random numbers from a seed.

use lastmove_check::{Int, int};

/// Steele, Lea and Flood's SplitMix64. Files must not change with a library's version, so it is spelt out.
pub struct Dice(pub u64);

impl Dice {
    /// The next 64 random bits.
    #[allow(
        clippy::should_implement_trait,
        reason = "dice never run out, so an `Option` would only be in the way"
    )]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from `low` to `high`. With `spread`, each length of number is as likely as each other.
    pub fn between(&mut self, low: &Int, high: &Int, spread: bool) -> Int {
        let mut count = (high - low + 1u8).max(Int::ONE);
        if spread {
            let length = 1 + self.next() as usize % int::bits(&count);
            count = (Int::ONE << length).min(count);
        }
        // With over 64 bits to spare, the remainder has no bias to speak of.
        let words = int::bits(&count) / 64 + 2;
        let mut random = Int::ZERO;
        for _ in 0..words {
            random = (random << 64) + self.next();
        }
        random % count + low
    }
}
