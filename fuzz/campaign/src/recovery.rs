//! What a resumed campaign learns by running programs whose records were lost, or never made.

use std::path::Path;

use birdstrike_oracle::{Judgement, Settings, Verdict, Worker};

use crate::cause::Cause;
use crate::findings::Sighting;
use crate::folder::{Folder, Target};
use crate::pending::Pending;
use crate::triage;
use crate::{Damage, Error, Finding, Observer, storage};

pub(crate) struct Recovery<'a> {
    pub folder: &'a mut Folder,
    pub worker: &'a mut Worker,
    pub settings: &'a Settings,
    pub observer: &'a mut dyn Observer,
}

impl Recovery<'_> {
    /// Finds the causes of the groups that have lost their records.
    pub fn restore_causes(&mut self) -> Result<(), Error> {
        let lost = self.folder.findings.iter().filter(|finding| finding.has_lost_its_cause());
        for finding in lost.cloned().collect::<Vec<Finding>>() {
            for path in finding.programs().chain(finding.reproducers()) {
                if let Some((source, judgement)) = self.replay(&path)?
                    && judgement.verdict.is_finding()
                {
                    let cause = Cause::by_blame(self.worker, &source, &judgement)?;
                    self.folder.findings.restore_cause(&finding.id, cause, &judgement);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Files the due ones of the programs that earlier runs left in `pending/`.
    pub fn file_pending(&mut self, is_due: impl Fn(&Path) -> bool) -> Result<(), Error> {
        let pending = self.folder.pending();
        for path in pending.inherited().filter(|path| is_due(path)) {
            let Some((source, judgement)) = self.replay(path)? else { continue };
            let is_ours = Pending::place_of(path).is_some();
            match judgement.verdict {
                verdict if verdict.is_finding() => {
                    self.file(&source, &judgement)?;
                    if is_ours {
                        storage::remove(path)?;
                    }
                }
                // It did fail once, which may be worth a look.
                Verdict::Agree | Verdict::OracleFault if is_ours => {
                    let kept = storage::move_to(path, &path.with_added_extension("passed"))?;
                    self.name(path, format!("passes now; kept as {}", storage::name_of(&kept)));
                }
                verdict => self.name(path, format!("is not filed, as its verdict is {verdict}")),
            }
        }
        Ok(())
    }

    fn file(&mut self, source: &str, judgement: &Judgement) -> Result<(), Error> {
        let cause = Cause::by_blame(self.worker, source, judgement)?;
        let cause = match self.folder.findings.known() {
            Some(known) => known.keep_apart_if_new(cause, source),
            None => cause,
        };
        let number = self.folder.programs();
        let sighting = Sighting { place: None, number, source, origin: None, judgement };
        if let Some(finding) = self.folder.findings.file(&sighting, cause)? {
            self.observer.found(finding);
        }
        Ok(())
    }

    /// Names a program that cannot be replayed. One of another target never runs, since its header
    /// would choose the engine.
    fn replay(&mut self, path: &Path) -> Result<Option<(String, Judgement)>, Error> {
        let problem = match storage::read_text(path).map(|it| (Target::of_program(&it), it)) {
            Err(problem) => problem,
            Ok((None, _)) => "has no header to replay it under".to_owned(),
            Ok((Some(target), _)) if Some(&target) != self.folder.target() => {
                format!("is not replayed, as it has {}", target.describe())
            }
            Ok((_, source)) => match triage::replay(self.worker, path, &source, self.settings)? {
                Ok(judgement) => return Ok(Some((source, judgement))),
                Err(reason) => format!("is not replayed, as {reason}"),
            },
        };
        self.name(path, problem);
        Ok(None)
    }

    fn name(&mut self, path: &Path, problem: String) {
        self.observer.damaged(&Damage::new(path, problem));
    }
}
