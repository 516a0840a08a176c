//! The results of `check`, `fuzz` and `report` as files for a CI system.

mod junit;
mod markdown;
pub mod text;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use birdstrike_campaign::Finding;
use birdstrike_oracle::Header;
use birdstrike_oracle::internal::read_source;

use crate::output::counted;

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
        let path = finding.best_program();
        let program = read_source(&path).unwrap_or_else(|error| format!("// {error}"));
        let header = Header::read(&program).ok().flatten().unwrap_or_default();
        let words =
            [vec!["check".into()], header.needed_flags(&path), vec![text::path_argument(&path)]];
        Case {
            diff: finding.diff.clone(),
            facts,
            program,
            replay: text::command(words.concat()),
            ..Case::new(&finding.cause, status, finding.verdict, finding.reason.clone())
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

/// The files are opened before the work, so that a bad path does not cost a night's results.
pub struct ResultFiles(Vec<(PathBuf, File, Render)>);

type Render = fn(&Results) -> String;

impl ResultFlags {
    pub fn open(&self) -> Result<ResultFiles, String> {
        let formats = [
            (&self.junit, false, junit::render as Render),
            (&self.summary, true, markdown::render),
        ];
        let mut files = Vec::new();
        for (path, appends, render) in formats {
            let Some(path) = path else { continue };
            // As in `check --junit *.js`.
            if path.extension().is_some_and(|it| it == "js" || it == "mjs") {
                return Err(format!(
                    "{} is named like a program, so no results are written to it",
                    path.display()
                ));
            }
            let mut options = File::options();
            options.create(true).write(true).append(appends).truncate(!appends);
            let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
            let file = folder.and_then(|()| options.open(path)).map_err(cannot_write(path))?;
            files.push((path.clone(), file, render));
        }
        Ok(ResultFiles(files))
    }
}

impl ResultFiles {
    pub fn are_wanted(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn write(self, results: &Results) -> Result<(), String> {
        self.0.into_iter().try_for_each(|(path, mut file, render)| {
            file.write_all(render(results).as_bytes()).map_err(cannot_write(&path))
        })
    }
}

pub fn cannot_write(path: &Path) -> impl FnOnce(std::io::Error) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}
