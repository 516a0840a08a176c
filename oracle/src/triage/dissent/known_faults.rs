//! The faults that no juror can show us, since both have them. The data is `juror-faults.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::judgement::Judgement;
use crate::observation::{ANOTHER_PATH, Difference, Run, kind_of_value};
use crate::syntax::features::features;

/// A longer program is not reduced, whatever the reducer says, and may hold a second fault.
const MAX_CHARACTERS: usize = 300;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownFault {
    name: String,
    section: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests run it"))]
    program: String,
    right: Vec<String>,
    wrong: String,
    needs: Vec<String>,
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
pub(super) fn find(source: &str, judgement: &Judgement) -> Option<&'static KnownFault> {
    let characters = source.chars().filter(|c| !c.is_whitespace()).count();
    if judgement.dissenters.is_empty() || characters > MAX_CHARACTERS {
        return None;
    }
    let features = features(source);
    TABLE.iter().find(|fault| {
        let mut dissenters = judgement.dissenters.iter().map(|&juror| &judgement.runs[juror]);
        fault.needs.iter().all(|feature| features.contains(feature))
            && dissenters.all(|juror| fault.has_symptom(judgement.reference(), juror))
    })
}

impl KnownFault {
    fn has_symptom(&self, ours: &Run, juror: &Run) -> bool {
        let runs = [&ours.observation, &juror.observation];
        let Some(difference) = Difference::between_engines(runs[0], runs[1]) else { return false };
        let is = |value: &str, stated: &str| {
            // An error is the same whether it is uncaught, unhandled, or caught and printed.
            let value = value.trim_start_matches(ANOTHER_PATH);
            let value = value.trim_start_matches("uncaught ").trim_start_matches("unhandled ");
            value == stated || kind_of_value(value) == stated
        };
        let [got, theirs] = difference.first_values(runs);
        self.right.iter().any(|right| is(&got, right)) && is(&theirs, &self.wrong)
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
    use super::*;
    use crate::observe::transcript::Transcript;
    use crate::observe::{Request, observe, spawn};
    use crate::settings::{EngineKind, Settings};

    fn judge(source: &str) -> Judgement {
        let models =
            [Run::of_interpreter(), Run::of(EngineKind::Boa), Run::of(EngineKind::QuickJs)];
        let runs = models.map(|model| {
            let request = Request::new(&model, &Settings::default(), source);
            let thread = spawn(model.engine, || observe(request, Transcript::default()));
            model.with(thread.unwrap().join().unwrap())
        });
        Judgement::of(source, runs.into(), &Settings::default())
    }

    /// When an upgrade of a juror fixes one, its entry can go.
    #[test]
    fn each_entry_is_needed_and_matches_its_own_program() {
        for fault in TABLE.iter() {
            let found = find(&fault.program, &judge(&fault.program));
            assert_eq!(found.map(|it| &it.name), Some(&fault.name), "{}", fault.program);
        }
    }

    #[test]
    fn a_symptom_alone_matches_nothing() {
        let shown = judge("'use strict'; x = globalThis.x = 1");
        assert!(find("'use strict'; var x; x = globalThis.x = 1", &shown).is_none());
    }
}
