//! The comment in a stored program that says how to replay it.

mod replay;

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::judgement::Judgement;
use crate::settings::configuration::parse_flags;
use crate::settings::limits::LimitFlags;
use crate::settings::{Configuration, Limits, Settings};
use crate::syntax::is_in_string;
use crate::text::{escaped, printable};
use crate::verdict::Verdict;
pub use replay::Overrides;

const MARK: &str = "birdstrike-finding";
/// Starts the last comment of a file, which holds each line of its prelude as a JSON string.
const PRELUDE_MARK: &str = "birdstrike-prelude";
const KEYS: [&str; 12] = [
    "version", "verdict", "subject", "juror", "fault", "options", "shell", "prelude", "module",
    "limits", "expected", "actual",
];
const FORMAT: u32 = 1;

/// The comment at the top of a stored program: one `// key: value` on each line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The release that wrote it.
    pub version: String,
    pub verdict: Option<Verdict>,
    /// The name of the subject, or the path of its profile.
    pub subject: Option<String>,
    /// The outside jurors without which there would have been no finding.
    pub jurors: Vec<String>,
    /// The name of the planted fault that was on.
    pub fault: Option<String>,
    /// The JIT configuration that failed.
    pub configuration: Option<Configuration>,
    pub limits: Limits,
    /// The file of the script that ran first, for a program that does not keep its text.
    pub prelude: Option<PathBuf>,
    pub prelude_text: Option<Arc<str>>,
    /// Whether the program is a module.
    pub is_module: bool,
    /// The label of the outside engine's run that shows the failure.
    pub shell: Option<String>,
    /// The right output, from its first line that differs.
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}

/// Why a header cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HeaderError {
    #[error("its header has format {0}, and this release reads format {FORMAT}")]
    Format(String),
    #[error("its header has a bad `{key}`: {problem}")]
    Value { key: String, problem: String },
    /// The header asks for what no file may, and these flags would allow it.
    #[error("{problem}")]
    NeedsFlags { problem: String, flags: Vec<String> },
}

/// A header that names the settings, and no outcome.
impl From<&Settings> for Header {
    fn from(settings: &Settings) -> Self {
        Header {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            subject: Some(settings.subject.to_string()),
            fault: settings.fault.map(|fault| fault.name().to_owned()),
            configuration: settings.configuration.clone(),
            limits: settings.limits,
            prelude_text: settings.prelude.as_ref().map(|prelude| prelude.text.clone()),
            is_module: settings.module.is_some(),
            ..Header::default()
        }
    }
}

impl Judgement {
    /// The comment that lets a stored program replay this judgement.
    #[doc(hidden)]
    pub fn header(&self) -> Header {
        let (failed, [expected, actual]) = (self.failed_run(), self.excerpts());
        let shell_run = self.optimizing_shell_run().or(failed);
        let jurors = if self.needs_outside_jurors() { &self.settings.jurors[..] } else { &[] };
        Header {
            jurors: jurors.iter().map(|profile| profile.origin().to_owned()).collect(),
            verdict: Some(self.verdict),
            configuration: failed.and_then(|run| run.configuration.clone()),
            shell: shell_run.filter(|run| run.shell.is_some()).map(|run| run.label()),
            expected,
            actual,
            ..Header::from(&self.settings)
        }
    }
}

impl Header {
    /// Reads the header of `source`, if it has one.
    pub fn read(source: &str) -> Result<Option<Header>, HeaderError> {
        let Some(place) = locate(source) else { return Ok(None) };
        let mut fields = lines(&source[place]).filter_map(|(_, line)| field(line));
        let (_, format) = fields.next().expect("a header starts with its mark");
        if format.parse() != Ok(FORMAT) {
            return Err(HeaderError::Format(printable(format)));
        }
        let mut header = Header { prelude_text: kept_prelude(source)?, ..Header::default() };
        for (key, value) in fields {
            header.set(key, value).map_err(|problem| HeaderError::Value {
                key: key.to_owned(),
                problem: printable(&problem),
            })?;
        }
        Ok(Some(header))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "version" => self.version = value.to_owned(),
            "verdict" => self.verdict = Verdict::all().find(|verdict| verdict.name() == value),
            "subject" => self.subject = Some(value.to_owned()),
            "juror" => self.jurors.push(value.to_owned()),
            "prelude" => self.prelude = Some(value.into()),
            "module" => self.is_module = value.parse().map_err(|_| "write true or false")?,
            "fault" => self.fault = Some(value.to_owned()),
            "options" => self.configuration = Some(value.parse()?),
            "shell" => self.shell = Some(value.to_owned()),
            "limits" => self.limits = parse_flags::<LimitFlags>(value)?.or(Limits::default()),
            "expected" => self.expected.push(value.to_owned()),
            "actual" => self.actual.push(value.to_owned()),
            // Later releases may add keys, and people add remarks.
            _ => {}
        }
        Ok(())
    }

    /// `source` with this header, in place of any that it has.
    pub fn attach(&self, source: &str) -> String {
        let body = Header::detach(source);
        // A hashbang is allowed only at the very start.
        let comment = if body.starts_with("#!") { "//" } else { "" };
        let mut file = format!("{self}\n{comment}{body}");
        if let Some(prelude) = &self.prelude_text {
            file += &format!("\n// {PRELUDE_MARK}: the script that runs first\n");
            for line in prelude.split('\n') {
                let quoted = serde_json::Value::from(line).to_string();
                file += &format!(
                    "// {}\n",
                    quoted.replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
                );
            }
        }
        file
    }

    /// `source` without its header and the prelude that it keeps.
    pub fn detach(source: &str) -> String {
        let Some(place) = locate(source) else { return source.to_owned() };
        let body = source[place.end..].trim_start();
        let (code, rest) =
            locate_prelude(body).map_or((body, ""), |it| (&body[..it.start], &body[it.end..]));
        let code =
            if code.len() < body.len() { code.strip_suffix('\n').unwrap_or(code) } else { code };
        format!("{}{code}{}", &source[..place.start], rest.trim_start())
    }
}

/// The header: from its mark to its last known key, with nothing but comments and blank lines
/// between. Editors and trackers put all sorts of things above it, and space it out.
fn locate(source: &str) -> Option<Range<usize>> {
    let mut marks = source.match_indices(MARK).filter_map(|(at, _)| {
        let start = source[..at].trim_end().strip_suffix("//")?.len();
        let is_field = source[at + MARK.len()..].trim_start().starts_with(':');
        is_field.then_some(start)
    });
    let start = marks.find(|&start| start == 0 || !is_in_string(source, start))?;
    let mut lines = lines(&source[start..]);
    let mark = lines.next().filter(|(_, line)| field(line).is_some())?;
    let comments = lines.take_while(|(_, line)| {
        let is_comment = line.trim().is_empty()
            || ["//", "/*", "*"].iter().any(|it| line.trim_start().starts_with(it));
        is_comment && field(line).is_none_or(|(key, _)| key != MARK)
    });
    let last = comments.filter(|(_, line)| field(line).is_some_and(|(key, _)| KEYS.contains(&key)));
    let (at, line) = last.last().unwrap_or(mark);
    Some(start..start + at + line.len())
}

/// Each line with its offset. JavaScript also ends one at a lone carriage return.
fn lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    source.split(['\n', '\r']).scan(0, |offset, line| {
        let start = std::mem::replace(offset, *offset + line.len() + 1);
        Some((start, line))
    })
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start().strip_prefix("//")?.split_once(':')?;
    Some((key.trim(), value.trim()))
}

/// The mark of a kept prelude, and the comments with a string that follow it.
fn locate_prelude(source: &str) -> Option<Range<usize>> {
    let mut lines = lines(source);
    let mark = lines.find(|(_, line)| field(line).is_some_and(|(key, _)| key == PRELUDE_MARK))?;
    let kept =
        lines.filter(|(_, line)| !line.trim().is_empty()).take_while(|it| quoted(it.1).is_some());
    let (at, line) = kept.last().unwrap_or(mark);
    Some(mark.0..at + line.len())
}

fn quoted(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix("//")?.trim_start()).filter(|text| text.starts_with('"'))
}

fn kept_prelude(source: &str) -> Result<Option<Arc<str>>, HeaderError> {
    let Some(place) = locate_prelude(source) else { return Ok(None) };
    let quoted = lines(&source[place]).filter_map(|(_, line)| quoted(line));
    let lines: Result<Vec<String>, _> = quoted.map(serde_json::from_str).collect();
    let damaged = |error| HeaderError::Value { key: "prelude".into(), problem: format!("{error}") };
    Ok(Some(lines.map_err(damaged)?.join("\n").into()))
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "// {MARK}: {FORMAT}")?;
        let mut write = |key: &str, value: &str| writeln!(f, "// {key}: {}", escaped(value));
        write("version", &self.version)?;
        self.verdict.iter().try_for_each(|verdict| write("verdict", verdict.name()))?;
        self.subject.iter().try_for_each(|subject| write("subject", subject))?;
        self.jurors.iter().try_for_each(|juror| write("juror", juror))?;
        self.fault.iter().try_for_each(|fault| write("fault", fault))?;
        self.configuration.iter().try_for_each(|flags| write("options", &flags.to_string()))?;
        self.shell.iter().try_for_each(|shell| write("shell", shell))?;
        self.prelude.iter().try_for_each(|path| write("prelude", &path.to_string_lossy()))?;
        self.is_module.then(|| write("module", "true")).transpose()?;
        write("limits", &self.limits.to_string())?;
        self.expected.iter().try_for_each(|line| write("expected", &printable(line)))?;
        self.actual.iter().try_for_each(|line| write("actual", &printable(line)))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn header() -> Header {
        Header {
            prelude: Some("lib/harness.js".into()),
            prelude_text: Some("var a = `\r\n\u{2028}`; // birdstrike-finding: 2\n".into()),
            is_module: true,
            jurors: vec!["node".into()],
            shell: None,
            version: "0.1.0".into(),
            verdict: Some(Verdict::Miscompile),
            subject: Some("birdstrike".into()),
            fault: Some("some-fault".into()),
            configuration: Some("--eager --deopt-at 3:4".parse().unwrap()),
            limits: Limits { max_steps: 9, timeout: Duration::from_millis(61_500), max_memory: 77 },
            expected: vec!["-0".into()],
            actual: vec!["0".into(), "[uncaught TypeError]".into()],
        }
    }

    #[test]
    fn reads_what_it_wrote_however_the_file_was_saved() {
        let file = header().attach("print(1);\n");
        for line_end in ["\n", "\r\n", "\r"] {
            let saved = file.replace('\n', line_end);
            assert_eq!(Header::read(&saved).unwrap(), Some(header()));
            assert_eq!(Header::detach(&saved).trim_end(), "print(1);");
        }
        for above in ["// A remark.\n", "/* it's `odd\n */", "'use strict';", "var tick = '`';"] {
            assert_eq!(Header::read(&format!("{above}\n{file}")).unwrap(), Some(header()));
        }
        for (plain, spaced) in
            [("\n", "\n\n"), ("// ", "  //"), ("\n// ", "\n//\t"), (" ", "\u{a0}")]
        {
            assert_eq!(
                Header::read(&file.replace(plain, spaced)).unwrap().unwrap().fault,
                header().fault
            );
        }
        assert_eq!(Header::read(&format!("'use strict'; {file}")).unwrap(), Some(header()));
        assert_eq!(Header::read("print(`\n// birdstrike-finding: 1\n`)").unwrap(), None);
        assert_eq!(Header::detach(&format!("{file}print(2);")), "print(1);\nprint(2);");
    }

    #[test]
    fn replaces_an_earlier_header_and_disarms_a_hashbang() {
        let file = header().attach("#!/bin/js\nprint(1);\n");
        assert!(file.contains("\n\n//#!/bin/js\nprint(1);\n"));
        assert_eq!(header().attach(&file), file);
    }

    #[test]
    fn output_cannot_leave_the_comment_or_add_a_key() {
        let actual = vec!["a\n// subject: boa\rrun()\u{2028}run()\u{2029}\x1b[2J".to_owned()];
        let text = Header { actual, ..header() }.to_string();
        assert!(text.lines().all(|line| line.starts_with("// ")));
        assert!(!text.contains(['\r', '\u{2028}', '\u{2029}', '\x1b']));
        assert_eq!(Header::read(&text).unwrap().unwrap().subject, header().subject);
    }

    #[test]
    fn refuses_what_it_cannot_replay() {
        let error = |text: &str| Header::read(text).unwrap_err().to_string();
        assert!(error("// birdstrike-finding: 2").contains("format 2"));
        assert!(error("// birdstrike-finding: 1\n// options: --warp").contains("--warp"));
    }
}
