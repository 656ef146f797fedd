//! The vector back ends. A kernel is written once over [`Vector`], and [`Backend::run`] picks the instructions.
//!
//! The x86 vector types are private to this file and are named only behind a test of the CPU. That is why their
//! methods may be safe.

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
    /// Portable code with the width of AVX-512, so that any machine can test the kernels at that width.
    Portable512,
}

impl Backend {
    /// Those that this CPU can run, the fastest first.
    pub fn available() -> Vec<Backend> {
        let mut backends = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            use std::is_x86_feature_detected as has;
            let avx2 =
                has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
            if avx2 && has!("avx512f") && has!("avx512bw") && has!("avx512vl") {
                backends.push(Backend(Instructions::Avx512));
            }
            if avx2 {
                backends.push(Backend(Instructions::Avx2));
            }
        }
        backends.extend([Instructions::Portable, Instructions::Portable512].map(Backend));
        backends
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "avx2",
            Instructions::Portable => "portable",
            Instructions::Portable512 => "portable512",
        }
    }

    /// The bytes in one vector.
    pub(crate) fn width(self) -> usize {
        struct Width;
        impl Vectorised for Width {
            type Output = usize;
            fn run<V: Vector>(self) -> usize {
                V::BYTES
            }
        }
        self.run(Width)
    }

    /// Lets the compiler use these instructions for plain loops. `work`, and all that is hot in it, must be `#[inline(always)]`.
    #[inline(always)]
    pub fn compiled<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY: `available` makes these kinds only after it has seen the features of AVX2.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 | Instructions::Avx2 => unsafe { x86::plain_with_avx2(work) },
            Instructions::Portable | Instructions::Portable512 => work(),
        }
    }

    /// Runs a kernel with the vectors of this back end.
    pub(crate) fn run<K: Vectorised>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: `available` makes this kind only after it has seen these features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::with_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::with_avx2(kernel) },
            Instructions::Portable => kernel.run::<Words<4>>(),
            Instructions::Portable512 => kernel.run::<Words<8>>(),
        }
    }
}

/// A kernel with its arguments, written once for every kind of vector.
///
/// `run` and everything hot that it calls must be `#[inline(always)]`, to be compiled for the chosen instructions.
pub(crate) trait Vectorised {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

/// A vector register. Its lanes have 64 bits, unless a method says otherwise.
pub(crate) trait Vector: Copy {
    const BYTES: usize;
    const WORDS: usize = Self::BYTES / 8;
    /// Whether [`Vector::look_up`] is one instruction.
    const SHUFFLES: bool;

    /// The word in every lane.
    fn splat(word: u64) -> Self;
    fn or(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    /// Each lane by its own count. A count of 64 gives 0.
    fn shift_up(self, counts: Self) -> Self;
    fn shift_down(self, counts: Self) -> Self;
    /// Lane i takes lane i + 1. What the last lane takes is unspecified.
    fn next_lanes(self) -> Self;
    fn is_zero(self) -> bool;
    /// Bit i says whether byte i is the same in both.
    fn equal_bytes(self, other: Self) -> u64;
    /// The sums of the bytes, capped at 255.
    fn add_bytes_capped(self, other: Self) -> Self;
    /// For each byte i of `indices`: byte `i % 16` of the same 16 bytes of `self`, or 0 if i is 128 or more.
    fn look_up(self, indices: Self) -> Self;

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    /// The byte in every place.
    #[inline(always)]
    fn bytes(byte: u8) -> Self {
        Self::splat(u64::from_le_bytes([byte; 8]))
    }

    /// In each word, moves bit i to bit `i ^ flips`.
    #[inline(always)]
    fn flip_bit_indices(mut self, flips: u32) -> Self {
        for round in 0..6 {
            if flips >> round & 1 == 1 {
                // Swaps neighbouring runs of 2^round bits. `low` has the lower run of each pair: 0x55…, 0x33…, 0x0f… and so on.
                let low = Self::splat(u64::MAX / ((1 << (1 << round)) + 1));
                let by = Self::splat(1 << round);
                self = self.and(low).shift_up(by).or(self.shift_down(by).and(low));
            }
        }
        self
    }

    /// Loads a vector without a check of bounds.
    ///
    /// # Safety
    /// `BYTES` bytes from `from` must be readable. They need no alignment.
    #[inline(always)]
    unsafe fn read<T>(from: *const T) -> Self {
        // SAFETY: the caller vouches for the memory, and every bit pattern is a vector.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    /// The vector at the start of a slice.
    #[inline(always)]
    fn load<T: bytemuck::Pod>(from: &[T]) -> Self {
        assert!(size_of_val(from) >= Self::BYTES);
        // SAFETY: the length was just checked.
        unsafe { Self::read(from.as_ptr()) }
    }

    /// Writes the vector over the start of a slice.
    #[inline(always)]
    fn store<T: bytemuck::Pod>(self, to: &mut [T]) {
        assert!(size_of_val(to) >= Self::BYTES);
        // SAFETY: the length was just checked, and every bit pattern is a `T`.
        unsafe { to.as_mut_ptr().cast::<Self>().write_unaligned(self) }
    }
}

/// The portable vector: `N` plain words.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Words<const N: usize>([u64; N]);

const _: () = assert!(
    cfg!(target_endian = "little"),
    "the kernels pack lanes into little-endian words"
);

impl<const N: usize> Words<N> {
    /// Applies `op` to each pair of lanes.
    #[inline(always)]
    fn zip(mut self, other: Self, op: impl Fn(u64, u64) -> u64) -> Self {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(a, b)| *a = op(*a, b));
        self
    }

    #[inline(always)]
    fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    /// The vector whose byte i is `byte(i)`.
    #[inline(always)]
    fn from_bytes(byte: impl Fn(usize) -> u8) -> Self {
        let mut words = [0; N];
        bytemuck::cast_slice_mut::<u64, u8>(&mut words)
            .iter_mut()
            .enumerate()
            .for_each(|(i, out)| *out = byte(i));
        Words(words)
    }
}

#[rustfmt::skip]
impl<const N: usize> Vector for Words<N> {
    const BYTES: usize = 8 * N;
    const SHUFFLES: bool = false;

    #[inline(always)] fn splat(word: u64) -> Self { Words([word; N]) }
    #[inline(always)] fn or(self, other: Self) -> Self { self.zip(other, |a, b| a | b) }
    #[inline(always)] fn and(self, other: Self) -> Self { self.zip(other, |a, b| a & b) }
    #[inline(always)] fn xor(self, other: Self) -> Self { self.zip(other, |a, b| a ^ b) }
    #[inline(always)] fn without(self, other: Self) -> Self { self.zip(other, |a, b| a & !b) }
    #[inline(always)] fn add(self, other: Self) -> Self { self.zip(other, u64::wrapping_add) }
    #[inline(always)] fn shift_up(self, counts: Self) -> Self { self.zip(counts, |a, n| a.unbounded_shl(n as u32)) }
    #[inline(always)] fn shift_down(self, counts: Self) -> Self { self.zip(counts, |a, n| a.unbounded_shr(n as u32)) }
    #[inline(always)] fn next_lanes(self) -> Self { Words(std::array::from_fn(|lane| self.0[(lane + 1) % N])) }
    #[inline(always)] fn is_zero(self) -> bool { self.0.iter().fold(0, |all, word| all | word) == 0 }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> u64 {
        (0..Self::BYTES).fold(0, |mask, i| mask | u64::from(self.as_bytes()[i] == other.as_bytes()[i]) << i)
    }

    #[inline(always)]
    fn add_bytes_capped(self, other: Self) -> Self {
        Self::from_bytes(|i| self.as_bytes()[i].saturating_add(other.as_bytes()[i]))
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        Self::from_bytes(|i| match indices.as_bytes()[i] {
            128.. => 0,
            index => self.as_bytes()[i / 16 * 16 + usize::from(index % 16)],
        })
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Vector, Vectorised};
    use std::arch::x86_64::*;

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn with_avx2<K: Vectorised>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn plain_with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl")]
    pub fn with_avx512<K: Vectorised>(kernel: K) -> K::Output {
        kernel.run::<Avx512>()
    }

    /// Defines a vector type over a register, from the intrinsic of each method.
    macro_rules! back_end {
        ($name:ident($raw:ty), $($method:ident($($argument:tt)*) -> $output:ty = $body:expr;)*) => {
            #[derive(Clone, Copy)]
            #[repr(transparent)]
            struct $name($raw);

            impl Vector for $name {
                const BYTES: usize = size_of::<$raw>();
                const SHUFFLES: bool = true;
                $(#[inline(always)]
                fn $method($($argument)*) -> $output {
                    // SAFETY: only a `with_` function above, which has the features, names this type.
                    unsafe { $body }
                })*
            }
        };
    }

    back_end! { Avx2(__m256i),
        splat(word: u64) -> Self = Self(_mm256_set1_epi64x(word as i64));
        or(self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0));
        and(self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0));
        xor(self, other: Self) -> Self = Self(_mm256_xor_si256(self.0, other.0));
        without(self, other: Self) -> Self = Self(_mm256_andnot_si256(other.0, self.0));
        add(self, other: Self) -> Self = Self(_mm256_add_epi64(self.0, other.0));
        shift_up(self, counts: Self) -> Self = Self(_mm256_sllv_epi64(self.0, counts.0));
        shift_down(self, counts: Self) -> Self = Self(_mm256_srlv_epi64(self.0, counts.0));
        next_lanes(self) -> Self = Self(_mm256_permute4x64_epi64::<0b00_11_10_01>(self.0));
        is_zero(self) -> bool = _mm256_testz_si256(self.0, self.0) != 0;
        equal_bytes(self, other: Self) -> u64 = (_mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, other.0)) as u32).into();
        add_bytes_capped(self, other: Self) -> Self = Self(_mm256_adds_epu8(self.0, other.0));
        look_up(self, indices: Self) -> Self = Self(_mm256_shuffle_epi8(self.0, indices.0));
    }

    back_end! { Avx512(__m512i),
        splat(word: u64) -> Self = Self(_mm512_set1_epi64(word as i64));
        or(self, other: Self) -> Self = Self(_mm512_or_si512(self.0, other.0));
        and(self, other: Self) -> Self = Self(_mm512_and_si512(self.0, other.0));
        xor(self, other: Self) -> Self = Self(_mm512_xor_si512(self.0, other.0));
        without(self, other: Self) -> Self = Self(_mm512_andnot_si512(other.0, self.0));
        add(self, other: Self) -> Self = Self(_mm512_add_epi64(self.0, other.0));
        shift_up(self, counts: Self) -> Self = Self(_mm512_sllv_epi64(self.0, counts.0));
        shift_down(self, counts: Self) -> Self = Self(_mm512_srlv_epi64(self.0, counts.0));
        next_lanes(self) -> Self = Self(_mm512_alignr_epi64::<1>(self.0, self.0));
        is_zero(self) -> bool = _mm512_test_epi64_mask(self.0, self.0) == 0;
        equal_bytes(self, other: Self) -> u64 = _mm512_cmpeq_epi8_mask(self.0, other.0);
        add_bytes_capped(self, other: Self) -> Self = Self(_mm512_adds_epu8(self.0, other.0));
        look_up(self, indices: Self) -> Self = Self(_mm512_shuffle_epi8(self.0, indices.0));
    }
}

/// Keeps the compiler from moving a short chain of scalar steps into vectors, where it would be slower.
#[inline(always)]
pub(crate) fn in_register(#[allow(unused_mut)] mut word: u64) -> u64 {
    // SAFETY: the assembly is empty.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    unsafe {
        std::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags));
    }
    word
}
