//! The library is installed on first use, which no program may be able to tell.

use crate::support::check;

#[test]
fn a_change_before_the_first_array_is_not_taken_for_the_original() {
    let iterators =
        ["new Uint8Array(0).keys()", "(function () { return arguments[Symbol.iterator](); })()"];
    let changes = [
        "const next = proto.next; proto.next = function () { seen = true; return next.call(this); };",
        "proto.return = () => (seen = true, {});",
        "Object.getPrototypeOf(proto).return = () => (seen = true, {});",
    ];
    for iterator in iterators {
        for change in changes {
            for consumer in ["for (const x of [1, 2]) break;", "const [x] = [1, 2];"] {
                let source = format!(
                    "let seen = false;
                    const proto = Object.getPrototypeOf({iterator});
                    {change} {consumer} print(seen);"
                );
                check(&source, &["true"], |_| {});
            }
        }
    }
}

/// Boxing `this` gives the prototype its first heir, in optimized code that has a use for the old state.
#[test]
fn the_first_heir_of_a_prototype_changes_nothing_under_optimized_code() {
    let heirs = [("Boolean", "true"), ("Number", "1"), ("Symbol", "Symbol()"), ("BigInt", "1n")];
    for (class, value) in heirs {
        let source = format!(
            "function sloppy() {{ return this; }}
            function f(p, v) {{ p[0] = 1; const heir = sloppy.call(v); p[0] = 2; return heir; }}
            f({{ 0: 0 }}, 'a'); f({{ 0: 0 }}, 'a');
            %OptimizeFunctionOnNextCall(f);
            f({{ 0: 0 }}, 'a');
            print(tier(f));
            {class}.prototype[0] = 0;
            f({class}.prototype, {value});
            print({class}.prototype[0]);"
        );
        check(&source, &["optimized", "2"], |_| {});
    }
}
