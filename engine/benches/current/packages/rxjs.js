import { bufferCount, distinctUntilChanged, filter, from, groupBy, map, mergeMap, range, reduce, scan, toArray } from "rxjs";
import { note, repeat } from "../support.js";

repeat(20, () => {
  range(0, 20_000)
    .pipe(
      mergeMap((n) => from([n, n * 3, n * 7])),
      filter((n) => n % 5 !== 0),
      scan((state, n) => ({ ...state, last: n, sum: (state.sum + n) % 1009 }), { sum: 0, last: 0 }),
      map(({ sum }) => sum),
      distinctUntilChanged(),
      groupBy((sum) => sum % 16),
      mergeMap((group) => group.pipe(bufferCount(8), reduce((most, part) => Math.max(most, ...part), 0))),
      toArray(),
    )
    .subscribe(note);
});
