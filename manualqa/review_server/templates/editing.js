// The form that corrects an entry, and choosing regions on the manual's pages.

const squeezed = (text) => text.replace(/\s+/g, "");

// `isWanted` says which regions start out chosen.
function chooseRegions(manual, page, isWanted, onChosen) {
  const chosen = new Set();
  const seen = new Set();
  // Some may be on pages that are not shown, so they are counted, and can all be dropped.
  const clear = button("", () => {
    chosen.clear();
    for (const box of byId("viewed").querySelectorAll(".region")) box.ariaPressed = false;
    count();
  });
  const count = () => (clear.textContent = `Clear ${chosen.size} chosen`);
  const overlay = (found) =>
    found.regions.map((region) => {
      if (!seen.has(region.number) && isWanted(found.page, region)) chosen.add(region.number);
      seen.add(region.number);
      count();
      const box = placed(element("button", "region"), region.box, found.picture);
      Object.assign(box, { ariaLabel: region.text || "figure", ariaPressed: chosen.has(region.number) });
      box.onclick = () => {
        if (!chosen.delete(region.number)) chosen.add(region.number);
        box.ariaPressed = chosen.has(region.number);
        count();
      };
      return box;
    });
  const use = button("Use the chosen regions", () =>
    inTurn(async () => {
      byId("viewer").close();
      const choice = { manual, regions: [...chosen] };
      onChosen(choice, (await call("quote", choice)).text);
    }),
  );
  return { overlay, show: () => viewer.showPage(manual, page, [], overlay, [clear, " ", use]) };
}

async function chooseFromCited(row, onChosen) {
  const [manual, page] = row.cited?.[0] ?? row.best[0];
  const cited = (row.cited ?? []).filter((one) => one[0] === manual);
  const isInside = ([x0, y0, x1, y1], [, , a0, b0, a1, b1]) => x0 > a0 - 1 && y0 > b0 - 1 && x1 < a1 + 1 && y1 < b1 + 1;
  const isWanted = (on, region) => cited.some((one) => one[1] === on && one[3].some((box) => isInside(region.box, box)));
  const choosing = chooseRegions(manual, page, isWanted, onChosen);
  // An answer may go on over several pages, which the editor need not turn to.
  for (const one of cited) choosing.overlay(await call("page", { manual, page: one[1] }));
  choosing.show();
}

async function chooseFromCandidate({ manual, page, text }, onChosen) {
  const lines = text.split("\n").map((line) => squeezed(line.replaceAll("[…]", ""))).filter(Boolean);
  const isWanted = (on, region) =>
    [page, page + 1].includes(on) &&
    lines.some((line) => squeezed(region.text) === line || (line.length > 40 && squeezed(region.text).includes(line)));
  const choosing = chooseRegions(manual, page, isWanted, onChosen);
  const first = await call("page", { manual, page });
  if (first.after) choosing.overlay(await call("page", { manual, page: first.after }));
  choosing.show();
}

function editForm(row, onSave, onCancel) {
  const { details } = row;
  const question = Object.assign(element("input"), { name: "question", value: details.question ?? details.suggestion ?? "" });
  const answer = Object.assign(element("textarea"), { name: "answer", rows: 8, value: details.text ?? "" });
  const category = Object.assign(element("input"), { name: "category", placeholder: details.category ?? "" });
  let choice = {};
  const onChosen = (chosen, text) => {
    choice = chosen;
    answer.value = text;
    answer.focus();
  };
  const form = element(
    "form",
    "editor",
    element("label", "", "The question to publish", question),
    element("label", "", "The answer, as plain text. Lines that start with 1. or - become lists; figures stay.", answer),
    element("label", "", "Category", category),
    element(
      "div",
      "actions",
      Object.assign(element("button", "approve", "Save and approve"), { title: "Ctrl+Enter" }),
      (row.cited ?? row.best) && button("Choose regions", () => inTurn(() => chooseFromCited(row, onChosen))),
      row.candidate && button("Use the rejected text", () => inTurn(() => chooseFromCandidate(row.candidate, onChosen))),
      button("Cancel", onCancel, "Escape"),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    onSave({ question: question.value, answer: answer.value, category: category.value, ...choice });
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key === "Escape") onCancel();
    // The page's own keys would act on the card and lose the draft.
    event.stopPropagation();
  };
  return form;
}
