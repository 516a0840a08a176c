//! Links are followed in the folders that a user has searched, and never in a campaign's.

use crate::formats::{FINDING, FUZZ, with_old_campaign};
use crate::harness::Sandbox;

const TANGLE: &str = "mkdir dir; ln -s ../real dir/linked; ln -s ../real dir/twice; \
    ln -s . dir/loop; ln -s nowhere dir/gone; ln -s self dir/self";
const SPECIAL: &str = "mkfifo dir/pipe.js; ln -s /dev/zero dir/zero.js";

#[test]
fn searches_follow_links_and_name_those_that_lead_nowhere() {
    let sandbox = Sandbox::with("real/a.js", "function f(x) { return x; }\nprint(f(1));");
    sandbox.shell(TANGLE).exits(0);
    let check =
        sandbox.run("check --json dir").exits(0).complains("dir/loop is a link to a folder");
    assert_eq!(check.complains("dir/gone").complains("dir/self").json()["file"], "dir/linked/a.js");

    sandbox.shell(SPECIAL).exits(0);
    let check = sandbox.run("check dir").exits(2).prints("a.js: agree");
    check.complains("pipe.js is no regular file").complains("zero.js is no regular file");
    sandbox.run("fuzz --plan quick --programs 1 --corpus dir").complains("pipe.js");
    assert!(sandbox.read("birdstrike-out/campaign.json").contains("dir/linked/a.js"));

    sandbox.write("suite/harness/assert.js", "");
    sandbox.write("suite/harness/sta.js", "");
    sandbox.shell("ln -s ../dir suite/test").exits(0);
    sandbox.run("test262 suite").exits(0).prints("1 of      1").complains("pipe.js");
}

#[test]
fn known_findings_may_lie_behind_links() {
    for target in ["old", "old/findings", &format!("old/{FINDING}")] {
        let sandbox = with_old_campaign();
        sandbox.shell(&format!("ln -s {target} real; {TANGLE}; {SPECIAL}")).exits(0);
        let check =
            sandbox.run(&format!("check --plan quick old/{FINDING}/reduced.js --known dir"));
        check.exits(0).complains("dir/loop").complains("dir/pipe.js");
    }
}

#[test]
fn nothing_in_a_campaigns_folder_leads_out_of_it() {
    let in_finding = ["finding.json", "original.js", "reduced.js", "reduced-2.js", "notes.txt"];
    let others = ".lock campaign.json report.html junit.xml corpus corpus/2826a49ef7fa084a.js \
        findings history history/1-0-of-1.json pending pending/1-0-of-1-at-0.js";
    let in_finding = in_finding.map(|name| format!("{FINDING}/{name}"));
    for name in others.split(' ').chain([FINDING]).chain(in_finding.iter().map(String::as_str)) {
        for make in [format!("ln -s \"$PWD/outside/{name}\""), "mkfifo".to_owned()] {
            let sandbox = with_old_campaign();
            // Outside lies a twin, in which every file would be of use and bears a mark.
            let twin = format!(
                "cp -r old outside; cd outside; mkdir pending
                for file in .lock report.html junit.xml pending/1-0-of-1-at-0.js \
                    {FINDING}/notes.txt {FINDING}/reduced-2.js
                do cp {FINDING}/reduced.js $file; done
                for file in $(find . -type f ! -name '*.json'); do echo '// SECRET' >> $file; done
                sed -i.old 's/mine.product/SECRET/; s/differs from/SECRET/' campaign.json */*/*.json
                cd ..; mkdir old/pending; rm -rf old/{name}; {make} old/{name}"
            );
            sandbox.shell(&twin).exits(0);
            let outside = || sandbox.shell("find outside -type f | sort | xargs cksum").stdout;
            let before = outside();
            for line in [
                "report old --summary summary.md",
                "report old --junit old/junit.xml",
                "merge new old",
                "merge old new",
                &format!("{FUZZ} --no-reduce --max-steps 1 --out old --known old"),
            ] {
                let run = sandbox.run(line);
                assert!(matches!(run.code, Some(0..=3)), "{line} with {name}: {}", run.stderr);
            }
            assert_eq!(outside(), before, "{make} {name}");
            let leaks = "find . -name outside -prune -o -type f -exec grep -l SECRET {} +";
            assert_eq!(sandbox.shell(leaks).stdout, "", "{make} {name}");
        }
    }
}
