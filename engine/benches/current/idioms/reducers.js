import { below, note, people, repeat, word } from "../support.js";

const reducers = {
  rename: ({ rows, ...rest }, { id, name }) => ({ ...rest, rows: rows.map((row) => (row.id === id ? { ...row, name } : row)) }),
  tag: (state, { id, name }) => ({ ...state, log: [...state.log.slice(-20), `${id}:${name}`] }),
  rotate: ({ rows: [first, ...others], ...rest }) => ({ ...rest, rows: [...others, first] }),
};
const types = Object.keys(reducers);
const summary = ({ rows, log }) => `${rows.filter((row) => row.active).length} active, ${log.at(-1)?.padStart(12, ".") ?? "none"}`;

repeat(30, () => {
  let state = { rows: people(60), log: [], version: 0 };
  for (let step = 0; step < 10_000; step++) {
    const { type, ...payload } = { type: types[below(types.length)], id: below(60), name: word() };
    state = { ...reducers[type](state, payload), version: step };
    if (step % 10 === 0) note(summary(state));
  }
});
