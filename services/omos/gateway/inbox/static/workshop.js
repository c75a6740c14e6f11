// Conveniences of the workshop. Every page works without them.

const POLL_MS = 1500;

// "No answer" and a ticked sentence exclude each other.
document.querySelector(".annotation")?.addEventListener("change", ({ target, currentTarget }) => {
  if (!target.checked) return;
  const others = target.name === "no_answer" ? "line" : "no_answer";
  for (const box of currentTarget.querySelectorAll(`[name="${others}"]`)) box.checked = false;
});

// Only the answer's card is replaced, so that a report being typed is not lost.
async function awaitRating() {
  while (document.querySelector("#turn[data-waiting]")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    const text = await fetch(location.href, { headers: { "X-Refresh": "1" } })
      .then((response) => response.text())
      .catch(() => "");
    const fresh = new DOMParser().parseFromString(text, "text/html");
    const turn = fresh.querySelector("#turn:not([data-waiting])");
    if (turn) document.querySelector("#turn").replaceWith(turn);
  }
}

function decoded(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

// The inbox's forms take text alone, so a chosen file is read into its field.
for (const picker of document.querySelectorAll("[data-fills]")) {
  picker.parentElement.hidden = false;
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    if (!file) return;
    const fields = picker.form.elements;
    fields[picker.dataset.fills].value = decoded(new Uint8Array(await file.arrayBuffer()));
    fields.name.value ||= file.name.replace(/\.\w+$/, "");
  });
}

awaitRating();
