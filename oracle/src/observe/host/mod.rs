//! The host: the functions beyond the standard that a program finds in every engine.
//!
//! They are written once, in JavaScript, so that no engine's can differ from another's. Each engine
//! supplies only `print` and an object with these functions:
//!
//! | Function | Does |
//! | --- | --- |
//! | `later(f)` | Calls `f` once no job is left |
//! | `runJobs()` | Runs the waiting jobs now |
//! | `quit(code)` | Ends the run |
//! | `gc()`, `detach(buffer)` | Collects garbage, and detaches a buffer |
//! | `lacks(name)` | Reports a native that the program needs and we do not have |
//! | `OptimizeFunctionOnNextCall(f)` and the like | Optional: what these natives do in an outside engine |
//!
//! A jury would spend more time on parsing the host than on most programs, so a program gets only
//! the parts that its text mentions.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::syntax::natives::STEERING;

const SHELL_NAMES: [&str; 34] = [
    "setTimeout",
    "setInterval",
    "setImmediate",
    "clearTimeout",
    "clearInterval",
    "clearImmediate",
    "queueMicrotask",
    "drainMicrotasks",
    "drainJobQueue",
    "performance",
    "quit",
    "printErr",
    "gc",
    "fullGC",
    "edenGC",
    "minorgc",
    "gczeal",
    "noInline",
    "neverInlineFunction",
    "noDFG",
    "noFTL",
    "noOSRExitFuzzing",
    "ensureArrayStorage",
    "optimizeNextInvocation",
    "setJitCompilerOption",
    "bailout",
    "OSRExit",
    "inJit",
    "inIon",
    "isFinalTier",
    "numberOfDFGCompiles",
    "reoptimizationRetryCount",
    "testLoopCount",
    "testRunner",
];

type Part = fn(&mut Parts) -> &mut bool;

/// The host's other names, each with the part that it asks for.
const OWN_NAMES: [(&str, Part); 8] = [
    ("console", |it| &mut it.console),
    ("$mark", |it| &mut it.probes),
    ("$probe", |it| &mut it.probes),
    ("$native", |it| &mut it.natives),
    ("$source", |it| &mut it.natives),
    ("assertOptimized", |it| &mut it.has_tier_assertions),
    ("assertUnoptimized", |it| &mut it.has_tier_assertions),
    ("captureStackTrace", |it| &mut it.shell),
];

/// The words of a source that hold a name of the host. A bundle has millions of others.
fn likely_words(source: &str) -> impl Iterator<Item = &str> {
    static NAMES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let names =
            Vec::from_iter(OWN_NAMES.iter().map(|row| row.0).chain(SHELL_NAMES).chain(["$$"]));
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).build(names).expect("the names are few")
    });
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '$' || c == '_';
    let starts = NAMES.find_iter(source).map(|found| found.start());
    starts.filter(move |&start| !source[..start].ends_with(is_in_word)).map(move |start| {
        let rest = &source[start..];
        &rest[..rest.len() - rest.trim_start_matches(is_in_word).len()]
    })
}

/// The parts of the host that some scripts need.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Parts {
    console: bool,
    shell: bool,
    natives: bool,
    probes: bool,
    /// A harness asks for a function's tier only to assert something about it.
    has_tier_assertions: bool,
}

impl Parts {
    pub fn mentioned_in<'a>(sources: impl IntoIterator<Item = &'a str>) -> Parts {
        let mut parts = Parts::default();
        for word in sources.into_iter().flat_map(likely_words) {
            match OWN_NAMES.iter().find(|row| row.0 == word) {
                Some((_, part)) => *part(&mut parts) = true,
                _ if word.starts_with("$$") => parts.natives |= STEERING.contains(&&word[2..]),
                _ => parts.shell |= SHELL_NAMES.contains(&word),
            }
        }
        parts.has_tier_assertions &= parts.natives;
        parts
    }

    /// For scripts that can load others, whose text is not known yet.
    pub fn with_console_and_shell(self) -> Parts {
        Parts { console: true, shell: true, ..self }
    }

    pub(crate) fn only_hooks(self) -> Parts {
        Parts { console: false, shell: false, ..self }
    }

    /// For a plain run, in which nothing has been put into the program.
    pub fn without_hooks(self) -> Parts {
        Parts { console: self.console, shell: self.shell, ..Parts::default() }
    }

    /// A function of the global object, the engine's functions, and the globals to leave alone.
    pub(crate) fn function(self) -> Option<String> {
        let parts = [
            (self.console, include_str!("console.js")),
            (self.shell, include_str!("shell.js")),
            (self.natives, include_str!("natives.js")),
            (self.probes, include_str!("probes.js")),
        ];
        let wanted = parts.iter().filter(|part| part.0);
        let wanted =
            String::from_iter(wanted.map(|part| format!("(function () {{\n{}}})();\n", part.1)));
        let (base, assertions) = (include_str!("base.js"), self.has_tier_assertions);
        (!wanted.is_empty()).then(|| {
            format!(
                "(function (global, host, kept) {{ \"use strict\";\n\
                 var STEERING = {STEERING:?}, HAS_TIER_ASSERTIONS = {assertions};\n{base}{wanted}}})"
            )
        })
    }

    /// The script for an embedded engine, which defines the global `$host` for it.
    pub fn script(self, kept: &str) -> Option<super::Script> {
        let text = format!("{}(this, $host, {kept:?}); delete this.$host;", self.function()?);
        Some(super::Script { name: birdstrike_engine::HOST_SCRIPT.into(), text, is_module: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_of_the_shell_is_found_by_its_name() {
        let table = include_str!("shell.js").split_once("var functions = {").unwrap().1;
        let entries = table.lines().filter_map(|line| line.strip_prefix("  ")?.split_once(": "));
        assert_eq!(Vec::from_iter(entries.map(|entry| entry.0)), SHELL_NAMES);
    }
}
