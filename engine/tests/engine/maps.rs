//! The table of a `Map` or a `Set`.

use std::num::NonZeroU32;
use std::time::Instant;

use crate::support::{RANDOM, run};

#[test]
fn a_map_does_what_a_list_of_entries_does_while_it_is_iterated() {
    let source = r#"
        const keys = [0, -0, 1.5, NaN, 2n, 1n << 70n, "a", null, undefined, {}, Symbol(), ...Array(40).keys()];
        const map = new Map(), list = [];
        const find = (key) => list.find((it) => !it.isGone && [it.key].includes(key));
        let iterator = map.entries(), position = 0, wrong = 0;
        for (let step = 0; step < 4000; step++) {
          const key = random(4) ? pick(keys) : "k" + random(9), entry = find(key), kind = random(100);
          if (map.get(key) !== entry?.value || map.has(key) !== !!entry) wrong++;
          if (kind < 45) map.set(key, (entry ?? list[list.push({ key }) - 1]).value = [step]);
          else if (kind < 80) wrong += map.delete(key) !== (!!entry && (entry.isGone = true));
          else if (kind < 81) map.clear(), list.forEach((it) => (it.isGone = true));
          else {
            while (list[position]?.isGone) position++;
            const { value, done } = iterator.next();
            if (value?.[1] !== list[position++]?.value) wrong++;
            if (done) [iterator, position] = [map.entries(), 0];
          }
        }
        print(wrong, map.size === list.filter((it) => !it.isGone).length);"#;
    let run = run(&format!("{RANDOM}{source}"), |it| it.stress_young_gc = NonZeroU32::new(997));
    assert_eq!(run.prints, ["0 true"]);
}

#[test]
fn refreshing_one_key_of_a_large_map_takes_no_longer_than_refreshing_each() {
    let time = |key: &str| {
        let source = format!(
            "const map = new Map();
             for (let i = 0; i < 300000; i++) map.set(i, i);
             for (let i = 0; i < 200000; i++) map.delete({key}), map.set({key}, i);"
        );
        let start = Instant::now();
        run(&source, |_| {});
        start.elapsed()
    };
    // If a search passed each earlier removal of its key, the factor would be in the hundreds.
    assert!(time("7") < 20 * time("i"));
}
