//! `using`, which runs code on every way out of a block.

use super::Theme;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::Using,
    weight: 1,
    world: "",
    statements: &["let $A = @x | 0;
        try {
          using $r = @{ ~ @rarely ? null :} { [Symbol.dispose]() { @{seen.push($A); ~ $A = $A * 2 - @tick; ~ if (@rarely) throw 7;} } };
          @{ ~ using $s = @cold ? 1 : { [Symbol.dispose]: () => seen.push($A--) };}
          $A -= @int;
          @{ ~ if (@rarely) throw 8;}
          @block
        } catch (e) {
          seen.push(e instanceof Error ? e.name : e);
        }"],
    hooks: &["(() => { using r = { [Symbol.dispose]: () => @tick }; return 1; })()"],
    changes: &[],
};
