//! What the deoptimizer keeps between deopts. All optimized code of an engine shares it.

use std::cell::Cell;

use birdstrike_base::options::Options;
use birdstrike_bytecode::Offset;
use birdstrike_runtime::{Frame, Resume};

pub(crate) struct Deoptimizer {
    /// How many more deopt sites to pass before a forced deopt.
    pub countdown: Cell<u32>,
    /// The frame that the innermost running loop code has taken over.
    pub replaced_frame: Cell<Option<Frame>>,
    /// That frame and its loop, until the frame check has seen how the code took it over.
    pub entered_loop: Cell<Option<(Frame, Offset)>>,
    /// Where that frame goes on, once its code has deoptimized.
    pub handed_back: Cell<Option<Resume>>,
}

impl Deoptimizer {
    pub fn new(options: &Options) -> Deoptimizer {
        Deoptimizer {
            countdown: Cell::new(options.deopt_every_n_times.map_or(0, Into::into)),
            replaced_frame: Cell::new(None),
            entered_loop: Cell::new(None),
            handed_back: Cell::new(None),
        }
    }
}
