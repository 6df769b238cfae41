// Saves each answer as it is given. Without this script the form still works, through its buttons.
const form = document.querySelector("#quiz");
const status = document.querySelector("#saving");
const questions = [...document.querySelectorAll(".ask")];
const unsaved = new Set();
const RETRY_MS = 3000;
const TIMEOUT_MS = 15000;
const PAUSE_IN_TYPING_MS = 600;
let sending = false;
let timer;

const unanswered = () => questions.filter((question) => !question.querySelector(":checked"));

function show(state, failed = false) {
  status.textContent = `${questions.length - unanswered().length} of ${questions.length} answered${state && ` · ${state}`}`;
  status.classList.toggle("error", failed);
}

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

// One request at a time, so that an earlier choice cannot arrive after a later one.
async function save() {
  if (sending || !unsaved.size) return;
  const batch = [...unsaved];
  const fields = batch.flatMap((question) => [...question.querySelectorAll(":checked, .own input")]);
  unsaved.clear();
  sending = true;
  const response = await fetch(`${form.action}/answers`, {
    method: "POST",
    body: new URLSearchParams(fields.map((field) => [field.name, field.value])),
    keepalive: true,
    signal: AbortSignal.timeout?.(TIMEOUT_MS),
  }).catch(() => null);
  sending = false;
  if (response?.ok) {
    if (unsaved.size) save();
    else show("Saved");
  } else if (response && response.status < 500 && response.status !== 429) {
    show((await response.json()).detail, true);
  } else {
    batch.forEach((question) => unsaved.add(question));
    show("Not saved yet. Trying again…", true);
    saveIn(RETRY_MS);
  }
}

if (form) {
  show("");
  form.addEventListener("input", ({ target }) => {
    unsaved.add(target.closest(".ask"));
    show("Saving…");
    saveIn(target.type === "radio" ? 0 : PAUSE_IN_TYPING_MS);
  });
  // The Go key on a phone's keyboard must never hand the quiz in.
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
  form.addEventListener("submit", (event) => {
    const left = unanswered();
    if (left.length && !confirm(`You have not answered ${left.length} of the questions. Hand in anyway?`)) {
      event.preventDefault();
      left[0].querySelector("input").focus();
    } else {
      unsaved.clear(); // the form carries them all
    }
  });
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
}
