//! The comment at the top of a stored program, from which it replays with no further flag.

use std::fmt;
use std::path::PathBuf;

use crate::configuration::parse_flags;
use crate::limits::LimitFlags;
use crate::text::{escaped, printable};
use crate::{Configuration, Limits, Prelude, Settings, Subject, Verdict};

const MARK: &str = "// birdstrike-finding:";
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
    /// The name of the planted fault that was on.
    pub fault: Option<String>,
    /// The JIT configuration that failed.
    pub configuration: Option<Configuration>,
    pub limits: Limits,
    /// The file of the script that ran first.
    pub prelude: Option<PathBuf>,
    /// Whether the program is a module.
    pub is_module: bool,
    /// The run of an outside engine that failed. It is for the reader.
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
            prelude: settings.prelude.as_ref().map(|prelude| prelude.path.clone()),
            is_module: settings.module.is_some(),
            ..Header::default()
        }
    }
}

impl Header {
    /// Reads the header among the comments that `source` starts with, if it has one.
    pub fn read(source: &str) -> Result<Option<Header>, HeaderError> {
        let Some((mark, fields)) = locate(source).map(|lines| (lines[0], lines[1..].to_vec()))
        else {
            return Ok(None);
        };
        let format = mark[MARK.len()..].trim();
        if format.parse() != Ok(FORMAT) {
            return Err(HeaderError::Format(printable(format)));
        }
        let mut header = Header::default();
        for (key, value) in fields.into_iter().filter_map(field) {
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
            "prelude" => self.prelude = Some(value.into()),
            "module" => self.is_module = value.parse().map_err(|_| "write true or false")?,
            "fault" => self.fault = Some(value.to_owned()),
            "options" => self.configuration = Some(value.parse()?),
            "limits" => self.limits = parse_flags::<LimitFlags>(value)?.or(Limits::default()),
            "expected" => self.expected.push(value.to_owned()),
            "actual" => self.actual.push(value.to_owned()),
            // Later releases may add keys, and people add remarks.
            _ => {}
        }
        Ok(())
    }

    /// The settings under which the program was judged. A module lies in the working directory.
    pub fn settings(&self) -> Result<Settings, HeaderError> {
        let bad = |key: &str, problem: String| HeaderError::Value {
            key: key.to_owned(),
            problem: printable(&problem),
        };
        let fault = self.fault.as_deref().map(|name| {
            birdstrike_engine::Fault::from_name(name)
                .ok_or_else(|| bad("fault", format!("this build has no planted fault `{name}`")))
        });
        let prelude = self.prelude.as_deref().map(Prelude::read).transpose();
        let subject = self.subject.as_deref().map_or(Ok(Subject::default()), str::parse);
        Ok(Settings {
            prelude: prelude.map_err(|error| bad("prelude", error.to_string()))?,
            subject: subject.map_err(|error| bad("subject", error.to_string()))?,
            configuration: self.configuration.clone(),
            fault: fault.transpose()?,
            limits: self.limits,
            module: self.is_module.then(|| "program".into()),
            ..Settings::default()
        })
    }

    /// `source` with this header on top, in place of any header that it starts with.
    pub fn attach(&self, source: &str) -> String {
        let mut body = source;
        if source.starts_with(MARK) {
            let first_other = lines(source).find(|line| field(line).is_none());
            // Lines are parts of `source`, so their addresses give their offsets.
            let offset = |line: &str| line.as_ptr().addr() - source.as_ptr().addr();
            body = &source[first_other.map_or(source.len(), offset)..];
            body = body.trim_start();
        }
        // A hashbang is allowed only at the very start.
        let comment = if body.starts_with("#!") { "//" } else { "" };
        format!("{self}\n{comment}{body}")
    }
}

/// The header's lines, from its mark to the end of that comment.
fn locate(source: &str) -> Option<Vec<&str>> {
    let leading = lines(source).map(str::trim);
    let leading =
        leading.take_while(|l| l.is_empty() || l.starts_with("//") || l.starts_with("#!"));
    let lines = leading.skip_while(|line| !line.starts_with(MARK));
    let lines: Vec<&str> = lines.take_while(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then_some(lines)
}

/// JavaScript also ends a line at a lone carriage return.
fn lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().flat_map(|line| line.split('\r'))
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.strip_prefix("// ")?.split_once(':')?;
    Some((key, value.trim()))
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MARK} {FORMAT}")?;
        let mut write = |key: &str, value: &str| writeln!(f, "// {key}: {}", escaped(value));
        write("version", &self.version)?;
        self.verdict.iter().try_for_each(|verdict| write("verdict", verdict.name()))?;
        self.subject.iter().try_for_each(|subject| write("subject", subject))?;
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
            is_module: true,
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
            assert_eq!(header().attach(&saved).trim_end(), file.trim_end());
        }
        assert_eq!(Header::read(&format!("// A remark.\n\n{file}")).unwrap(), Some(header()));
        assert_eq!(Header::read(&format!("print(1);\n{file}")).unwrap(), None);
    }

    #[test]
    fn replaces_an_earlier_header_and_disarms_a_hashbang() {
        let file = header().attach("#!/bin/js\nprint(1);\n");
        assert!(file.ends_with("\n\n//#!/bin/js\nprint(1);\n"));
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
        let problem = |header: Header| header.settings().unwrap_err().to_string();
        assert!(problem(header()).contains("bad `prelude`"));
        assert!(problem(Header { prelude: None, ..header() }).contains("some-fault"));
    }
}
