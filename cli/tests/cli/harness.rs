use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Boa's own mistakes give real findings, with no time spent on compiling.
pub const AGAINST_BOA: &str = "fuzz --json --subject boa --plan quick --seed 1";

/// For [`Sandbox::with_faults_of_boa`]. Many of its programs fail, whatever the generator makes.
pub const MUTATING_FAULTS: &str = "fuzz --json --subject boa --plan quick --seed 1 --corpus faults";

/// Text that would end an element, an attribute, a code block or a quotation, or steer a terminal.
pub const HOSTILE: &str =
    "</pre><img src=x onerror=alert(1)>\"' ]]> &amp; ``` $(id) \u{1b}[2J\u{0}\u{202e}\u{ffff}";

/// An empty working directory for one test.
pub struct Sandbox(PathBuf);

pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub code: Option<i32>,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let test = std::thread::current().name().expect("tests have names").replace("::", "-");
        let folder = format!("{test}-{}", std::process::id());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
        fs::create_dir_all(&path).unwrap();
        Sandbox(path)
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write(name, contents);
        sandbox
    }

    pub fn with_faults_of_boa() -> Sandbox {
        let (sandbox, crate_folder) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
        for name in ["zero-over-negative", "int-min-remainder", "left-operand-read-late"] {
            let file = crate_folder.join(format!("../corpus/oracle-faults/{name}.js"));
            sandbox.write(&format!("faults/{name}.js"), fs::read(file).unwrap());
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Each file of a campaign, with its contents, except those that hold times.
    pub fn campaign_files(&self, folder: &str) -> BTreeMap<PathBuf, String> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder).into_iter();
        let paths = entries.filter_entry(|entry| entry.file_name() != "history");
        let files = paths.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
        let name = |path: &Path| path.strip_prefix(&folder).unwrap().to_owned();
        files.map(|path| (name(&path), fs::read_to_string(path).unwrap())).collect()
    }

    /// Runs a line in `sh`, where `birdstrike` is the binary under test.
    pub fn shell(&self, line: &str) -> Output {
        let script = format!("birdstrike() {{ \"$0\" \"$@\"; }}\n{line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_birdstrike")]).current_dir(&self.0);
        shell.output().unwrap().into()
    }

    /// Whether a program is on the PATH. If not, says that a test is skipped.
    pub fn has(&self, program: &str) -> bool {
        let is_there = self.shell(&format!("command -v {program}")).code == Some(0);
        if !is_there {
            // Unlike `eprintln!`, this gets past the capture of a passing test's output.
            let note = format!("skipped a test: no {program}\n");
            std::io::stderr().write_all(note.as_bytes()).unwrap();
        }
        is_there
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_birdstrike"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap().into()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // A failed test leaves its files to be looked at.
        if !std::thread::panicking() {
            fs::remove_dir_all(&self.0).unwrap();
        }
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            stdout: text(output.stdout),
            stderr: text(output.stderr),
            code: output.status.code(),
        }
    }
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        assert!(!self.stdout.is_empty(), "{}", self.stderr);
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let [object] = <[Value; 1]>::try_from(self.json_lines()).unwrap();
        object
    }
}
