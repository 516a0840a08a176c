//! The faults that no juror can show us, since both have them. The data is `juror-faults.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::judgement::{Evidence, Judgement};
use crate::observation::{ANOTHER_PATH, Difference, Run, kind_of_value};
use crate::plan::{self, Runner};
use crate::settings::{EngineKind, Settings};
use crate::syntax::after_directives;
use crate::syntax::features::features;
use crate::verdict::Verdict;

/// A longer program is not reduced, whatever the reducer says, and may hold a second fault.
const MAX_CHARACTERS: usize = 300;
/// For a vague symptom, since it takes more code to set jobs going and to show what they did.
const MAX_CHARACTERS_WITH_JOBS: usize = 1000;

/// How a dissenting juror's run goes on, where it first differs from ours.
#[derive(Deserialize)]
enum Symptom {
    /// A job runs too early or too late.
    #[serde(rename = "our lines in another order")]
    Reordered,
    /// For an entry whose needs are so many that they say enough.
    #[serde(rename = "anything")]
    Anything,
    /// An error's class, an ending, or a kind of value.
    #[serde(untagged)]
    Value(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownFault {
    pub name: String,
    section: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests run it"))]
    program: String,
    #[serde(default)]
    right: Vec<String>,
    wrong: Option<Symptom>,
    needs: Vec<String>,
    #[serde(default)]
    boa_is_right: bool,
    control: Option<[String; 2]>,
    repair: Option<String>,
}

static TABLE: LazyLock<Vec<KnownFault>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Table {
        fault: Vec<KnownFault>,
    }
    let table = toml::from_str::<Table>(include_str!("../../../juror-faults.toml"));
    table.expect("the table is well-formed").fault
});

/// The entry that explains why each dissenter differs on this reduced program.
pub(super) fn find<R: Runner>(
    runner: &mut R,
    reduced: &Evidence,
) -> Result<Option<&'static KnownFault>, R::Error> {
    let Evidence { source, judgement } = reduced;
    let characters = source.chars().filter(|c| !c.is_whitespace()).count();
    if judgement.dissenters.is_empty() {
        return Ok(None);
    }
    let features = features(source);
    for fault in TABLE.iter().filter(|fault| fault.needs.iter().all(|it| features.contains(it))) {
        let mut dissenters = judgement.dissenters.iter().map(|&juror| &judgement.runs[juror]);
        let looks_like_it = fault.wrong.as_ref().is_none_or(|wrong| {
            let most = if fault.is_vague() { MAX_CHARACTERS_WITH_JOBS } else { MAX_CHARACTERS };
            characters <= most
                && dissenters.all(|juror| fault.has_symptom(wrong, judgement.reference(), juror))
        });
        if looks_like_it && fault.passes_control(runner, reduced)? {
            return Ok(Some(fault));
        }
    }
    Ok(None)
}

/// An entry that [`find`] cannot match, since the program is too large or hides its code in strings,
/// but that may still be why the jury is against us.
///
/// A program that is not reduced may show a fault through any symptom, and may hold several. So
/// there the entries' changes add up, and it is enough that the jury no longer outvotes us.
pub(super) fn suspect<R: Runner>(
    runner: &mut R,
    evidence: &Evidence,
    is_reduced: bool,
) -> Result<Option<&'static KnownFault>, R::Error> {
    let Evidence { source, judgement } = evidence;
    if judgement.verdict != Verdict::Nonconformance {
        return Ok(None);
    }
    let (features, mut avoided) = (features(source), source.clone());
    for fault in TABLE.iter() {
        let has_needs = fault.needs.iter().all(|it| features.contains(it));
        let has_symptom = fault.wrong.as_ref().is_some_and(|wrong| {
            let mut dissenters = judgement.dissenters.iter().map(|&juror| &judgement.runs[juror]);
            dissenters.all(|juror| fault.has_symptom(wrong, judgement.reference(), juror))
        });
        let is_suspect = match fault.avoided_in(&avoided) {
            None => !is_reduced && has_needs && has_symptom,
            Some(changed) if changed == avoided || fault.repair.is_some() && !has_needs => false,
            Some(_) if is_reduced => has_symptom && fault.passes_control(runner, evidence)?,
            Some(changed) => {
                avoided = changed;
                let control = plan::compare(runner, &avoided, &judgement.settings)?;
                control.verdict != Verdict::Nonconformance
            }
        };
        if is_suspect {
            return Ok(Some(fault));
        }
    }
    Ok(None)
}

/// For each entry that may have turned our line into the jurors', the program with that fault avoided.
pub(super) fn avoiding_each(source: &str, [ours, theirs]: &[String; 2]) -> Vec<String> {
    let features = features(source);
    let has_symptom = |fault: &KnownFault| match &fault.wrong {
        Some(Symptom::Value(wrong)) => {
            fault
                .right
                .iter()
                .any(|right| ours.replace(right, wrong) == theirs.replace(right, wrong))
                && ours.matches(wrong).count() < theirs.matches(wrong).count()
        }
        vague_or_none => vague_or_none.is_none(),
    };
    let may_apply = |fault: &&KnownFault| {
        has_symptom(fault) && fault.needs.iter().all(|it| features.contains(it))
    };
    TABLE.iter().filter(may_apply).filter_map(|fault| fault.avoided_in(source)).collect()
}

/// An entry that may have led the jurors past a loop which does not end in our interpreter.
pub(super) fn excusing_hang<R: Runner>(
    runner: &mut R,
    source: &str,
    settings: &Settings,
) -> Result<Option<&'static str>, R::Error> {
    let features = features(source);
    for fault in TABLE.iter().filter(|fault| fault.needs.iter().all(|it| features.contains(it))) {
        let control = fault.avoided_in(source).map(|it| plan::compare(runner, &it, settings));
        if control.transpose()?.is_none_or(|it| it.verdict != Verdict::Hang) {
            return Ok(Some(&fault.name));
        }
    }
    Ok(None)
}

impl KnownFault {
    /// Whether a fault of ours in the same place would look like it.
    pub fn is_vague(&self) -> bool {
        matches!(self.wrong, Some(Symptom::Reordered | Symptom::Anything))
    }

    fn has_symptom(&self, wrong: &Symptom, ours: &Run, juror: &Run) -> bool {
        let runs = [&ours.observation, &juror.observation];
        let Some(difference) = Difference::between_engines(runs[0], runs[1]) else { return false };
        if self.boa_is_right && juror.engine == EngineKind::Boa {
            return false;
        }
        let wrong = match wrong {
            Symptom::Anything => return true,
            Symptom::Reordered => {
                let [ours, theirs] = runs.map(|run| {
                    let mut lines = run.prints.clone();
                    lines.sort_unstable();
                    (lines, &run.ending)
                });
                return ours == theirs;
            }
            Symptom::Value(wrong) => wrong,
        };
        let is = |value: &str, stated: &str| {
            // An error is the same whether it is uncaught, unhandled, or caught and printed.
            let value = value.trim_start_matches(ANOTHER_PATH);
            let value = value.trim_start_matches("uncaught ").trim_start_matches("unhandled ");
            value == stated || kind_of_value(value) == stated
        };
        let [got, theirs] = difference.first_values(runs);
        self.right.iter().any(|right| is(&got, right)) && is(&theirs, wrong)
    }

    fn avoided_in(&self, source: &str) -> Option<String> {
        let in_url = |text: &str| text.replace(' ', "%20");
        let replaced = self.control.as_ref().map(|[from, to]| {
            let replaced = source.replace(from, to);
            if from.contains(' ') { replaced.replace(&in_url(from), &in_url(to)) } else { replaced }
        });
        replaced.or_else(|| Some(after_directives(source, self.repair.as_ref()?)))
    }

    /// Whether, without what sets the fault off or with its repair, we do as before and a juror does
    /// the same.
    fn passes_control<R: Runner>(
        &self,
        runner: &mut R,
        reduced: &Evidence,
    ) -> Result<bool, R::Error> {
        let Evidence { source, judgement } = reduced;
        let Some(changed) = self.avoided_in(source) else { return Ok(self.wrong.is_some()) };
        let control = plan::compare(runner, &changed, &judgement.settings)?;
        let [before, after] =
            [judgement, &control].map(|it| it.reference().observation.behaviour());
        Ok(before == after && matches!(control.verdict, Verdict::Agree | Verdict::OracleFault))
    }

    /// Turns the verdict on a program that [`find`] has matched against the jurors.
    pub fn clear(&self, judgement: Judgement) -> Judgement {
        let names =
            Vec::from_iter(judgement.dissenters.iter().map(|&juror| judgement.runs[juror].label()));
        let reason = format!(
            "it is a known fault of {}: {} (ECMA-262, {})",
            names.join(" and "),
            self.name,
            self.section
        );
        judgement.turned_against_juror(reason)
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::OnThreads;
    use super::*;
    use crate::settings::Scope;

    /// The entry for `source`, if it made the engines differ as they do on `like`.
    fn entry(source: &str, like: &str) -> Option<&'static str> {
        let settings = Settings { scope: Scope::Jury, ..Settings::default() };
        let mut judgement = plan::compare(&mut OnThreads, like, &settings).unwrap();
        // One juror alone is outvoted. With an outside juror on its side it would not be.
        if judgement.dissenters.is_empty() {
            let outvoted = judgement.actual().map(|run| run.engine);
            let juror = judgement.runs.iter().position(|run| Some(run.engine) == outvoted);
            judgement.dissenters.extend(juror);
        }
        let found = find(&mut OnThreads, &Evidence { source: source.into(), judgement });
        found.unwrap().map(|fault| &*fault.name)
    }

    /// When an upgrade of a juror fixes one, its entry can go.
    #[test]
    fn each_entry_is_needed_and_matches_its_own_program() {
        for KnownFault { name, program, .. } in TABLE.iter() {
            assert_eq!(entry(program, program), Some(&**name), "{program}");
        }
    }

    #[test]
    fn a_whole_program_gets_a_control_only_for_its_entry_s_symptom() {
        let controls =
            |lines: [&str; 2]| avoiding_each("x = 1; const x = 0", &lines.map(str::to_owned));
        assert_eq!(controls(["1 ReferenceError", "1 TypeError"]), ["x = 1; let x = 0"]);
        assert_eq!(controls(["1 undefined", "1 TypeError"]), [""; 0]);
        assert_eq!(controls(["1 TypeError", "1 ReferenceError"]), [""; 0]);
    }

    #[test]
    fn what_cannot_be_matched_is_suspected_only_if_an_entry_may_explain_it() {
        let suspected = |source: &str, is_reduced| {
            let settings = Settings { scope: Scope::Jury, ..Settings::default() };
            let judgement = plan::compare(&mut OnThreads, source, &settings).unwrap();
            assert_eq!(judgement.verdict, Verdict::Nonconformance, "{source}");
            let evidence = Evidence { source: source.into(), judgement };
            assert!(find(&mut OnThreads, &evidence).unwrap().is_none(), "{source}");
            suspect(&mut OnThreads, &evidence, is_reduced).unwrap().is_some()
        };
        let hidden = "eval(['x = ', '1; const ', 'x = 0'].join(''))";
        assert!(suspected(hidden, true));
        let counted = format!("try {{ {hidden} }} catch (e) {{ print(e.name.length); }}");
        assert!(suspected(&counted, false) && !suspected(&counted, true));
        // Only our engine has this builtin, and no control changes that.
        assert!(!suspected("const a = []; a.length = 0; print(typeof Iterator.zip);", false));
    }

    #[test]
    fn an_entry_is_found_in_a_data_url() {
        let fault = "{ x = 1; const x = 0; }";
        let import = format!("import('data:text/javascript,{}')", fault.replace(' ', "%20"));
        assert!(entry(&import, &import).is_some_and(|it| Some(it) == entry(fault, fault)));
    }

    #[test]
    fn a_fault_of_ours_with_the_same_symptom_matches_nothing() {
        let declared = "'use strict'; var x; x = globalThis.x = 1";
        assert_eq!(entry(declared, "'use strict'; x = globalThis.x = 1"), None);
        assert_eq!(entry("{ const x = 0; x = 1; }", "{ x = 1; const x = 0; }"), None);
        let strict = "(function f() { 'use strict'; f = 0; })();";
        assert_eq!(entry(strict, "{ x = 1; const x = 0; }"), None);
        let delegating = "async function* g() { yield* [0]; } g().return();";
        assert_eq!(entry(delegating, "{ x = 1; const x = 0; }"), None);
    }
}
