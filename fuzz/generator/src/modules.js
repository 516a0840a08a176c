async function $import(texts, order) {
  $global.$seen = $seen;
  for (var i = 0, urls = []; i < texts.length; i++) urls[i] = "data:text/javascript," + encodeURIComponent(texts[i].replace(/"#(\d)"/g, function $url(_, n) { return $quote(urls[n]); }));
  for (var index of order) {
    try { var result = await import(urls[index]); } catch (e) { result = e; }
    for (i = 0; i < 24; i++) await 0;
    $report([result]);
  }
}
