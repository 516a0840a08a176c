//! Failing programs on disk: one folder for each cause.
//!
//! A program is filed by its symptom, in the group of the first program that had it. A group that has
//! been reduced joins an earlier one with the same [signature](crate::signature). A
//! [spot check](crate::spot_checks) is a group of one program, which stays out of sight until then.
//!
//! A group ends up the same whether a duplicate is filed after its reduction, or is filed apart and
//! joins it then. That lets reductions run beside the programs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use birdstrike_oracle::{Judgement, Verdict};
use tempfile::TempDir;

use crate::cause::{Cause, Reproducer, id_for};
use crate::program::Origin;
use crate::tally::Tally;
use crate::{Damage, Error, Finding, Known, Stream, atomic, salvage, storage};

/// A failing program, and where it came.
pub(crate) struct Sighting<'a> {
    /// `None` for one that was recovered. It is counted if the campaign comes to it again.
    pub place: Option<Stream>,
    /// How many programs the folder had seen before it.
    pub number: u64,
    pub source: &'a str,
    pub origin: Option<&'a Origin>,
    pub judgement: &'a Judgement,
}

/// The findings under one folder.
pub(crate) struct Findings {
    path: PathBuf,
    by_id: BTreeMap<String, Finding>,
    /// Groups that had joined another when their campaign was killed.
    leftovers: Vec<Finding>,
    /// `None` where the marks of the last run stand.
    known: Option<Known>,
}

impl Findings {
    /// Changes nothing on disk.
    pub fn read(path: PathBuf, damage: &mut Vec<Damage>) -> Result<Findings, Error> {
        let mut all = Vec::new();
        for folder in storage::list(&path, damage) {
            if storage::is_folder(&folder) {
                all.extend(salvage::read_finding(&folder, damage)?);
            } else if !storage::is_file(&folder) {
                damage.push(Damage::new(&folder, "is a link, or no folder"));
            }
        }
        // A group comes before those that it took in, and before a user's copies of it.
        let is_in_its_place = |group: &Finding| group.path == path.join(&group.id);
        all.sort_by_key(|group| (Reverse(group.merged_ids.len()), !is_in_its_place(group)));
        let (mut by_id, mut leftovers) = (BTreeMap::<String, Finding>::new(), Vec::new());
        let mut joined = BTreeSet::new();
        for group in all {
            if joined.contains(&group.id) {
                leftovers.extend(is_in_its_place(&group).then_some(group));
            } else if !by_id.contains_key(&group.id) {
                joined.extend(group.merged_ids.iter().cloned());
                by_id.insert(group.id.clone(), group);
            }
        }
        Ok(Findings { path, by_id, leftovers, known: None })
    }

    /// Makes the folder fit to be written to, once its damaged files have been set aside.
    pub fn tidy(&mut self) -> Result<(), Error> {
        storage::create_folder(&self.path)?;
        self.by_id.values_mut().chain(&mut self.leftovers).for_each(|it| it.damaged.clear());
        for group in std::mem::take(&mut self.leftovers) {
            let Some(id) = self.id_of(|it| it.merged_ids.contains(&group.id)) else { continue };
            self.get_mut(&id).take_in(&group)?;
            self.get_mut(&id).save()?;
            self.discard(&group, &id)?;
        }
        self.save()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.by_id.values()
    }

    /// All but the spot checks that are still to be made, and whose symptom has an unfixed group.
    pub fn shown(&self) -> impl Iterator<Item = &Finding> {
        let is_unfixed = |symptom: &String| self.holder_of(symptom).is_some_and(|it| !it.fixed);
        self.iter().filter(move |group| !group.spot_check_of.as_ref().is_some_and(is_unfixed))
    }

    /// The group that takes the programs with this symptom.
    pub fn holder_of(&self, symptom: &str) -> Option<&Finding> {
        self.iter().find(|group| group.ids().any(|id| id == symptom))
    }

    /// A flaky finding cannot be replayed, so it counts only in the run that saw it.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.shown().filter(|f| f.seen_in_this_run || !(f.fixed || f.verdict == Verdict::Flaky))
    }

    pub fn known(&self) -> Option<&Known> {
        self.known.as_ref()
    }

    /// Whether only its reduction can tell if a group is known.
    pub fn may_be_known(&self, group: &Finding) -> bool {
        let symptom = group.spot_check_of.as_ref().unwrap_or(&group.id);
        let is_undecided = group.awaits_reduction() && !group.known && !group.fixed;
        is_undecided && self.known().is_some_and(|known| known.resembles(symptom, &group.culprit()))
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
        self.file_as(seen, cause, None)
    }

    /// Files a program apart from the others with its cause.
    pub fn file_for_spot_check(&mut self, seen: &Sighting, cause: Cause) -> Result<(), Error> {
        let symptom = cause.id.clone();
        self.file_as(seen, cause.set_apart(seen.source), Some(symptom)).map(drop)
    }

    fn file_as(
        &mut self,
        seen: &Sighting,
        cause: Cause,
        spot_check_of: Option<String>,
    ) -> Result<Option<&Finding>, Error> {
        let &Sighting { place, number, source, origin, judgement } = seen;
        let text = || Ok(judgement.header().attach(source));
        let culprit = cause.culprit();
        let has_reduced_to_it = |group: &Finding| {
            culprit.is_a_place() && group.reductions > 0 && group.culprit() == culprit
        };
        let holder = self.holder_of(&cause.id).map(|group| group.id.clone());
        let Some(id) = holder.or_else(|| self.id_of(has_reduced_to_it)) else {
            let draft = self.draft()?;
            let mut finding = Finding::new(cause, judgement, draft.path().to_owned());
            finding.known = self.known().is_some_and(|known| known.covers(&finding));
            finding.spot_check_of = spot_check_of;
            finding.count_program(place);
            finding.offer_original(number, origin, text)?;
            keep_worker_history(judgement, &finding.path)?;
            return self.publish(finding).map(Some);
        };

        let finding = self.get_mut(&id);
        if !finding.count_program(place) {
            return Ok(None);
        }
        if finding.ids().all(|id| *id != cause.id) {
            finding.merged_ids.push(cause.id.clone());
        }
        if finding.has_lost_its_cause() {
            finding.set_cause(cause, judgement);
        }
        let came_back = finding.fixed;
        finding.offer_original(number, origin, text)?;
        Ok(came_back.then_some(finding))
    }

    /// An empty folder out of sight. Groups come and go through it, so each is whole or absent.
    fn draft(&self) -> Result<TempDir, Error> {
        let campaign = self.path.with_file_name(".");
        atomic::draft_folder_in(&campaign).map_err(Error::at(&self.path))
    }

    fn publish(&mut self, finding: Finding) -> Result<&Finding, Error> {
        let path = storage::move_to(&finding.path, &self.path.join(&finding.id))?;
        Ok(self.by_id.entry(finding.id.clone()).or_insert(Finding { path, ..finding }))
    }

    /// Removes a group that `holder` has taken in. What a user has added to it moves there.
    fn discard(&self, group: &Finding, holder: &str) -> Result<(), Error> {
        let mut unlisted = Vec::new();
        for (path, name) in group.other_files(&mut unlisted) {
            storage::move_to(&path, &self.by_id[holder].path.join(name))?;
        }
        // A folder that cannot be listed may hold anything.
        if unlisted.is_empty() {
            let draft = self.draft()?;
            storage::rename(&group.path, &draft.path().join("duplicate"))?;
        }
        Ok(())
    }

    pub fn restore_cause(&mut self, id: &str, cause: Cause, judgement: &Judgement) {
        self.get_mut(id).set_cause(cause, judgement);
        self.mark_known();
    }

    /// Records how a reduction ended. Returns the group that holds its programs from now on, and
    /// the groups that have turned out to be duplicates of that.
    pub fn set_reduced(
        &mut self,
        id: &str,
        reproducer: Option<Reproducer>,
    ) -> Result<(&Finding, Vec<Finding>), Error> {
        let finding = self.get_mut(id);
        // It has a signature already if its reduced program was lost.
        (finding.reductions, finding.essence, finding.operations) = (1, None, None);
        let signature = reproducer.as_ref().and_then(|it| it.signature(finding.verdict));
        let symptom = finding.spot_check_of.clone();
        let is_twin = |other: &Finding| match (&signature, other.signature()) {
            (Some(signature), Some(theirs)) => signature.matches(&theirs),
            // Programs that cannot be reduced have only their symptom in common.
            (None, None) => other.ids().any(|id| Some(id) == symptom.as_ref()),
            _ => false,
        };
        let twin = self.id_of(|other| other.id != id && other.reductions > 0 && is_twin(other));
        let holder = twin.as_deref().unwrap_or(id);
        if twin.is_none() {
            let finding = self.get_mut(id);
            finding.spot_check_of = None;
            reproducer.into_iter().try_for_each(|it| finding.set_reproducer(it))?;
            finding.save()?;
        }
        let duplicates = self.absorb(holder, |other| {
            other.id == id || other.reductions == 0 && signature.is_some() && is_twin(other)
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
            self.discard(&other, id)?;
            duplicates.push(other);
        }
        Ok(duplicates)
    }

    /// Copies the groups of another folder, and joins the duplicates. To repeat it changes nothing.
    pub fn join(&mut self, theirs: &Findings, damage: &mut Vec<Damage>) -> Result<(), Error> {
        let mut tallies = BTreeMap::<String, Tally>::new();
        for other in theirs.iter() {
            let other = &self.without_ids_of_other_causes(other);
            let shares_an_id = |ours: &Finding| ours.ids().any(|id| other.ids().any(|it| it == id));
            let has_its_cause = |ours: &Finding| ours.has_the_cause_of(other) == Some(true);
            let twin = self.id_of(shares_an_id).or_else(|| self.id_of(has_its_cause));
            let id = match twin {
                Some(id) => id,
                None => self.copy(other, damage)?.id.clone(),
            };
            self.absorb(&id, |ours| other.ids().any(|id| *id == ours.id))?;
            let tally = tallies.entry(id.clone()).or_default();
            tally.add(&other.tally);
            let finding = self.get_mut(&id);
            finding.take_in(other)?;
            for (path, name) in other.other_files(damage) {
                storage::copy_to(&path, &finding.path.join(name), damage)?;
            }
            finding.tally.unite(tally);
            finding.reductions = finding.reductions.max(other.reductions);
            finding.save()?;
        }
        Ok(())
    }

    /// In two folders, one symptom may have been first seen in different faults. It stays with ours.
    fn without_ids_of_other_causes(&self, theirs: &Finding) -> Finding {
        let others = self.iter().filter(|ours| ours.has_the_cause_of(theirs) == Some(false));
        let taken: BTreeSet<&String> = others.flat_map(Finding::ids).collect();
        let mut theirs = theirs.clone();
        theirs.merged_ids.retain(|id| !taken.contains(id));
        while taken.contains(&theirs.id) {
            theirs.id = id_for(theirs.verdict, &format!("{} {}", theirs.id, theirs.cause()));
        }
        theirs
    }

    /// Copies the record and the programs that it names.
    fn copy(&mut self, other: &Finding, damage: &mut Vec<Damage>) -> Result<&Finding, Error> {
        let draft = self.draft()?;
        for program in
            other.programs().chain(other.reduced()).chain(other.standalone().map(|it| it.0))
        {
            storage::copy_to(&program, &draft.path().join(storage::name_of(&program)), damage)?;
        }
        let mut copy = Finding { path: draft.path().into(), damaged: Vec::new(), ..other.clone() };
        copy.save()?;
        self.publish(copy)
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

fn keep_worker_history(judgement: &Judgement, folder: &Path) -> Result<(), Error> {
    let Some(history) = &judgement.history else { return Ok(()) };
    storage::write(&folder.join("stderr.txt"), &history.stderr)?;
    for (program, number) in history.programs.iter().zip(1..) {
        storage::write(&folder.join(format!("recent-{number}.js")), program)?;
    }
    Ok(())
}
