// The keyboard grid. Each cell is a <select>, so the mouse, a screen reader and a browser with no script all work too.
const form = document.querySelector("#grid");
const rows = [...document.querySelectorAll(".grid tbody tr")];
const dialog = document.querySelector("#writing");
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
let changed = false;
let hasJustWrapped = false; // The last key finished a row, and the focus has already moved to the next.

const cellsOf = (row) => [...(row?.querySelectorAll("select") ?? [])];
const tickOf = (row) => row.querySelector("[type=checkbox]");
const predicted = (cell) => [...cell.querySelectorAll(".personal"), ...cell.querySelectorAll(".frequent")];

function placeOf(cell) {
  const row = cell.closest("tr");
  return [rows.indexOf(row), cellsOf(row).indexOf(cell)];
}

function focus(row, column) {
  const cell = cellsOf(rows[row])[column];
  cell?.focus();
  return cell;
}

function tick(row) {
  changed = tickOf(row).checked = true;
}

function pick(cell, option) {
  const [row, column] = placeOf(cell);
  option.selected = true;
  tick(rows[row]);
  if (!focus(row, column + 1)) hasJustWrapped = focusRow(row + 1);
}

// After the last row comes the Save button.
function focusRow(row) {
  const cell = focus(row, 0);
  if (!cell) form.querySelector(".actions button").focus();
  return Boolean(cell);
}

function write(cell) {
  const box = dialog.querySelector("input");
  box.value = "";
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    if (!box.value.trim()) return;
    cell.querySelector(".written")?.remove();
    const option = Object.assign(new Option(`=${box.value}`, `=${box.value}`), { className: "written" });
    cell.add(option);
    pick(cell, option);
  };
  dialog.showModal();
}

function optionFor(cell, key) {
  if (key === " ") return cell.querySelector(".key") ?? cell.querySelector("[value='-']");
  return predicted(cell)[key - 1] ?? [...cell.options].find((option) => option.value === key.toUpperCase());
}

// Beside the grid: the question, and what each key would pick for this student.
function describe(cell) {
  const [row, column] = placeOf(cell);
  const wrong = predicted(cell);
  document.querySelector("#asked").hidden = false;
  document.querySelector("#whose").textContent = `${rows[row].querySelector("label span").textContent}, question ${column + 1}`;
  document.querySelectorAll(".asked").forEach((stem, place) => (stem.hidden = place !== column));
  const lines = [...cell.options].filter((option) => /^[A-Z]$/.test(option.value)).map((option) => {
    const line = Object.assign(document.createElement("li"), { className: option.className });
    const keys = [option.value, ...(wrong.includes(option) ? [wrong.indexOf(option) + 1] : [])];
    line.append(...keys.map((key) => Object.assign(document.createElement("kbd"), { textContent: key })), option.text.slice(2));
    return line;
  });
  document.querySelector("#offered").replaceChildren(...lines);
}

if (form) {
  form.addEventListener("keydown", (event) => {
    const { target: cell, key } = event;
    if (!cell.matches("select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const [row, column] = placeOf(cell);
    const option = optionFor(cell, key);
    if (option) event.repeat || pick(cell, option); // A key that is held down would run on into other students' rows.
    else if (key === "=") write(cell);
    else if (key in MOVES) focus(row + MOVES[key][0], column + MOVES[key][1]);
    else if (key === "Enter") {
      // Enter ticks nothing. After a row's last letter it only ends that row, so that no student is skipped.
      if (!hasJustWrapped) focusRow(row + 1);
      hasJustWrapped = false;
    } else if (key.length > 1) return;
    event.preventDefault();
  });
  form.addEventListener("focusin", ({ target }) => {
    hasJustWrapped = false;
    if (target.matches("select")) describe(target);
  });
  form.addEventListener("change", ({ target }) => {
    changed = true;
    if (target.matches("select")) tick(target.closest("tr"));
  });
  form.addEventListener("submit", () => (changed = false));
  addEventListener("beforeunload", (event) => changed && event.preventDefault());
  const everyone = document.querySelector("#tick-all");
  everyone.hidden = false;
  everyone.addEventListener("click", () => rows.forEach(tick));
}
