// Draws the charts of a page, in the browser and in a report, and switches between light and dark.
"use strict";

const root = document.documentElement;

// Storage can be forbidden, above all to a file. The choice then lasts as long as the page.
try {
  if (localStorage.theme) root.dataset.theme = localStorage.theme;
} catch {}

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  try {
    localStorage.theme = root.dataset.theme;
  } catch {}
  showCharts();
}

// The style sheet's colours, resolved for the theme in force.
function colours(...names) {
  const probe = document.body.appendChild(document.createElement("i"));
  const resolved = names.map((name) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  });
  probe.remove();
  return resolved;
}

function theme() {
  const [ink, text, faint, line, edge, card] = colours("ink", "text", "faint", "line", "edge", "card");
  const family = getComputedStyle(document.body).fontFamily;
  const axis = { gridcolor: line, zerolinecolor: edge, linecolor: edge, fixedrange: true, automargin: true };
  return {
    layout: {
      font: { family, size: 12, color: text },
      xaxis: axis,
      yaxis: axis,
      annotationdefaults: { font: { color: faint } },
      hoverlabel: { bgcolor: card, bordercolor: edge, align: "left", font: { family, size: 12, color: ink } },
    },
    data: { bar: [{ insidetextfont: { color: ink } }] },
  };
}

// A long name would leave a narrow chart no room for its bar. The tooltip and the table keep it whole.
const ruler = document.createElement("canvas").getContext("2d");
function fitLabels({ yaxis, margin }, font, room) {
  if (!yaxis?.ticktext) return;
  ruler.font = `${font.size}px ${font.family}`;
  const shorten = (label, tailShare) => {
    const letters = String(label).match(/&#?\w+;|./gu) ?? [];
    for (let kept = Math.min(letters.length, 80); kept > 4 && ruler.measureText(label).width > room; kept--) {
      const tail = Math.floor(kept * tailShare);
      label = `${letters.slice(0, kept - tail).join("").trimEnd()}…${letters.slice(letters.length - tail).join("")}`;
    }
    return label;
  };
  const short = yaxis.ticktext.map((label) => shorten(label, 0));
  const alike = (label) => short.indexOf(label) !== short.lastIndexOf(label); // those keep their ends too
  yaxis.ticktext = short.map((label, at) => (alike(label) ? shorten(yaxis.ticktext[at], 0.6) : label));
  // Left to find the margin itself, Plotly draws the chart twice.
  margin.l = 12 + Math.max(...yaxis.ticktext.map((label) => ruler.measureText(label).width));
  yaxis.automargin = false;
}

function draw(plot, template) {
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  const look = JSON.stringify([size, template]) + plot.dataset.figure;
  if (look === plot.look) return;
  const [{ data, layout }, first] = [JSON.parse(plot.dataset.figure), !plot.look];
  plot.look = look;
  fitLabels(layout, template.layout.font, Math.min(size.width * 0.47, 320));
  const config = { displayModeBar: false, scrollZoom: false, doubleClick: false, showTips: false };
  Plotly.react(plot, data, { ...layout, ...size, template, dragmode: false }, config);
  if (first) plot.dispatchEvent(new CustomEvent("drawn", { bubbles: true }));
}

function sizedPlots() {
  const all = [...document.querySelectorAll(".plot")];
  for (const plot of all) plot.style.setProperty("--height", `${plot.dataset.height}px`);
  return all;
}

// What is in view is drawn at once. The rest follow one by one, the nearest first, while the reader does nothing.
const whenIdle = window.requestIdleCallback ? (work) => requestIdleCallback(work, { timeout: 100 }) : setTimeout;
let waiting;
function showCharts() {
  const [own, template] = [(waiting = new Set(sizedPlots())), theme()];
  const distance = (plot) => {
    const { top, bottom } = plot.getBoundingClientRect();
    return Math.max(0, top - innerHeight, -bottom);
  };
  const drawNearest = (reach) => {
    if (own !== waiting) return;
    if (!own.size) return root.classList.remove("drawing");
    whenIdle(() => drawNearest(Math.min(...[...own].map(distance)))); // first, so that a failure stops no other chart
    for (const plot of [...own].filter((one) => distance(one) <= reach)) own.delete(plot), draw(plot, template);
  };
  root.classList.add("drawing");
  drawNearest(0);
}

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) showCharts(); // a phone changes its height as it scrolls
  drawnWidth = innerWidth;
});
addEventListener("DOMContentLoaded", showCharts);
addEventListener("beforeprint", () => {
  root.classList.add("printing");
  for (const plot of sizedPlots()) draw(plot, theme());
});
addEventListener("afterprint", () => {
  root.classList.remove("printing");
  showCharts();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showCharts);
addEventListener("click", ({ target }) => {
  if (target.closest("[data-switch-theme]")) switchTheme();
  if (target.closest("[data-print]")) print();
});
