//! `--verify-frames`: a second, silent engine that only interprets, and runs each script after the
//! first has.

use birdstrike_base::options::{Options, Tier};
use birdstrike_runtime::Vm;

use crate::{Engine, Error, Host, Limit, Runner};

struct Silence;

impl Host for Silence {
    fn print(&mut self, _: &str) {}

    fn trace(&mut self, _: &str) {}
}

pub(crate) struct FrameCheck(Box<Engine>);

impl FrameCheck {
    pub fn new(options: &Options) -> FrameCheck {
        let mut options = options.clone();
        (options.verify_frames, options.max_tier) = (false, Tier::Interpreter);
        (options.stress_gc, options.stress_young_gc, options.stress_shapes) = (None, None, None);
        FrameCheck(Box::new(Engine::new(options, Silence)))
    }

    /// Checks the frames that `vm` has logged while it ran this script.
    pub fn check(
        &mut self,
        vm: &mut Vm,
        run: Runner,
        name: &str,
        source: &str,
    ) -> Result<(), Error> {
        if let Some((phase, message)) = vm.frame_logs.rebuilt.conviction.take() {
            return Err(Error::SelfCheck { phase: phase.to_owned(), message });
        }
        self.0.vm.frame_logs.expected = Some(std::mem::take(&mut vm.frame_logs.rebuilt));
        let is_cut_short =
            matches!(run(&mut self.0.vm, name, source), Err(Error::Limit(Limit::Memory(_))));
        let may_differ = vm
            .touches
            .all
            .iter()
            .chain(self.0.touches())
            .any(|touch| touch.kind.is_open_between_tiers());
        match self.0.vm.frame_logs.expected.take().and_then(|log| log.first_mismatch()) {
            Some(message) if !is_cut_short && !may_differ => {
                Err(Error::SelfCheck { phase: "frame-check".to_owned(), message })
            }
            _ => Ok(()),
        }
    }
}
