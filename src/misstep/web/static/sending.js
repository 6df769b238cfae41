// A second click is ignored while a form's reply is on its way. The server acts on a repeated form only once, but it
// has to refuse one whose first copy used up a link, ended the session or deleted what the page was about.
const IGNORED_MS = 5000;
let pressed = null;
let timer;

addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.submitter) return;
  if (event.submitter === pressed) return event.preventDefault();
  if (event.target.getAttribute("method") !== "post") return;
  pressed = event.submitter;
  clearTimeout(timer);
  timer = setTimeout(() => (pressed = null), IGNORED_MS);
});
for (const kind of ["input", "pageshow"]) addEventListener(kind, () => (pressed = null));
