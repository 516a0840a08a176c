//! The files that cargo-fuzz leaves, whose bytes may be a generator's choices and not a program.

use std::path::Path;

use birdstrike_generator::internal::program_of_input;
use birdstrike_oracle::Header;
use birdstrike_oracle::internal::{ReadError, is_program, read_bytes};

/// How the names of libFuzzer's artifacts start. They have no extension.
const KINDS: [&str; 6] = ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];

const HASH_DIGITS: usize = 40;

pub fn is_named_as_one(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let has_kind = KINDS.iter().any(|kind| name.starts_with(kind));
    file.extension().is_none() && (has_kind || name.len() == HASH_DIGITS && ends_in_hash(file))
}

/// libFuzzer ends a name with the SHA-1 of the bytes. In its corpus, that is the whole name.
fn ends_in_hash(file: &Path) -> bool {
    let name = file.as_os_str().as_encoded_bytes().iter().rev();
    name.take_while(|byte| byte.is_ascii_hexdigit()).count() == HASH_DIGITS
}

/// The program that `file` stands for. `None` if it is no artifact of ours, whatever its name:
/// people save findings and other fuzzers' programs under such names too.
pub fn program(file: &Path) -> Result<Option<String>, ReadError> {
    if !is_named_as_one(file) {
        return Ok(None);
    }
    let bytes = read_bytes(file)?;
    let text = str::from_utf8(&bytes).ok().map(|text| text.trim_start_matches('\u{feff}'));
    // cargo-fuzz names its folders after the targets.
    let path = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let is_of = |target: &str| path.parent().is_some_and(|folder| folder.ends_with(target));
    let is_text = text.is_some_and(|text| {
        let is_typed =
            !ends_in_hash(file) && !text.contains(|c: char| c.is_control() && !c.is_whitespace());
        !matches!(Header::read(text), Ok(None))
            || !is_of("tiers")
                && !is_of("oracle")
                && !is_of("source")
                && (is_typed || is_program(text))
    });
    Ok(match is_text {
        true => None,
        false if is_of("source") => Some(String::from_utf8_lossy(&bytes).into_owned()),
        false => Some(program_of_input(&bytes)),
    })
}
