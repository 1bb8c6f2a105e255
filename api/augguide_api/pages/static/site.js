// The pages work without this. It adds dropping a file, live progress, a live list of jobs and a question before deleting.

for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > input.dataset.megabytes * 1e6;
    input.setCustomValidity(tooLarge ? input.dataset.tooLarge : "");
  });
}

const dropForm = document.querySelector("form.drop");
if (dropForm) {
  // The whole page takes the file: a near miss would otherwise open it in the browser.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    dropForm.classList.add("over");
  });
  document.addEventListener("dragleave", () => dropForm.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    dropForm.classList.remove("over");
    dropForm.elements.file.files = event.dataTransfer.files;
    dropForm.elements.file.dispatchEvent(new Event("change"));
    dropForm.requestSubmit();
  });
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

function localiseTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "medium" };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
  }
}
localiseTimes(document);

for (const frame of document.querySelectorAll("iframe")) {
  const fit = () => (frame.style.height = `${frame.contentDocument.documentElement?.offsetHeight + 20}px`);
  addEventListener("load", fit);
  addEventListener("resize", fit);
}

// Only what differs is replaced, so that the keyboard's place in the rest is kept.
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  const sameTag = shown.cloneNode().isEqualNode(fresh.cloneNode());
  if (!sameTag || shown.childNodes.length !== fresh.childNodes.length) return shown.replaceWith(fresh);
  const parts = [...shown.childNodes];
  [...fresh.childNodes].forEach((part, at) => update(parts[at], part));
}

async function follow(id, milliseconds) {
  if (!document.getElementById(id)) return;
  // A failed request means that the server is restarting, and the jobs go on after that.
  const html = !document.hidden && (await fetch(location.href).then((response) => response.text()).catch(() => null));
  if (html) {
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(id);
    if (!fresh) return location.reload();
    localiseTimes(fresh);
    update(document.getElementById(id), fresh);
  }
  setTimeout(follow, milliseconds, id, milliseconds);
}
follow("progress", 500);
follow("jobs", 2000);

// Left alone, Swagger UI pours a form's inner state into the JSON editor when the content type changes.
const startAfresh = (choose, system) => (choice) => {
  system.oas3Actions.setRequestBodyValue({ value: undefined, pathMethod: choice.pathMethod });
  return choose(choice);
};
const plugins = [() => ({ statePlugins: { oas3: { wrapActions: { setRequestContentType: startAfresh } } } })];
const swagger = document.getElementById("swagger");
const swaggerOptions = { validatorUrl: null, defaultModelsExpandDepth: 0, plugins };
if (swagger) SwaggerUIBundle({ domNode: swagger, url: swagger.dataset.document, ...swaggerOptions });
