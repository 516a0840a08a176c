//! The rows of the table that compare the subject with the other engines.

use super::independence::{doubt_about_boa, may_lack_a_feature};
use super::{REFERENCE, Ruling, Verdict};
use crate::observation::{Difference, Ending, Run, Touch};
use crate::settings::{EngineKind, Subject};

/// A juror that differs from the subject before any touch.
struct Dissent {
    juror: usize,
    difference: Difference,
}

/// Where each juror stands.
struct Ballot<'a> {
    runs: &'a [Run],
    /// The subject's plainest run.
    own: usize,
    /// They match the subject, at least up to a touch.
    supporters: Vec<usize>,
    dissents: Vec<Dissent>,
    abstainers: Vec<usize>,
    /// A supporter that differs after a touch.
    excused: Option<(usize, &'a Touch)>,
}

/// What the jury holds against the subject or a juror. `None` if all agree, or none was asked.
pub(super) fn decide(subject: &Subject, source: &str, runs: &[Run]) -> Option<Ruling> {
    let own = runs.iter().position(|run| run.is_of(subject))?;
    if !runs[own].ending().is_conclusive() {
        return Some(Ruling::new(Verdict::Inconclusive, outcome(&runs[own])));
    }
    let mut ballot = Ballot::take(subject, runs, own);
    if subject.profile().is_some_and(|it| it.shares_quickjs_code) {
        ballot.set_kin_aside(source);
    }
    if ballot.dissents.is_empty() {
        return ballot.without_dissent();
    }
    let mut ruling = ballot.with_dissent(subject, source);
    if *subject == Subject::Birdstrike && ruling.verdict != Verdict::OracleFault {
        ruling.dissenters = ballot.dissents.iter().map(|dissent| dissent.juror).collect();
    }
    Some(ruling)
}

fn outcome(run: &Run) -> String {
    format!("{} {}", run.label(), run.ending())
}

impl<'a> Ballot<'a> {
    fn take(subject: &Subject, runs: &'a [Run], own: usize) -> Ballot<'a> {
        let (supporters, dissents, abstainers, excused) = Default::default();
        let mut ballot = Ballot { runs, own, supporters, dissents, abstainers, excused };
        for (juror, run) in runs.iter().enumerate().filter(|(_, run)| !run.is_of(subject)) {
            if !run.ending().is_conclusive() {
                ballot.abstainers.push(juror);
                continue;
            }
            let Some(difference) =
                Difference::between_engines(&run.observation, &runs[own].observation)
            else {
                ballot.supporters.push(juror);
                continue;
            };
            match difference.excuse(&runs[REFERENCE].observation.touches) {
                Some(touch) => {
                    ballot.supporters.push(juror);
                    ballot.excused = Some((juror, touch));
                }
                None => ballot.dissents.push(Dissent { juror, difference }),
            }
        }
        // A shell that does not tell of rejections has no opinion on them.
        let is_about_rejections = |it: &Dissent| matches!(it.difference, Difference::Rejections(_));
        if ballot.dissents.iter().any(is_about_rejections) {
            ballot.supporters.retain(|&juror| runs[juror].observation.rejections.is_some());
        }
        // An older shell may lack what QuickJS has, and boa often lacks the same.
        if ballot.supporters.iter().any(|&juror| runs[juror].engine == EngineKind::QuickJs) {
            let may_lack_it = |it: &Dissent| {
                runs[it.juror].is_of_outside_juror()
                    && may_lack_a_feature(&runs[own], &runs[it.juror], &it.difference)
            };
            if !ballot.dissents.iter().all(may_lack_it) {
                ballot.dissents.retain(|dissent| !may_lack_it(dissent));
            }
        }
        ballot
    }

    /// Two forks of QuickJS that agree are one witness, which two independent ones outvote.
    fn set_kin_aside(&mut self, source: &str) {
        let runs = self.runs;
        let Some(ours) = self.dissents.iter().find(|it| it.juror == REFERENCE) else { return };
        let has_boa = self.dissents.iter().any(|it| {
            runs[it.juror].engine == EngineKind::Boa && share_their_dissent(ours, it, runs)
        });
        let doubt = doubt_about_boa(source, &runs[REFERENCE], &runs[self.own], &ours.difference);
        if has_boa && doubt.is_none() {
            self.supporters.retain(|&juror| runs[juror].engine != EngineKind::QuickJs);
        }
    }

    fn without_dissent(&self) -> Option<Ruling> {
        let (runs, own) = (self.runs, self.own);
        if self.supporters.is_empty() && !self.abstainers.is_empty() {
            let outcomes = Vec::from_iter(self.abstainers.iter().map(|&it| outcome(&runs[it])));
            let own_ending = match runs[own].ending() {
                Ending::Finished => String::new(),
                ending => format!("{ending}; "),
            };
            let reason = format!("{own_ending}the whole jury abstained: {}", outcomes.join(", "));
            return Some(Ruling::new(Verdict::Inconclusive, reason));
        }
        if let Some((juror, touch)) = self.excused {
            return Some(Ruling::unspecified(touch).showing(juror, own));
        }
        let has_crashed = |&&juror: &&usize| {
            matches!(runs[juror].ending(), Ending::Crash { .. } | Ending::SelfCheck { .. })
        };
        let &juror = self.abstainers.iter().find(has_crashed)?;
        Some(Ruling::new(Verdict::OracleFault, outcome(&runs[juror])).showing(own, juror))
    }

    fn with_dissent(&self, subject: &Subject, source: &str) -> Ruling {
        let (runs, own, supporters) = (self.runs, self.own, &self.supporters);
        let bloc = self.largest_bloc();
        let Dissent { juror, difference } = bloc[bloc.len() - 1];
        let (own_name, juror_name) = (runs[own].label(), runs[*juror].label());
        let place = difference.describe([&runs[own].observation, &runs[*juror].observation]);
        let against_subject = |verdict, rest: String| {
            let reason = format!("{own_name} differs from {juror_name} {place}{rest}");
            Ruling::new(verdict, reason).showing(*juror, own)
        };
        let is_ours = *subject == Subject::Birdstrike;

        if bloc.len() >= 2 && self.is_outvoted_by(&bloc) {
            let rest = format!(", and {} agrees with {juror_name}", runs[bloc[0].juror].label());
            let has_quickjs = supporters.iter().any(|&it| runs[it].engine == EngineKind::QuickJs);
            return match supporters.first() {
                // Boa errs often, and a shell may follow an older standard, so they meet by chance.
                Some(_) if is_ours && has_quickjs && bloc.len() == supporters.len() + 1 => {
                    against_subject(
                        Verdict::Inconclusive,
                        format!("{rest}; quickjs does not{CURE}"),
                    )
                }
                Some(&supporter) if is_ours => {
                    let rest = format!("{rest}; {} does not", runs[supporter].label());
                    against_subject(Verdict::Disputed, rest)
                }
                _ => against_subject(Verdict::Nonconformance, rest),
            };
        }
        if !is_ours && supporters.len() < 2 {
            // Boa shares libraries with our engine, so those two are not two witnesses.
            let has_witness = supporters[..] == [REFERENCE] && *subject != Subject::Boa;
            if let Some(first) = self.alone_at_first().filter(|_| has_witness) {
                let place = first
                    .difference
                    .describe([&runs[own].observation, &runs[first.juror].observation]);
                let reason =
                    format!("{} differs from all other engines {place}", runs[first.juror].label());
                return Ruling::new(Verdict::OracleFault, reason).showing(own, first.juror);
            }
            return against_subject(Verdict::Inconclusive, ", but the jury is split".into());
        }
        let Some(&supporter) = supporters.last() else {
            return match self.dissents.len() {
                1 => against_subject(
                    Verdict::Inconclusive,
                    format!(", and no other juror can run it{CURE}"),
                ),
                _ => against_subject(Verdict::Disputed, ", and no juror sides with it".into()),
            };
        };
        if supporters.iter().all(|&it| runs[it].engine == EngineKind::Boa)
            && let Some(doubt) = doubt_about_boa(source, &runs[own], &runs[*juror], difference)
        {
            let rest = format!("; boa sides with it, {doubt}{CURE}");
            return against_subject(Verdict::Inconclusive, rest);
        }
        let supporter = runs[supporter].label();
        let reason = format!("{juror_name} differs from {own_name} and {supporter} {place}");
        Ruling::new(Verdict::OracleFault, reason).showing(own, *juror)
    }

    /// The dissenter that leaves the subject first, unless another leaves at the same place.
    fn alone_at_first(&self) -> Option<&Dissent> {
        let first = self.dissents.iter().min_by_key(|it| it.difference.position())?;
        let at_once = |it: &&Dissent| it.difference.position() == first.difference.position();
        (self.dissents.iter().filter(at_once).count() == 1).then_some(first)
    }

    /// The most dissenters that are of one mind. Of equals, the last.
    fn largest_bloc(&self) -> Vec<&Dissent> {
        let blocs = self.dissents.iter().map(|leader| {
            Vec::from_iter(
                self.dissents.iter().filter(|it| share_their_dissent(leader, it, self.runs)),
            )
        });
        blocs.max_by_key(Vec::len).expect("there is a dissent")
    }

    /// The subject has a vote too. Outside jurors, which are mature engines, settle a tie.
    fn is_outvoted_by(&self, bloc: &[&Dissent]) -> bool {
        let is_outside = |juror: usize| self.runs[juror].is_of_outside_juror();
        let against = (bloc.len(), bloc.iter().filter(|it| is_outside(it.juror)).count());
        let outside_supporters = self.supporters.iter().filter(|&&it| is_outside(it)).count();
        against > (self.supporters.len() + 1, outside_supporters)
    }
}

const CURE: &str = "; --juror adds an engine that can settle it";

/// Whether two jurors leave the subject at the same place and in the same way. A mistake that one
/// of them makes later on does not weaken that.
fn share_their_dissent(first: &Dissent, second: &Dissent, runs: &[Run]) -> bool {
    let position = first.difference.position();
    first.juror == second.juror
        || position == second.difference.position()
            && Difference::between_engines(
                &runs[first.juror].observation,
                &runs[second.juror].observation,
            )
            .is_none_or(|between| between.position() > position)
}
