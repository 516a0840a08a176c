//! Reads why a shell has died from what it wrote, so that crashes are told apart by their causes.

use super::server::Death;
use crate::observation::{Ending, Limit};
use crate::text::printable;

/// How the messages of failed assertions start, in V8, JavaScriptCore, SpiderMonkey, C and Rust.
const ASSERTIONS: [&str; 12] = [
    "Debug check failed: ",
    "Check failed: ",
    "CSA_DCHECK failed: ",
    "Type assertion failed",
    "ASSERTION FAILED: ",
    "validation failed: ",
    "Assertion failure: ",
    "Hit MOZ_CRASH(",
    "Assertion `",
    "panicked at ",
    "unreachable code",
    "SHOULD NEVER BE REACHED",
];
/// Engines abort on purpose when they run out of memory.
const EXHAUSTION: [&str; 4] = [
    "JavaScript heap out of memory",
    "Fatal process out of memory",
    "Fatal JavaScript invalid size error",
    "[unhandlable oom]",
];
/// The frames of a sanitizer's report that name a crash.
const FRAMES: usize = 3;

/// `None` if the shell has only exited, as shells do after an uncaught error.
pub(super) fn ending(death: &Death, output: &str) -> Option<Ending> {
    /// What a Rust program exits with after a panic, and from where on `sh` reports a signal.
    const PANIC: i32 = 101;
    const SIGNALS: i32 = 129;
    let code = death.status.and_then(|status| status.code());
    // A sanitizer exits with 1 unless it is told to abort.
    let report = sanitizer_report(output).filter(|_| code != Some(0));
    if report.is_none() && !death.was_serving && !matches!(code, None | Some(PANIC | SIGNALS..)) {
        return None;
    }
    if EXHAUSTION.iter().any(|sign| output.contains(sign)) {
        return Some(Ending::Limit(Limit::Memory));
    }
    let status = death.status.map_or("lost".to_owned(), |status| status.to_string());
    let status = status.trim_end_matches(" (core dumped)").to_owned();
    let (site, message) = match assertion(output).or(report) {
        Some(evidence) => (evidence, status),
        None => {
            let mut lines = output.lines().map(|line| line.trim_matches([' ', '#']));
            let line = lines.find(|it| it.contains(char::is_alphabetic) && !is_a_warning(it));
            (status, line.unwrap_or_default().to_owned())
        }
    };
    Some(Ending::Crash { site: printable(&site), message: printable(&message) })
}

fn is_a_warning(line: &str) -> bool {
    line.starts_with("Warning") || line.starts_with("[COV]")
}

/// The text of the last assertion that failed, without the values of this one run.
fn assertion(output: &str) -> Option<String> {
    let text = output.lines().rev().find_map(|line| {
        ASSERTIONS.iter().find_map(|start| line.find(start)).map(|at| line[at..].trim_end())
    })?;
    // V8 adds the operands, as in `a == b (1 vs. 2).`
    let operands = text.rfind(" vs. ").and_then(|at| text[..at].rfind(" ("));
    let words = text[..operands.unwrap_or(text.len())].split(' ');
    let is_of_this_run = |word: &&str| word.contains("0x") || word.contains(['@', '#']);
    Some(Vec::from_iter(words.filter(|word| !is_of_this_run(word))).join(" "))
}

/// The kind of error, and the innermost functions of the engine.
fn sanitizer_report(output: &str) -> Option<String> {
    let (_, report) = output.split_once("==ERROR: ").or(output.split_once("==WARNING: "))?;
    let (sanitizer, rest) = report.split_once(": ").filter(|it| it.0 != "LeakSanitizer")?;
    let kind = rest.split_whitespace().next()?;
    // Each is `#0 0x5610 in name(int) file.c:12`. Later stacks say who allocated the memory.
    let lines = rest.lines().map(str::trim).skip_while(|line| !line.starts_with("#0 "));
    let names = lines.take_while(|line| line.starts_with('#')).filter_map(|line| {
        let name = line.split_once(" in ").map(|(_, it)| it.split([' ', '(']).next());
        // With no symbols there is only `(/bin/js+0x1234)`.
        name.unwrap_or_else(|| line.split_once('+')?.1.split(')').next())
    });
    let is_runtime = |name: &&str| name.starts_with("__") || ["abort", "raise"].contains(name);
    let frames = Vec::from_iter(names.filter(|name| !is_runtime(name)).take(FRAMES));
    Some(format!("{sanitizer} {kind} in {}", frames.join(" < ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_assertion_is_the_same_whatever_its_values() {
        let fatal = |values: &str| {
            assertion(&format!(
                "#\n# Fatal error in , line 0\n# Check failed: i < n ({values}).\n#"
            ))
        };
        assert_eq!(fatal("3 vs. 2").as_deref(), Some("Check failed: i < n"));
        assert_eq!(fatal("3 vs. 2"), fatal("0x10 vs. 7"));
        assert_eq!(assertion("Segmentation fault"), None);
    }

    #[test]
    fn a_report_is_named_by_the_first_frames_outside_the_runtime() {
        let report = "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x6\nREAD\n\
                      #0 0x1 in __asan_memcpy (/js+0x1)\n#1 0x2 in Heap::Copy(int) h.cc:3\n\
                      #2 0x3 in push a.c:9\n#3 0x4  (/js+0x4)\n#4 0x5 in main m.c:1\n\n\
                      freed by thread T0 here:\n#0 0x9 in free\n";
        let site = "AddressSanitizer heap-use-after-free in Heap::Copy < push < 0x4";
        assert_eq!(sanitizer_report(report).as_deref(), Some(site));
        assert_eq!(sanitizer_report("==7==ERROR: LeakSanitizer: detected memory leaks"), None);
    }
}
