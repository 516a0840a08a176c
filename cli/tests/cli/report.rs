use crate::browser;
use crate::harness::{HOSTILE, Sandbox};

#[test]
fn the_page_shows_a_campaign_in_a_browser_and_its_text_stays_text() {
    let sandbox = Sandbox::new();
    let fuzz = "fuzz --json --plan quick --seed 1 --stop-on-first --fault deopt-repeats-store";
    let summary = sandbox.shell(&format!("birdstrike {fuzz} --out 'my run'")).exits(1).json();
    let folder = summary["findings"][0]["path"].as_str().unwrap();
    let (record, reduced) = (format!("{folder}/finding.json"), format!("{folder}/reduced.js"));
    let mut finding = sandbox.read_json(&record);
    for field in ["/cause", "/reason", "/diff", "/blame/evidence/0"] {
        let text = finding.pointer_mut(field).unwrap();
        *text = format!("{}{HOSTILE}", text.as_str().unwrap()).into();
    }
    sandbox.write(&record, finding.to_string());
    sandbox.write(&reduced, format!("{}// {HOSTILE}", sandbox.read(&reduced)));

    sandbox.shell("birdstrike report 'my run'").exits(0).prints("my run/report.html");
    let page = sandbox.read("my run/report.html");
    let replay = format!("birdstrike check '{reduced}'");
    assert!(page.contains(&replay));
    sandbox.shell(&replay).exits(1).prints("miscompile");

    // The policy would stop the driver, and would hide markup that got through.
    let policy = r#"content="default-src 'none'; style-src 'unsafe-inline'""#;
    assert!(page.contains(policy));
    sandbox.write("page.html", page.replace(policy, ""));
    let expected = serde_json::json!({ "summary": summary, "program": sandbox.read(&reduced) });
    let expected = expected.to_string().replace('<', "\\u003c");
    let driver = format!("const expected = {expected};\n{}", include_str!("report_page.js"));
    browser::try_page(&sandbox, "page.html", &driver);
}
