//! The standard builtins that a juror has not got. It is no witness to what they do.

use crate::judgement::Evidence;
use crate::observation::Run;
use crate::settings::EngineKind;
use crate::syntax::features::features;

const MISSING_FROM_BOA: &[&str] = &[
    "AsyncDisposableStack",
    "DisposableStack",
    "Iterator.prototype.chunks",
    "Iterator.prototype.windows",
    "Iterator.prototype[Symbol.dispose]",
    "Iterator.zip",
    "Iterator.zipKeyed",
    "SuppressedError",
    "Uint8Array.fromBase64",
    "Uint8Array.fromHex",
    "Uint8Array.prototype.setFromBase64",
    "Uint8Array.prototype.setFromHex",
    "Uint8Array.prototype.toBase64",
    "Uint8Array.prototype.toHex",
    "Object.getPrototypeOf(async function* () {}).prototype[Symbol.asyncDispose]",
];
const MISSING_FROM_QUICKJS: &[&str] = &["Atomics.waitAsync", "Iterator.zip", "Iterator.zipKeyed"];

fn missing_from(engine: EngineKind) -> &'static [&'static str] {
    match engine {
        EngineKind::Birdstrike => &[],
        EngineKind::QuickJs => MISSING_FROM_QUICKJS,
        // Boa lacks the newest ones, and so may a shell of unknown age.
        EngineKind::Boa | EngineKind::Outside => MISSING_FROM_BOA,
    }
}

/// The name by which a program asks for the builtin at `path`.
fn name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path).trim_end_matches(']')
}

/// A builtin that the program names, and that boa or QuickJS lacks.
pub(super) fn named_in(source: &str) -> Option<&'static str> {
    let features = features(source);
    let mut names = MISSING_FROM_BOA.iter().chain(MISSING_FROM_QUICKJS).map(|path| name(path));
    names.find(|&name| features.contains(name))
}

/// Why the jury cannot convict us on this reduced program, if fewer than two of those against us
/// have the builtins that it uses.
pub(super) fn excuse(reduced: &Evidence) -> Option<String> {
    let Evidence { source, judgement } = reduced;
    let features = features(source);
    // The program may have caught the juror's error, so the lack can look like any other difference.
    let lack_of = |juror: &Run| {
        // It has the class, but cannot allocate one without hooks that rquickjs does not offer.
        let grows = ["SharedArrayBuffer", "maxByteLength"].iter().all(|&it| features.contains(it));
        if grows && juror.engine == EngineKind::QuickJs {
            return Some(format!("{} has no growable `SharedArrayBuffer`", juror.label()));
        }
        let mut names = missing_from(juror.engine).iter().map(|path| name(path));
        let name = names.find(|&name| features.contains(name))?;
        Some(format!("{} has no `{name}`", juror.label()))
    };
    let dissenters = &judgement.dissenters;
    let lacks = Vec::from_iter(dissenters.iter().filter_map(|&it| lack_of(&judgement.runs[it])));
    (!lacks.is_empty() && dissenters.len() - lacks.len() < 2).then(|| lacks.join(", and "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observe::transcript::Transcript;
    use crate::observe::{Request, observe, spawn};
    use crate::settings::Settings;

    fn has(engine: EngineKind, path: &str) -> bool {
        let (holder, key) = match path.strip_suffix(']').and_then(|it| it.rsplit_once('[')) {
            Some((holder, symbol)) => (holder, symbol.to_owned()),
            None => (path.rsplit_once('.').map_or("this", |it| it.0), format!("'{}'", name(path))),
        };
        let source = format!("print({key} in {holder})");
        let run =
            if engine == EngineKind::Birdstrike { Run::of_interpreter() } else { Run::of(engine) };
        let request = Request::new(&run, &Settings::default(), &source);
        let seen = spawn(engine, || observe(request, Transcript::default()));
        seen.unwrap().join().unwrap().prints[0].parse().unwrap()
    }

    /// When an upgrade of a juror brings one, its entry can go.
    #[test]
    fn each_is_ours_and_is_missing_from_its_juror() {
        for juror in [EngineKind::Boa, EngineKind::QuickJs] {
            for path in missing_from(juror) {
                assert!(has(EngineKind::Birdstrike, path) && !has(juror, path), "{juror}: {path}");
            }
        }
    }
}
