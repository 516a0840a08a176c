//! From what the command line calls an engine to its profile.

use std::path::Path;
use std::str::FromStr;

use crate::files::read_source;
use crate::settings::{Profile, ProfileError, Stamp, Subject};

/// Reads `birdstrike`, `boa`, or what [`Profile::load`] takes.
impl FromStr for Subject {
    type Err = ProfileError;

    fn from_str(name: &str) -> Result<Self, ProfileError> {
        Ok(match name {
            "birdstrike" => Subject::Birdstrike,
            "boa" => Subject::Boa,
            _ => Subject::Outside(Profile::load(name)?.into()),
        })
    }
}

impl Profile {
    /// Takes the name of a family, a profile's file, or a shell with any fixed arguments. It runs the
    /// shell to find out what a profile does not say.
    #[doc(hidden)]
    pub fn load(name: &str) -> Result<Profile, ProfileError> {
        #[cfg(feature = "jury")]
        if let Some(profile) = shells::load(name) {
            return profile.map_err(ProfileError::Unusable);
        }
        let profile = read(Path::new(name))?;
        #[cfg(feature = "jury")]
        if profile.probe.is_some() {
            return crate::outside::probing::probe(profile).map_err(ProfileError::Unusable);
        }
        Ok(profile)
    }
}

fn read(path: &Path) -> Result<Profile, ProfileError> {
    let malformed = |problem| ProfileError::Malformed { path: path.into(), problem };
    let text = read_source(path)?;
    let mut profile: Profile = toml::from_str(&text).map_err(|error| {
        let line = error.span().map_or(1, |at| 1 + text[..at.start].matches('\n').count());
        malformed(format!("line {line}: {}", error.message()))
    })?;
    let Some(program) = profile.command.first_mut() else {
        return Err(malformed("its `command` is empty".to_owned()));
    };
    if profile.script.as_ref().is_some_and(|script| !script.contains("source")) {
        return Err(malformed("its `script` does not use `source`".to_owned()));
    }
    let file = path.canonicalize().map_err(|error| malformed(error.to_string()))?;
    if program.contains('/') {
        *program = file.with_file_name("").join(&*program).to_string_lossy().into_owned();
    }
    profile.origin = file.to_string_lossy().into_owned();
    profile.stamp = Some(Stamp::of(&file));
    Ok(profile)
}

#[cfg(feature = "jury")]
mod shells {
    use std::fs::File;
    use std::io::Read;
    use std::path::{Path, PathBuf};

    use crate::outside::probing;
    use crate::settings::{Profile, Stamp};

    /// `None` if `name` can only mean a profile's file.
    pub fn load(name: &str) -> Option<Result<Profile, String>> {
        let (origin, executable, profile) = match probing::family(name) {
            Some(mut family) => {
                let others = family.probe.iter().flat_map(|probe| &probe.other_names);
                let mut names = family.command[..1].iter().chain(others);
                let found = names.find_map(|it| Some((it.clone(), which::which(it).ok()?)));
                let Some((program, executable)) = found else {
                    let program = &family.command[0];
                    return Some(Err(format!("`{program}` is not on the PATH; give its path")));
                };
                family.command[0] = program;
                (name.to_owned(), executable, probing::probe(family))
            }
            None => {
                let (command, executable) = as_command(name)?;
                let origin = match &command[..] {
                    [program] => program.clone(),
                    words => shlex::try_join(words.iter().map(String::as_str)).ok()?,
                };
                (origin, executable, probing::probe_unknown(command))
            }
        };
        Some(profile.map(|it| Profile { origin, stamp: Some(Stamp::of(&executable)), ..it }))
    }

    /// The words of the command, and its executable.
    fn as_command(name: &str) -> Option<(Vec<String>, PathBuf)> {
        let is_one_word = Path::new(name).exists();
        let mut words = if is_one_word { vec![name.to_owned()] } else { shlex::split(name)? };
        let program = Path::new(words.first()?);
        if !program.is_file() {
            return Some((words.clone(), which::which(program).ok()?));
        }
        let executable = std::path::absolute(program).ok().filter(|it| is_executable(it))?;
        words[0] = executable.to_string_lossy().into_owned();
        Some((words, executable))
    }

    /// Also by its first bytes, since some file systems call every file executable.
    fn is_executable(path: &Path) -> bool {
        let mut start = Vec::new();
        let is_read = File::open(path).and_then(|it| it.take(64).read_to_end(&mut start)).is_ok();
        let is_toml = path.extension() == Some("toml".as_ref());
        is_read
            && !is_toml
            && (start.starts_with(b"#!")
                || start.starts_with(b"\x7fELF")
                || start.contains(&0) && which::which(path).is_ok())
    }
}
