//! Finding the cases, and reading their headers.

use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_engine::compilation::{REGEXP_VIEWS, view_of, views};
use birdstrike_engine::{Options, Tier, rewrites};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Case {
    pub path: PathBuf,
    /// The path within the package.
    pub name: String,
    pub source: String,
    pub function: String,
    pub shown: Shown,
    pub views: Vec<&'static str>,
    pub fires: Vec<&'static str>,
    pub declines: Vec<&'static str>,
    /// Reasons of eager deopts, or `lazy`.
    pub deopts: Vec<String>,
    pub options: Options,
}

/// Which of the function's compilations a case is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    FirstForCalls,
    FirstForLoop,
    All,
}

/// Every file of the package with this extension, in a fixed order.
pub fn files(extension: &str) -> Vec<PathBuf> {
    let (mut folders, mut found) = (vec![PathBuf::from(ROOT)], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|actual| actual == extension) {
                found.push(path);
            }
        }
    }
    found.sort();
    found
}

pub fn name_of(path: &Path) -> String {
    path.strip_prefix(ROOT).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

/// The cases that can be read, and what is wrong with the others.
pub fn all() -> (Vec<Case>, Vec<String>) {
    let (mut cases, mut problems) = (Vec::new(), Vec::new());
    for path in files("js") {
        let source = fs::read_to_string(&path).map_err(|error| error.to_string());
        match source.and_then(|source| Case::parse(&path, &source)) {
            Ok(case) => cases.push(case),
            Err(problem) => problems.push(format!("{}: {problem}", name_of(&path))),
        }
    }
    (cases, problems)
}

impl Case {
    pub fn parse(path: &Path, source: &str) -> Result<Case, String> {
        let source = source.trim_start_matches('\u{feff}');
        let mut case = Case {
            path: path.to_owned(),
            name: name_of(path),
            source: source.to_owned(),
            function: "f".to_owned(),
            shown: Shown::FirstForCalls,
            views: Vec::new(),
            fires: Vec::new(),
            declines: Vec::new(),
            deopts: Vec::new(),
            options: Options::default(),
        };
        // A case is about one tier, and should get there in a few thousand calls.
        case.options.skip_tiers = true;
        for line in source.lines().map_while(|line| line.strip_prefix("//")) {
            // Any other line is prose.
            if let Some((key, value)) = line.trim().split_once(':')
                && key.chars().all(|c| c.is_ascii_lowercase())
            {
                case.set(key, value.trim())?;
            }
        }
        if case.views.is_empty() {
            return Err("the header needs a line such as `// phases: typer`".to_owned());
        }
        if case.shows_regexps() {
            if !case.views.iter().all(|view| REGEXP_VIEWS.contains(view)) {
                return Err("a case shows either a function or regular expressions".to_owned());
            }
            case.options.eager = true;
        }
        Ok(case)
    }

    pub fn shows_regexps(&self) -> bool {
        self.views.iter().any(|view| REGEXP_VIEWS.contains(view))
    }

    /// All that the case could show. The last is its final code.
    pub fn possible_views(&self) -> Vec<&'static str> {
        if self.shows_regexps() { REGEXP_VIEWS.to_vec() } else { views().collect() }
    }

    pub fn record(&self, options: &mut Options) {
        options.record_regexps = self.shows_regexps();
        options.record_compilations = !self.shows_regexps();
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let items = value.split(',').map(str::trim);
        match (key, value) {
            ("function", _) => self.function = value.to_owned(),
            ("compilation", "loop") => self.shown = Shown::FirstForLoop,
            ("compilation", "all") => self.shown = Shown::All,
            ("phases", _) => self.views.extend(items.map(view).collect::<Result<Vec<_>, _>>()?),
            ("fires", _) => self.fires.extend(items.map(rewrite).collect::<Result<Vec<_>, _>>()?),
            ("declines", _) => {
                self.declines.extend(items.map(rewrite).collect::<Result<Vec<_>, _>>()?)
            }
            ("deopts", _) => self.deopts.extend(items.map(str::to_owned)),
            ("flags", _) => apply_flags(&mut self.options, value)?,
            _ => return Err(format!("the header cannot say `{key}: {value}`")),
        }
        Ok(())
    }

    pub fn snapshot_name(&self, view: &str) -> String {
        format!("{}.{view}", self.path.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn snapshot_path(&self, view: &str) -> PathBuf {
        self.path.with_file_name(self.snapshot_name(view) + ".snap")
    }
}

fn view(name: &str) -> Result<&'static str, String> {
    view_of(name).ok_or_else(|| {
        let all = Vec::from_iter(views().chain(REGEXP_VIEWS));
        format!("`{name}` is no phase; they are {}", all.join(", "))
    })
}

fn rewrite(name: &str) -> Result<&'static str, String> {
    let mut names = rewrites().map(|rewrite| rewrite.name);
    names.find(|&known| known == name).ok_or_else(|| format!("`{name}` is no rewrite"))
}

fn apply_flags(options: &mut Options, flags: &str) -> Result<(), String> {
    let mut words = flags.split_whitespace();
    while let Some(flag) = words.next() {
        let mut value = || words.next().ok_or_else(|| format!("{flag} needs a value"));
        let no_number = |_| format!("{flag} needs a number");
        match flag {
            "--eager" => options.eager = true,
            "--allow-natives-syntax" => options.allow_natives_syntax = true,
            "--turbolev" => options.turbolev = true,
            "--max-tier" if value()? == "middle" => options.max_tier = Tier::Middle,
            "--assert-types" => options.assert_types = true,
            "--max-opt-count" => options.max_opt_count = value()?.parse().map_err(no_number)?,
            "--opt-fuel" => options.opt_fuel = Some(value()?.parse().map_err(no_number)?),
            "--disable" => {
                for name in value()?.split(',') {
                    if rewrites().all(|rewrite| rewrite.phase != name) {
                        rewrite(name)?;
                    }
                    options.disabled.push(name.to_owned());
                }
            }
            _ => return Err(format!("a case cannot have the flag {flag}")),
        }
    }
    Ok(())
}
