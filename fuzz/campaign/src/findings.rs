//! Failing programs on disk: one folder for each cause.
//!
//! A group ends up the same whether a duplicate is filed after its reduction, or is filed apart and
//! joins it then. That lets reductions run beside the programs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_oracle::{Judgement, Verdict};

use crate::program::Program;
use crate::tally::Tally;
use crate::triage::{Cause, Reproducer};
use crate::{Error, Finding, Known, Stream, storage};

/// A failing program, and where it came.
pub(crate) struct Sighting<'a> {
    pub place: Stream,
    /// How many programs the folder had seen before it.
    pub number: u64,
    pub program: &'a Program,
    pub judgement: &'a Judgement,
}

/// The findings under one folder.
pub(crate) struct Findings {
    path: PathBuf,
    by_id: BTreeMap<String, Finding>,
    /// Groups that had joined another when their campaign was killed.
    leftovers: Vec<Finding>,
    known: Option<Known>,
}

impl Findings {
    /// Changes nothing on disk.
    pub fn read(path: PathBuf) -> Result<Findings, Error> {
        let mut all = Vec::new();
        for folder in storage::list(&path)? {
            all.extend(Finding::read(&folder)?);
        }
        let joined: Vec<String> = all.iter().flat_map(|group| group.merged_ids.clone()).collect();
        let leftovers = all.extract_if(.., |group| joined.contains(&group.id)).collect();
        let by_id = all.into_iter().map(|group| (group.id.clone(), group)).collect();
        Ok(Findings { path, by_id, leftovers, known: None })
    }

    /// Makes the folder fit to be written to.
    pub fn tidy(&mut self) -> Result<(), Error> {
        fs::create_dir_all(&self.path).map_err(Error::at(&self.path))?;
        std::mem::take(&mut self.leftovers).iter().try_for_each(|group| self.discard(group))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.by_id.values()
    }

    /// A flaky finding cannot be replayed, so it counts only in the run that saw it.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.iter().filter(|f| f.seen_in_this_run || !(f.fixed || f.verdict == Verdict::Flaky))
    }

    /// Those that make the run fail.
    pub fn failing(&self) -> impl Iterator<Item = &Finding> {
        self.open().filter(|finding| !finding.known)
    }

    fn get_mut(&mut self, id: &str) -> &mut Finding {
        self.by_id.get_mut(id).expect("the id is known")
    }

    fn id_of(&self, is_wanted: impl Fn(&Finding) -> bool) -> Option<String> {
        self.iter().find(|group| is_wanted(group)).map(|group| group.id.clone())
    }

    pub fn set_known(&mut self, known: Known) {
        self.known = Some(known);
        self.mark_known();
    }

    fn mark_known(&mut self) {
        let Some(known) = &self.known else { return };
        for finding in self.by_id.values_mut() {
            let is_known = known.covers(finding);
            finding.unsaved |= finding.known != is_known;
            finding.known = is_known;
        }
    }

    /// Files a program under its cause. Returns the finding if that is news.
    pub fn file(&mut self, seen: &Sighting, cause: Cause) -> Result<Option<&Finding>, Error> {
        let &Sighting { place, number, program, judgement } = seen;
        let text = || Ok(judgement.header().attach(&program.source));
        let holder = self.id_of(|group| group.ids().any(|id| *id == cause.id));
        let holder = holder.or_else(|| self.id_of(|it| it.essence.as_ref() == Some(&cause.text)));
        let Some(id) = holder else {
            let mut finding = Finding::new(cause, judgement, self.draft()?);
            finding.known = self.known.as_ref().is_some_and(|known| known.covers(&finding));
            finding.count_program(place);
            finding.offer_original(number, &program.origin, text)?;
            keep_worker_history(judgement, &finding.path)?;
            return self.publish(finding).map(Some);
        };

        let finding = self.get_mut(&id);
        if !finding.count_program(place) {
            return Ok(None);
        }
        if finding.ids().all(|id| *id != cause.id) {
            finding.merged_ids.push(cause.id);
        }
        let came_back = finding.fixed;
        finding.offer_original(number, &program.origin, text)?;
        Ok(came_back.then_some(finding))
    }

    /// An empty folder out of sight. Groups come and go through it, so each is whole or absent.
    fn draft(&self) -> Result<PathBuf, Error> {
        let draft = self.path.with_file_name(".draft");
        storage::remove(&draft)?;
        fs::create_dir(&draft).map_err(Error::at(&draft))?;
        Ok(draft)
    }

    fn publish(&mut self, finding: Finding) -> Result<&Finding, Error> {
        let path = self.path.join(&finding.id);
        fs::rename(&finding.path, &path).map_err(Error::at(&path))?;
        Ok(self.by_id.entry(finding.id.clone()).or_insert(Finding { path, ..finding }))
    }

    fn discard(&self, group: &Finding) -> Result<(), Error> {
        let draft = self.path.with_file_name(".draft");
        storage::remove(&draft)?;
        fs::rename(&group.path, &draft).map_err(Error::at(&group.path))?;
        storage::remove(&draft)
    }

    /// Records how a reduction ended. Returns the group that holds its programs from now on, and
    /// the groups that have turned out to be duplicates of that.
    pub fn set_reduced(
        &mut self,
        id: &str,
        reproducer: Option<Reproducer>,
    ) -> Result<(&Finding, Vec<Finding>), Error> {
        self.get_mut(id).reductions = 1;
        let essence = reproducer.as_ref().and_then(|reproducer| reproducer.essence.clone());
        let twin = self.id_of(|other| essence.is_some() && other.essence == essence);
        let holder = twin.as_deref().unwrap_or(id);
        if twin.is_none() {
            let finding = self.get_mut(id);
            reproducer.into_iter().try_for_each(|it| finding.set_reproducer(it))?;
            finding.save()?;
        }
        let duplicates = self.absorb(holder, |other| {
            other.id == id || other.reductions == 0 && Some(&other.cause) == essence.as_ref()
        })?;
        self.mark_known();
        Ok((&self.by_id[holder], duplicates))
    }

    /// Moves the other groups that `joins` picks into the group `id`, and returns them.
    fn absorb(
        &mut self,
        id: &str,
        joins: impl Fn(&Finding) -> bool,
    ) -> Result<Vec<Finding>, Error> {
        let mut duplicates = Vec::new();
        while let Some(other) = self.id_of(|other| other.id != id && joins(other)) {
            let other = self.by_id.remove(&other).expect("the id is known");
            let finding = self.get_mut(id);
            finding.take_in(&other)?;
            finding.tally.add(&other.tally);
            finding.reductions += other.reductions;
            finding.save()?;
            self.discard(&other)?;
            duplicates.push(other);
        }
        Ok(duplicates)
    }

    /// Copies the groups of another folder, and joins the duplicates. To repeat it changes nothing.
    pub fn join(&mut self, theirs: &Findings) -> Result<(), Error> {
        let mut tallies = BTreeMap::<String, Tally>::new();
        for other in theirs.iter() {
            let shares_an_id = |ours: &Finding| ours.ids().any(|id| other.ids().any(|it| it == id));
            let twin = self.id_of(shares_an_id).or_else(|| self.id_of(|it| is_twin(it, other)));
            let id = match twin {
                Some(id) => id,
                None => self.copy(other)?.id.clone(),
            };
            self.absorb(&id, |ours| other.ids().any(|id| *id == ours.id))?;
            let tally = tallies.entry(id.clone()).or_default();
            tally.add(&other.tally);
            let finding = self.get_mut(&id);
            finding.take_in(other)?;
            finding.tally.unite(tally);
            finding.reductions = finding.reductions.max(other.reductions);
            finding.save()?;
        }
        Ok(())
    }

    fn copy(&mut self, other: &Finding) -> Result<&Finding, Error> {
        let path = self.draft()?;
        storage::list(&other.path)?.iter().try_for_each(|file| storage::copy_into(file, &path))?;
        self.publish(Finding { path, ..other.clone() })
    }

    pub fn set_fixed(&mut self, id: &str, fixed: bool) {
        let finding = self.get_mut(id);
        finding.unsaved |= finding.fixed != fixed;
        finding.fixed = fixed;
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.by_id.values_mut().filter(|finding| finding.unsaved).try_for_each(Finding::save)
    }
}

/// Whether one campaign would have joined the two. An unreduced group has only its cause to show.
fn is_twin(one: &Finding, other: &Finding) -> bool {
    match (&one.essence, &other.essence) {
        (Some(one), Some(other)) => one == other,
        (Some(essence), None) => *essence == other.cause,
        (None, Some(essence)) => *essence == one.cause,
        (None, None) => false,
    }
}

fn keep_worker_history(judgement: &Judgement, folder: &Path) -> Result<(), Error> {
    let Some(history) = &judgement.history else { return Ok(()) };
    storage::write(&folder.join("stderr.txt"), &history.stderr)?;
    for (program, number) in history.programs.iter().zip(1..) {
        storage::write(&folder.join(format!("recent-{number}.js")), program)?;
    }
    Ok(())
}
