import { fromJS, List, Map, OrderedSet, Range } from "immutable";
import { below, note, people, repeat } from "../support.js";

const rows = people(1000);

repeat(25, () => {
  let state = fromJS({ rows, counts: {} });
  for (let step = 0; step < 4000; step++) {
    const id = below(rows.length);
    state = state.updateIn(["rows", id, "age"], (age) => age + 1).updateIn(["counts", rows[id].name], 0, (n) => n + 1);
  }
  note(state.get("rows").groupBy((row) => row.get("age") % 7).map((group) => group.size).toJS());
  note(OrderedSet(state.get("counts").valueSeq()).sort().toArray());
  note(List(Range(0, 5000).map((n) => n * n).filter((n) => n % 3)).reduce((map, n) => map.set(n % 997, n), Map()).size);
});
