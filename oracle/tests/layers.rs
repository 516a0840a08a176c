//! Imports between the crate's modules point one way.

use std::fs;
use std::path::Path;

fn sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap_or_default(),
    }
}

#[test]
fn a_module_imports_only_from_the_groups_above_its_own() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = sources(&folder.join("lib"));
    let modules = |group: &str| {
        let names = group.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
        Vec::from_iter(names.map(str::to_owned))
    };
    let mut above = Vec::new();
    for group in root.split("\n\n").map(modules) {
        for module in &group {
            let text = sources(&folder.join(module));
            assert!(!text.is_empty(), "{module} has no source");
            for import in text.split("use crate::").skip(1) {
                let name = import.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(
                    name == module || above.contains(&name.to_owned()),
                    "{module} imports {name}"
                );
            }
        }
        above.extend(group);
    }
    assert!(above.len() > 10, "the modules were not found");
}
