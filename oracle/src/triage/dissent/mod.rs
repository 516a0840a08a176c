//! Tells the jurors' faults from ours, where no juror sides with Birdstrike's engine.
//!
//! Jurors err, and both may err in one program. But independent faults come apart: reduce our
//! difference from one juror, keeping the first values that differ, and what is left no longer
//! holds the other's fault, so that the other sides with us. A difference that no juror excuses
//! even then is ours, unless the table of known faults has the reduced program.

mod known_faults;
mod missing_builtins;
mod outvoted;
mod separation;
mod witness;

use crate::judgement::Judgement;
use crate::observation::Difference;
use crate::settings::{Settings, Subject};
use crate::verdict::Verdict;
use crate::workers::{Worker, WorkerError};
use separation::{Explanation, Separation};
use witness::{another_agrees_longer, first_leaves_alone};

pub(crate) fn explain(
    worker: &mut Worker,
    source: &str,
    mut judgement: Judgement,
) -> Result<Judgement, WorkerError> {
    let (program, shown) = judgement.shown_by(source);
    let blames_our_interpreter =
        shown.actual().is_some_and(|it| std::ptr::eq(it, shown.reference()));
    if shown.verdict == Verdict::OracleFault && blames_our_interpreter {
        return look_for_known_fault(worker, source, judgement);
    }
    if shown.verdict == Verdict::Hang && blames_our_interpreter {
        if let Some(lack) = missing_builtins::named_in(worker, program, shown)? {
            judgement.verdict = Verdict::Inconclusive;
            judgement.reason += &format!(", perhaps since {lack}");
        } else if let Some(fault) = known_faults::excusing_hang(worker, program, &shown.settings)? {
            judgement.verdict = Verdict::Inconclusive;
            judgement.reason += &format!(", perhaps by a known fault of theirs: {fault}");
        }
        return Ok(judgement);
    }
    if shown.dissenters.is_empty() {
        return Ok(judgement);
    }
    let (explanation, is_of_a_later_difference) = explain_each_difference(worker, program, shown)?;
    match explanation {
        Explanation::JurorsFault(evidence) => {
            judgement = judgement.overruled_by(&evidence.source, evidence.judgement);
            judgement.reason = format!("in the reduced program, {}", judgement.reason);
        }
        Explanation::Witnessed => {
            let reason = "the jurors differ from each other, and nowhere outvote the interpreter";
            judgement = judgement.turned_against_juror(reason.to_owned());
        }
        Explanation::JurorsCannotSay(reason) => {
            (judgement.verdict, judgement.reason) = (Verdict::Inconclusive, reason);
        }
        // The program itself does not show this as plainly.
        Explanation::Ours(evidence)
            if judgement.verdict == Verdict::Inconclusive || is_of_a_later_difference =>
        {
            judgement = judgement.overruled_by(&evidence.source, evidence.judgement);
        }
        // Jurors that disagree with each other convict nobody until that has been looked into.
        Explanation::OutOfBudget if judgement.verdict == Verdict::Disputed => {
            judgement.verdict = Verdict::Inconclusive;
            judgement.reason +=
                "; it is too large to tell whose fault that is, so reduce it or add a --juror";
        }
        Explanation::Ours(_) | Explanation::OutOfBudget | Explanation::Unexplained => {}
    }
    Ok(judgement)
}

/// The first explanation that is no juror's fault, or else the last. Also whether others came
/// before it.
fn explain_each_difference(
    worker: &mut Worker,
    source: &str,
    judgement: &Judgement,
) -> Result<(Explanation, bool), WorkerError> {
    let mut separation = Separation::new(worker, judgement);
    let is_plain = judgement.settings.skips_juror_reduction && first_leaves_alone(judgement);
    let mut cleared = is_plain.then_some(Explanation::Witnessed);
    let is_open = |&&juror: &&usize| !is_plain && !another_agrees_longer(judgement, juror);
    for &juror in judgement.dissenters.iter().filter(is_open) {
        if let Some(Explanation::JurorsFault(evidence)) = &cleared
            && [judgement, &evidence.judgement].into_iter().all(jurors_err_alike)
        {
            break;
        }
        match separation.of_first_difference(source, juror)? {
            fault @ Explanation::JurorsFault(_) => cleared = Some(fault),
            other => return Ok((other, cleared.is_some())),
        }
    }
    // A juror's early mistake must not hide one of ours further on.
    Ok(match separation.of_later_difference(source)? {
        None | Some(Explanation::JurorsFault(_)) => {
            (cleared.unwrap_or(Explanation::Unexplained), false)
        }
        Some(other) => (other, true),
    })
}

/// Whether all jurors do the same, so that what explains one explains all.
fn jurors_err_alike(judgement: &Judgement) -> bool {
    let jurors = judgement.runs.iter().filter(|run| run.configuration.is_none());
    let seen = Vec::from_iter(jurors.map(|run| &run.observation));
    seen.windows(2).all(|pair| Difference::between_engines(pair[0], pair[1]).is_none())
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

#[cfg(test)]
mod tests {
    use crate::observation::{Observation, WorkerHistory};
    use crate::observe::transcript::Transcript;
    use crate::observe::{Request, observe, spawn};
    use crate::plan::Runner;

    pub struct OnThreads;

    impl Runner for OnThreads {
        type Error = std::io::Error;

        fn observe(&mut self, request: Request) -> std::io::Result<Observation> {
            Ok(spawn(request.engine, || observe(request, Transcript::default()))?.join().unwrap())
        }

        fn restart(&mut self) -> WorkerHistory {
            WorkerHistory::default()
        }
    }
}
