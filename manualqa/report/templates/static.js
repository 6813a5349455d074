// The report on a disk has pictures only of the pages that some answer cites.
const drawnPages = new Map();
for (const [manual, page, picture] of rows.flatMap((row) => row.cited ?? [])) {
  if (!picture) continue;
  if (!drawnPages.has(manual)) drawnPages.set(manual, new Map());
  drawnPages.get(manual).set(page, picture);
}

viewer.canShow = (manual, page) => Boolean(drawnPages.get(manual)?.has(page));
viewer.lookUp = (manual, page) => {
  const pages = [...drawnPages.get(manual).keys()].sort((a, b) => a - b);
  const place = pages.indexOf(page);
  return { picture: drawnPages.get(manual).get(page), before: pages[place - 1], after: pages[place + 1] };
};
startList(rows.some((row) => row.review));
