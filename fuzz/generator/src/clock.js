function $clock(left) { $report([left]); if (left) Promise.resolve(left - 1).then($clock); }
