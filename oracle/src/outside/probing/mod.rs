//! Finds the profile of a shell by trying it.
//!
//! Each family of engines has a file in `profiles/` with all that any of its builds may have. One
//! script tells the family, and then whatever this build lacks is dropped. Some shells take most of
//! a second to start, so flags are looked up in the shell's own list, and are not tried one by one.

mod flags;
mod greeting;
mod trials;

use std::process::Stdio;

use super::bare;
use crate::settings::{Probe, Profile};
use crate::text::printable;
use greeting::Greeting;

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
    let greeting = Greeting::of(&command, &probes).or_else(|problem| {
        // Some take a file only after this word.
        Greeting::of(&[&command[..], &["run".to_owned()]].concat(), &probes).map_err(|_| problem)
    })?;
    let lists_its_flag = |probe: &Probe| {
        let listing = || output_of(&greeting.command, &probe.list_flags);
        probe.recognize_flag.as_ref().is_some_and(|flag| listing().contains(flag))
    };
    let index = greeting.family.or_else(|| probes.iter().position(|it| lists_its_flag(it)));
    let mut profile = index.map(|index| families[index].clone()).unwrap_or_default();
    // The family's fixed arguments may well be hidden in a wrapper script.
    let flags = profile.command.iter().filter(|it| it.starts_with('-') && !command.contains(it));
    profile.command = greeting.command.iter().chain(flags).cloned().collect();
    narrow(profile, greeting)
}

/// What this build has of a profile that has a `probe` table.
pub(crate) fn probe(profile: Profile) -> Result<Profile, String> {
    let probe =
        Probe { recognize: Some("true".into()), ..profile.probe.clone().unwrap_or_default() };
    let greeting = Greeting::of(&profile.command, &[&probe])?;
    narrow(profile, greeting)
}

fn narrow(mut profile: Profile, greeting: Greeting) -> Result<Profile, String> {
    let probe = profile.probe.take().unwrap_or_default();
    if let Some(name) = &probe.flags_of {
        let relative = family(name).ok_or_else(|| format!("`flags_of` names no family: {name}"))?;
        flags::take_over(&mut profile, relative, probe.flag_prefix.as_deref());
    }
    if !probe.list_flags.is_empty() {
        let listing = output_of(&profile.command, &probe.list_flags);
        flags::keep_listed(&mut profile, &listing, probe.flag_prefix.as_deref());
    }
    profile.version = greeting.version.or_else(|| printed_version(&profile, &probe));
    profile.keeps_function_text = Some(greeting.keeps_function_text);
    profile.inexact_realms |= greeting.has_inexact_realms;
    (profile.coverage, profile.reprl) = (greeting.has_coverage, greeting.reprl);
    trials::keep_what_works(&mut profile)?;
    Ok(profile)
}

fn printed_version(profile: &Profile, probe: &Probe) -> Option<String> {
    let flag = probe.version_flag.clone().unwrap_or_else(|| "--version".to_owned());
    let output = output_of(&profile.command[..1], &[flag]);
    let is_version = |line: &&str| {
        let has_number =
            line.as_bytes().windows(2).any(|it| it[0].is_ascii_digit() && it[1] != b' ');
        has_number && !["rror", "--", "nvalid"].iter().any(|word| line.contains(word))
    };
    output.lines().find(|line| !line.starts_with("[COV]")).filter(is_version).map(printable)
}

/// Both streams, or nothing if the shell cannot be started.
fn output_of(command: &[String], arguments: &[String]) -> String {
    let output = bare::command(command, arguments).stdin(Stdio::null()).output();
    output.map_or(String::new(), |it| {
        String::from_utf8_lossy(&[it.stdout, it.stderr].concat()).into()
    })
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
