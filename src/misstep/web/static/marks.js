// Shortcuts for the Marks page. Each row is a group of radio buttons, so the page also works without this script.
const form = document.querySelector("#marks");
const rows = [...document.querySelectorAll(".to-mark")];
const MOVES = { ArrowUp: -1, ArrowDown: 1 };
let isSaving = false;

// The button that was chosen when the page loaded has no value.
const countChanges = () => rows.filter((row) => row.querySelector(":checked").value).length;

function showChanges() {
  const changes = countChanges();
  document.querySelector("#unsaved").textContent = changes ? `${changes} not saved yet` : "";
}

function focusRow(place) {
  if (place >= 0) (rows[place]?.querySelector(":checked") ?? form.querySelector(".bar button")).focus();
}

if (form) {
  form.addEventListener("keydown", (event) => {
    if (!event.target.matches("[type=radio]") || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = event.target.closest(".to-mark");
    const choice = [...row.querySelectorAll("input")].find((input) => input.dataset.key === event.key.toLowerCase());
    if (choice) {
      choice.click();
      focusRow(rows.indexOf(row) + 1);
    } else if (event.key in MOVES) focusRow(rows.indexOf(row) + MOVES[event.key]);
    else if (event.key === "Enter") form.requestSubmit();
    else return;
    event.preventDefault();
  });
  form.addEventListener("change", showChanges);
  form.addEventListener("submit", () => (isSaving = true));
  addEventListener("beforeunload", (event) => !isSaving && countChanges() && event.preventDefault());
  document.querySelector("#keys").hidden = false;
  rows[0].querySelector(":checked").focus({ preventScroll: true });
}
