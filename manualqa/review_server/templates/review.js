const APPROVALS_PER_REQUEST = 1000;

// The only place that parses markup. The server wrote it from Markdown, with all text escaped.
function rendered(html) {
  if (!html) return null;
  const answer = Object.assign(element("div", "answer"), { innerHTML: html });
  for (const figure of answer.querySelectorAll("img.figure")) {
    figure.onclick = () => viewer.showCrop(figure.getAttribute("src"), figure.alt);
  }
  return answer;
}

function oldBesideNew({ old, html, correction }, state) {
  const [before, after] = [rendered(old), rendered(html)];
  if (before && after) {
    markWhatDiffers(before, after);
    markWhatDiffers(after, before);
  }
  const gone = state === "missing" ? "The run no longer has this entry." : "The manual no longer says this.";
  return element(
    "div",
    "body",
    sideBySide(["When it was decided", before], ["Now", after ?? element("p", "note", gone)]),
    correction && element("div", "candidate", element("h3", "", "The editor's text, which no longer holds"), plainText(correction)),
  );
}

function reviewCard(row) {
  const { details } = row;
  if (!details) return card(row);
  const needsComparing = row.review === "outdated" || row.review === "missing";
  const shownAs = needsComparing ? oldBesideNew(details, row.review) : rendered(details.html);
  const article = card({ ...row, shownAs, text: details.text, edited: details.edited });
  const question = details.question ?? details.publishes;
  if (question && (question !== row.question || details.publishes)) {
    const label = details.question ? "Question in the help centre: " : "Approving also publishes the question: ";
    article.querySelector(".facts").after(element("p", "published-as", label + question));
  }
  const actions = article.querySelector(".actions");
  actions.prepend(
    Object.assign(button("Approve", () => decide(row, "approve"), "a"), { className: "approve" }),
    Object.assign(button("Reject", () => decide(row, "reject"), "r"), { className: "reject" }),
    button("Edit", () => edit(row), "e"),
  );
  if (details.decided) actions.append(element("span", "note", details.decided));
  return article;
}

const articleOf = (row) => byId("results").children[shownRows().indexOf(row)];

function redraw(row) {
  const old = articleOf(row);
  if (!old) return;
  const hadFocus = old.contains(document.activeElement);
  old.replaceWith(reviewCard(row));
  if (hadFocus) articleOf(row).focus({ preventScroll: true });
}

function take(row, details) {
  Object.assign(row, { details, review: details.state });
  for (const cited of row.cited ?? []) cited[2] = details.pages.find(([m, p]) => m === cited[0] && p === cited[1])?.[2];
}

async function loadDetails(some) {
  const { entries, warning } = await call("entries", { ids: some.map((row) => row.id) });
  if (warning) warn(warning);
  some.forEach((row, place) => {
    const isSame = JSON.stringify(row.details) === JSON.stringify(entries[place]);
    // A form that is open keeps its draft, and what it was opened on.
    if (isSame || articleOf(row)?.querySelector(".editor")) return;
    take(row, entries[place]);
    redraw(row);
  });
  showTotals();
  offerBulkApproval();
}

async function loadStates() {
  const states = new Map((await call("states")).states);
  for (const row of rows) row.review = states.get(row.id) ?? "unreviewed";
}

async function save(row, verdict) {
  const reply = await call("decide", { seen: row.details.seen, verdict: { id: row.id, ...verdict } });
  const isFormOpen = articleOf(row)?.querySelector(".editor");
  take(row, reply.entry);
  if (!reply.error || !isFormOpen) redraw(row);
  if (reply.error) throw new Error(`${row.id}: ${reply.error}`);
  // Other tickets may follow this one now.
  if (reply.entry.is_topic) {
    await loadStates();
    await loadDetails(shownRows());
  }
  showTotals();
  offerBulkApproval();
}

function moveOnFrom(row) {
  articleOf(row)?.focus({ preventScroll: true });
  if (articleOf(row)) step(1);
}

function decide(row, decision) {
  alertBox.hidden = true;
  // Only words that the card has shown are approved as the question.
  const question = decision === "approve" ? row.details?.publishes : null;
  const wasSeen = row.details || !row.review || row.review === "unreviewed";
  if (!wasSeen) return warn("This entry is still loading.");
  moveOnFrom(row);
  inTurn(async () => {
    if (!row.details) await loadDetails([row]);
    await save(row, { decision, question });
  });
}

function edit(row) {
  inTurn(() => {
    const article = articleOf(row);
    if (!article || !row.details || article.querySelector(".editor")) return;
    const onSave = (verdict) =>
      inTurn(async () => {
        alertBox.hidden = true;
        await save(row, { decision: "approve", ...verdict });
        moveOnFrom(row);
      });
    article.querySelector(".actions").replaceWith(editForm(row, onSave, () => redraw(row)));
    article.querySelector(".editor input").focus();
  });
}

const isBulkApprovable = (row) => row.status === "answered" && reviewOf(row) === "unreviewed";
const bulkButton = button("", approveInBulk);

function offerBulkApproval() {
  const count = list.matches.filter(isBulkApprovable).length;
  Object.assign(bulkButton, { textContent: `Approve all ${number(count)} unreviewed`, disabled: !count });
}

function approveInBulk() {
  const ids = list.matches.filter(isBulkApprovable).map((row) => row.id);
  if (!confirm(`Approve the ${number(ids.length)} unreviewed answers that match the filters?`)) return;
  inTurn(async () => {
    const failures = [];
    try {
      for (let done = 0; done < ids.length; done += APPROVALS_PER_REQUEST) {
        Object.assign(bulkButton, { textContent: `Approved ${number(done)} of ${number(ids.length)}…`, disabled: true });
        failures.push(...(await call("approve-unreviewed", { ids: ids.slice(done, done + APPROVALS_PER_REQUEST) })).failures);
      }
    } finally {
      await loadStates();
      await loadDetails(shownRows());
    }
    if (failures.length) warn(`${number(failures.length)} were left as they are. ${failures[0].id}: ${failures[0].error}`);
  });
}

// A key that is held down must not decide on one entry after another.
const onFocusedRow = (action) => (event) => {
  if (focusedPlace() < 0) step(1);
  else if (!event.repeat) action(shownRows()[focusedPlace()]);
};
shortcuts.a = onFocusedRow((row) => decide(row, "approve"));
shortcuts.r = onFocusedRow((row) => decide(row, "reject"));
shortcuts.e = onFocusedRow(edit);

viewer.canShow = () => true;
viewer.lookUp = (manual, page) => call("page", { manual, page }).catch((error) => warn(error.message));
list.card = reviewCard;
list.usualOrder = (row) => REVIEW_STATES.indexOf(reviewOf(row));
list.onFiltered = offerBulkApproval;
list.onShown = (shown) => {
  differing.clear();
  for (const row of shown) if (row.details) redraw(row);
  // Typing shows many lists in a row, and only the last needs its details.
  inTurn(() => shown[0] === shownRows()[0] && loadDetails(shownRows()));
};

const keys = element("span", "note", "Keys: j next, k previous, a approve, r reject, e edit, / search");
document.querySelector("header").append(Object.assign(element("div", "", bulkButton, keys), { id: "toolbar" }));
fields.order.options[0].text = "Outdated first";
inTurn(async () => {
  await loadStates();
  startList(true);
  if (!location.hash) byId("results").firstChild?.focus({ preventScroll: true });
});
