// The pages work without this. It adds dropping a file, live progress and a question before deleting.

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

for (const form of document.querySelectorAll("form[data-confirm]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}

for (const time of document.querySelectorAll("time")) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
}

for (const frame of document.querySelectorAll("iframe")) {
  const fit = () => (frame.style.height = `${frame.contentDocument.documentElement?.offsetHeight + 20}px`);
  addEventListener("load", fit);
  addEventListener("resize", fit);
}

async function followProgress() {
  const shown = document.getElementById("progress");
  if (!shown) return;
  // A failed request means that the server is restarting, and the job goes on after that.
  const html = await fetch(location.pathname).then((response) => response.text()).catch(() => null);
  if (html) {
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("progress");
    if (!fresh) return location.reload();
    [...fresh.children].forEach((part, at) => {
      if (!part.isEqualNode(shown.children[at])) shown.children[at].replaceChildren(...part.childNodes);
    });
  }
  setTimeout(followProgress, 700);
}
followProgress();

const swagger = document.getElementById("swagger");
if (swagger) SwaggerUIBundle({ domNode: swagger, url: swagger.dataset.document, validatorUrl: null });
