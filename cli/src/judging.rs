//! The flags and the workers of all commands that give verdicts.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use birdstrike_engine::Fault;
use birdstrike_oracle::internal::{LimitFlags, parse_fault};
use birdstrike_oracle::{Plan, Pool, Profile, Settings, Subject, WorkerCommand};

use crate::exit::Outcome;

#[derive(clap::Args)]
pub struct JudgingFlags {
    /// How many programs to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How hard to look at each program
    #[arg(long, value_enum, default_value_t)]
    plan: Plan,
    /// Whose mistakes are findings: birdstrike (the default), boa, another engine's shell by its name
    /// or path, or a profile's TOML file
    #[arg(long)]
    pub subject: Option<Subject>,
    /// Add an outside engine to the jury, named as for --subject; may be given more than once
    #[arg(long = "juror", value_name = "NAME_OR_PATH")]
    #[arg(value_parser = |name: &str| Profile::load(name).map(Arc::new))]
    pub jurors: Vec<Arc<Profile>>,
    /// Switch on one planted fault; see `birdstrike faults list`
    #[arg(long, value_name = "NAME", value_parser = parse_fault)]
    fault: Option<Fault>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub limits: LimitFlags,
}

impl JudgingFlags {
    /// `settings`, changed by the flags that were given.
    pub fn apply_to(&self, mut settings: Settings) -> Result<Settings, &'static str> {
        settings.plan = self.plan;
        settings.limits = self.limits.or(settings.limits);
        settings.subject = self.subject.clone().unwrap_or(settings.subject);
        settings.jurors.clear();
        for juror in &self.jurors {
            if settings.subject == Subject::Outside(juror.clone()) {
                return Err("the subject cannot be its own --juror");
            }
            // To name one twice gives it no second vote.
            settings.jurors.extend((!settings.jurors.contains(juror)).then(|| juror.clone()));
        }
        if settings.subject == Subject::Birdstrike {
            settings.fault = self.fault.or(settings.fault);
        } else if self.fault.is_some() {
            return Err("--fault plants a fault in Birdstrike's engine, which is not the subject");
        } else {
            settings.fault = None;
        }
        Ok(settings)
    }

    /// The flags that have a bearing on a verdict, as they would be typed.
    pub fn as_arguments(&self) -> Vec<String> {
        let mut flags = Vec::new();
        flags.extend((self.plan != Plan::default()).then(|| ("--plan", self.plan.to_string())));
        flags.extend(self.subject.iter().map(|subject| ("--subject", subject.to_string())));
        flags.extend(self.jurors.iter().map(|juror| ("--juror", juror.origin().to_owned())));
        flags.extend(self.fault.map(|fault| ("--fault", fault.name().to_owned())));
        let words = flags.into_iter().flat_map(|(flag, it)| [flag.into(), it]);
        words.chain(self.limits.as_arguments()).collect()
    }

    pub fn jobs(&self) -> NonZeroUsize {
        self.jobs.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }

    /// Workers for the subject and the jury, whose outside engines have been tried.
    pub fn pool(&self) -> Outcome<Pool> {
        let mut pool = pool(self.jobs())?;
        pool.worker().try_shells(&self.apply_to(Settings::default())?)?;
        Ok(pool)
    }
}

pub fn pool(jobs: NonZeroUsize) -> io::Result<Pool> {
    Ok(Pool::new(&worker_command()?, jobs))
}

pub fn worker_command() -> io::Result<WorkerCommand> {
    // This link leads to the running build even after `cargo build` has replaced its file.
    let linux = cfg!(target_os = "linux").then(|| Ok("/proc/self/exe".into()));
    let program = linux.unwrap_or_else(std::env::current_exe)?;
    Ok(WorkerCommand::new(program, ["worker"]))
}
