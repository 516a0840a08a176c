//! The results of `check`, `fuzz` and `report` as files for a CI system.

mod junit;
pub mod markdown;
pub mod standalone;
pub mod text;

use std::path::PathBuf;

use birdstrike_campaign::Finding;
use birdstrike_oracle::Header;
use birdstrike_oracle::internal::read_source;

use crate::output::counted;
use crate::output_file::{Inputs, Kind, OutputFile};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Failed,
    /// It could not be judged.
    Error,
    /// A finding that `--known` lists.
    Known,
    /// Too little was compared.
    Skipped,
    Passed,
}

/// A file that was checked, or a finding. Any of its texts may come from a program.
pub struct Case {
    pub name: String,
    pub status: Status,
    pub verdict: String,
    pub reason: String,
    pub diff: String,
    /// Labels, with their values.
    pub facts: Vec<(&'static str, String)>,
    pub program: String,
    /// The shell command that shows it again.
    pub replay: String,
}

impl Case {
    pub fn new(
        name: impl ToString,
        status: Status,
        verdict: impl ToString,
        reason: String,
    ) -> Case {
        let (name, verdict) = (name.to_string(), verdict.to_string());
        let (diff, facts, program, replay) = Default::default();
        Case { name, status, verdict, reason, diff, facts, program, replay }
    }

    pub fn of_finding(finding: &Finding) -> Case {
        let status = match finding {
            Finding { fixed: true, .. } => Status::Passed,
            Finding { known: true, .. } => Status::Known,
            _ => Status::Failed,
        };
        let mut facts =
            vec![("id", finding.id.clone()), ("seen in", counted(finding.count, "program"))];
        if let Some(blame) = &finding.blame {
            facts.push(("blame", format!("{} ({})", blame.culprit(), blame.confidence)));
        }
        facts.extend(finding.standalone().map(|it| ("standalone", text::path_argument(&it.0))));
        let program = |path: PathBuf| {
            let text = read_source(&path).unwrap_or_else(|error| format!("// {error}"));
            let flags = Header::read(&text).ok().flatten().unwrap_or_default().needed_flags(&path);
            let words = [vec!["check".into()], flags, vec![text::path_argument(&path)]];
            (text, text::command(words.concat()))
        };
        let (program, replay) = finding.best_program().map(program).unwrap_or_default();
        Case {
            diff: finding.diff.clone(),
            facts,
            program,
            replay,
            ..Case::new(finding.cause(), status, finding.verdict, finding.reason.clone())
        }
    }
}

pub struct Results {
    /// Such as `check`.
    pub command: &'static str,
    /// What ran, in one line.
    pub headline: String,
    pub seconds: f64,
    pub cases: Vec<Case>,
}

impl Results {
    fn count(&self, status: Status) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }
}

#[derive(clap::Args)]
pub struct ResultFlags {
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Append the results as Markdown, for example to "$GITHUB_STEP_SUMMARY"
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

pub struct ResultFiles(Vec<(OutputFile, Render)>);

type Render = fn(&Results) -> String;

impl ResultFlags {
    /// `add_inputs` is called only if a file is wanted.
    pub fn open(&self, add_inputs: impl FnOnce(&mut Inputs)) -> Result<ResultFiles, String> {
        let mut inputs = Inputs::default();
        if self.junit.is_some() || self.summary.is_some() {
            add_inputs(&mut inputs);
        }
        let formats = [
            ("--junit", &self.junit, Kind::Page, junit::render as Render),
            ("--summary", &self.summary, Kind::AppendedPage, markdown::render),
        ];
        let mut files = Vec::new();
        for (flag, path, kind, render) in formats {
            let Some(path) = path else { continue };
            let file = OutputFile::new(flag, path, kind, &mut inputs)?;
            files.push((file.with_its_folder()?.tried()?, render));
        }
        Ok(ResultFiles(files))
    }
}

impl ResultFiles {
    pub fn are_wanted(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn write(self, results: &Results) -> Result<(), String> {
        self.0.into_iter().try_for_each(|(file, render)| file.write(&render(results)))
    }
}
