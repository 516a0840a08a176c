//! From libFuzzer's bytes to a program.

use std::sync::LazyLock;
use std::{env, fmt};

use arbitrary::{Arbitrary, Unstructured};
use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The program that the generator builds from the bytes or, with `IS_TEXT`, the bytes as text.
pub struct Program<const IS_TEXT: bool = false> {
    pub source: String,
    /// libFuzzer names an artifact after the SHA-1 of its bytes.
    pub(crate) hash: String,
}

pub type Text = Program<true>;

impl<'a, const IS_TEXT: bool> Arbitrary<'a> for Program<IS_TEXT> {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let bytes = input.bytes(input.len())?;
        let source = if IS_TEXT {
            String::from_utf8_lossy(bytes).into_owned()
        } else {
            birdstrike_generator::generate(&mut Unstructured::new(bytes))
        };
        Ok(Program { source, hash: hash(bytes) })
    }
}

/// What `cargo fuzz fmt` shows.
impl<const IS_TEXT: bool> fmt::Debug for Program<IS_TEXT> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::report::without_controls(&self.source))
    }
}

pub(crate) fn hash(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).hexdigest()
}

/// Mutates a generator's choices. libFuzzer's own mutations change about one statement, which is
/// too little for a run that takes milliseconds, so most are replaced by wider ones.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    static MINIMIZES: LazyLock<bool> =
        LazyLock::new(|| env::args_os().any(|flag| flag == "-minimize_crash_internal_step=1"));
    let mut random = ChaCha8Rng::seed_from_u64(seed.into());
    let kept = size.min(max_size);
    let (start, end) = match random.random_range(0..4) {
        kind if kind == 0 || *MINIMIZES => {
            return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
        }
        1 => {
            let start = random.random_range(0..=kept);
            (start, random.random_range(start..=max_size))
        }
        _ => (0, max_size),
    };
    random.fill_bytes(&mut data[start..end]);
    kept.max(end)
}
