//! What generated programs have to leave out for a subject.

use birdstrike_generator::internal::find_lacks;
use birdstrike_oracle::{Limits, Settings, Subject, Worker, WorkerError};

/// What the subject's profile says, or else what trying the subject shows.
pub fn lacks_of(subject: &Subject, worker: &mut Worker) -> Result<Vec<String>, WorkerError> {
    if *subject == Subject::Birdstrike {
        return Ok(Vec::new());
    }
    if let Some(lacks) = subject.profile().and_then(|profile| profile.lacks()) {
        return Ok(lacks.to_vec());
    }
    let mut settings = Settings::default();
    (settings.subject, settings.limits) = (subject.clone(), Limits::for_generated_programs());
    find_lacks(|script| Ok(worker.run_subject(script, &settings)?.prints))
}
