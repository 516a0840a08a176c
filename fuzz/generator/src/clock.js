function $clock(left) { if (!left) return $report([]); print(left); Promise.resolve(left - 1).then($clock); }
