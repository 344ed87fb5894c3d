"use strict";

// A stack can have thousands of resources, so entries are rendered one page at a time.
const entriesPerPage = 200;

const [search, stage, kind, found, list] = ["search", "stage", "kind", "found", "list"].map((id) => document.getElementById(id));
const stacks = [...list.children];

// The data is parsed lazily, so that a large report loads quickly.
let parsed;
const getData = () => (parsed ??= JSON.parse(document.getElementById("data").textContent));

function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function getSearchText(entry) {
  const findings = (entry.findings ?? []).map((finding) => finding.code);
  const sources = (entry.frozen ?? []).map((link) => link.source);
  return (entry.text ??= [entry.address, entry.urn, ...findings, ...sources].join(" ").toLowerCase());
}

function hasKind(entry, selectedKind) {
  return selectedKind === "frozen" ? entry.frozen : entry.findings?.some((finding) => finding.code === selectedKind);
}

// Returns the search terms that the stack's name does not contain.
function getSearchTerms(stack) {
  const name = stack.dataset.name.toLowerCase();
  return search.value.toLowerCase().split(/\s+/).filter((word) => !name.includes(word));
}

function filterEntries(index) {
  const words = getSearchTerms(stacks[index]);
  const selectedKind = kind.value;
  return getData().stacks[index].filter((entry) => (!selectedKind || hasKind(entry, selectedKind)) && words.every((word) => getSearchText(entry).includes(word)));
}

function renderEntry(entry) {
  const item = createElement("li", "", entry.address ? createElement("code", "", entry.address) : "The whole stack");
  if (entry.status && entry.status !== "converted") {
    item.append(createElement("span", entry.status === "failed" ? "badge error" : "badge", entry.status));
  }
  if (entry.urn) {
    item.append(createElement("p", "", entry.urn));
  }
  for (const { severity, code, field } of entry.findings ?? []) {
    const title = getData().titles[code].replaceAll("`", "");
    item.append(createElement("p", severity, `${severity} ${code}${field ? ` in ${field}` : ""}: ${title}`));
  }
  for (const { property, source } of entry.frozen ?? []) {
    item.append(createElement("p", "", `frozen link: ${property} was taken from ${source}`));
  }
  return item;
}

function renderPage(container, entries) {
  const items = entries.slice(0, entriesPerPage).map(renderEntry);
  const rest = entries.slice(entriesPerPage);
  container.append(...items);
  if (rest.length > 0) {
    const more = createElement("button", "", `Show more (${rest.length} left)`);
    container.append(createElement("li", "", more));
    more.addEventListener("click", () => {
      more.parentElement.remove();
      Object.assign(renderPage(container, rest), { tabIndex: -1 }).focus();
    });
  }
  return items[0];
}

function renderStack(index) {
  const stack = stacks[index];
  stack.querySelector(".entries")?.remove();
  if (stack.open && !stack.hidden) {
    renderPage(stack.appendChild(createElement("ul", "entries")), filterEntries(index));
  }
}

function applyFilters() {
  stacks.forEach((stack, index) => {
    const matchesWholeStack = !kind.value && getSearchTerms(stack).length === 0;
    stack.hidden = (stage.value !== "" && stack.dataset.stage !== stage.value) || (!matchesWholeStack && filterEntries(index).length === 0);
  });
  const shown = stacks.filter((stack) => !stack.hidden);
  if (shown.length === 1) {
    shown[0].open = true;
  }
  stacks.forEach((_, index) => renderStack(index));
  found.textContent = `Stacks shown: ${shown.length} of ${stacks.length}`;
}

stacks.forEach((stack, index) => stack.addEventListener("toggle", () => renderStack(index)));
search.form.addEventListener("input", applyFilters);
search.form.addEventListener("submit", (event) => event.preventDefault());
for (const button of document.querySelectorAll("[data-kind]")) {
  button.addEventListener("click", () => {
    search.form.reset();
    kind.value = button.dataset.kind;
    applyFilters();
    document.getElementById("stacks").scrollIntoView();
    kind.focus();
  });
}
applyFilters();
