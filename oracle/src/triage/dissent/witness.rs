//! Clears a juror's difference with no reduction, where another juror has printed our line.

use crate::judgement::Judgement;
use crate::observation::{Difference, Run};
use crate::settings::EngineKind;
use crate::verdict::doubt_about_boa;

/// Whether another juror, which is not boa, stays with us past the place where this one leaves.
pub(super) fn another_agrees_longer(judgement: &Judgement, juror: usize) -> bool {
    let position = |run: &Run| departure(judgement, run).map_or(usize::MAX, |it| it.position());
    let mut others = judgement.dissenters.iter().map(|&index| &judgement.runs[index]);
    others.any(|other| {
        other.engine != EngineKind::Boa && position(other) > position(&judgement.runs[juror])
    })
}

/// Whether another dissenter has our line at the print where this juror leaves us.
pub(super) fn has_witness(judgement: &Judgement, source: &str, juror: usize) -> bool {
    let (ours, run) = (judgement.reference(), &judgement.runs[juror]);
    let Some(difference @ Difference::Print(index)) = departure(judgement, run) else {
        return false;
    };
    let [our_value, _] = difference.first_values([&ours.observation, &run.observation]);
    let our_lines = &ours.observation.prints;
    judgement.dissenters.iter().map(|&other| &judgement.runs[other]).any(|witness| {
        let lines = &witness.observation.prints;
        let is_still_with_us = departure(judgement, witness).is_none_or(|it| it.position() > index);
        // What an engine does after a mistake of its own is often to throw, or to lack a value.
        let is_back_with_us = lines.len() == our_lines.len()
            && lines[index] == our_lines[index]
            && !["Error", "undefined", "NaN"].iter().any(|it| our_value.ends_with(it));
        let is_in_doubt = witness.engine == EngineKind::Boa
            && doubt_about_boa(source, ours, run, &difference).is_some();
        (is_still_with_us || is_back_with_us) && !is_in_doubt
    })
}

fn departure(judgement: &Judgement, juror: &Run) -> Option<Difference> {
    Difference::between_engines(&judgement.reference().observation, &juror.observation)
}
