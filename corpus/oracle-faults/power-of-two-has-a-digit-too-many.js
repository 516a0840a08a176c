// Right: 20. QuickJS: 21. It writes 2^-24 with 17 digits where 16 are enough. The oracle mends
// printed digits, but not what a program computes from them.
print(String(1 / 16777216).length);
