//! The rows of the table that compare the subject with the other engines.

use super::{REFERENCE, Ruling, Verdict};
use crate::difference::Difference;
use crate::text::{has_digit_before, may_use_bigints};
use crate::{Ending, EngineKind, Run, Subject};

/// A juror that differs from the subject.
struct Dissent {
    juror: usize,
    difference: Difference,
}

/// What the jury holds against the subject or a juror. `None` if all agree, or none was asked.
pub(super) fn decide(subject: &Subject, source: &str, runs: &[Run]) -> Option<Ruling> {
    let own = runs.iter().position(|run| run.engine == subject.engine())?;
    let jurors = (0..runs.len()).filter(|&index| runs[index].engine != subject.engine());
    let (voters, abstainers): (Vec<usize>, Vec<usize>) =
        jurors.partition(|&juror| runs[juror].ending().is_conclusive());
    let outcome = |index: usize| format!("{} {}", runs[index].label(), runs[index].ending());
    let inconclusive = |reason| Some(Ruling::new(Verdict::Inconclusive, reason));

    if !runs[own].ending().is_conclusive() {
        return inconclusive(outcome(own));
    }
    if voters.is_empty() && !abstainers.is_empty() {
        let outcomes: Vec<String> = abstainers.into_iter().map(outcome).collect();
        let own_ending = match runs[own].ending() {
            Ending::Finished => String::new(),
            ending => format!("{ending}; "),
        };
        let outcomes = outcomes.join(", ");
        return inconclusive(format!("{own_ending}the whole jury abstained: {outcomes}"));
    }

    let touches = &runs[REFERENCE].observation.touches;
    let (mut dissents, mut supporter, mut excused) = (Vec::new(), None, None);
    let voter_count = voters.len();
    for juror in voters {
        let difference =
            Difference::between_engines(&runs[juror].observation, &runs[own].observation);
        match difference.as_ref().map(|difference| difference.excuse(touches)) {
            None => supporter = Some(juror),
            Some(Some(touch)) => {
                supporter = Some(juror);
                excused = Some(Ruling::unspecified(touch).showing(juror, own));
            }
            Some(None) => {
                dissents.extend(difference.map(|difference| Dissent { juror, difference }))
            }
        }
    }

    let supporters = voter_count - dissents.len();
    let mut pairs = (1..dissents.len()).flat_map(|last| (0..last).map(move |first| (first, last)));
    let agreeing = pairs.find(|&(a, b)| share_their_dissent(&dissents[a], &dissents[b], runs));
    let Some(dissent) = agreeing.map(|pair| &dissents[pair.1]).or(dissents.last()) else {
        let crashed = abstainers.into_iter().find(|&juror| {
            matches!(runs[juror].ending(), Ending::Crash { .. } | Ending::SelfCheck { .. })
        });
        return excused.or_else(|| {
            let juror = crashed?;
            Some(Ruling::new(Verdict::OracleFault, outcome(juror)).showing(own, juror))
        });
    };
    let (own_name, juror_name) = (runs[own].label(), runs[dissent.juror].label());
    let place = dissent.difference.describe();
    let against_subject =
        |verdict, reason| Some(Ruling::new(verdict, reason).showing(dissent.juror, own));
    let differs = format!("{own_name} differs from {juror_name} {place}");

    if let Some(other) = agreeing.map(|pair| &dissents[pair.0]).filter(|_| supporters == 0) {
        let reason =
            format!("{differs}, and {} agrees with {juror_name}", runs[other.juror].label());
        return against_subject(Verdict::Nonconformance, reason);
    }
    if *subject != Subject::Birdstrike && supporters < 2 {
        let reason = format!("{differs}, but the jury is split");
        return against_subject(Verdict::Inconclusive, reason);
    }
    match supporter.map(|supporter| runs[supporter].engine) {
        None => {
            against_subject(Verdict::Disputed, format!("{differs}, and no juror sides with it"))
        }
        Some(EngineKind::Boa)
            if may_share_library(source, &runs[own], &runs[dissent.juror], &dissent.difference) =>
        {
            let reason = format!("{differs}; boa sides with it, but may be using the same library");
            against_subject(Verdict::Disputed, reason)
        }
        Some(supporter) => {
            let reason = format!("{juror_name} differs from {own_name} and {supporter} {place}");
            Some(Ruling::new(Verdict::OracleFault, reason).showing(own, dissent.juror))
        }
    }
}

/// Whether two jurors leave the subject at the same place and in the same way. A mistake that one
/// of them makes later on does not weaken that.
fn share_their_dissent(first: &Dissent, second: &Dissent, runs: &[Run]) -> bool {
    let position = first.difference.position();
    position == second.difference.position()
        && Difference::between_engines(
            &runs[first.juror].observation,
            &runs[second.juror].observation,
        )
        .is_none_or(|between| between.position() > position)
}

/// Whether the difference may come from a library that boa uses too: for big integers,
/// normalization or the digits of a number. This reads only text, and errs toward yes.
fn may_share_library(source: &str, own: &Run, dissenter: &Run, difference: &Difference) -> bool {
    const NAMES: [&str; 4] = [".normalize", ".toFixed", ".toPrecision", ".toExponential"];
    let [ours, theirs] = [own, dissenter].map(|run| {
        let line = run.observation.prints.get(difference.position()).map_or("", String::as_str);
        line.split([' ', ','])
    });
    let first_to_differ = ours.zip(theirs).find(|(ours, theirs)| ours != theirs);
    NAMES.iter().any(|name| source.contains(name))
        || may_use_bigints(source)
        || first_to_differ.is_some_and(|(ours, _)| has_digit_before(ours, b".e"))
}
