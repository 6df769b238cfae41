// Keeps each answer on the device until the server has it. Without this script the form still works, through its buttons.
const form = document.querySelector("#quiz");
const { address, deviceKey } = document.querySelector("[data-device-key]").dataset;
const questions = [...document.querySelectorAll("#quiz .ask")];
const RETRY_MS = 3000;
const TIMEOUT_MS = 15000;
const SHORT_TIMEOUT_MS = 3000;
const PAUSE_IN_TYPING_MS = 600;

// The key has a part that outlasts a new link, and a part that outlasts a new name. Either finds earlier answers.
function earlierOutbox() {
  try {
    return Object.keys(localStorage).find((name) => deviceKey.split(":").some((part) => name.includes(part)));
  } catch {
    return undefined;
  }
}

// What is waiting to be sent: answers by question number, and when Hand in was pressed. A device's tabs share it.
const outbox = {
  name: earlierOutbox() ?? `misstep:${deviceKey}`,
  inMemory: null, // Used only if the browser refuses to store it.
  read() {
    try {
      return this.inMemory ?? JSON.parse(localStorage.getItem(this.name)) ?? { answers: {} };
    } catch {
      return { answers: {} };
    }
  },
  change(edit) {
    const waiting = this.read();
    edit(waiting);
    try {
      if (isEmpty(waiting)) localStorage.removeItem(this.name);
      else localStorage.setItem(this.name, JSON.stringify(waiting));
    } catch {
      this.inMemory = waiting;
    }
  },
};
const isEmpty = (waiting) => !waiting.handIn && !Object.keys(waiting.answers).length;

// The server orders answers by its own clock, since the device's may be wrong. The difference is known once it replies.
let clockOffset;
let latest = 0;

function setClock(clock) {
  clockOffset ??= clock - Date.now();
  latest = Math.max(latest, clock);
}

function moment() {
  const onDevice = Date.now();
  if (clockOffset === undefined) return { onDevice };
  latest = Math.max(latest + 1, onDevice + clockOffset);
  return { onDevice, onServer: latest };
}

const serverTime = ({ onDevice, onServer }) => onServer ?? onDevice + clockOffset;

let isSending = false;
let isLeaving = false;
let hasWaited = false;
let changes = 0;
let timer;

function request(path, fields, timeout = TIMEOUT_MS) {
  const post = fields && { method: "POST", body: new URLSearchParams(fields), keepalive: true };
  return fetch(address + path, { ...post, signal: AbortSignal.timeout?.(timeout) }).catch(() => null);
}

// What the server has stored, or null if it cannot be reached.
async function stored(timeout) {
  const response = await request("/answers", null, timeout);
  const state = response?.ok ? await response.json().catch(() => null) : null;
  if (state) setClock(state.clock);
  return state;
}

const unanswered = () => questions.filter((question) => !question.querySelector(":checked"));

function show(state, failed = false) {
  const status = document.querySelector("#saving");
  status.textContent = `${questions.length - unanswered().length} of ${questions.length} answered${state && ` · ${state}`}`;
  status.classList.toggle("error", failed);
}

function fillIn(question, letter = "", written = "") {
  for (const radio of question.querySelectorAll("[type=radio]")) radio.checked = radio.value === letter;
  const box = question.querySelector(".own input");
  if (box && tidy(box.value) !== tidy(written)) box.value = written;
}

const tidy = (text) => text.trim().replace(/\s+/g, " ");

function reload() {
  isLeaving = true;
  location.reload();
}

// Another tab or device may have answered, handed in or been cleared since this page was loaded.
async function catchUp(timeout) {
  const [changesBefore, waiting] = [changes, outbox.read().answers];
  const state = await stored(timeout);
  if (!state || changes !== changesBefore) return;
  if (!state.open) return reload();
  questions.forEach((question, place) => place + 1 in waiting || fillIn(question, ...(state.answers[place + 1] ?? [])));
  if (isEmpty(outbox.read())) show(unanswered().length < questions.length ? "Saved" : "");
}

function sendIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(send, milliseconds);
}

async function sendAnswers(answers) {
  const fields = Object.entries(answers).flatMap(([number, { letter, written, at }]) => [
    [`q${number}`, letter],
    [`own${number}`, written],
    [`at${number}`, serverTime(at)],
  ]);
  const response = await request("/answers", fields);
  // A network's sign-in page may answer in the server's place, and it would not say 204.
  if (response?.status !== 204) return { response };
  outbox.change((waiting) => {
    for (const [number, sent] of Object.entries(answers)) {
      if (JSON.stringify(waiting.answers[number]) === JSON.stringify(sent)) delete waiting.answers[number];
    }
  });
  return { isDone: true };
}

async function sendHandIn(at) {
  const response = await request("", { do: "hand-in", at: serverTime(at) });
  if (!response?.ok || !response.redirected) return { response };
  outbox.change((waiting) => delete waiting.handIn);
  reload();
  return { isDone: true };
}

// The quiz is handed in only once every answer is saved.
async function sendNext(waiting) {
  if (clockOffset === undefined && !(await stored())) return {};
  return Object.keys(waiting.answers).length ? sendAnswers(waiting.answers) : sendHandIn(waiting.handIn);
}

// One request at a time, so that nothing is sent twice at once.
async function send() {
  const waiting = outbox.read();
  if (isSending || isLeaving) return;
  if (isEmpty(waiting)) {
    show("Saved");
    if (hasWaited) catchUp();
    hasWaited = false;
    return;
  }
  isSending = true;
  const { isDone, response } = await sendNext(waiting);
  isSending = false;
  if (isDone) return send();
  if (response?.status === 409) return reload();
  if ([404, 422].includes(response?.status)) {
    const refusal = await response.json().catch(() => null);
    if (refusal) return show(refusal.detail, true);
  }
  hasWaited = true;
  const kept = outbox.inMemory ? "Keep this page open" : "Your answers are kept on this device";
  show(`${outbox.read().handIn ? "Not handed in yet" : "Not saved yet"}. ${kept}. Trying again…`, true);
  sendIn(RETRY_MS);
}

function keep({ target }) {
  const question = target.closest(".ask");
  const chosen = question.querySelector(":checked");
  const written = chosen.closest(".choice").querySelector(".own input")?.value ?? "";
  changes++;
  outbox.change((waiting) => (waiting.answers[questions.indexOf(question) + 1] = { letter: chosen.value, written, at: moment() }));
  show("Saving…");
  sendIn(target.type === "radio" ? 0 : PAUSE_IN_TYPING_MS);
}

async function handIn(event) {
  event.preventDefault();
  const button = form.querySelector("[value=hand-in]");
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  await catchUp(SHORT_TIMEOUT_MS);
  const left = unanswered().filter((question) => !("void" in question.dataset));
  const isSure = () => !left.length || confirm(`You have not answered ${left.length} of the questions. Hand in anyway?`);
  if (!isLeaving && (outbox.read().handIn || isSure())) {
    outbox.change((waiting) => (waiting.handIn ??= moment()));
    show("Handing in…");
    send();
  } else left[0]?.querySelector("[type=radio]").focus();
  button.ariaBusy = null;
}

function startAnswering() {
  const waiting = outbox.read();
  for (const [number, { letter, written }] of Object.entries(waiting.answers)) fillIn(questions[number - 1], letter, written);
  hasWaited = !isEmpty(waiting);
  show(hasWaited ? "Saving…" : "");
  if (hasWaited) send();
  else catchUp();
  form.addEventListener("input", keep);
  form.addEventListener("submit", handIn);
  // The Go key on a phone's keyboard must never hand the quiz in.
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
  const sendAnyWaiting = () => isEmpty(outbox.read()) || send();
  addEventListener("online", sendAnyWaiting);
  document.addEventListener("visibilitychange", () => (document.hidden ? sendAnyWaiting() : catchUp()));
  addEventListener("beforeunload", (event) => !isLeaving && !isEmpty(outbox.read()) && event.preventDefault());
}

// The quiz takes no more answers. Any that never arrived stay on the device, in case it is opened again.
async function reportUnsent() {
  const state = isEmpty(outbox.read()) ? null : await stored();
  if (!state) return;
  outbox.change((waiting) => {
    delete waiting.handIn;
    for (const [number, { letter, written }] of Object.entries(waiting.answers)) {
      if (state.answers[number]?.join() === [letter, tidy(written)].join()) delete waiting.answers[number];
    }
  });
  const count = Object.keys(outbox.read().answers).length;
  const notice = document.querySelector("#unsent");
  notice.querySelector("b").textContent = `${count} of your answers`;
  notice.hidden = !count;
}

if (form) startAnswering();
else reportUnsent();
