// Pages come whole from the server and work without this script. It puts them in place without a reload, so that
// focus, scrolling and Plotly survive, turns a click on a chart into a filter, and follows a running job.
"use strict";

let loading = new AbortController();
let shown = location.pathname + location.search;

async function go(url, { body, history: how = "push", top = false } = {}) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  root.classList.add("busy");
  try {
    const reply = await fetch(url, { signal, ...(body && { method: "POST", body }) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const address = body && !reply.redirected ? location.href : reply.url;
    if (!page.getElementById("page")) return complain(page.body.textContent);
    if (page.querySelector(".plot") && !window.Plotly) return location.assign(address);
    if (how === "push" && address !== location.href) history.pushState(null, "", address);
    else history.replaceState(null, "", address);
    shown = location.pathname + location.search;
    putInPlace(page, top);
  } catch (error) {
    if (signal.aborted) return;
    complain("The server does not answer. Start it again, and reload this page.");
    throw error;
  } finally {
    if (!signal.aborted) root.classList.remove("busy");
  }
}

function complain(message) {
  document.querySelector("#lost p").textContent = message;
  document.getElementById("lost").hidden = !message;
}

function putInPlace(page, top) {
  const focused = document.activeElement.id;
  // Charts come and go with the filters. The one in use stays where it is on the screen.
  const anchor = document.querySelector(".chart:hover, .chart:focus-within");
  const [scrolled, anchorTop] = [scrollY, anchor?.getBoundingClientRect().top];
  const typed = document.getElementById("q");
  const kept = [...document.querySelectorAll("details[id][open], .scroll[id]")].map((part) => [part.id, part.scrollTop]);
  for (const plot of document.querySelectorAll(".plot")) {
    const next = page.getElementById(plot.id);
    if (next) Object.assign(plot.dataset, next.dataset), next.replaceWith(plot); // redrawing is quicker than drawing
    else Plotly.purge(plot);
  }
  const next = page.getElementById("q");
  if (typed && next?.defaultValue === typed.defaultValue && typed === document.activeElement) next.value = typed.value;
  document.title = page.title;
  document.getElementById("page").replaceWith(page.getElementById("page"));
  for (const [id, scrollTop] of kept) Object.assign(document.getElementById(id) ?? {}, { open: true, scrollTop });
  sizedPlots();
  const moved = anchor && scrolled && document.getElementById(anchor.id);
  scrollTo(0, top ? 0 : moved ? scrollY + moved.getBoundingClientRect().top - anchorTop : scrolled);
  showCharts();
  document.querySelector("main").focus({ preventScroll: true });
  if (!top && focused) document.getElementById(focused)?.focus({ preventScroll: true });
  complain("");
  document.getElementById("said").textContent = document.querySelector("[data-say]")?.textContent ?? page.title;
  settle();
}

function settle() {
  const list = document.querySelector("[data-list]");
  if (list) fill(list);
  const wrong = document.querySelector("#q[data-position]");
  wrong?.focus();
  wrong?.setSelectionRange(wrong.dataset.position, wrong.dataset.position);
  const job = document.querySelector("[data-job]");
  if (job) setTimeout(follow, 400, job);
}

async function fill(list) {
  const reply = await fetch(list.dataset.list).catch(() => null);
  const listed = reply?.ok && (await reply.text().catch(() => null));
  list.innerHTML = listed || "<p>The list could not be loaded.</p>";
  list.removeAttribute("data-list");
}

async function follow(job) {
  if (!job.isConnected) return;
  const reply = await fetch(`/jobs/${job.dataset.job}`).catch(() => null);
  const progress = reply?.status === 200 && (await reply.text());
  if (!job.isConnected) return;
  if (progress) job.firstElementChild.innerHTML = progress;
  if (progress || root.classList.contains("busy")) setTimeout(follow, 400, job);
  else ask("job", job.dataset.job, { history: "replace" });
}

function filterBy({ points: [point] }) {
  if (point.data.type !== "treemap" && filters(point)) ask("click", JSON.stringify(point.customdata));
}

function filters(point) {
  return Object.keys(point.customdata ?? {}).length > 0;
}

// This page with one more parameter. After a click, the server redirects to the address of the state that follows.
function ask(name, value, options) {
  const url = new URL(location);
  url.searchParams.set(name, value);
  go(url, options);
}

addEventListener("drawn", ({ target: plot }) => {
  plot.on("plotly_treemapclick", ({ nextLevel, points: [{ data }] }) => {
    if (nextLevel !== undefined) ask("drill", data.customdata[data.ids.indexOf(nextLevel)]?.cpc ?? "");
    return false;
  });
  plot.on("plotly_click", filterBy);
  plot.on("plotly_hover", ({ points }) => plot.classList.toggle("filters", filters(points[0])));
  plot.on("plotly_unhover", () => plot.classList.remove("filters"));
});

addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target) && !event.target.closest("a");
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.pathname !== location.pathname || link.hash || link.hasAttribute("download")) return;
  event.preventDefault();
  go(link.href, { top: link.hasAttribute("data-top") });
});

addEventListener("submit", (event) => {
  const form = event.target;
  const fields = new URLSearchParams(new FormData(form, event.submitter));
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (form.hasAttribute("data-reload")) return;
  event.preventDefault();
  form.closest(".menu")?.removeAttribute("open");
  if (form.method === "post") go(form.action, { body: fields, history: "replace" });
  else go(`${form.action}?${fields}`);
});

addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key === "Escape" && menu) (menu.open = false), menu.querySelector("summary").focus();
  if (event.key === "/" && !event.target.closest("input, select") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.getElementById("q")?.select();
  }
});

addEventListener("popstate", () => shown !== location.pathname + location.search && go(location.href, { history: "replace" }));
addEventListener("DOMContentLoaded", settle);
