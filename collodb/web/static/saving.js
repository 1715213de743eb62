// A chart as a file that stands alone, with its title and the colours that it has on the page.
import { download } from "./page.js";

const STYLES = ["fill", "stroke", "stroke-width", "opacity", "font-size", "font-family"];

function made(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function standalone(panel) {
  const chart = panel.querySelector(".chart");
  const copy = chart.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((original, place) => {
    const style = getComputedStyle(original);
    for (const name of STYLES) copies[place].setAttribute(name, style.getPropertyValue(name));
    copies[place].removeAttribute("href");
  });
  const [width, height] = [860, chart.clientHeight * (chart.matches(".bars *") ? 1 : 1.5) + 110];
  const place = { x: 70, y: 60, width: width - 110, height: height - 110, overflow: "visible" };
  const { color, backgroundColor, fontFamily } = getComputedStyle(panel);
  return made(
    "svg",
    { width, height },
    made("rect", { width, height, fill: backgroundColor }),
    made("text", { x: 24, y: 34, fill: color, "font-family": fontFamily }, chart.ariaLabel),
    made("svg", place, ...copy.children),
  );
}

async function asPng(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * 2, image.height * 2);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function save(panel, format) {
  const text = new XMLSerializer().serializeToString(standalone(panel));
  const svg = new Blob([text], { type: "image/svg+xml" });
  download(format === "png" ? await asPng(svg) : svg, `trend.${format}`);
}
