//! Finds out what an engine lacks, by scripts that use what generated programs use of each feature.

use crate::dialect::{Dialect, EDITIONS, PARTS};
use crate::signatures::{SIGNATURES, Signature};

/// The names for `lacks` of an engine in which `run` gives the lines that a script prints.
pub fn find_lacks<E>(
    mut run: impl FnMut(&str) -> Result<Vec<String>, E>,
) -> Result<Vec<String>, E> {
    let mut lacks = Vec::new();
    let dialect = |lacks: &[String]| Dialect::lacking(lacks).expect("these are its own names");
    for name in EDITIONS.map(|year| format!("es{year}")) {
        if !passes(&mut run, &name)? {
            lacks.push(name);
            break;
        }
    }
    for &(part, name, ..) in PARTS {
        if dialect(&lacks).has(part) && !passes(&mut run, name)? {
            lacks.push(name.to_owned());
        }
    }
    let dialect = dialect(&lacks);
    let used = Vec::from_iter(SIGNATURES.iter().filter(|it| it.is_in(dialect)));
    let missing = run(&String::from_iter(used.iter().map(|it| test_for_builtin(it))))?;
    for path in used.iter().map(|it| it.path()) {
        if missing.contains(&path) && !lacks.contains(&path) {
            lacks.push(path);
        }
    }
    Ok(lacks)
}

fn passes<E>(run: &mut impl FnMut(&str) -> Result<Vec<String>, E>, name: &str) -> Result<bool, E> {
    let mut tests = include_str!("features.txt").split("\n[").filter_map(|it| it.split_once("]\n"));
    let (_, code) = tests.find(|test| test.0 == name).expect("each feature has a test");
    Ok(run(&format!("function need(x) {{ if (!x) throw x; }}\n{code}\nprint('yes');"))? == ["yes"])
}

/// Prints the builtin's path if it is missing.
fn test_for_builtin(signature: &Signature) -> String {
    let holder = match signature.holder {
        "globalThis" => "this",
        "%TypedArray%.prototype" => "Int8Array.prototype",
        "%Generator%.prototype" => "(function* () {})()",
        "%AsyncGenerator%.prototype" => "(async function* () {})()",
        holder => holder,
    };
    let key = match signature.name.strip_prefix('@') {
        Some(symbol) => format!("Symbol.{symbol}"),
        None => format!("'{}'", signature.name),
    };
    let report = format!("print('{}');", signature.path());
    format!("try {{ if (!({key} in {holder})) {report} }} catch (e) {{ {report} }}\n")
}
