const CROP_PIXELS_PER_POINT = 1.3;
const MAX_TITLE_CHARACTERS = 250;
const STATUS_NAMES = { answered: "answered", no_answer: "no answer", error: "error", removed: "no longer asked" };
const REASONS = {
  not_found: "The manuals do not seem to say.",
  unknown_product: "It asks about a product that has no manual here.",
  ambiguous_product: "It fits several products, and their manuals differ.",
  conflict: "Two revisions of the manual differ on this.",
  hazard: "It reports a hazard, so a person should reply.",
  unsupported_language: "The store cannot read this language.",
};

const hasConfidence = (row) => row.confidence !== undefined && ["answered", "no_answer"].includes(row.status);

function pageFigure(row, cited) {
  const [manual, page, picture, regions] = cited;
  const view = sheet("button", pageName(cited), picture, regions);
  view.onclick = () => viewer.showPage(manual, page, row.cited);
  return element("figure", "", view, element("figcaption", "", pageName(cited)));
}

// Crops of text repeat the answer, so they are folded away and the pictures stand out.
function crops(row) {
  const regions = (row.cited ?? []).flatMap((cited) => cited[3]).filter(([, path]) => path);
  const pictures = [];
  const texts = [];
  for (const [label, path, x0, , x1] of new Map(regions.map((region) => [region[1], region])).values()) {
    const name = label.replace("_", " ");
    const crop = element("button", "crop", Object.assign(image(path, name), { width: CROP_PIXELS_PER_POINT * (x1 - x0) }));
    crop.onclick = () => viewer.showCrop(path, name);
    (label === "text" || label === "title" || row.shownAs ? texts : pictures).push(crop);
  }
  return [
    pictures.length && element("div", "crops", ...pictures),
    texts.length &&
      element("details", "", element("summary", "", "As the manual prints it"), element("div", "crops", ...texts)),
  ];
}

function mark(kind, name, explanation = "") {
  return Object.assign(element("span", `mark ${kind}`, name), { title: explanation });
}

function facts(row) {
  const extras = Object.entries(row.extra ?? {}).filter(([, value]) => value);
  const link = element("a", "", `id ${row.id}`);
  Object.assign(link, { href: `#${new URLSearchParams({ id: row.id })}`, title: "The link to this answer" });
  return element(
    "p",
    "facts",
    mark(row.status, STATUS_NAMES[row.status]),
    row.review && mark(`review ${row.review}`, row.review),
    row.partial && mark("partial", "partial", "A part of the question has no answer."),
    row.stale && mark("stale", "stale", "The manual failed at the last indexing; its last good version was read."),
    row.rewrite && mark("rewrite", "rewritten", "A model reworded the quotation."),
    row.edited && mark("edited", "edited", "An editor corrected the text."),
    row.change && mark("change", row.change, "Since the last run"),
    hasConfidence(row) && element("span", "", `confidence ${row.confidence.toFixed(2)}`),
    row.product && element("span", "", row.product),
    link,
    ...extras.map(([name, value]) => element("span", "", `${name}: ${value}`)),
  );
}

function sideBySide(...sides) {
  const side = ([name, content], place) =>
    element("div", place ? "after" : "before", element("h3", "", name), content || element("p", "note", "No answer"));
  return element("div", "change-detail", ...sides.map(side));
}

const plainText = (text) => text && element("p", "text", text);

function answerOf(row) {
  if (row.shownAs) return [row.shownAs];
  return [
    !(row.change && row.after === row.text) && plainText(row.text),
    row.change && row.status !== "removed" && sideBySide(["Before", plainText(row.before)], ["After", plainText(row.after)]),
  ];
}

function refusal(row) {
  const { candidate, reason } = row;
  const source = candidate && `Best rejected text, from ${pageName([candidate.manual, candidate.page])}`;
  return [
    reason && element("p", "reason", REASONS[reason] ?? reason),
    candidate && element("div", "candidate", element("h3", "", source), plainText(candidate.text)),
  ];
}

function closestPages(row) {
  const names = row.best.map((page) =>
    viewer.canShow(...page) ? button(pageName(page), () => viewer.showPage(...page)) : pageName(page),
  );
  return element("p", "note best", "Closest pages: ", ...names.flatMap((name, at) => (at ? [" · ", name] : [name])));
}

function copyButton(text) {
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(copy.closest("article").querySelector(".text, .answer"));
      copy.textContent = "Selected: press Ctrl+C";
    }
  });
  copy.onblur = () => (copy.textContent = "Copy");
  return copy;
}

function card(row) {
  const isMessage = row.question.length > MAX_TITLE_CHARACTERS || row.question.includes("\n");
  const untitled = row.status === "removed" ? "(removed)" : "(empty question)";
  const body = element(
    "div",
    "body",
    element("h2", isMessage && "message", row.question || untitled),
    facts(row),
    ...answerOf(row),
    ...refusal(row),
    row.error && element("p", "error", row.error),
    row.cited && element("p", "note source", "Source: " + row.cited.map(pageName).join(" · ")),
    row.best && closestPages(row),
    ...crops(row),
    element("div", "actions", row.text && copyButton(row.text)),
  );
  const pages = (row.cited ?? []).filter((cited) => cited[2]).map((cited) => pageFigure(row, cited));
  const article = element("article", "", body, pages.length && element("div", "pages", ...pages));
  article.tabIndex = -1;
  return article;
}
