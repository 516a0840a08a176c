//! What a group takes over from a duplicate.

use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::{Standalone, read_source};

use crate::cause::Reproducer;
use crate::finding::{RECORD_FILE, REDUCED_FILE, STANDALONE_FILE, named_after};
use crate::{Damage, Error, Finding, storage};

impl Finding {
    /// Takes over the names and the programs of a duplicate. The caller brings its
    /// [`Finding::other_files`], joins the counts, and saves.
    pub(crate) fn take_in(&mut self, other: &Finding) -> Result<(), Error> {
        if self.has_lost_its_cause() && !other.has_lost_its_cause() {
            let Finding { cause, reason, diff, blame, .. } = other.clone();
            (self.cause, self.reason, self.diff, self.blame) = (cause, reason, diff, blame);
        }
        // Only a program that still fails makes a fixed group come back.
        let both_are_fixed = self.fixed && other.fixed;
        self.fixed &= !other.fixed;
        for (path, original) in other.programs().zip(&other.originals) {
            let text = || Ok(read_source(&path)?);
            self.offer_original(original.number, original.origin.as_ref(), text)?;
        }
        self.fixed = both_are_fixed;
        self.take_reduced_program(other)?;
        let id = self.id.clone();
        self.merged_ids.extend(other.ids().filter(|&other| *other != id).cloned());
        self.seen_in_this_run |= other.seen_in_this_run;
        self.known &= other.known;
        if other.spot_check_of.is_none() {
            self.spot_check_of = None;
        }
        Ok(())
    }

    /// A second one is kept if it may show another fault, or may hold a user's work.
    fn take_reduced_program(&mut self, other: &Finding) -> Result<(), Error> {
        let Some(path) = other.reduced() else { return Ok(()) };
        let (text, is_as_stored) = (read_source(&path)?, other.is_as_stored(&path));
        let Some(own) = self.reduced() else {
            let Finding { reason, diff, blame, cause, .. } = other.clone();
            let mut standalone = None;
            if let Some((path, commands)) =
                other.standalone().filter(|it| other.is_as_stored(&it.0))
            {
                standalone =
                    Some(Standalone { text: read_source(&path)?, commands: commands.clone() });
            }
            self.set_reproducer(Reproducer { text, reason, diff, blame, cause, standalone })?;
            self.hashes.retain(|name, _| is_as_stored || name != REDUCED_FILE);
            return Ok(());
        };
        let is_a_repeat = is_as_stored && self.has_the_cause_of(other) == Some(true);
        if !is_a_repeat && read_source(&own)? != text {
            storage::add(&self.path.join(named_after("reduced", &text)), text.as_bytes())?;
        }
        Ok(())
    }

    /// What [`Finding::take_in`] does not account for, each with its name in another folder.
    pub(crate) fn other_files(&self, damage: &mut Vec<Damage>) -> Vec<(PathBuf, PathBuf)> {
        let mut files = Vec::new();
        for path in storage::list(&self.path, damage) {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            let is_taken_in = [RECORD_FILE, REDUCED_FILE].iter().any(|it| name == Path::new(it))
                || (name == Path::new(STANDALONE_FILE) || self.programs().any(|it| it == path))
                    && self.is_as_stored(&path);
            if self.damaged.contains(&path) {
                files.push((path, name.with_added_extension(storage::DAMAGED)));
            } else if !is_taken_in {
                files.push((path, name));
            }
        }
        files
    }
}
