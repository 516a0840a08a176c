//! Clears a juror's difference with no reduction, where another juror has printed our line.

use crate::judgement::Judgement;
use crate::observation::Difference;
use crate::settings::EngineKind;

/// Whether another juror, which is not boa, stays with us past the place where this one leaves.
pub(super) fn another_agrees_longer(judgement: &Judgement, juror: usize) -> bool {
    judgement.dissenters.iter().any(|&other| {
        judgement.runs[other].engine != EngineKind::Boa
            && departure(judgement, other) > departure(judgement, juror)
    })
}

/// Whether one of several dissenters leaves us while all others still agree. Some juror is then
/// wrong, whatever the others do later on.
pub(super) fn first_leaves_alone(judgement: &Judgement) -> bool {
    let mut departures =
        Vec::from_iter(judgement.dissenters.iter().map(|&it| departure(judgement, it)));
    departures.sort_unstable();
    matches!(departures[..], [first, second, ..] if first < second)
}

/// How many prints the juror has in common with us.
fn departure(judgement: &Judgement, juror: usize) -> usize {
    let [ours, theirs] = [judgement.reference(), &judgement.runs[juror]].map(|it| &it.observation);
    Difference::between_engines(ours, theirs).map_or(usize::MAX, |it| it.position())
}
