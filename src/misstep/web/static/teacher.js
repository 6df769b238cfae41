// Conveniences for the teacher's pages. Every form works without them.
const all = (selector) => [...document.querySelectorAll(selector)];
const POLL_MS = 1500;
const PAUSE_IN_TYPING_MS = 450;

for (const button of all("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), POLL_MS);
  });
}

// A page that is served over plain HTTP has no clipboard, so the text is then left selected.
for (const button of all("[data-copy-from]")) {
  const source = document.getElementById(button.dataset.copyFrom);
  button.hidden = false;
  button.addEventListener("click", async () => {
    source.select();
    const copied = await navigator.clipboard?.writeText(source.value).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected: now copy it";
    if (copied) setTimeout(() => (button.textContent = "Copy"), POLL_MS);
  });
}

for (const button of all("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

for (const button of all("[data-confirm]")) {
  button.addEventListener("click", (event) => confirm(button.dataset.confirm) || event.preventDefault());
}

// This page has many forms, and sending one loads it afresh. Whatever has been typed into another would be lost.
if (document.querySelector("[data-asks-about-unsaved]")) {
  const isChanged = (field) => (field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);
  const isUnsaved = (field) => isChanged(field) || field.ariaInvalid === "true";
  document.addEventListener("submit", (event) => {
    const unsaved = all("main :is(input, textarea)").find((field) => field.form !== event.target && isUnsaved(field));
    if (!unsaved || confirm(`Your change under “${unsaved.labels[0].textContent.trim()}” is not saved. Go on without it?`)) return;
    event.preventDefault();
    unsaved.closest("details")?.setAttribute("open", "");
    unsaved.focus();
  });
}

for (const input of all(".drop input")) {
  const zone = input.closest(".drop");
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    input.files = event.dataTransfer.files;
    for (const kind of ["change", "input"]) input.dispatchEvent(new Event(kind, { bubbles: true }));
  });
  input.addEventListener("change", () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const largest = Number(input.dataset.largest);
    input.setCustomValidity(size > largest ? `That is more than ${largest / 2 ** 20} MB. Add it in parts.` : "");
    if (input.reportValidity() && input.files.length && "sends" in input.dataset) {
      input.form.noValidate = true; // The form's other questions can wait until the file has been read.
      input.form.requestSubmit();
    }
  });
}

// A fragment of a page from the server, which has escaped all that is in it. Null if there is none to be had.
async function fragment(address, options) {
  const response = await fetch(address, options).catch(() => null);
  return response?.ok && !response.redirected ? response.text() : null;
}

for (const banner of all("[data-poll]")) {
  const poll = setInterval(async () => {
    banner.innerHTML = (await fragment(banner.dataset.poll)) ?? banner.innerHTML;
    if (!banner.querySelector("[data-working]")) clearInterval(poll);
  }, POLL_MS);
}

for (const preview of all("#preview")) {
  const form = document.querySelector("#compose");
  let timer;
  let latest = 0;
  const refresh = async () => {
    const turn = ++latest;
    preview.ariaBusy = "true";
    const html = await fragment(preview.dataset.from, { method: "POST", body: new FormData(form) });
    if (turn !== latest) return;
    preview.ariaBusy = "false";
    preview.innerHTML = html ?? '<p class="empty" data-summary>There is no preview just now.</p>';
    document.querySelector("#preview-status").textContent = preview.querySelector("[data-summary]").textContent;
  };
  form.addEventListener("input", ({ target }) => {
    if (target.name === "title") return;
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_IN_TYPING_MS);
  });
  const redraw = document.querySelector("#redraw");
  redraw.hidden = false;
  redraw.addEventListener("click", () => {
    form.elements.seed.value++;
    refresh();
  });
  if (form.elements.text.value || form.elements.source.value === "generate") refresh();
}

// A link to the page itself would only scroll, if the address ends in an anchor.
document.addEventListener("click", (event) => {
  if (!event.target.matches("[data-reload]")) return;
  event.preventDefault();
  location.reload();
});
