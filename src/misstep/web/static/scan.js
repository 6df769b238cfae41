// The Scan page: each file is sent as soon as it is chosen, and one key settles a doubt. Its forms work without this.
const form = document.querySelector("#scan");
const [progress, latest, log, status] = ["#progress", "#latest", "#log", "#status"].map((id) => document.querySelector(id));
const bar = progress.querySelector("progress");
const MOVES = { ArrowUp: -1, ArrowDown: 1 };
const LOST = "The connection was lost. The pages before this are saved, and a page that comes twice does no harm.";
let sending = Promise.resolve(); // A page can be photographed while the one before is still being read.
let settling = Promise.resolve(); // Choices reach the server in the order in which they were made.
let waiting = 0;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// The server's reply. If it refuses, the error's message is for the teacher.
async function post(address, body, accept) {
  const response = await fetch(address, { method: "POST", body, headers: { Accept: accept } }).catch(() => null);
  if (!response) throw new Error("The server cannot be reached. Try again.");
  if (response.redirected) throw new Error("You have been signed out. Reload the page.");
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ detail: `The server refused it (${response.status}).` }));
  throw new Error(refusal.detail);
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => reader.read().catch(() => Promise.reject(new Error(LOST)));
  let rest = "";
  for (let chunk = await next(); !chunk.done; chunk = await next()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// Yields the report of each page in a file. `onProgress` is given the share of the file that has been read.
async function* pagesIn(file, onProgress) {
  const body = new FormData();
  body.append("csrf", form.elements.csrf.value);
  body.append("scans", file);
  try {
    for await (const { done, total, pages } of linesOf(await post(form.action, body, "application/x-ndjson"))) {
      onProgress(done / total);
      yield* pages;
    }
  } catch (error) {
    yield { kind: "skipped", source: file.name, text: error.message.replace(`${file.name}: `, "") };
  }
}

function showOutcome(pages, isPhoto) {
  const read = pages.filter((page) => page.kind === "read");
  const skipped = pages.filter((page) => page.kind === "skipped");
  if (isPhoto && !read.length) {
    latest.replaceChildren(element("p", "banner error", element("b", "", "That one was not read. "), pages[0].text));
    navigator.vibrate?.([150, 80, 150]);
    return;
  }
  const summary = read.length === 1 ? read[0].text : `Read ${read.length} pages.`;
  latest.replaceChildren(element("p", read.length ? "banner done" : "banner warning", summary));
  for (const text of new Set(skipped.map((page) => page.text))) {
    const sources = skipped.filter((page) => page.text === text).map((page) => page.source);
    const where = sources.length > 1 ? `${sources[0]} and ${sources.length - 1} more` : sources[0];
    latest.append(element("p", "banner warning", element("b", "", `${where}: `), text));
  }
}

async function readFiles(files, isPhoto) {
  const pages = [];
  progress.hidden = false;
  bar.removeAttribute("value");
  for (const [number, file] of files.entries()) {
    for await (const page of pagesIn(file, (share) => (bar.value = (number + share) / files.length))) {
      pages.push(page);
      log.hidden = false;
      log.querySelector("ul").prepend(element("li", page.kind, `${page.source}: ${page.text}`));
    }
  }
  progress.hidden = true;
  showOutcome(pages, isPhoto);
  await refreshStatus();
  if (!isPhoto && pages.every((page) => page.kind !== "skipped")) status.querySelector(".doubt")?.focus();
}

// The server has escaped all that is in its page.
async function refreshStatus() {
  await settling;
  const html = await fetch(form.action).then((response) => response.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#status");
  if (fresh) status.replaceChildren(...fresh.children);
  showKeys();
}

function send(input) {
  const files = [...input.files];
  input.value = "";
  if (!files.length) return;
  waiting++;
  sending = sending.then(() => readFiles(files, input.name === "photo")).finally(() => waiting--);
}

function moveFrom(doubt, step) {
  const doubts = [...status.querySelectorAll(".doubt")];
  const place = doubts.indexOf(doubt) + step;
  if (place >= 0) (doubts[place] ?? status.querySelector("#results")).focus();
}

async function settle(doubt, button) {
  const note = doubt.querySelector(".saved");
  const body = new FormData(doubt);
  body.append(button.name, button.value);
  try {
    await post(doubt.action, body, "application/json");
  } catch (error) {
    note.replaceChildren(element("span", "error", `Not saved. ${error.message}`));
    doubt.focus();
    return;
  }
  if (!doubt.classList.contains("settled")) status.querySelector("#open").textContent--;
  doubt.classList.add("settled");
  for (const other of doubt.querySelectorAll("button")) other.classList.toggle("second", other !== button);
  note.textContent = `Saved: ${button.textContent}`;
}

const showKeys = () => status.querySelector("#keys")?.removeAttribute("hidden");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(form.elements.scans);
});
form.elements.photo.addEventListener("change", ({ target }) => send(target));

status.addEventListener("submit", (event) => {
  event.preventDefault();
  waiting++;
  settling = settling.then(() => settle(event.target, event.submitter)).finally(() => waiting--);
  moveFrom(event.target, 1);
});
status.addEventListener("keydown", (event) => {
  const doubt = event.target.closest(".doubt");
  if (!doubt || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...doubt.querySelectorAll("button")].find(({ value }) => value === event.key.toUpperCase());
  if (event.key in MOVES) moveFrom(doubt, MOVES[event.key]);
  else if (!button) return;
  else if (!event.repeat) button.click(); // A key that is held down must not settle the next doubts too.
  event.preventDefault();
});
addEventListener("beforeunload", (event) => waiting && event.preventDefault());

showKeys();
if (location.hash === "#doubts") status.querySelector(".doubt")?.focus();
