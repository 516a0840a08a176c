//! Searches the folders of `--known` for campaigns, findings and loose programs.

use std::path::{Path, PathBuf};

use crate::finding::RECORD_FILE;
use crate::folder::{self, Stored};
use crate::walk::{Entry, Reason, Walk};
use crate::{Damage, Error, Finding, KnownFiles, salvage};

impl KnownFiles {
    pub fn find(folders: &[PathBuf]) -> Result<KnownFiles, Error> {
        let mut found = KnownFiles::default();
        for folder in folders {
            folder.metadata().map_err(Error::at(folder))?;
            found.search(folder)?;
        }
        found.inputs.extend(found.programs.iter().cloned());
        Ok(found)
    }

    fn search(&mut self, root: &Path) -> Result<(), Error> {
        let is_program = |path: &Path| path.extension() == Some("js".as_ref());
        let mut walk = Walk::new(root);
        while let Some(entry) = walk.next() {
            match entry {
                Entry::File(path) => self.programs.extend(is_program(&path).then_some(path)),
                Entry::Folder(path) => {
                    if self.read_campaign(&path)? || self.read_finding(&path)? {
                        walk.skip_folder();
                    }
                }
                Entry::Skipped(it)
                    if matches!(it.reason, Reason::Special) && !is_program(&it.path) => {}
                Entry::Skipped(skipped) => self.problems.push(skipped.to_string()),
            }
        }
        Ok(())
    }

    /// Returns whether `path` holds one.
    fn read_campaign(&mut self, path: &Path) -> Result<bool, Error> {
        if !folder::looks_like_a_campaign(path) {
            return Ok(false);
        }
        let Stored { findings, damage, .. } = match Stored::read(path) {
            Err(Error::NoCampaign(_) | Error::NotOurs { .. }) => return Ok(false),
            stored => stored?,
        };
        self.inputs.extend(crate::layout::contents(path));
        self.add(findings, &damage);
        Ok(true)
    }

    /// Returns whether `path` holds one.
    fn read_finding(&mut self, path: &Path) -> Result<bool, Error> {
        if !salvage::looks_like_a_finding(path) {
            return Ok(false);
        }
        // A link to the finding is the user's own, unlike one inside it.
        let target = path.is_symlink().then(|| path.canonicalize()).transpose();
        let folder = target.map_err(Error::at(path))?.unwrap_or_else(|| path.to_owned());
        let mut damage = Vec::new();
        let finding = salvage::read_finding(&folder, &mut damage)?;
        let is_finding = finding.is_some();
        self.inputs.push(folder.join(RECORD_FILE));
        self.add(finding, &damage);
        Ok(is_finding)
    }

    fn add(&mut self, findings: impl IntoIterator<Item = Finding>, damage: &[Damage]) {
        self.problems.extend(damage.iter().map(Damage::to_string));
        for finding in findings.into_iter().filter(|finding| !finding.fixed) {
            // Without a whole record, only its programs can tell whether it is still open.
            if finding.has_lost_its_record() && finding.best_program().is_some() {
                self.programs.extend(finding.programs().chain(finding.reproducers()));
            } else {
                self.findings.push(finding);
            }
        }
    }
}
