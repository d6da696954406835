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

function themed(layout) {
  const [ink, text, faint, line, edge, card] = colours("ink", "text", "faint", "line", "edge", "card");
  const family = getComputedStyle(document.body).fontFamily;
  const axis = { gridcolor: line, zerolinecolor: edge, linecolor: edge, fixedrange: true, automargin: true };
  const template = {
    layout: {
      font: { family, size: 12, color: text },
      xaxis: axis,
      yaxis: axis,
      annotationdefaults: { font: { color: faint } },
      hoverlabel: { bgcolor: card, bordercolor: edge, align: "left", font: { family, size: 12, color: ink } },
    },
    data: { bar: [{ insidetextfont: { color: ink } }] },
  };
  return { ...layout, template, paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", dragmode: false };
}

// A long name would leave a narrow chart no room for its bar. The tooltip and the table keep it whole.
const ruler = document.createElement("canvas").getContext("2d");
function fitLabels({ yaxis, margin }, room) {
  if (!yaxis?.ticktext) return;
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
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

function draw(plot) {
  const figure = JSON.parse(plot.dataset.figure);
  const first = !plot.data;
  fitLabels(figure.layout, Math.min(plot.clientWidth * 0.47, 320));
  const layout = { ...themed(figure.layout), width: plot.clientWidth, height: plot.clientHeight };
  Plotly.react(plot, figure.data, layout, { displayModeBar: false, scrollZoom: false, doubleClick: false, showTips: false });
  if (first) plot.dispatchEvent(new CustomEvent("drawn", { bubbles: true }));
}

// What is in view is drawn first, and the rest between the reader's actions.
let waiting = [];
function drawNext() {
  const plot = waiting.shift();
  if (waiting.length) setTimeout(drawNext); // first, so that a chart that fails does not stop the rest
  else root.classList.remove("drawing");
  if (plot?.isConnected) draw(plot);
}

function sizedPlots() {
  const all = [...document.querySelectorAll(".plot")];
  for (const plot of all) plot.style.setProperty("--height", `${plot.dataset.height}px`);
  return all;
}

function showCharts() {
  const distance = (plot) => Math.abs(plot.getBoundingClientRect().top + plot.clientHeight / 2 - innerHeight / 2);
  const idle = !waiting.length;
  waiting = sizedPlots().sort((one, other) => distance(one) - distance(other));
  root.classList.add("drawing");
  if (idle) drawNext();
}

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) showCharts(); // a phone changes its height as it scrolls
  drawnWidth = innerWidth;
});
addEventListener("DOMContentLoaded", showCharts);
addEventListener("beforeprint", () => {
  root.classList.add("printing");
  sizedPlots().forEach(draw);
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
