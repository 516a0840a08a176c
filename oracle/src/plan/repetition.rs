//! Optimizes the functions that a program calls only once.
//!
//! An optimizer speculates on what earlier calls have seen, and such a function has had none. So the
//! program is edited to repeat its calls when it has ended. Only the tiers are compared on that.

use birdstrike_syntax::equivalents::{THUNK, repeat_calls};
use birdstrike_syntax::tree::with_lenient_tree;

use super::{Runner, comparison};
use crate::judgement::Judgement;
use crate::observation::Ending;
use crate::settings::{Configuration, Limits, Plan, Scope, Settings, Subject};

pub(crate) fn repeat_cold_calls<R: Runner>(
    runner: &mut R,
    source: &str,
    mut judgement: Judgement,
) -> Result<Judgement, R::Error> {
    if !may_have_cold_functions(&judgement) {
        return Ok(judgement);
    }
    let show = |value: &str| format!("console.log({value})");
    let Ok(Some(mut edits)) = with_lenient_tree(source, |tree| repeat_calls(tree, 0, 1, show))
    else {
        return Ok(judgement);
    };
    let repeating = edits.apply(source);
    let mut settings = Settings { scope: Scope::Configuration, ..judgement.settings.clone() };
    let steps = settings.limits.max_steps;
    settings.limits.max_steps = steps.max(steps.saturating_mul(2).min(Limits::CEILINGS.max_steps));
    // Inlined into its caller, a function may be folded for its arguments.
    for disable in [vec![], vec!["inlining".to_owned()]] {
        let never_compile = vec![THUNK.to_owned()];
        settings.configuration =
            Some(Configuration { never_compile, disable, ..Configuration::at_second_call() });
        let outcome = comparison::run(runner, &repeating, &settings)?;
        let optimized =
            outcome.runs.iter().flat_map(|it| &it.observation.activity.optimized_functions);
        judgement.optimized_when_repeated.extend(optimized.map(|&at| edits.original_offset(at)));
        if outcome.verdict.is_finding() {
            judgement = judgement.overruled_by(&repeating, outcome);
            judgement.reason += ", when the program's calls are repeated after its end";
            break;
        }
    }
    Ok(judgement)
}

fn may_have_cold_functions(judgement: &Judgement) -> bool {
    let Settings { subject, scope, plan, warms_itself_up, .. } = &judgement.settings;
    // The quick plan has no run that counts them.
    let has_some = *plan == Plan::Quick || judgement.functions_optimized_without_feedback() > 0;
    has_some
        && !warms_itself_up
        && *subject == Subject::Birdstrike
        && matches!(scope, Scope::Everything | Scope::Tiers)
        && !judgement.verdict.is_finding()
        && *judgement.reference().ending() == Ending::Finished
}
