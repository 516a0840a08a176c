//! No command replaces or deletes what is the user's.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::formats::{FINDING, FUZZ, with_old_campaign};
use crate::harness::Sandbox;

const HOT: &str = "function f(x) { return x + 1; }\nfor (var i = 0; i < 9; i++) print(f(i));\n";
const QUICK: &str = "fuzz --programs 1 --max-steps 1";

#[track_caller]
fn refuses(sandbox: &Sandbox, line: &str, complaint: &str) {
    let before = sandbox.campaign_files("");
    sandbox.shell(&format!("birdstrike {line}")).exits(2).complains(complaint);
    assert!(sandbox.campaign_files("") == before, "{line} has changed a file");
}

#[test]
fn an_output_never_replaces_an_input() {
    let sandbox = with_old_campaign();
    sandbox.write("a.js", HOT);
    sandbox.write("prelude.js", "var ready;");
    sandbox.write("test.sh", "true");
    sandbox.write("my test.sh", "true");
    sandbox.write("app/main.mjs", "import './lib/b.js';");
    sandbox.write("app/lib/b.js", "import c from \"../c.json\" with { type: 'json' };");
    sandbox.write("app/c.json", "2");
    sandbox.write("reads.js", format!("read('data.txt');\n{HOT}"));
    sandbox.write("data.txt", "Some data");
    sandbox.write("engine.toml", "command = ['./wrapper']");
    sandbox.write("wrapper", "#!/bin/sh");
    sandbox.write("tests/t.js", "1");
    sandbox.shell("ln -s prelude.js soft; ln prelude.js hard; ln tests/t.js t.md").exits(0);
    for line in [
        "reduce a.js --test true -o app/../a.js",
        "reduce a.js --test true --prelude prelude.js -o prelude.js",
        "reduce a.js --test true --prelude prelude.js -o soft",
        "reduce a.js --test true --prelude soft -o hard",
        "reduce a.js --test 'sh test.sh' -o ./test.sh",
        "reduce a.js --test 'sh \"my test.sh\"' -o 'my test.sh'",
        "reduce app/main.mjs --test true -o app/lib/b.js",
        "reduce a.js --subject engine.toml -o engine.toml",
        "reduce a.js --subject engine.toml -o wrapper",
        "check app/main.mjs --junit app/c.json",
        "check tests --summary t.md",
        "check a.js --known old --junit old/campaign.json",
        &format!("check a.js --known old/findings --summary old/{FINDING}/finding.json"),
        "fuzz --programs 1 --corpus tests --summary t.md",
        "fuzz --programs 1 --subject engine.toml --junit engine.toml",
        "dump --eager reads.js --html data.txt",
    ] {
        refuses(&sandbox, line, "never changed");
    }
    refuses(&sandbox, "report old --summary old/history/1-0-of-1.json", "part of the campaign");
    refuses(&sandbox, &format!("{QUICK} --out new --junit new/campaign.json"), "of the campaign");
    refuses(&sandbox, "report old --junit old/report.html", "is the report");
    refuses(&sandbox, "check a.js --junit both --summary ./both", "the output of --junit");
}

#[test]
fn a_page_never_replaces_a_program() {
    let sandbox = Sandbox::with("a.js", HOT);
    sandbox.write("b.js", HOT);
    sandbox.write("repro.txt", HOT);
    sandbox.write("crash-0a1b", [7, 0]);
    sandbox.write("suite/harness/assert.js", "");
    sandbox.write("suite/test/t.js", "1");
    sandbox.shell("ln -s a.js page.html").exits(0);
    for output in ["a.js", "page.html", "repro.txt", "crash-0a1b"] {
        refuses(&sandbox, &format!("dump --eager --html {output} b.js"), "a program");
        refuses(&sandbox, &format!("check --summary {output} b.js"), "a program");
    }
    refuses(&sandbox, "test262 suite --update --known a.js", "a program");
}

#[test]
fn an_output_is_replaced_whole_through_its_link_and_keeps_its_permissions() {
    let sandbox = Sandbox::with("a.js", HOT);
    sandbox.write("real.html", "Earlier");
    sandbox.shell("chmod 640 real.html; ln -s real.html link.html").exits(0);
    let dump = "birdstrike dump --eager a.js --html link.html";
    let before = sandbox.campaign_files("");
    sandbox.shell(&format!("ulimit -f 1; {dump}")).exits(2).complains("cannot write link.html");
    assert_eq!(sandbox.campaign_files(""), before);

    sandbox.shell(&format!("{dump} && {dump}")).exits(0);
    assert!(sandbox.path("link.html").is_symlink() && sandbox.read("real.html").contains("<html"));
    assert_eq!(sandbox.path("real.html").metadata().unwrap().permissions().mode() & 0o777, 0o640);

    sandbox.write("small.js", "Earlier");
    let inode = || sandbox.path("small.js").metadata().unwrap().ino();
    let (_held_open, first) = (fs::File::open(sandbox.path("small.js")).unwrap(), inode());
    let reduced = sandbox.shell("birdstrike reduce a.js --test 'grep -q print' -o small.js");
    assert!(reduced.exits(0).stdout == sandbox.read("small.js") && inode() != first);
}

#[test]
fn streams_are_written_to_wherever_they_lead() {
    let sandbox = Sandbox::with("a.js", "print('kept');");
    let reduce = "birdstrike reduce a.js --test 'grep -q kept' -o /dev/stdout";
    let piped = sandbox.shell(reduce).exits(0).stdout;
    assert_eq!(piped.matches("kept").count(), 2);
    sandbox.shell(&format!("{reduce} > log")).exits(0);
    assert_eq!(sandbox.read("log"), piped);

    let check = "birdstrike check a.js --junit /dev/null --summary \"$PWD/step_summary_1\"";
    sandbox.shell(&format!(": > step_summary_1; {check} && {check}")).exits(0);
    assert_eq!(sandbox.read("step_summary_1").matches("## Birdstrike check").count(), 2);
}

#[test]
fn gen_replaces_nothing_and_may_be_repeated() {
    let sandbox = Sandbox::with("programs/3.js", "print('mine');");
    refuses(&sandbox, "gen --seed 1 --count 3 --out programs", "3.js is not the program of seed 3");
    for count in [1, 2, 2] {
        sandbox.run(&format!("gen --seed 1 --count {count} --out programs")).exits(0);
    }
    assert_eq!(sandbox.run("gen --seed 2").stdout, sandbox.read("programs/2.js"));
}

#[test]
fn a_campaign_leaves_the_users_files_in_its_folder_alone() {
    let sandbox = Sandbox::new();
    let names = "corpus/0123456789abcdef.js corpus/0123456789abcdef.txt .draft/chapter.md .lock \
        campaign.partial history/1914.json pending/todo.txt pending/idea.js findings/notes.md \
        findings/bug/original.js report.html";
    names.split(' ').for_each(|name| sandbox.write(&format!("proj/{name}"), "print('mine');"));
    let before = sandbox.campaign_files("proj");
    for _ in 0..2 {
        sandbox
            .run("fuzz --plan quick --seed 1 --programs 2 --out proj --corpus proj/corpus")
            .exits(0);
    }
    refuses(&sandbox, "report proj", "report.html is no report");
    let after = sandbox.campaign_files("proj");
    assert!(before.iter().all(|(path, text)| after.get(path) == Some(text)), "{:?}", after.keys());
    assert_eq!(sandbox.read("proj/history/1914.json"), "print('mine');");

    sandbox.write("ads/campaign.json", r#"{"format": "banner", "subject": "Sale"}"#);
    refuses(&sandbox, &format!("{QUICK} --out ads"), "use another folder");
    refuses(&sandbox, "merge ads proj", "use another folder");
}

#[test]
fn a_users_work_moves_with_a_finding_that_joins_another() {
    let sandbox = with_old_campaign();
    let (holder, duplicate) = (format!("old/{FINDING}"), "old/findings/miscompile-00000000");
    sandbox.shell(&format!("cp -r {holder} {duplicate}; cp -r {holder} {holder}.bak")).exits(0);
    let mut record = sandbox.read_json(&format!("{holder}/finding.json"));
    (record["id"], record["reductions"]) = ("miscompile-00000000".into(), 0.into());
    record["essence"].take();
    sandbox.write(&format!("{duplicate}/finding.json"), record.to_string());
    sandbox.write(&format!("{holder}/notes.txt"), "first");
    let edited = |name| format!("{}// My {name}", sandbox.read(&format!("{holder}/{name}")));
    let work = [
        ("notes.txt", "second".to_owned()),
        ("logs/gdb.txt", "third".to_owned()),
        ("original.js", edited("original.js")),
        ("reduced.js", edited("reduced.js")),
    ];
    work.iter().for_each(|(name, text)| sandbox.write(&format!("{duplicate}/{name}"), text));
    let backup = sandbox.campaign_files(&format!("{holder}.bak"));

    sandbox.run("merge new old").exits(0);
    sandbox.run(&format!("{FUZZ} --out old")).exits(1).complains("has moved to");
    assert!(!sandbox.path(duplicate).exists());
    for folder in [holder.clone(), holder.replace("old/", "new/")] {
        let files = sandbox.campaign_files(&folder.replace(FINDING, "findings"));
        assert!(files.values().any(|it| it == "first"));
        for (name, text) in &work {
            assert!(files.values().any(|it| it == text), "{folder} has lost {name}");
        }
    }
    assert_eq!(sandbox.campaign_files(&format!("{holder}.bak")), backup);
}

#[test]
fn a_reduction_keeps_one_that_was_made_by_hand() {
    let sandbox = with_old_campaign();
    let path = |name| format!("old/{FINDING}/{name}");
    let mut record = sandbox.read_json(&path("finding.json"));
    record["reductions"] = 0.into();
    sandbox.write(&path("finding.json"), record.to_string());
    let by_hand = sandbox.read(&path("reduced.js")) + "// By hand.";
    sandbox.write(&path("reduced.js"), &by_hand);
    sandbox.run(&format!("{FUZZ} --out old")).exits(1).complains("reduced: ");
    assert_eq!(sandbox.read(&path("reduced-earlier.js")), by_hand);
}
