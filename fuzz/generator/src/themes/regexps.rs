//! Regular expressions: objects with hidden state, and calls back from the middle of a match.

use super::Theme;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::RegExps,
    weight: 1,
    world: "",
    statements: &[
        "const $r = @{/[a-c]/g ~ /\\d/y ~ /(b)|./g ~ /^-?\\d+/}, $s = String(@{@str ~ @x ~ \"abcabc\"});
        $r.lastIndex = @{@x & 3 ~ @x ~ @sly ~ 1};
        @{void $r.test($s); ~ const $A = $r.test($s); ~ const $A = $r.exec($s)?.index;}
        const $B = $r.lastIndex, $C = $r.exec($s)?.[0].length;",
        "const $A = \"a1b2\".replace(/\\d/g, ($q, $p) => {
          @{@tick; ~ @function}
          return $q - @x;
        });",
    ],
    hooks: &[
        "\"a\".replace(/a/, () => @tick).length",
        "+Object.assign(/a/g, { lastIndex: @sly }).test(\"a\")",
    ],
    changes: &["RegExp.prototype.exec = () => (@tick, null);"],
};
