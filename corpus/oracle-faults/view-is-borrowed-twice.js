// Right: 1. Boa 0.22 panics, since it holds the view while it converts the value.
var view = new DataView(new ArrayBuffer(8));
view.setFloat64(0, { valueOf() { Object.preventExtensions(view); return 1; } });
print(view.getFloat64(0));
