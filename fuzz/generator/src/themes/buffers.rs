//! A buffer that shrinks, grows or detaches under its views. It never holds a stored NaN.

use super::Theme;
use crate::features::Feature;

/// Takes the place of the fixed typed arrays, so that every fragment on them meets these.
pub const VIEWS: &str = "
    const buffer = new ArrayBuffer(32@{ ~ , { maxByteLength: 64 } ~ , { maxByteLength: 64 } ~ , { maxByteLength: 64 }});
    const view = new DataView(buffer@{ ~ , 4 ~ , 0, 24});
    var t0 = new @{Int32Array ~ Uint32Array ~ Int16Array ~ Uint8Array}(buffer@{ ~ ~ , 4 ~ , 0, 8});
    var t1 = new @{Int32Array ~ Uint16Array ~ Int8Array ~ Uint8ClampedArray}(buffer@{ ~ , 8 ~ , 4, 4});
    t0.set([@tame, @edge, @tame, -1, @edge, @tame]);
    function resize(size) {
      if (buffer.resizable && !buffer.detached) buffer.resize(size);
      else if (size < 8 && !buffer.detached) buffer.transfer();
      return 1;
    }";

pub const THEME: Theme = Theme {
    feature: Feature::Buffers,
    weight: 3,
    world: "",
    statements: &[
        "const $t = @{t0 ~ t1}, $i = @index, $A = $t[$i], $B = $t.length;
        @{@tick; ~ if (@rarely) resize(@{4 ~ 12 ~ 48}); ~ resize(@cold ? 4 : 32); ~ $t[$i] = @sly; ~ $t[$i] = { valueOf: () => resize(@cold ? 0 : 32) };}
        const $C = $t[$i], $D = $t.@{length ~ length ~ byteLength ~ byteOffset}, $E = $i in $t;",
        "let $A = 0;
        for (let $i = 0, $e = t0.length; $i < @{$e ~ t0.length} && $i < 6; $i++) {
          @{@tick; ~ if ($i === 2 && @rarely) resize(@{4 ~ 8 ~ 64});}
          $A = (t0[$i] ?? 9) - $A;
          @{ ~ t1[$i] = @int;}
        }",
        "try {
          view.set@{Int8 ~ Uint16 ~ Int32 ~ Uint32}(@{@index ~ @x}, @{@int ~ @num ~ @sly}@{ ~ , true ~ , @test});
          @{ ~ @tick;}
          seen.push(t0[0], view.get@{Int8 ~ Uint8 ~ Int16 ~ Uint16 ~ Int32 ~ Uint32 ~ Float32 ~ Float64}(@{@index ~ @x ~ @sly ~ view.byteLength - 4}@{ ~ , true ~ , @test}));
        } catch (e) {
          seen.push(e.name);
        }",
    ],
    hooks: &["resize(@cold ? @{0 ~ 4 ~ 12} : 32)", "resize(@rarely ? 8 : 40)"],
    changes: &[
        "resize(@{0 ~ 1 ~ 4 ~ 6 ~ 12 ~ 20 ~ 64});",
        "resize(@{0 ~ 4}); resize(@{32 ~ 48});",
        "if (!buffer.detached) buffer.transfer();",
    ],
};
