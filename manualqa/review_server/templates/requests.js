const alertBox = Object.assign(element("p"), { id: "alert", role: "alert", hidden: true });
alertBox.onclick = () => (alertBox.hidden = true);
document.body.append(alertBox);

function warn(message) {
  Object.assign(alertBox, { textContent: message, hidden: false });
}

// RUN names the run that this page shows. The server refuses the page once another run has published.
async function call(action, content = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(action, { ...request, body: JSON.stringify({ run: RUN, ...content }) }).catch(() => {
    throw new Error("The server does not reply, so nothing was saved. Start `manualqa review` again.");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

// One after the other, so that keys pressed in quick succession all count, in their order.
let pending = Promise.resolve();
function inTurn(work) {
  pending = pending.then(work).catch((error) => warn(error.message));
  return pending;
}
