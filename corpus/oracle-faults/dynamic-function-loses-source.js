// Right: true. Boa 0.22: false. A function from `new Function` keeps no source text.
print(String(new Function("return 7")).includes("return 7"));
