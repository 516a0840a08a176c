//! The parts of the engine that hold each file, as `blame` names them.

/// What works on the graph or the block IR for every phase. It is part of whichever phase runs it.
const ANY_PHASE: &str = "graph-building inlining loop-peeling trimming typer typed-lowering \
    load-elimination escape-analysis simplified-lowering generic-lowering early-optimization \
    scheduling forward-pass machine-lowering late-load-elimination allocation-folding dead-code";

/// By the start of a path under `engine/`. The first row that fits counts.
const PARTS: &[(&[&str], &str)] = &[
    (
        &[
            "optimizer/src/build/inlining",
            "optimizer/src/build/budget",
            "optimizer/src/build/builtins",
            "optimizer/src/build/array_loops",
            "optimizer/src/build/calls",
        ],
        "graph-building inlining",
    ),
    (&["optimizer/src/build/control"], "graph-building loop-peeling osr"),
    (&["optimizer/src/build/mod"], "graph-building osr"),
    (&["optimizer/src/build/"], "graph-building"),
    (&["optimizer/src/lowering"], "graph-building typer typed-lowering"),
    (&["optimizer/src/typer"], "typer"),
    (&["optimizer/src/ir/types"], "typer typed-lowering simplified-lowering"),
    (&["optimizer/src/typed_lowering"], "typed-lowering"),
    (&["optimizer/src/elimination"], "load-elimination"),
    (&["optimizer/src/escape_analysis"], "escape-analysis"),
    (&["optimizer/src/representation"], "simplified-lowering"),
    (&["optimizer/src/generic_lowering"], "generic-lowering"),
    (&["optimizer/src/early_optimization"], "early-optimization"),
    (&["optimizer/src/schedule"], "scheduling"),
    (&["optimizer/src/forward"], "forward-pass"),
    (&["optimizer/src/block/load_elimination"], "late-load-elimination"),
    (&["optimizer/src/block/allocation_folding"], "allocation-folding"),
    (&["optimizer/src/block/dead_code"], "dead-code"),
    (
        &[
            "optimizer/src/block/lower",
            "optimizer/src/block/assembler",
            "optimizer/src/block/exits",
        ],
        "machine-lowering",
    ),
    (
        &[
            "optimizer/src/ir/operator",
            "optimizer/src/ir/row",
            "optimizer/src/ir/helper",
            "optimizer/src/ir/parameters",
            "optimizer/src/ir/machine",
        ],
        "operator-table",
    ),
    (&["optimizer/src/table_check"], "operator-table"),
    (&["optimizer/"], ANY_PHASE),
    (&["jit/src/baseline", "jit/src/code/baseline"], "baseline"),
    (&["jit/src/regexp"], "regexp-compiler"),
    (&["jit/src/optimized/broker"], "graph-building inlining typed-lowering watches"),
    (&["jit/src/optimized/helpers", "jit/src/optimized/operands"], "helpers"),
    (&["jit/src/codegen", "jit/src/optimized/addresses"], "code-generation cranelift"),
    (&["jit/src/optimized/", "jit/src/code/"], "deoptimizer osr"),
    (&["jit/"], "code-generation cranelift baseline"),
    (&["runtime/src/cache"], "inline-caches"),
    (&["runtime/src/watch", "runtime/src/protector"], "watches"),
    (&["runtime/src/heap"], "heap"),
    (&["runtime/src/function/baseline"], "baseline"),
    // As it does in a report, this stands for all that every tier shares.
    (&[""], "interpreter"),
];

/// The files whose rules `verify-rules` is mainly for.
const OF_VALUES: [&str; 5] =
    ["typer", "typed-lowering", "simplified-lowering", "early-optimization", "machine-lowering"];

/// `file` starts at the workspace's root.
fn parts_of(file: &str) -> &'static str {
    let file = file.strip_prefix("engine/").unwrap_or(file);
    let row = PARTS.iter().find(|(starts, _)| starts.iter().any(|start| file.starts_with(start)));
    row.expect("the last row fits every file").1
}

pub fn holds(part: &str, file: &str) -> bool {
    parts_of(file).split(' ').any(|it| it == part)
}

/// The phase, if the file belongs to one of those that rewrite operations on values, and to no other.
pub fn phase_on_values(file: &str) -> Option<&'static str> {
    OF_VALUES.into_iter().find(|&phase| parts_of(file) == phase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_belongs_to_its_own_part_and_not_to_its_neighbours() {
        let file = "engine/optimizer/src/block/lower/heap.rs";
        assert!(holds("machine-lowering", file) && !holds("dead-code", file));
        assert!(holds("interpreter", "engine/regexp/src/lib.rs"));
        assert!(!holds("interpreter", "engine/jit/src/lib.rs"));
        assert_eq!(phase_on_values("engine/optimizer/src/typer/js.rs"), Some("typer"));
        assert_eq!(phase_on_values("engine/optimizer/src/peephole.rs"), None);
    }
}
