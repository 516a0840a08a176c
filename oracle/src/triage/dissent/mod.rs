//! Tells the jurors' faults from ours, where no juror sides with Birdstrike's engine.
//!
//! Jurors err, and both may err in one program. But independent faults come apart: reduce our
//! difference from one juror, keeping the first values that differ, and what is left no longer
//! holds the other's fault, so that the other sides with us. A difference that no juror excuses
//! even then is ours, unless the table of known faults has the reduced program.

mod known_faults;
mod separation;

use crate::judgement::Judgement;
use crate::observation::{Difference, Run};
use crate::settings::{EngineKind, Settings, Subject};
use crate::verdict::Verdict;
use crate::workers::{Worker, WorkerError};
use separation::{Explanation, Separation};

pub(crate) fn explain(
    worker: &mut Worker,
    source: &str,
    judgement: Judgement,
) -> Result<Judgement, WorkerError> {
    let (program, shown) = judgement.shown_by(source);
    if shown.verdict == Verdict::OracleFault
        && shown.actual().is_some()
        && shown.failed_run().is_none()
    {
        return look_for_known_fault(worker, source, judgement);
    }
    if shown.dissenters.is_empty() {
        return Ok(judgement);
    }
    let mut separation = Separation::new(worker, shown);
    let mut explanations = Vec::new();
    for &juror in shown.dissenters.iter().filter(|&&juror| !is_outlasted(shown, juror)) {
        let explanation = separation.of_first_difference(program, juror)?;
        let is_final = !matches!(explanation, Explanation::JurorsFault(..));
        explanations.push(explanation);
        if is_final {
            break;
        }
    }
    // A juror's early mistake must not hide one of ours further on.
    if explanations.iter().all(|it| matches!(it, Explanation::JurorsFault(..))) {
        let later = separation.of_later_difference(program)?;
        explanations.extend(later.filter(|it| !matches!(it, Explanation::JurorsFault(..))));
    }
    Ok(match explanations.pop() {
        Some(Explanation::JurorsFault(reduced, outcome)) => {
            let first = judgement.reason.clone();
            let mut judgement = judgement.overruled_by(&reduced, *outcome);
            let first = first.split([',', ';']).next().unwrap_or_default();
            judgement.reason = format!("{first}; reduced, {}", judgement.reason);
            judgement
        }
        Some(Explanation::JurorsLimit(label)) => {
            let reason = format!("{label} differs only by reaching a limit of its own");
            let mut judgement = judgement;
            (judgement.verdict, judgement.reason) = (Verdict::Inconclusive, reason);
            judgement
        }
        // One juror's word has become that of two, or a guess a fact.
        Some(Explanation::Ours(reduced, outcome))
            if judgement.verdict == Verdict::Inconclusive || !explanations.is_empty() =>
        {
            judgement.overruled_by(&reduced, *outcome)
        }
        Some(Explanation::Ours(..) | Explanation::None) | None => judgement,
    })
}

/// With another subject our interpreter is a juror, and may be outvoted by a fault that all the
/// other engines share.
fn look_for_known_fault(
    worker: &mut Worker,
    source: &str,
    mut judgement: Judgement,
) -> Result<Judgement, WorkerError> {
    let (program, shown) = judgement.shown_by(source);
    let embedded = shown.runs.iter().filter(|run| run.shell.is_none()).cloned().collect();
    let settings =
        Settings { subject: Subject::Birdstrike, jurors: Vec::new(), ..shown.settings.clone() };
    let ours = Judgement::of(program, embedded, &settings);
    if !ours.dissenters.is_empty() {
        let explained = explain(worker, program, ours)?;
        if explained.verdict == Verdict::OracleFault {
            judgement.verdict = Verdict::Inconclusive;
            judgement.reason = format!(
                "{} sides with jurors that are wrong: {}",
                judgement.settings.subject, explained.reason
            );
        }
    }
    Ok(judgement)
}

/// Whether another juror, which is not boa, stays with us past the place where this one leaves.
fn is_outlasted(judgement: &Judgement, juror: usize) -> bool {
    let position = |run: &Run| {
        let difference =
            Difference::between_engines(&judgement.reference().observation, &run.observation);
        difference.map_or(usize::MAX, |difference| difference.position())
    };
    let mut others = judgement.dissenters.iter().map(|&index| &judgement.runs[index]);
    others.any(|other| {
        other.engine != EngineKind::Boa && position(other) > position(&judgement.runs[juror])
    })
}
