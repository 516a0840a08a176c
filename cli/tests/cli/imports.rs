//! In each crate of the workspace, imports between the top-level modules point one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Its values, heap and interpreter all need each other, and meet in `Vm`.
const EXEMPT: &str = "engine/runtime/src";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The code of a module and of those in it, without comments and tests.
fn code_of(module: &Path) -> String {
    let below = WalkDir::new(module).into_iter().flatten().map(|entry| entry.into_path());
    let files = below.chain([module.with_extension("rs")]);
    let files =
        files.filter(|it| it.extension() == Some("rs".as_ref()) && !it.ends_with("tests.rs"));
    let code = |text: String| {
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join(" ")
    };
    files.filter_map(|file| fs::read_to_string(file).ok()).map(code).collect()
}

/// The first name of each path that starts at the crate's root.
fn names_from_root(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(list) => Vec::from_iter(words(list.split(';').next().unwrap())),
        None => Vec::from_iter(words(path).take(1)),
    })
}

/// The modules that are on a cycle, or import one that is.
fn entangled(root: &Path) -> Vec<String> {
    let text = code_of(&root.with_extension(""));
    let declared = |item: &'_ str| Some(item.rsplit_once("mod ")?.1.to_owned());
    let modules = BTreeSet::from_iter(text.split(';').filter_map(declared));
    let mut homes = BTreeMap::from_iter(modules.iter().map(|it| (&**it, &**it)));
    for (_, path) in text.split(';').filter_map(|item| item.rsplit_once("use ")) {
        if let Some(module) = words(path).next().filter(|&it| modules.contains(it)) {
            words(path).for_each(|name| _ = homes.entry(name).or_insert(module));
        }
    }
    let imports_of = |module: &String| {
        let code = code_of(&root.with_file_name(module));
        let homes = names_from_root(&code).filter_map(|name| homes.get(name).copied());
        (module.clone(), BTreeSet::from_iter(homes.filter(|home| home != module)))
    };
    let mut left = BTreeMap::from_iter(modules.iter().map(imports_of));
    while let Some((free, _)) = left.iter().find(|it| it.1.iter().all(|&it| !left.contains_key(it)))
    {
        left.remove(&free.clone());
    }
    left.into_keys().collect()
}

#[test]
fn only_the_runtime_has_a_cycle() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let trees =
        ["cli", "engine", "fuzz", "oracle"].map(|it| WalkDir::new(workspace.join(it)).max_depth(3));
    let files = trees.into_iter().flatten().flatten().map(|entry| entry.into_path());
    let roots = Vec::from_iter(
        files.filter(|it| it.ends_with("src/lib.rs") || it.ends_with("src/main.rs")),
    );
    assert!(roots.len() > 12, "the crates were not found");
    for root in roots {
        let (modules, is_exempt) = (entangled(&root), root.parent().unwrap().ends_with(EXEMPT));
        assert_eq!(!modules.is_empty(), is_exempt, "{}: {modules:?}", root.display());
    }
}
