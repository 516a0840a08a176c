//! The listings of docs/tour.md are true.

use crate::harness::Sandbox;

const TOUR: &str = include_str!("../../../docs/tour.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = TOUR.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn each_command_prints_what_the_tour_shows() {
    let sandbox = Sandbox::with("area.js", blocks("js").next().unwrap());
    let mut commands = 0;
    for block in blocks("console") {
        let (command, shown) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        if command.contains("--print-opt-code") && !cfg!(target_arch = "x86_64") {
            continue;
        }
        let printed = sandbox.shell(&format!("{command} 2>&1")).stdout;
        let mut rest = &*printed;
        for part in shown.split("...\n") {
            let found = rest.split_once(part);
            rest = found.unwrap_or_else(|| panic!("`{command}` lacks\n{part}in\n{printed}")).1;
        }
        commands += 1;
    }
    assert!(commands > 0);
}

#[test]
fn each_edit_has_its_place() {
    let files = [
        include_str!("../../../engine/optimizer/src/rules.rs"),
        include_str!("../../../engine/optimizer/src/typed_lowering/numbers.rs"),
    ];
    assert_eq!(blocks("diff").count(), files.len());
    for (edit, file) in blocks("diff").zip(files) {
        for context in edit.lines().filter_map(|line| line.strip_prefix(' ')) {
            assert!(file.lines().any(|line| line == context), "{context}");
        }
    }
}
