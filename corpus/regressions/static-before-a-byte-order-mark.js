// birdstrike-finding: 1
// verdict: nonconformance
// subject: birdstrike
// expected: m(){}

// U+FEFF is white space, so it is no part of the method's text.
print(eval("(class { static\ufeffm(){} })").m);
