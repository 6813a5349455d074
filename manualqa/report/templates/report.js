"use strict";

const ROWS_SHOWN = 25;
const CROP_PIXELS_PER_POINT = 1.3;
const STATUS_NAMES = { answered: "answered", no_answer: "no answer", error: "error", removed: "no longer asked" };

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const fields = byId("filters").elements;
const rows = [...document.querySelectorAll("script[type='application/json']")].flatMap((block) => {
  block.remove();
  return JSON.parse(block.textContent);
});
let matches = rows;
let first = 0;

// Strings become text nodes here, and nothing in this file parses markup: that keeps manuals' text inert.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function image(path, description) {
  const src = "./" + path.split("/").map(encodeURIComponent).join("/");
  return Object.assign(new Image(), { loading: "lazy", alt: description, src });
}

const pageName = ([manual, page]) => `${manual}, page ${page}`;

function pageView(cited) {
  const [, , [path, width, height], regions] = cited;
  const view = element("button", "page", image(path, pageName(cited)));
  view.style.aspectRatio = `${width} / ${height}`;
  for (const [, , x0, y0, x1, y1] of regions) {
    Object.assign(view.appendChild(element("span", "highlight")).style, {
      left: `${(100 * x0) / width}%`,
      top: `${(100 * y0) / height}%`,
      width: `${(100 * (x1 - x0)) / width}%`,
      height: `${(100 * (y1 - y0)) / height}%`,
    });
  }
  return view;
}

function pageFigure(cited) {
  const view = pageView(cited);
  view.onclick = () => {
    byId("zoom").replaceChildren(pageView(cited));
    byId("zoom").showModal();
  };
  return element("figure", "", view, element("figcaption", "", pageName(cited)));
}

// Crops of text repeat the answer, so they are folded away and the pictures stand out.
function crops(row) {
  const regions = (row.cited ?? []).flatMap((cited) => cited[3]).filter(([, path]) => path);
  const pictures = [];
  const texts = [];
  for (const [label, path, x0, , x1] of new Map(regions.map((region) => [region[1], region])).values()) {
    const crop = image(path, label.replace("_", " "));
    crop.width = CROP_PIXELS_PER_POINT * (x1 - x0);
    (label === "text" || label === "title" ? texts : pictures).push(crop);
  }
  return [
    pictures.length && element("div", "crops", ...pictures),
    texts.length &&
      element("details", "", element("summary", "", "The text as printed"), element("div", "crops", ...texts)),
  ];
}

function mark(kind, name, explanation = "") {
  return Object.assign(element("span", `mark ${kind}`, name), { title: explanation });
}

function facts(row) {
  const extras = Object.entries(row.extra ?? {}).filter(([, value]) => value);
  return element(
    "p",
    "facts",
    mark(row.status, STATUS_NAMES[row.status]),
    row.stale && mark("stale", "stale", "The manual failed at the last indexing; its last good version was read."),
    row.rewrite && mark("rewrite", "rewritten", "A model reworded the quotation."),
    row.change && mark("change", row.change, "Since the last run"),
    hasConfidence(row) && element("span", "", `confidence ${row.confidence.toFixed(2)}`),
    element("span", "", `id ${row.id}`),
    ...extras.map(([name, value]) => element("span", "", `${name}: ${value}`)),
  );
}

function changeDetail(row) {
  const side = (name, text) =>
    element("div", name.toLowerCase(), element("h3", "", name), element("p", text ? "text" : "note", text || "No answer"));
  return element("div", "change-detail", side("Before", row.before), side("After", row.after));
}

function card(row) {
  const body = element(
    "div",
    "body",
    element("h2", "", row.question || "(empty question)"),
    facts(row),
    row.text && !(row.change && row.after === row.text) && element("p", "text", row.text),
    row.change && changeDetail(row),
    row.error && element("p", "error", row.error),
    row.cited && element("p", "note source", "Source: " + row.cited.map(pageName).join(" · ")),
    row.best && element("p", "note best", "Closest pages: " + row.best.map(pageName).join(" · ")),
    ...crops(row),
  );
  const pages = (row.cited ?? []).filter((cited) => cited[2]).map(pageFigure);
  return element("article", "", body, pages.length && element("div", "pages", ...pages));
}

const hasConfidence = (row) => row.status === "answered" || row.status === "no_answer";
const manualsOf = (row) => (row.cited ?? row.best?.slice(0, 1) ?? []).map(([manual]) => manual);

function searchText(row) {
  row.searchText ??= [row.id, row.question, row.text, row.before, row.error, ...Object.values(row.extra ?? {})]
    .join("\n")
    .toLowerCase();
  return row.searchText;
}

function applyFilters() {
  const chosen = Object.fromEntries(new FormData(byId("filters")));
  const words = chosen.search.toLowerCase().match(/\S+/g) ?? [];
  const low = Number(chosen.low || 0);
  const high = Number(chosen.high || 1);
  const needsConfidence = chosen.low || chosen.high || chosen.order;
  matches = rows.filter(
    (row) =>
      (!chosen.status || row.status === chosen.status) &&
      (!chosen.manual || manualsOf(row).includes(chosen.manual)) &&
      (!chosen.change || (chosen.change === "any" ? row.change : row.change === chosen.change)) &&
      (!needsConfidence || (hasConfidence(row) && low <= row.confidence && row.confidence <= high)) &&
      words.every((word) => searchText(row).includes(word)),
  );
  if (chosen.order) matches.sort((a, b) => chosen.order * (a.confidence - b.confidence));
  showFrom(0);
}

function showFrom(position) {
  first = position;
  const shown = matches.slice(first, first + ROWS_SHOWN);
  const last = first + shown.length;
  byId("results").replaceChildren(...shown.map(card));
  byId("range").textContent = last ? `${number(first + 1)}–${number(last)} of ${number(matches.length)}` : "Nothing matches";
  byId("previous").disabled = first === 0;
  byId("next").disabled = last >= matches.length;
  scrollTo(0, 0);
}

function describeRun() {
  const totals = [];
  for (const [status, name] of Object.entries(STATUS_NAMES)) {
    const count = rows.filter((row) => row.status === status).length;
    if (!count) continue;
    totals.push(`${name} ${number(count)}`);
    fields.status.add(new Option(name, status));
  }
  byId("totals").textContent = totals.join(" · ");
  const manuals = document.createDocumentFragment();
  for (const manual of [...new Set(rows.flatMap(manualsOf))].sort()) manuals.append(new Option(manual, manual));
  fields.manual.append(manuals);
  fields.change.closest("label").hidden = !rows.some((row) => row.change);
}

byId("filters").oninput = applyFilters;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("previous").onclick = () => showFrom(first - ROWS_SHOWN);
byId("next").onclick = () => showFrom(first + ROWS_SHOWN);
byId("zoom").onclick = () => byId("zoom").close();
describeRun();
applyFilters();
