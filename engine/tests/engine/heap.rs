//! The generational collector: no tier forgets a write barrier, and nothing live is freed.

use std::num::NonZeroU32;

use crate::support::{TIERS, run};

/// Puts new cells in each kind of place that has grown old, and reads them back some collections later.
const STORES: &str = r#"
var global;
const places = (() => {
  let captured, resume;
  const object = { inline: null }, wide = {}, dictionary = { gone: 1 }, grown = [];
  const short = [null], long = Array(3000).fill(null), sparse = [], map = new Map(), weak = new WeakMap();
  const heir = {}, holder = new (class { #field; get = () => this.#field; set = (it) => { this.#field = it; }; })();
  const keeper = (function* () { for (let kept; ; ) kept = (yield kept) ?? kept; })();
  for (let i = 0; i < 40; i++) wide["k" + i] = null;
  delete dictionary.gone;
  keeper.next();
  return [
    [(it) => { object.inline = it; }, () => object.inline],
    [(it) => { wide.k39 = it; }, () => wide.k39],
    [(it, n) => { dictionary["k" + n] = it; }, (n) => dictionary["k" + n]],
    [(it) => { short[0] = it; }, () => short[0]],
    [(it) => { grown.push(it); }, () => grown.at(-1)],
    [(it, n) => { long[n * 37] = it; long.unshift(0); }, (n) => (long.shift(), long[n * 37])],
    [(it) => { sparse[1e8] = it; }, () => sparse[1e8]],
    [(it) => { captured = it; }, () => captured],
    [(it) => { global = it; }, () => global],
    [(it, n) => { map.set(n & 7, it); }, (n) => map.get(n & 7)],
    [(it) => { weak.set(object, it); }, () => weak.get(object)],
    [(it) => { Object.setPrototypeOf(heir, it); }, () => Object.getPrototypeOf(heir)],
    [holder.set, holder.get],
    [(it) => { keeper.next(it); }, () => keeper.next().value],
    [(it, n) => { const fresh = { inner: null }; pause(); fresh.inner = { ...it }; resume = fresh; }, () => resume.inner],
  ];
})();
function pause() { for (let i = 0; i < 4; i++) Array.of(i, {}); }
let wrong = 0;
for (let n = 0; n < 12; n++) {
  for (const [store, load] of places) {
    store({ text: "number " + n, list: [n] }, n);
    pause();
    const { text, list } = load(n);
    if (text !== "number " + n || list[0] !== n) wrong++;
  }
}
print(wrong);"#;

#[test]
fn every_store_passes_a_barrier_in_every_tier() {
    for (tier, interval) in TIERS.into_iter().flat_map(|tier| [(tier, 2), (tier, 5)]) {
        let run = run(STORES, |options| {
            (options.max_tier, options.eager, options.verify_heap) = (tier, true, true);
            options.stress_young_gc = NonZeroU32::new(interval);
        });
        assert_eq!(run.prints, ["0"], "{tier:?}");
        assert!(run.events.collections > 200, "{:?}", run.events);
    }
}

#[test]
fn short_lived_garbage_takes_only_young_collections_and_old_garbage_a_full_one() {
    let count = |kept: u32| {
        let source = format!(
            "const kept = Array({kept}); for (let i = 0; i < 3e6; i++) kept[i % {kept}] = {{ i, pair: [i, i] }};"
        );
        let run = run(&source, |options| options.trace_gc = true);
        ["young", "full"].map(|kind| run.count_traces(&[kind]))
    };
    let [young, full] = count(1);
    assert!(young > 20 && full == 0, "{young} and {full}");
    assert!(count(400_000)[1] > 0);
}

#[test]
fn code_from_text_brings_the_next_collection_nearer() {
    let source = "const body = '(function () { return [1, 2].length; });'.repeat(2000);
        for (let i = 0; i < 10; i++) Function(body);";
    assert!(run(source, |_| {}).events.collections >= 4);
}
