//! Classes: fields, private names, `super` and `new.target`.

use super::Theme;
use crate::features::Feature;

/// Takes the place of the constructor functions, so that every fragment on instances meets classes.
pub const HIERARCHY: &str = "
    class C0 {
      @{ ~ a = 0; ~ b = 0.5; ~ d = @tick;}
      #count = @{@tame ~ 0.5 ~ @tick};
      static #made = 0;
      constructor(x, y) {
        this.a = x;
        this.b = @{y ~ y * 0.5 ~ x - this.#count};
        @{ ~ if (new.target !== C0) this.b -= 1; ~ this.#count -= new.target === C1;}
        @{ ~ ~ C0.#made++; ~ if (x < 0) return Object.create(this);}
      }
      #scaled(x) { return x @{* ~ - ~ ^} this.#count; }
      get #half() { return this.#count / 2; }
      set #half(x) { this.#count = x * 2; }
      static peek(o) { return #count in o ? o.@{#count ~ #count ~ #half ~ #scaled(3)} : C0.#made; }
      static poke(o, x) { return o.@{#count = ~ #count -= ~ #half = ~ #count ||=} x; }
    }
    Object.setPrototypeOf(C0.prototype, base);
    class C1 extends C0 {
      #offset = @{@tame ~ this.a ~ @tick};
      @{ ~ constructor(x, y) { super(x, y); } ~ constructor(x, y) { super(x - 1, @tick); this.b = y; } ~ constructor(...all) { super(...all); } ~ constructor(x, y) { if (x !== -1) super(y, x); this.a = x; } ~ constructor(x, y) { (() => super(x, y))(); return x < 0 ? o0 : undefined; }}
      m(x) { return @{super.m(x) ~ super.p ~ super.p} - @{super.c ~ super.m(1) ~ (super.p = x) ~ (super.a = x)} - @{x ~ (#offset in this ? this.#offset : 0)}; }
      static peek(o) { return super.peek(o) - @{1 ~ @tick}; }
    }";

pub const THEME: Theme = Theme {
    feature: Feature::Classes,
    weight: 5,
    world: "",
    statements: &[
        "const $o = @{o1 ~ o2 ~ new C0(@int, @num) ~ new C1(@int, @num)};
        const $A = C0.peek($o), $B = C0.poke(@{$o ~ $o ~ o1 ~ @cold ? o0 : $o}, @{@int ~ @num});
        @{ ~ ~ @block ~ if (@cold) seen.push($o.a);}
        const $C = @{C0 ~ C1}.peek($o);",
        "const $o = @{new C1(@int, @num) ~ new C1(@x) ~ new (@rarely ? C0 : C1)(@int, @num) ~ Reflect.construct(C0, [@int, @num], @{C1 ~ Object})};
        const $A = $o.a - @x, $B = $o.b, $C = $o.m?.(@x), $D = C1.peek($o);
        @{ ~ if (@cold) seen.push(Object.keys($o).join());}",
        "const $A = @{o1 ~ o2 ~ o2}.m(@int), $B = C1.peek(@object), $C = o2.m(@x);",
        "class $k @{ ~ extends C0 ~ extends (@cold ? Object : C1)} {
          static total = @int;
          #own = @int;
          [@{\"c\" ~ @sly ~ @test ? \"c\" : \"d\"}] = @num;
          @{ ~ static { this.total -= @tick; }}
          static read(o) { return o.#own@{ ~ ++ ~ \x20- this.total}; }
        }
        const $o = new $k(1, 2), $A = $k.read(@{$o ~ $o ~ @cold ? o1 : $o}), $B = $o.c, $C = $k.read($o);",
        "const $o = { __proto__: @{base ~ o1 ~ @object}, a: @int, get(x) { return @{super.a ~ super.c ~ super.p ~ super[x & 1 ? \"a\" : \"c\"]} - x; } };
        const $A = $o.get(@x);
        @{ ~ if (@rarely) Object.setPrototypeOf($o, o0);}
        const $B = $o.get(@int);",
    ],
    hooks: &[
        "new (class { a = @tick; })().a",
        "(class { static #a = @tick; static b = this.#a; }).b",
    ],
    changes: &[
        "Object.setPrototypeOf(C1, @{class { static peek() { return @tame; } } ~ function (x) { this.b = x; this.a = @wider; } ~ function () { return o0; }});",
        "Reflect.setPrototypeOf(C1.prototype, { c: @tame, p: @wider, m: Math.abs });",
        "C0.@{peek ~ poke ~ prototype.m} = () => @{@tame ~ @tick};",
        "C0.poke(@{o1 ~ o2}, @wider);",
        "Reflect.defineProperty(@{base ~ C0.prototype}, @{\"a\" ~ \"b\" ~ \"d\"}, { set(v) { seen.push(v); }, configurable: true });",
        "Reflect.defineProperty(C0, Symbol.hasInstance, { value: () => @tick });",
    ],
};
