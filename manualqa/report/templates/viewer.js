// The dialog that enlarges a page or a crop.
const viewer = {
  // The script that starts the page sets these two. Both take a manual and a page.
  canShow: null,
  // Gives {picture, before, after}. The last two are the pages to turn to, if any.
  lookUp: null,
  latest: 0,

  // `overlay` gives further elements to lay on a page, from what `lookUp` found.
  async showPage(manual, page, cited = [], overlay = () => [], tools = []) {
    const request = ++this.latest;
    const found = await this.lookUp(manual, page);
    if (!found || request !== this.latest) return;
    const regions = cited.find((one) => one[0] === manual && one[1] === page)?.[3] ?? [];
    const view = sheet("div", pageName([manual, page]), found.picture, regions);
    view.append(...overlay(found));
    const turn = (to) => (to ? () => this.showPage(manual, to, cited, overlay, tools) : null);
    this.open(pageName([manual, page]), view, turn(found.before), turn(found.after), tools);
    view.querySelector(".highlight, [aria-pressed='true']")?.scrollIntoView({ block: "center" });
  },

  showCrop(path, description) {
    this.open(description, image(path, description), null, null, []);
  },

  open(title, content, before, after, tools) {
    byId("viewer-title").textContent = title;
    byId("viewed").replaceChildren(content);
    byId("viewer-tools").replaceChildren(...tools);
    Object.assign(byId("page-before"), { onclick: before, disabled: !before });
    Object.assign(byId("page-after"), { onclick: after, disabled: !after });
    if (!byId("viewer").open) byId("viewer").showModal();
    byId("viewed").focus();
    byId("viewed").scrollTop = 0;
  },
};

byId("close-viewer").onclick = () => byId("viewer").close();
byId("viewer").onclick = (event) => {
  // Only the backdrop belongs to the dialog itself.
  if (event.target === byId("viewer")) byId("viewer").close();
};
byId("viewer").onkeydown = (event) => {
  if (event.key === "ArrowLeft") byId("page-before").click();
  if (event.key === "ArrowRight") byId("page-after").click();
};
