//! BigInts in machine words.

use crate::support::run;

#[test]
fn an_optimized_hash_of_64_bits_allocates_nothing() {
    let source = "
        function hash(count) {
          let state = 0xcbf29ce484222325n;
          for (let i = 0; i < count; i++) {
            state = BigInt.asUintN(64, (state ^ BigInt(i & 255)) * 0x100000001b3n);
            state ^= state >> 33n;
          }
          return state;
        }
        for (let i = 0; i < 5; i++) hash(20);
        %OptimizeFunctionOnNextCall(hash);
        print(hash(3e5));";
    let [boxed, unboxed] = [true, false].map(|is_off| {
        run(source, |options| {
            options.disabled.extend(is_off.then(|| "speculate-bigint".to_owned()))
        })
    });
    assert_eq!(unboxed.prints, boxed.prints);
    assert!(boxed.events.collections > 5);
    assert_eq!(unboxed.events.collections, 0);
}

#[test]
fn a_loop_that_only_boxes_lets_the_collector_run() {
    for store in ["if (i & 1) holder.kept = sum;", "holder.kept = i & 1 ? sum : 0n;"] {
        let source = format!(
            "const holder = {{ kept: 0n }};
             function f(count, term) {{
               const sum = term + 1n;
               for (let i = 0; i < count; i++) {{ {store} }}
               return holder.kept;
             }}
             for (let i = 0; i < 5; i++) f(20, 1n);
             %OptimizeFunctionOnNextCall(f);
             print(f(3e6, 1n));"
        );
        let run = run(&source, |_| {});
        assert_eq!(run.prints, ["2"]);
        assert!(run.events.collections > 5, "{store}");
    }
}
