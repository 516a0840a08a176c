//! Finds the profile of a shell by trying it.
//!
//! Each family of engines has a file in `profiles/` with all that any of its builds may have. One
//! script tells the family, and then whatever this build lacks is dropped. Some shells take most of
//! a second to start, so flags are looked up in the shell's own list, and are not tried one by one.

mod flags;
mod shell_info;
mod trials;

use std::io::{self, Read, Seek};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use super::bare;
use crate::process::ProcessTree;
use crate::settings::{Probe, Profile};
use crate::text::printable;
use shell_info::ShellInfo;

const FAMILIES: [(&str, &str); 8] = [
    ("node", include_str!("../../../profiles/node.toml")),
    ("d8", include_str!("../../../profiles/d8.toml")),
    ("jsc", include_str!("../../../profiles/jsc.toml")),
    ("bun", include_str!("../../../profiles/bun.toml")),
    ("spidermonkey", include_str!("../../../profiles/spidermonkey.toml")),
    ("qjs", include_str!("../../../profiles/qjs.toml")),
    ("duktape", include_str!("../../../profiles/duktape.toml")),
    ("birdstrike", include_str!("../../../profiles/birdstrike.toml")),
];

/// All that a build of this family may have.
pub(crate) fn family(name: &str) -> Option<Profile> {
    let (_, text) = FAMILIES.iter().find(|family| family.0 == name)?;
    Some(toml::from_str(text).expect("a test reads each family"))
}

/// The profile of the shell that `command` starts, whatever its family.
pub(crate) fn probe_unknown(command: Vec<String>) -> Result<Profile, String> {
    let families = Vec::from_iter(FAMILIES.iter().filter_map(|(name, _)| family(name)));
    let probes = Vec::from_iter(families.iter().filter_map(|it| it.probe.as_ref()));
    let info = ShellInfo::of(&command, &probes).or_else(|problem| {
        // Some take a file only after this word.
        ShellInfo::of(&[&command[..], &["run".to_owned()]].concat(), &probes).map_err(|_| problem)
    })?;
    let lists_its_flag = |probe: &Probe| {
        let listing = || output_of(&info.command, &probe.list_flags);
        probe.recognize_flag.as_ref().is_some_and(|flag| listing().contains(flag))
    };
    let index = info.family.or_else(|| probes.iter().position(|it| lists_its_flag(it)));
    let mut profile = index.map(|index| families[index].clone()).unwrap_or_default();
    // The family's fixed arguments may well be hidden in a wrapper script.
    let flags = profile.command.iter().filter(|it| it.starts_with('-') && !command.contains(it));
    profile.command = info.command.iter().chain(flags).cloned().collect();
    narrow(profile, info)
}

/// What this build has of a profile that has a `probe` table.
pub(crate) fn probe(profile: Profile) -> Result<Profile, String> {
    let probe =
        Probe { recognize: Some("true".into()), ..profile.probe.clone().unwrap_or_default() };
    let info = ShellInfo::of(&profile.command, &[&probe])?;
    narrow(profile, info)
}

fn narrow(mut profile: Profile, info: ShellInfo) -> Result<Profile, String> {
    let probe = profile.probe.take().unwrap_or_default();
    if let Some(name) = &probe.flags_of {
        let relative = family(name).ok_or_else(|| format!("`flags_of` names no family: {name}"))?;
        flags::inherit(&mut profile, relative, probe.flag_prefix.as_deref());
    }
    if !probe.list_flags.is_empty() {
        let listing = output_of(&profile.command, &probe.list_flags);
        flags::keep_listed(&mut profile, &listing, probe.flag_prefix.as_deref());
    }
    profile.version = info.version.or_else(|| printed_version(&profile, &probe));
    profile.keeps_function_text = Some(info.keeps_function_text);
    profile.inexact_realms |= info.has_inexact_realms;
    (profile.coverage, profile.reprl) = (info.has_coverage, info.reprl);
    trials::keep_what_works(&mut profile)?;
    Ok(profile)
}

fn printed_version(profile: &Profile, probe: &Probe) -> Option<String> {
    let flag = probe.version_flag.clone().unwrap_or_else(|| "--version".to_owned());
    let command = &profile.command;
    let output = output_of(command.strip_suffix(&["run".to_owned()]).unwrap_or(command), &[flag]);
    let is_version = |line: &&str| {
        let has_number =
            line.as_bytes().windows(2).any(|it| it[0].is_ascii_digit() && it[1] != b' ');
        has_number && !["rror", "--", "nvalid"].iter().any(|word| line.contains(word))
    };
    output.lines().find(|line| !line.starts_with("[COV]")).filter(is_version).map(printable)
}

/// Both streams, as far as the shell writes them in a few seconds.
fn output_of(command: &[String], arguments: &[String]) -> String {
    const PATIENCE: Duration = Duration::from_secs(5);
    let read = || {
        let mut file = tempfile::tempfile()?;
        let mut command = bare::command(command, arguments);
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file.try_clone()?);
        let (mut shell, began) = (ProcessTree::spawn(&mut command)?, Instant::now());
        while shell.try_wait()?.is_none() && began.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(2));
        }
        drop(shell);
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(1 << 22).read_to_end(&mut bytes)?;
        io::Result::Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    read().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_can_be_recognized() {
        for (name, _) in FAMILIES {
            let probe = family(name).unwrap().probe.unwrap();
            assert!(probe.recognize.is_some() != probe.recognize_flag.is_some(), "{name}");
            assert!(probe.flags_of.is_none_or(|it| family(&it).is_some()), "{name}");
        }
    }
}
