//! The standard builtins that a juror has not got. It is no witness to what they do.

use std::collections::BTreeSet;

use crate::judgement::{Evidence, Judgement};
use crate::observation::Run;
use crate::plan::Runner;
use crate::settings::{EngineKind, Settings};
use crate::syntax::features::features;

fn builtins_of<R: Runner>(runner: &mut R, engine: &Run) -> Result<BTreeSet<String>, R::Error> {
    let run = runner.run(engine, &Settings::default(), include_str!("builtins.js"))?;
    Ok(run.observation.prints.into_iter().collect())
}

/// The name by which a program asks for the builtin at `path`. That of a symbol starts with `@`.
fn name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// One that our engine has, that a program with these `features` names, and that `juror` lacks.
fn lack_of<R: Runner>(
    runner: &mut R,
    juror: &Run,
    features: &BTreeSet<String>,
) -> Result<Option<String>, R::Error> {
    // It has the class, but cannot allocate one without hooks that rquickjs does not offer.
    let grows = ["SharedArrayBuffer", "maxByteLength"].iter().all(|&it| features.contains(it));
    if grows && juror.engine == EngineKind::QuickJs {
        return Ok(Some(format!("{} has no growable `SharedArrayBuffer`", juror.label())));
    }
    // It parses one, but takes it for a `let`.
    if features.contains("a using declaration") && juror.engine == EngineKind::Boa {
        return Ok(Some(format!("{} has no `using`", juror.label())));
    }
    let (ours, theirs) =
        (builtins_of(runner, &Run::of_interpreter())?, builtins_of(runner, juror)?);
    let their_names = BTreeSet::from_iter(theirs.iter().map(|path| name(path)));
    // `includes` alone does not say that a program needs that of an iterator.
    let is_named = |path: &&String| {
        let holder = path.split('.').next().unwrap_or_default();
        features.contains(name(path).trim_start_matches('@'))
            && (features.contains(holder) || !their_names.contains(name(path)))
    };
    // Engines differ on which of a function's or an error's properties are its own.
    let is_builtin =
        |path: &&String| !["name", "length", "stack", "constructor"].contains(&name(path));
    let missing = ours.difference(&theirs).filter(is_builtin).find(is_named);
    Ok(missing.map(|path| format!("{} has no `{path}`", juror.label())))
}

/// A builtin that the program names, and that one of the jurors in `judgement` lacks.
pub(super) fn named_in<R: Runner>(
    runner: &mut R,
    source: &str,
    judgement: &Judgement,
) -> Result<Option<String>, R::Error> {
    let features = features(source);
    let mut jurors = judgement.runs.iter().filter(|run| run.configuration.is_none());
    jurors.find_map(|juror| lack_of(runner, juror, &features).transpose()).transpose()
}

/// Why the jury cannot convict us on this reduced program, if fewer than two of those against us
/// have the builtins that it uses.
pub(super) fn excuse<R: Runner>(
    runner: &mut R,
    Evidence { source, judgement }: &Evidence,
) -> Result<Option<String>, R::Error> {
    let (features, mut lacks) = (features(source), Vec::new());
    // The program may have caught the juror's error, so the lack can look like any other difference.
    for &juror in &judgement.dissenters {
        lacks.extend(lack_of(runner, &judgement.runs[juror], &features)?);
    }
    let are_too_few = !lacks.is_empty() && judgement.dissenters.len() - lacks.len() < 2;
    Ok(are_too_few.then(|| lacks.join(", and ")))
}

#[cfg(test)]
mod tests {
    use super::super::tests::OnThreads;
    use super::*;

    #[test]
    fn a_juror_lacks_only_what_it_has_not_got_and_the_program_names() {
        let lack =
            |engine, source| lack_of(&mut OnThreads, &Run::of(engine), &features(source)).unwrap();
        assert_eq!(
            lack(EngineKind::Boa, "new DisposableStack").unwrap(),
            "boa has no `DisposableStack`"
        );
        assert!(lack(EngineKind::Boa, "async () => { await using a = b; }").is_some());
        assert_eq!(lack(EngineKind::QuickJs, "{ using a = b; }"), None);
        assert!(lack(EngineKind::Boa, "a[Symbol.asyncDispose]; a.toHex()").is_some());
        assert_eq!(lack(EngineKind::QuickJs, "new DisposableStack().dispose()"), None);
        assert_eq!(lack(EngineKind::Boa, "[].map(String).includes(Object.name.length)"), None);
    }
}
