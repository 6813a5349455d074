// Filtering and paging. The address holds the whole view, so it can be reloaded, sent and gone back to.
const ROWS_SHOWN = 25;
const ROWS_PER_PAUSE = 2000;
const REVIEW_STATES = ["outdated", "missing", "unreviewed", "approved", "rejected"];

const fields = byId("filters").elements;
const rows = [...document.querySelectorAll("script[type='application/json']")].flatMap((block) => {
  block.remove();
  return JSON.parse(block.textContent);
});
const list = {
  matches: rows,
  first: 0,
  // The script that starts the page may replace these.
  card,
  usualOrder: null,
  onShown: () => {},
  onFiltered: () => {},
};

const manualsOf = (row) => (row.cited ?? row.best?.slice(0, 1) ?? []).map(([manual]) => manual);
const reviewOf = (row) => row.review ?? (row.status === "removed" ? "" : "unreviewed");
const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
const PUNCTUATION = /[\p{P}\p{S}]/gu;

function searchText(row) {
  const parts = () => [row.id, row.question, row.text, row.before, row.error, row.product, ...Object.values(row.extra ?? {})];
  row.searchText ??= folded(parts().join("\n")).replace(PUNCTUATION, "");
  return row.searchText;
}

// "Wi-Fi" finds "WiFi" and "Wi Fi".
function searchTest(query) {
  const words = (folded(query).match(/\S+/g) ?? []).map((word) => word.split(PUNCTUATION).filter(Boolean));
  const spellings = words.filter((parts) => parts.length).map((parts) => [parts.join(""), parts.join(" "), parts.join("  ")]);
  return (row) => spellings.every((ways) => ways.some((way) => searchText(row).includes(way)));
}

// "60%", "60", "0.6" and "0,6" are the same.
function share(field, usual) {
  const text = field.value.trim().replace(",", ".");
  let value = Number(text.replace(/\s*%$/, ""));
  if (text.endsWith("%") || value > 1) value /= 100;
  const isValid = value >= 0 && value <= 1;
  field.setCustomValidity(isValid ? "" : "Give a share such as 60% or 0.6.");
  return text && isValid ? value : usual;
}

function filterRows(view) {
  if (view.has("id")) return rows.filter((row) => row.id === view.get("id"));
  const chosen = Object.fromEntries(new FormData(byId("filters")));
  const [low, high] = [share(fields.low, null), share(fields.high, null)];
  const hasWords = searchTest(chosen.search);
  const matches = rows.filter(
    (row) =>
      (!chosen.status || row.status === chosen.status) &&
      (!chosen.review || reviewOf(row) === chosen.review) &&
      (!chosen.manual || manualsOf(row).includes(chosen.manual)) &&
      (!chosen.change || (chosen.change === "any" ? row.change : row.change === chosen.change)) &&
      ((low === null && high === null) || (hasConfidence(row) && (low ?? 0) <= row.confidence && row.confidence <= (high ?? 1))) &&
      hasWords(row),
  );
  const rank = chosen.order ? (row) => (hasConfidence(row) ? chosen.order * row.confidence : 2) : list.usualOrder;
  return rank ? matches.sort((a, b) => rank(a) - rank(b)) : matches;
}

function tally(some, nameOf, names) {
  const counts = new Map(names.map((name) => [name, 0]));
  for (const row of some) counts.set(nameOf(row), counts.get(nameOf(row)) + 1);
  return [...counts].filter(([, count]) => count);
}

function showTotals() {
  const statuses = tally(list.matches, (row) => row.status, Object.keys(STATUS_NAMES));
  const reviews = fields.review.closest("label").hidden ? [] : tally(list.matches, reviewOf, REVIEW_STATES);
  const totals = [...statuses, ...reviews].map(([name, count]) => `${STATUS_NAMES[name] ?? name} ${number(count)}`);
  byId("totals").textContent = totals.join(" · ");
}

const shownRows = () => list.matches.slice(list.first, list.first + ROWS_SHOWN);

function showFrom(position) {
  list.first = position;
  const shown = shownRows();
  const last = position + shown.length;
  byId("results").replaceChildren(...shown.map(list.card));
  byId("range").textContent = last ? `${number(position + 1)}–${number(last)} of ${number(list.matches.length)}` : "Nothing matches";
  byId("previous").disabled = position === 0;
  byId("next").disabled = last >= list.matches.length;
  scrollTo(0, 0);
  list.onShown(shown);
}

const addressedView = () => new URLSearchParams(location.hash.slice(1));

// A page is named by its first row and not by a number, since rows before it may leave the filter.
function showView(view) {
  list.matches = filterRows(view);
  byId("only").hidden = !view.has("id");
  showTotals();
  showFrom(Math.max(0, view.has("from") ? list.matches.findIndex((row) => row.id === view.get("from")) : 0));
  list.onFiltered();
}

function showAddressedView() {
  const view = addressedView();
  for (const field of fields) if (field.name) field.value = view.get(field.name) ?? "";
  showView(view);
}

function turnTo(position) {
  const view = addressedView();
  view.set("from", list.matches[position].id);
  history.pushState(null, "", `#${view}`);
  showFrom(position);
}

function focusCard(place) {
  const article = byId("results").children[place];
  article?.focus({ preventScroll: true });
  article?.scrollIntoView({ block: "start" });
}

const focusedPlace = () => [...byId("results").children].indexOf(document.activeElement.closest("article"));

function step(by) {
  const position = list.first + (focusedPlace() < 0 ? 0 : focusedPlace() + by);
  if (position < 0 || position >= list.matches.length) return;
  if (position < list.first) turnTo(Math.max(0, list.first - ROWS_SHOWN));
  else if (position >= list.first + ROWS_SHOWN) turnTo(position);
  focusCard(position - list.first);
}

const shortcuts = { j: () => step(1), k: () => step(-1), "/": () => fields.search.focus() };

function onKey(event) {
  const isTyping = event.target.closest("input, textarea, select, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(shortcuts, event.key)) return;
  event.preventDefault();
  shortcuts[event.key](event);
}

function onFilterInput(event) {
  const view = new URLSearchParams([...new FormData(byId("filters"))].filter(([, value]) => value));
  // Typing in one field is one step of the history.
  const goesOn = event.target.tagName === "INPUT" && history.state === event.target.name;
  history[goesOn ? "replaceState" : "pushState"](event.target.name, "", `#${view}`);
  showView(view);
}

// In pieces, so that the page stays responsive and the first search need not wait.
function prepareSearch(from) {
  rows.slice(from, from + ROWS_PER_PAUSE).forEach(searchText);
  if (from < rows.length) setTimeout(prepareSearch, 0, from + ROWS_PER_PAUSE);
}

// The bars at the top and the bottom must not cover what the keyboard scrolls to.
function leaveRoomForBars() {
  const top = getComputedStyle(byId("filters")).position === "sticky" ? byId("filters").offsetHeight : 0;
  document.documentElement.style.scrollPadding = `${top + 8}px 0 ${byId("next").parentElement.offsetHeight + 8}px`;
}

function startList(hasReviews) {
  for (const [status] of tally(rows, (row) => row.status, Object.keys(STATUS_NAMES))) {
    fields.status.add(new Option(STATUS_NAMES[status], status));
  }
  for (const state of REVIEW_STATES) fields.review.add(new Option(state, state));
  const manuals = document.createDocumentFragment();
  for (const manual of [...new Set(rows.flatMap(manualsOf))].sort()) manuals.append(new Option(manual, manual));
  fields.manual.append(manuals);
  fields.change.closest("label").hidden = !rows.some((row) => row.change);
  fields.review.closest("label").hidden = !hasReviews;

  byId("filters").oninput = onFilterInput;
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("previous").onclick = () => (turnTo(Math.max(0, list.first - ROWS_SHOWN)), focusCard(0));
  byId("next").onclick = () => (turnTo(list.first + ROWS_SHOWN), focusCard(0));
  addEventListener("popstate", showAddressedView);
  addEventListener("keydown", onKey);
  new ResizeObserver(leaveRoomForBars).observe(byId("filters"));
  showAddressedView();
  setTimeout(prepareSearch, 0, 0);
}
